"""The names of input files, without the folders of the machine that read them."""

from __future__ import annotations

import re
import sqlite3
from functools import cached_property

from flakymine.core.records import digest
from flakymine.core.results import Report
from flakymine.store.results import current_records

_MEMBER = re.compile(r"(?<=\.\w)\w{0,7}!")
_FOLDERS = re.compile(r"(?<![\w:/.])(?:[A-Za-z]:\\|/)(?:[^/\\\n]{1,255}[/\\])+")
_WORD = re.compile(r"[^-_. /\\!]+")
_TELLS_OF_A_RUN = re.compile(
    r"(?i:runs?|attempts?|build)?[\d:TZ]*|[\da-fA-F]{40}|zip|tar|t?gz|x[\da-f]{8}"
)


class Folders:
    """Each folder becomes a number, so that two files of one name stay apart."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}

    def hidden(self, source: str) -> str:
        """`/srv/mail/2021.zip!dev/01.mbox` is `folder-1/2021.zip!dev/01.mbox`."""
        cut = found.end() - 1 if (found := _MEMBER.search(source)) else len(source)
        folder, _, name = source[:cut].replace("\\", "/").rstrip("/").rpartition("/")
        if folder:
            name = f"folder-{self._numbers.setdefault(folder, len(self._numbers) + 1)}/{name}"
        return name + source[cut:]


class RunFolders:
    """The paths of CI records. Their folders tell the run, the attempt and the job, so they keep
    their shape and those words. Every other word gets a stand-in."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._stand_ins: dict[str, str] = {}

    def hidden(self, source: str) -> str:
        """`/home/pia/runs/7/linux/junit.xml` is `/x…/x…/runs/7/linux/junit.xml`."""
        end = max(map(source.rfind, "/\\!")) + 1
        return _WORD.sub(self._word, source[:end]) + source[end:]

    def hidden_run(self, run: str) -> str:
        """A run that has no id is named by the folder of its attempts."""
        return self.hidden(f"{run}/")[:-1] if "/" in run else run

    def _word(self, found: re.Match[str]) -> str:
        # Late, or opening any store would load all of labelling.
        from flakymine.linking.ci.runs import platforms_of

        (told, salt), word = self._study, found[0]
        if word in told or _TELLS_OF_A_RUN.fullmatch(word) or platforms_of(Report(source=word)):
            return word
        return self._stand_ins.setdefault(word, f"x{digest(salt, len(self._stand_ins))[:8]}")

    @cached_property
    def _study(self) -> tuple[set[str], str]:
        """The words of jobs and ids, and what keeps its folders apart from another study's."""
        from flakymine.linking.ci.runs import Runs

        listed, attempts = current_records(self._db)
        reports = list(map(Runs(attempts).placed, (report for report, _ in listed)))
        names = {report.job or "" for report in reports} | {run.id for run in attempts}
        salt = digest(*sorted(f"{report.repo} {report.fingerprint}" for report in reports))
        return set(_WORD.findall(" ".join(names))), salt


def without_folders(reason: str) -> str:
    """A problem's reason may quote a path, as git's complaints do."""
    return _FOLDERS.sub("", reason)
