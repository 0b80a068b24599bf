"""The reference folder: real threads with their model-made labels, in sets and families."""

from __future__ import annotations

import gzip
import json
import lzma
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any

from flakymine.core.bundled import bundled
from flakymine.core.errors import FlakymineError
from flakymine.core.records import Message, is_jira_key
from flakymine.extract import passes_gate
from flakymine.learning.holdout import in_part
from flakymine.learning.training.examples import WRITTEN, KnownThread
from flakymine.merging.thread import merge_thread
from flakymine.pipeline.joining import stored_messages
from flakymine.pipeline.reading import Source, sort_sources
from flakymine.readers import Part, read_part

Row = dict[str, Any]

SET_ASIDE = frozenset(("monero", "temporal", "zookeeper"))
"""The families that the shipped model never learns from, and whose text no rule comes from."""

_JIRA_SEARCH = "apache-jira-flaky-search"
# Projects that share people and robots are left out together.
_FAMILIES = {
    **dict.fromkeys(("hdfs", "yarn", "mapreduce"), "hadoop"),
    **dict.fromkeys(("neomjs", "neo"), "electron"),
    "gui": "bitcoin",
    "hdds": "ozone",
    "rubygems": "rails",
}


def family_of(name: str) -> str:
    """The family of a set, a repository or a Jira key."""
    project = name.rpartition("/")[2].partition("-")[0].lower()
    return _FAMILIES.get(project, project)


def read_threads_of(sources: Iterable[Source]) -> list[dict[str, Message]]:
    """The threads of some archives or studies, each as its messages by id, in order."""
    copies: dict[str, list[Message]] = defaultdict(list)
    given = sort_sources(sources)
    read = (read_part(Part(found.path, 0, found.size)) for found in given.files)
    for item in chain(*read, *given.streams, *map(stored_messages, given.stores)):
        if isinstance(item, Message):
            copies[item.thread_key].append(item)
    return [{act.id: act.message for act in merge_thread(own)} for own in copies.values()]


class Reference:
    """A folder with labels in `truth/` and threads in `samples/corpora/`.

    The project's own labels of the same threads lie in `data/`, as keys without text.
    """

    def __init__(self, folder: str | PathLike[str]) -> None:
        self.folder = Path(folder).expanduser()
        labelled = [*self.folder.glob("truth/messages/*"), *bundled("threads").glob("*.jsonl")]
        self.sets = sorted({path.name.partition(".")[0] for path in labelled})
        if not (self.folder / "truth/messages").is_dir() or not self.corpus(_JIRA_SEARCH):
            raise FlakymineError(
                f"{self.folder} must hold labels in truth/ and threads in samples/corpora/"
            )

    def families(self, name: str) -> frozenset[str]:
        """The set's family. That of commits has several."""
        repos = (row["repo"] for row in self.message_rows(name)) if name == "commits" else [name]
        return frozenset(map(family_of, repos))

    def corpus(self, name: str) -> Path | None:
        return next(self.folder.glob(f"samples/corpora/{name}.*"), None)

    def message_rows(self, name: str) -> list[Row]:
        truth = self.folder / "truth"
        return _rows(truth / f"messages/{name}.jsonl.gz", truth / f"{name}.messages.jsonl")

    def thread_rows(self, name: str) -> list[Row]:
        """Those of `truth/` have no `stratum`. The project's own have one, and a `weight`."""
        return _rows(
            self.folder / f"truth/threads/{name}.jsonl", bundled("threads") / f"{name}.jsonl"
        )

    def threads(self, name: str) -> list[dict[str, Message]]:
        """The set's corpus, or else what its rows hold of their threads."""
        if corpus := self.corpus(name):
            return read_threads_of([corpus])
        threads: dict[str, dict[str, Message]] = defaultdict(dict)
        for row in sorted(self.message_rows(name), key=lambda row: row.get("position", 0)):
            message = _message(row)
            threads[message.thread_key][message.id] = message
        return list(threads.values())

    def known_threads(self) -> Iterator[KnownThread]:
        """All that the shipped model learns from. What the tests score it on is held out."""
        for name in self.sets:
            if family_of(name) not in SET_ASIDE:
                yield from self._of_set(name)
        yield from self._of_jira_search()
        written = _rows(bundled("labelled") / "messages.jsonl")
        written += _development(_rows(self.folder / "truth/written-cases.jsonl"))
        for row in written:
            yield _known({row["id"]: _message(row)}, {row["id"]: row}, WRITTEN)

    def _of_set(self, name: str) -> Iterator[KnownThread]:
        rows = self.message_rows(name) + _rows(bundled("messages") / f"{name}.jsonl")
        verdicts = {row_key(row)[:2]: row for row in self.thread_rows(name)}
        if name == "bitcoin-2021":
            rows, verdicts = _development(rows), {}
        is_census = any(row.get("stratum") == "found" for row in verdicts.values())
        sure = {row_key(row): row for row in rows if not row["unsure"]}
        for thread in self.threads(name):
            first = next(iter(thread.values()))
            keys = {id: message_key(message) for id, message in thread.items()}
            own = {id: sure[key] for id, key in keys.items() if key in sure}
            verdict = verdicts.get(message_key(first)[:2], {})
            # All that the rules found was labelled, and few of their near misses are flakes.
            if is_census and not (own or verdict) and passes_gate(first.title or "", first.body):
                verdict = {"flaky": False, "unsure": True}
            if own or verdict:
                family = family_of(first.repo or name if name == "commits" else name)
                yield _known(thread, own, family)._replace(
                    flaky=verdict.get("flaky"),
                    is_unsure=verdict.get("unsure", False),
                    has_remark=verdict.get("in_passing"),
                    thread_tests=frozenset(verdict["tests"]) if "tests" in verdict else None,
                )

    def _of_jira_search(self) -> Iterator[KnownThread]:
        """This set holds one flat row for each issue, which is no tracker's format."""
        truth = _development(_rows(self.folder / "truth/apache-jira.issues.jsonl"))
        sure = {row["key"]: row for row in truth if not row["unsure"]}
        for row in _rows(self.folder / f"samples/corpora/{_JIRA_SEARCH}.jsonl.xz"):
            key = row["key"]
            if key in sure and family_of(key) not in SET_ASIDE:
                opening = {"thread": key, "thread_kind": "issue", "action": "opened"}
                message = _message(row | opening | {"body": row["description"]})
                yield _known({key: message}, {key: sure[key]}, family_of(key))


Key = tuple[str | None, str | None, str | None, str | None]


def row_key(row: Mapping[str, Any]) -> Key:
    """What a labelled row and its message have in common: repository, thread, action, comment."""
    thread = row.get("thread") or row.get("commit")
    repo = None if is_jira_key(thread or "") else (row.get("repo") or "").lower()
    action = row.get("action")
    is_comment = action in ("commented", "reviewed")
    return (
        repo,
        thread,
        "commented" if is_comment else action,
        row["comment_id"] if is_comment else None,
    )


def message_key(message: Message) -> Key:
    names = ("repo", "thread", "commit", "action", "comment_id")
    return row_key({name: getattr(message, name) for name in names})


def _known(messages: Mapping[str, Message], rows: Mapping[str, Row], family: str) -> KnownThread:
    return KnownThread(
        messages,
        {id: frozenset((*row["labels"], *row.get("notes", ()))) for id, row in rows.items()},
        family=family,
        tests={id: frozenset(row["tests"]) for id, row in rows.items() if "tests" in row},
    )


def _message(row: Row) -> Message:
    return Message(
        repo=row.get("repo"),
        thread=row.get("thread"),
        thread_kind=row.get("thread_kind"),
        action=row["action"],
        comment_id=row.get("comment_id"),
        commit=row.get("commit"),
        title=row.get("title") or None,
        author=row.get("author") or None,
        body=(row.get("body") or "").replace("\r\n", "\n"),
        sequence=row.get("position"),
        tracker_labels=tuple(row.get("tracker_labels", ())),
    )


def _development(rows: Sequence[Row]) -> list[Row]:
    return [row for row in rows if in_part(row, "development")]


def _rows(*paths: Path) -> list[Row]:
    rows: list[Row] = []
    for path in filter(Path.exists, paths):
        opener: Any = {".gz": gzip.open, ".xz": lzma.open}.get(path.suffix, open)
        with opener(path, "rb") as lines:
            rows += map(json.loads, lines)
    return rows
