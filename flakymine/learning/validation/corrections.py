"""Ratings as corrections. They are keyed by message, so they outlast a refresh."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from msgspec.structs import replace

from flakymine.analysis.scope import Scope
from flakymine.core.config import Config, Correction, Verdict
from flakymine.core.periods import LATEST
from flakymine.core.records import Message
from flakymine.labelling import corrections_of
from flakymine.learning.validation.ratings import Rating, test_names


class Corrector:
    """A configuration, and what the ratings of its study add to it."""

    def __init__(self, config: Config, scope: Scope) -> None:
        self._config = config
        self._scope = scope
        self._urls = {event.message_id: event.url for event in scope.events}
        self._tests_of: dict[str, set[str | None]] = defaultdict(set)
        for event in scope.events:
            self._tests_of[event.message_id].add(event.test_id)

    def standing(self, message_id: str) -> Correction:
        """The correction that the message has already, under its id or its URL."""
        is_opening = message_id.endswith("/opened") or "/" not in message_id.partition("#")[2]
        action: Any = "opened" if is_opening else "commented"
        message = Message(action=action, url=self._urls.get(message_id))
        return corrections_of(self._config).find(message, message_id) or Correction(message_id)

    def verdict_on(self, rating: Rating) -> Verdict:
        verdicts = self.standing(rating.message_id).incidents
        return next((one for one in verdicts if one.test == rating.incident.test), Verdict())

    def corrected(self, ratings: Iterable[Rating]) -> Config:
        corrections = {one.message: one for one in self._config.corrections}

        def of(message_id: str) -> Correction:
            standing = self.standing(message_id)
            return corrections.get(standing.message, standing)

        for rating in sorted(ratings, key=lambda rating: (rating.message_id, rating.incident.id)):
            names: list[str | None] = [rating.incident.test]
            if (tests := self._other_tests(rating)) is not None:
                names = [*test_names(tests)] or [None]
                for event in self._scope.events_of(rating.incident):
                    if len(self._tests_of[event.message_id]) == 1:
                        renamed = replace(of(event.message_id), tests=tests)
                        corrections[renamed.message] = renamed
            old, verdict = of(rating.message_id), self._verdict(rating)
            others = [
                one for one in old.incidents if one.test not in (*names, rating.incident.test)
            ]
            verdicts = (*others, *(replace(verdict, test=name) for name in names))
            corrections[old.message] = replace(old, incidents=verdicts)
        in_order = tuple(corrections[message] for message in sorted(corrections))
        return replace(self._config, corrections=in_order)

    def _other_tests(self, rating: Rating) -> tuple[str, ...] | None:
        """The rater's, if ours is not among them. A message of several tests keeps its own."""
        tests, ours = rating.row.tests, rating.incident.test
        if "test" not in rating.answers or tests is None:
            return None
        is_right = ours in (*tests, *test_names(tests)) if tests else ours is None
        is_shared = len(self._tests_of[rating.message_id]) > 1
        return None if is_right or is_shared else tuple(sorted(tests))

    def _verdict(self, rating: Rating) -> Verdict:
        """What the rater only confirmed is not pinned, so that a later fix still ends it."""
        incident, standing = rating.incident, self.verdict_on(rating)
        we_said_no = incident.status == "not_flaky" and standing.flaky is not False
        if rating.answers["flaky"] == "no":
            return Verdict(status="not_flaky") if we_said_no else Verdict(flaky=False)
        verdict = replace(standing, flaky=True)
        # A status as of `until` says nothing of the present.
        status = rating.row.status if self._scope.period.last == LATEST else None
        if we_said_no:
            status = status or "closed"
        if status not in (None, incident.status):
            verdict = replace(verdict, status=status)
        if (cause := rating.answers.get("cause")) not in (None, incident.cause):
            verdict = replace(verdict, cause=cause)
        return verdict
