"""Link the stored threads, and write the labels, events, incidents and tests."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import fields
from datetime import datetime
from typing import Any

from flakymine.core.incidents import Event, FlakyTest, Incident
from flakymine.core.records import Problem
from flakymine.extract.facts import Note
from flakymine.labelling.overrides import corrections_of
from flakymine.linking import Linked, link
from flakymine.pipeline.digesting import decode_notes
from flakymine.pipeline.inference import Inferences, infer
from flakymine.pipeline.workspace import AMONG, Workspace, grouped, listed
from flakymine.store.activity import count_activity
from flakymine.store.values import list_text, time_text

_BATCH_MESSAGES = 20_000
_CONFIGURATION_PART = 0
_UP_TO_DATE = "(SELECT thread_key FROM _linked_alone)"
_LABELLED = f"""
SELECT id, labels, tests FROM messages INDEXED BY messages_labelled
WHERE (labels != '[]' OR tests != '[]') AND thread_key NOT IN {_UP_TO_DATE}"""

_PROJECTS = (
    """UPDATE events SET project = (SELECT project FROM messages WHERE id = message_id)
    WHERE project IS NULL""",
    """UPDATE incidents SET project = coalesce(repo, found.project)
    FROM (SELECT incident_id, min(project) AS project FROM events GROUP BY incident_id) AS found
    WHERE incident_id = id AND incidents.project IS NULL""",
    """UPDATE tests SET project = found.project
    FROM (SELECT test_id, min(project) AS project FROM incidents GROUP BY test_id) AS found
    WHERE found.test_id = tests.test_id AND tests.project IS NULL""",
)


def relink(space: Workspace, reached: set[str]) -> None:
    """Threads in reach are linked together each time. Others hold only re-runs, and stay linked."""
    inferences = infer(space)
    count_activity(space.db)
    space.delete(reached, "_linked_alone")
    space.db.execute(f"DELETE FROM events WHERE alone_in IS NULL OR alone_in NOT IN {_UP_TO_DATE}")
    space.db.execute("DELETE FROM incidents")
    space.db.execute("DELETE FROM tests")
    stored = {id: (labels, tests) for id, labels, tests in space.db.execute(_LABELLED)}
    waiting = (
        f"SELECT thread_key FROM threads WHERE bearing > 0 AND thread_key NOT IN {_UP_TO_DATE}"
    )
    alone = [key for key in space.column(waiting) if key not in reached]

    with space.bar("Linking", 1 + bool(alone), " steps") as bar:
        together = [notes for _, notes in _notes(space, reached, inferences)]
        _write(space, link(together, space.job.config), stored, {})
        _report_idle_corrections(space, together)
        del together
        bar.update()
        threads = _notes(space, alone, inferences)
        for batch in grouped(threads, lambda thread: len(thread[1]), _BATCH_MESSAGES):
            homes = {note.id: key for key, notes in batch for note in notes}
            _write(space, link([notes for _, notes in batch], space.job.config), stored, homes)
    for statement in _PROJECTS:
        space.db.execute(statement)
    space.insert("_linked_alone", [(key,) for key in alone])
    unlabel = "UPDATE messages SET labels = '[]', tests = '[]' WHERE id = ?"
    space.db.executemany(unlabel, [(id,) for id in stored])


def _report_idle_corrections(space: Workspace, threads: Iterable[list[Note]]) -> None:
    """A mistyped id would otherwise do nothing, in silence. A corrected thread is always linked."""
    config = space.job.config
    find = corrections_of(config).find
    found = (find(note.message, note.id) for notes in threads for note in notes)
    used = {correction.message for correction in found if correction} if config.corrections else ()
    space.db.execute("DELETE FROM problems WHERE part = ?", (_CONFIGURATION_PART,))
    reason = "the correction applies to no message"
    idle = [each.message for each in config.corrections if each.message not in used]
    space.report([Problem("configuration", name, reason) for name in idle], _CONFIGURATION_PART)


def _notes(
    space: Workspace, keys: Iterable[str], inferences: Inferences
) -> Iterator[tuple[str, list[Note]]]:
    query = f"SELECT thread_key, notes FROM _notes WHERE thread_key {AMONG} ORDER BY thread_key"
    for key, encoded in space.db.execute(query, (listed(keys),)):
        notes = decode_notes(encoded)
        yield key, list(map(inferences.applied, notes)) if any(inferences) else notes


def _write(
    space: Workspace, linked: Linked, stored: dict[str, tuple[str, str]], homes: dict[str, str]
) -> None:
    """Takes the messages that are still labelled out of `stored`."""
    changes = []
    for id in sorted(linked.labels.keys() | linked.test_names.keys()):
        found = list_text(linked.labels.get(id, ())), list_text(linked.test_names.get(id, ()))
        if stored.pop(id, None) != found:
            changes.append((*found, id))
    space.db.executemany("UPDATE messages SET labels = ?, tests = ? WHERE id = ?", changes)
    events = [_row(event) | {"alone_in": homes.get(event.message_id)} for event in linked.events]
    space.insert_named("events", events)
    space.insert_named("incidents", list(map(_row, linked.incidents)))
    space.insert_named("tests", list(map(_row, linked.tests)))


def _row(record: Event | Incident | FlakyTest) -> dict[str, object]:
    return {field.name: _cell(getattr(record, field.name)) for field in fields(record)}


def _cell(value: Any) -> object:
    if isinstance(value, tuple):
        return list_text(value)
    return time_text(value) if isinstance(value, datetime) else value
