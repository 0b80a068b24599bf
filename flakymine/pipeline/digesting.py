"""A worker's second job: turn threads' copies into messages, ties and facts."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import msgspec

from flakymine.core.config import Config
from flakymine.core.records import Message
from flakymine.extract.bots import is_from_bot
from flakymine.extract.facts import Facts, Note, extract_facts, title_of_message
from flakymine.extract.reruns import may_rerun
from flakymine.extract.titles import read_title
from flakymine.labelling.screening import RERUNS, screen
from flakymine.merging.copies import Act
from flakymine.merging.dates import id_sequence
from flakymine.merging.kin import MAIL
from flakymine.merging.projects import cited_projects
from flakymine.merging.thread import merge_thread
from flakymine.pipeline.batches import decode_message
from flakymine.pipeline.job import Job
from flakymine.pipeline.ties import ties_of
from flakymine.store.values import list_text, time_text

Row = tuple[object, ...]
StoredThread = tuple[str, list[bytes]]
"""A thread's key and the records of its copies."""

decode_notes = msgspec.json.Decoder(list[Note]).decode


@dataclass(slots=True)
class Digest:
    """Rows for the tables of the same names."""

    keys: list[str] = field(default_factory=list)
    messages: list[Row] = field(default_factory=list)
    threads: list[Row] = field(default_factory=list)
    ties: list[Row] = field(default_factory=list)
    citations: list[Row] = field(default_factory=list)
    notes: list[Row] = field(default_factory=list)


class _Notable(NamedTuple):
    key: str
    acts: list[Act]
    is_brief: bool
    """Only its re-runs and their acknowledgements matter, unless a flaky thread is tied to it."""


def digest_threads(job: Job, threads: Sequence[StoredThread]) -> Digest:
    """Merge and screen each thread. Only those with a bearing get their costly facts now."""
    digest = Digest()
    notable = []
    for key, records in threads:
        digest.keys.append(key)
        if not records:
            continue
        acts = _merged(job, key, records)
        bearing, ties, cited = 0, set[tuple[str, int]](), set[Row]()
        for position, act in enumerate(acts):
            message = act.message
            screening = screen(message, job.config, job.rules)
            bearing = max(bearing, screening.bearing)
            if screening.links or message.commit:
                ties.update(ties_of(message, screening, job.config))
            for project, in_title in cited_projects(message):
                cited.add((key, project, message.repo, in_title))
            digest.messages.append(_message_row(key, position, act, job.config))
        digest.threads.append(_thread_row(key, [act.message for act in acts], bearing))
        digest.ties += [(key, target, strength) for target, strength in ties if target != key]
        digest.citations += cited
        if bearing:
            notable.append(_Notable(key, acts, is_brief=bearing == RERUNS))
    digest.notes = _note_rows(job, notable)
    return digest


def note_threads(job: Job, threads: Sequence[StoredThread]) -> list[Row]:
    """The facts of threads that matter only through their ties to others."""
    merged = [_Notable(key, _merged(job, key, records), False) for key, records in threads]
    return _note_rows(job, merged)


def loose_project(message: Message) -> str | None:
    """The message's project, if its repository is still to be inferred."""
    return message.project.lower() if message.project and message.repo is None else None


def _merged(job: Job, key: str, records: list[bytes]) -> list[Act]:
    copies = [job.renamed(decode_message(record)) for record in set(records)]
    if key.startswith(MAIL):
        root = key.removeprefix(MAIL)
        copies = [copy if copy.thread == root else replace(copy, thread=root) for copy in copies]
        return merge_thread(copies)
    # A commit is filed under another thread than its own when another copy of it knew better.
    return merge_thread(
        replace(copy, thread=None, thread_kind=None) if _is_stray(copy, key) else copy
        for copy in copies
    )


def _is_stray(copy: Message, key: str) -> bool:
    return copy.action == "committed" and copy.thread_key != key


def _note_rows(job: Job, threads: Sequence[_Notable]) -> list[Row]:
    read = {
        act.id: act.message
        for thread in threads
        for act in thread.acts
        if not thread.is_brief or may_rerun(act.message.body.lower(), job.config)
    }
    found = extract_facts(list(read.values()), job.config, job.rules)
    facts, silence = dict(zip(read, found, strict=True)), Facts(read_title(None))
    rows: list[Row] = []
    for key, acts, is_brief in threads:
        # Of a brief thread's first message, only the title bears on how the others are read.
        facts.setdefault(acts[0].id, Facts(title_of_message(acts[0].message)))
        notes = [
            Note(act.id, replace(act.message, body="", sources=()), facts.get(act.id, silence))
            for act in acts
        ]
        rows.append((key, is_brief, msgspec.json.encode(notes)))
    return rows


def _message_row(key: str, position: int, act: Act, config: Config) -> Row:
    message = act.message
    return (
        act.id,
        message.repo,
        message.thread,
        message.thread_kind,
        message.title,
        message.action,
        position,
        message.comment_id,
        message.commit,
        message.author,
        int(is_from_bot(message, config)),
        time_text(message.created_at),
        message.date_precision,
        message.url,
        int(message.truncated),
        "[]",
        "[]",
        list_text(message.sources),
        key,
        loose_project(message),
        id_sequence(message),
        len(act.copies),
        message.body,
    )


def _thread_row(key: str, messages: list[Message], bearing: int) -> Row:
    first = next((message for message in messages if message.action != "committed"), messages[0])
    state, ending = _state(messages)
    times = [message.created_at for message in messages if message.created_at]
    return (
        key,
        first.repo,
        first.thread,
        first.thread_kind,
        first.title,
        first.url and first.url.partition("#")[0],
        state,
        time_text(first.created_at) if first.action == "opened" else None,
        time_text(ending.created_at if ending else None),
        time_text(max(times, default=None)),
        len(messages),
        list_text(first.assignees),
        loose_project(first),
        bearing,
    )


def _state(messages: list[Message]) -> tuple[str, Message | None]:
    """How the thread stands, and the message that ended it."""
    latest = {message.action: message for message in messages}
    if "merged" in latest:
        return "merged", latest["merged"]
    if "committed" in latest and latest["committed"].thread_kind == "pull":
        return "merged", latest["committed"]
    for message in reversed(messages):
        if message.action == "closed":
            return "closed", message
        if message.action in ("opened", "reopened") and message.thread_kind != "mail":
            return "open", None
    return "unknown", None
