"""The text of a log, without what terminals and CI servers add to its lines."""

from __future__ import annotations

import io
import re

from flakymine.core.decoding import decode, unix_lines
from flakymine.core.records import digest

# Colours, and the links and times that a terminal does not show.
_ESCAPES = re.compile(
    r"\x1b\[[\d;?]{0,30}[A-Za-z]|\x1b\(B|\x1b[\]_][^\x07\x1b\n]{0,2000}(?:\x07|\x1b\\)"
)
# Actions stamps each line, `gh run view --log` adds the job and the step, GitLab the number of the
# stream, TeamCity the step, and Jenkins a time.
_STAMPS = re.compile(
    r"^(?:[^\t\n]{1,200}\t[^\t\n]{1,200}\t)?\ufeff?\[?\d{4}-\d\d-\d\dT[\d:.]{8,18}Z\]?"
    r"(?: \d\d[OE][+ ]| ?)"
    r"|^\[\d\d:\d\d:\d\d\].:\t* (?:\[Step \d+/\d+\] ?)?"
    r"|^\[?(?:\d{4}-\d\d-\d\d )?\d\d:\d\d:\d\d(?:\.\d+)?\]? ",
    re.MULTILINE,
)
# Docker Compose names the container, BuildKit the step, and Turborepo the package and the task.
_LABELS = re.compile(
    r"^(?:[\w.-]{1,80}[-_]\d{1,3} {1,80}\||#\d{1,4} \d{1,6}\.\d{1,3}"
    r"|[\w@/-]{1,80}:(?:test|lint|build|typecheck)(?::[\w-]{1,40})?:)(?: |$)",
    re.MULTILINE,
)


def log_text(data: bytes) -> str:
    """Many programs write to one log, so a stray byte says nothing of the other lines."""
    return unix_lines("".join(map(decode, io.BytesIO(data))))


def fingerprint(text: str) -> str:
    """The same for two copies of a file, even if one has passed through Windows."""
    return digest(unix_lines(text).strip())


def bare_lines(text: str) -> str:
    text = _STAMPS.sub("", _ESCAPES.sub("", text.replace("\xa0", " ").replace("\0", "")))
    return "\n".join(map(str.rstrip, _LABELS.sub("", text).split("\n")))
