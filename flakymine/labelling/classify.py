"""Label single messages, each with nothing but its title for context."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, overload

from flakymine.core.arguments import check_choice
from flakymine.core.config import Config, ConfigSource, Rule, load_config
from flakymine.core.errors import FlakymineError
from flakymine.core.findings import Finding
from flakymine.core.records import Action, Label, Message, ThreadKind
from flakymine.labelling.notes import read_threads
from flakymine.labelling.overrides import checked_rules
from flakymine.labelling.threads import LabelledThread

Item = str | Message | Mapping[str, Any] | None
"""A body, a `Message`, or a row with `body`, `title`, `action`, `thread_kind` and `author`."""

_FIELDS = ("body", "title", "action", "thread_kind", "author")
_BATCH = 1000


@dataclass(frozen=True)
class Classification:
    """A message's labels, the innermost names of the tests that they concern, and the reasons."""

    labels: list[Label]
    tests: list[str]
    evidence: list[Finding]


@overload
def classify(  # type: ignore[overload-overlap]
    body: Item,
    *,
    title: str | None = ...,
    action: Action = ...,
    thread_kind: ThreadKind | None = ...,
    author: str | None = ...,
    config: Config | ConfigSource = ...,
    rules: Rule | Iterable[Rule] = ...,
) -> Classification: ...
@overload
def classify(
    body: Iterable[Item],
    *,
    title: str | None = ...,
    action: Action = ...,
    thread_kind: ThreadKind | None = ...,
    author: str | None = ...,
    config: Config | ConfigSource = ...,
    rules: Rule | Iterable[Rule] = ...,
) -> list[Classification]: ...
def classify(
    body: Item | Iterable[Item],
    *,
    title: str | None = None,
    action: Action = "commented",
    thread_kind: ThreadKind | None = None,
    author: str | None = None,
    config: Config | ConfigSource = None,
    rules: Rule | Iterable[Rule] = (),
) -> Classification | list[Classification]:
    """Label one message, or each of many. It sees no other message, as `mine` does.

    Args:
        body: A text, a `Message` or a row; or a list, Series or DataFrame of them, for which a list
            of results is returned. What a row leaves out is taken from the other arguments.
        title: It belongs to an `opened`, `merged` or `committed` message. Else it is context.
        rules: Functions from a `Message` to a label, several labels or None.
    """
    is_one = isinstance(body, str | bytes | Message | Mapping) or not isinstance(body, Iterable)
    messages = as_messages(
        [body] if is_one else body,
        title=title,
        action=action,
        thread_kind=thread_kind,
        author=author,
    )
    settings = config if isinstance(config, Config) else load_config(config)
    results = classify_messages(messages, settings, checked_rules(rules))
    return results[0] if is_one else results


def classify_messages(
    messages: Sequence[Message], config: Config, rules: Sequence[Rule] = ()
) -> list[Classification]:
    results = []
    for start in range(0, len(messages), _BATCH):
        batch = [{message.id: message} for message in messages[start : start + _BATCH]]
        for _, notes in read_threads(batch, config, rules):
            thread = LabelledThread(notes, config)
            [findings] = thread.findings()
            tests = list(thread.named_tests(notes[0], findings))
            results.append(Classification([one.label for one in findings], tests, findings))
    return results


def as_messages(items: Any, **defaults: object) -> list[Message]:
    """The messages of a DataFrame, or of any texts, rows and messages."""
    if hasattr(items, "columns"):
        items = items.to_dict("records")
    if isinstance(items, str | bytes | Mapping) or not isinstance(items, Iterable):
        raise FlakymineError(f"expected a list or a table of messages, not {type(items).__name__}")
    return [item if isinstance(item, Message) else _message(item, defaults) for item in items]


def _message(item: object, defaults: Mapping[str, object]) -> Message:
    row = item if isinstance(item, Mapping) else {"body": item}
    if "body" not in row and "title" not in row:
        raise FlakymineError(
            f"a row needs a body or a title, and this has {', '.join(map(str, row))}"
        )
    given = {name: row[name] for name in _FIELDS if not _is_missing(row.get(name))}
    fields: dict[str, Any] = {name: it for name, it in defaults.items() if it is not None} | given
    if "body" not in row and "action" not in row:
        fields["action"] = defaults.get("action", "opened")
    for name, value in fields.items():
        if not isinstance(value, str):
            raise FlakymineError(f"the {name} must be a string or None, not {type(value).__name__}")
    check_choice("action", fields.get("action", "commented"), Action)
    check_choice("thread_kind", fields.get("thread_kind", "issue"), ThreadKind)
    return Message(**fields | {"body": fields.get("body", "").replace("\r\n", "\n")})


def _is_missing(value: object) -> bool:
    """pandas has NaN and NA for None."""
    return value is None or (not isinstance(value, str) and str(value) in ("nan", "<NA>"))
