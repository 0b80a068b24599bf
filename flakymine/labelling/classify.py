"""Label a single message, with nothing but its title for context."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import get_args

from flakymine.core.config import Config, ConfigSource, Rule, load_config
from flakymine.core.errors import FlakymineError
from flakymine.core.records import Action, Label, Message, ThreadKind
from flakymine.extract.facts import Note, extract_facts
from flakymine.labelling.findings import Finding
from flakymine.labelling.threads import Thread


@dataclass(frozen=True)
class Classification:
    """A message's labels, the innermost names of the tests that they concern, and the reasons."""

    labels: list[Label]
    tests: list[str]
    evidence: list[Finding]


def classify(
    body: str | None,
    *,
    title: str | None = None,
    action: Action = "commented",
    thread_kind: ThreadKind | None = None,
    author: str | None = None,
    config: Config | ConfigSource = None,
    rules: Sequence[Rule] = (),
) -> Classification:
    """Label one message. The title belongs to an opening post or a merge; else it is context."""
    for name, value, allowed in (
        ("action", action, get_args(Action)),
        ("thread_kind", thread_kind or "issue", get_args(ThreadKind)),
    ):
        if value not in allowed:
            raise FlakymineError(f"{name} is one of {', '.join(allowed)}, not {value!r}")
    for name, text in (("body", body), ("title", title), ("author", author)):
        if not isinstance(text, str | None):
            raise FlakymineError(f"the {name} must be a string or None, not {type(text).__name__}")
    message = Message(
        body=(body or "").replace("\r\n", "\n"),
        title=title,
        action=action,
        thread_kind=thread_kind,
        author=author,
    )
    settings = config if isinstance(config, Config) else load_config(config)
    return classify_messages([message], settings, rules)[0]


def classify_messages(
    messages: Sequence[Message], config: Config, rules: Sequence[Rule] = ()
) -> list[Classification]:
    """Label each message alone, scoring them all in one batch."""
    results = []
    for message, facts in zip(messages, extract_facts(messages, config, rules), strict=True):
        note = Note(message.id, message, facts)
        thread = Thread([note], config)
        [findings] = thread.findings()
        labels = [finding.label for finding in findings]
        results.append(Classification(labels, list(thread.named_tests(note, findings)), findings))
    return results
