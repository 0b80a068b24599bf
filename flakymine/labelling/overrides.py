"""The user's word: rules written as functions, and corrections to single messages."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import lru_cache

from flakymine.core.config import Config, Correction, Rule
from flakymine.core.errors import FlakymineError
from flakymine.core.findings import Finding, Reason
from flakymine.core.records import LABELS, Label, Message

CORRECTED = Reason("correction", "set in the configuration", 1.0)


def checked_rules(rules: Rule | Iterable[Rule]) -> tuple[Rule, ...]:
    listed = tuple(rules) if isinstance(rules, Iterable) else (rules,)
    if not all(map(callable, listed)):
        raise FlakymineError(
            "rules must be functions that take a Message and return labels or None"
        )
    return listed


def apply_rules(message: Message, rules: Sequence[Rule]) -> tuple[Finding, ...]:
    """The labels that the user's functions give to a message."""
    found = []
    for rule in rules:
        name = getattr(rule, "__name__", type(rule).__name__)
        try:
            answer = rule(message) or ()
            labels = (answer,) if isinstance(answer, str) else tuple(answer)
        except Exception as error:
            raise FlakymineError(f"the rule {name} failed on {message.id}: {error!r}") from error
        for label in labels:
            if label not in LABELS:
                raise FlakymineError(
                    f"the rule {name} gave {label!r}; labels are {', '.join(LABELS)}"
                )
            found.append(Finding(label, name, _opening_words(message), 1.0))
    return tuple(found)


def _opening_words(message: Message) -> str:
    return " ".join((message.body[:200] or message.title or "").split())[:80]


class Corrections:
    """The configuration's corrections, by message id and by URL."""

    def __init__(self, corrections: tuple[Correction, ...]) -> None:
        self._by_key = {_key(correction.message): correction for correction in corrections}

    def find(self, message: Message, message_id: str | None = None) -> Correction | None:
        if not self._by_key:
            return None
        by_id = self._by_key.get(_key(message_id or message.id))
        if by_id or not message.url:
            return by_id
        # A thread's own address means its opening post, though later acts may carry it too.
        is_own = message.action in ("opened", "committed") or message.thread_kind == "mail"
        if is_own or "#" in message.url or "?" in message.url:
            return self._by_key.get(_key(message.url))
        return None


@lru_cache(maxsize=4)
def _indexed(corrections: tuple[Correction, ...]) -> Corrections:
    return Corrections(corrections)


def corrections_of(config: Config) -> Corrections:
    return _indexed(config.corrections)


def _key(id_or_url: str) -> str:
    """One spelling for the addresses that a browser and an archive give to the same message."""
    key = id_or_url.strip().rstrip("/").lower()
    if "://" not in key:
        return key
    key = key.partition("://")[2].replace("/apache/incubator-", "/apache/")
    return (
        key.replace("/pull/", "/issues/")
        .replace("/files#r", "#discussion_r")
        .partition("#issue-")[0]
    )


def allows(correction: Correction | None, label: Label) -> bool:
    """Whether a label that was found survives the correction."""
    if correction is None:
        return True
    return label not in correction.remove and (
        correction.labels is None or label in correction.labels
    )


def demanded(correction: Correction | None) -> list[Finding]:
    """The labels that the correction gives."""
    if correction is None:
        return []
    labels = dict.fromkeys((*(correction.labels or ()), *correction.add))
    return [CORRECTED.gives(label) for label in labels if label not in correction.remove]
