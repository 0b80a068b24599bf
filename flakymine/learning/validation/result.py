"""What a filled sheet says of a study: precision, corrected counts and corrections."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from html import escape
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import pandas as pd

from flakymine.analysis.scope import grouped
from flakymine.core.arguments import checked_path
from flakymine.core.config import Config
from flakymine.core.errors import FlakymineError
from flakymine.core.files import write_file
from flakymine.core.incidents import Incident
from flakymine.learning.label_files import LabelledRow, LabelledSource, read_labelled
from flakymine.learning.validation.corrections import Corrector
from flakymine.learning.validation.estimates import weighted_share
from flakymine.learning.validation.ratings import NO_TEST, Rating, match_ratings
from flakymine.learning.validation.sheets import ANSWERS, NAMES_TEST, as_study, read_filters
from flakymine.store.bundle import config_as_mapping
from flakymine.store.database import setting
from flakymine.study import Study

ALL = "all"

_SCORES = ("answer", "rated", "correct", "precision", "precision_low", "precision_high")
_COUNTS = (
    "repo",
    "answer",
    "value",
    "found",
    "rated",
    "corrected",
    "corrected_low",
    "corrected_high",
)
_ERRORS = ("answer", "ours", "rated", "repo", "incident_id", "url", "row")


class _Check(NamedTuple):
    """One answer of one rating. Where we claimed nothing, it is no part of the precision."""

    rating: Rating
    answer: str
    ours: str
    is_claim: bool
    is_right: bool


def validate(sheet: LabelledSource, study: Study | str | PathLike[str]) -> Validation:
    """Score a study by a filled sheet of its incidents, as `write_sample` drew it."""
    return Validation(read_labelled(sheet), as_study(study))


class Validation:
    """Estimates for all that the sheet was drawn from, weighted by stratum. Intervals are 95%."""

    def __init__(self, rows: Sequence[LabelledRow], study: Study) -> None:
        if not rows or not all(row.is_of_incident_sheet for row in rows):
            raise FlakymineError("this is no sheet of incidents: draw one with unit='incident'")
        if len({row.filters for row in rows}) > 1:
            raise FlakymineError("the sheet's rows have different filters: it mixes two draws")
        filters = read_filters(rows[0].filters)
        self._population = study._scope(filters).opened_in_period()
        # A rating that was applied may have taken its incident below any confidence.
        scope = study._scope({**filters, "min_confidence": None})
        self._ratings, self._left_out = match_ratings(rows, scope, study._scope({}))
        if not self._ratings:
            raise FlakymineError(f"no row can be scored ({self._reasons()}): fill in `flaky`")
        self._drawn_from = sum({row.stratum: row.stratum_size or 0 for row in rows}.values())
        with study._database.reading() as db:
            config = msgspec.json.decode(setting(db, "config") or "{}", type=Config)
        self._corrector = Corrector(config, scope)
        self._checks = [check for rating in self._ratings for check in self._checked(rating)]

    @cached_property
    def scores(self) -> pd.DataFrame:
        """For each answer, how often ours is right. The others count only for real flakes."""
        return pd.DataFrame(_scores(self._checks), columns=_SCORES)

    @cached_property
    def by_project(self) -> pd.DataFrame:
        """The same for each `repo`."""
        checks = grouped(self._checks, lambda check: check.rating.incident.project)
        rows = [(name, *row) for name in sorted(checks, key=str) for row in _scores(checks[name])]
        return pd.DataFrame(rows, columns=("repo", *_SCORES))

    @cached_property
    def counts(self) -> pd.DataFrame:
        """How many real flakes there are, of each status and cause: as `found`, and `corrected`."""
        incidents = grouped(self._population, lambda incident: incident.project)
        ratings = grouped(self._ratings, lambda rating: rating.incident.project)
        rows = [(ALL, *row) for row in _counts(self._population, self._ratings)]
        for name in sorted(incidents, key=str) if len(incidents) > 1 else ():
            rows += ((name, *row) for row in _counts(incidents[name], ratings.get(name, [])))
        return pd.DataFrame(rows, columns=_COUNTS)

    @cached_property
    def errors(self) -> pd.DataFrame:
        """One row for each answer in which the rater differs from us."""
        rows = [
            (answer, ours, rating.answers[answer], one.project, one.id, one.url, rating.row.place)
            for rating, answer, ours, _, is_right in self._checks
            if not is_right and (one := rating.incident)
        ]
        return pd.DataFrame(rows, columns=_ERRORS)

    @cached_property
    def left_out(self) -> pd.DataFrame:
        """One row for each row of the sheet that was not scored, with the reason."""
        return pd.DataFrame(list(self._left_out.items()), columns=["row", "reason"])

    @cached_property
    def config(self) -> dict[str, Any]:
        """The study's configuration with the ratings as corrections, for `mine(config=...)`."""
        return config_as_mapping(self._corrector.corrected(self._ratings))

    def write_config(self, path: str | PathLike[str]) -> Path:
        """Save `config` as a new TOML file."""
        import tomli_w

        target = checked_path(path, "the configuration's file")
        if target.exists():
            raise FlakymineError(f"{target} exists: choose another name")
        return write_file(target, tomli_w.dumps(self.config).encode())

    def notes(self) -> list[str]:
        """What a reader of the figures should know."""
        size = len(self._population)
        notes = [
            f"Rated {len(self._ratings):,} of {size:,} incidents. Left out: {self._reasons()}."
        ]
        if len({rating.row.stratum for rating in self._ratings}) > 1:
            notes.append("Shares are weighted by stratum, to stand for all of them.")
        if self._drawn_from not in (0, size):
            notes.append(
                f"The sheet's strata hold {self._drawn_from:,}: it or the study has changed."
            )
        if any(self._corrector.verdict_on(rating).flaky is not None for rating in self._ratings):
            notes.append("Answers that a correction has changed count as wrong.")
        return notes

    def __repr__(self) -> str:
        tables = (table.to_string(index=False) for table in self.summary())
        return "\n\n".join([*tables, "\n".join(self.notes())])

    def _repr_html_(self) -> str:
        tables = "".join(table.to_html(index=False, border=0) for table in self.summary())
        return tables + "".join(f"<p>{escape(note)}</p>" for note in self.notes())

    def summary(self) -> list[pd.DataFrame]:
        """The scores and the counts of incidents, each figure with its interval as a text."""
        counts = self.counts.query("answer == 'flaky'").drop(columns=["answer", "value"])
        return [_readable(self.scores, "precision", 2), _readable(counts, "corrected", 0)]

    def _reasons(self) -> str:
        reasons = sorted(Counter(self._left_out.values()).items())
        return ", ".join(f"{count:,} {reason}" for reason, count in reasons) or "none"

    def _checked(self, rating: Rating) -> Iterator[_Check]:
        """Once the sheet is applied the study agrees with it, which must not raise the scores."""
        one, rated, verdict = rating.incident, rating.answers, self._corrector.verdict_on(rating)
        flaky = "yes" if one.status != "not_flaky" or verdict.flaky is False else "no"
        yield _Check(rating, "flaky", flaky, flaky == "yes", flaky == rated["flaky"])
        was_renamed = self._corrector.standing(rating.message_id).tests is not None
        is_shown = (rating.row.which or "").startswith(NAMES_TEST)
        for answer, ours, is_claim, was_corrected in (
            ("test", one.test or NO_TEST, one.test is not None and not is_shown, was_renamed),
            ("status", one.status, flaky == "yes", verdict.status is not None),
            ("cause", one.cause, one.cause != "unknown", verdict.cause is not None),
        ):
            if answer in rated:
                given = (rated[answer], *rated[answer].split("; "), *(rating.row.tests or ()))
                yield _Check(rating, answer, ours, is_claim, ours in given and not was_corrected)


def _scores(checks: Sequence[_Check]) -> Iterator[tuple[object, ...]]:
    for answer in ANSWERS:
        claims = (check for check in checks if check.answer == answer and check.is_claim)
        if sample := [(check.is_right, check.rating.weight) for check in claims]:
            yield answer, len(sample), sum(hit for hit, _ in sample), *weighted_share(sample)


def _counts(population: list[Incident], ratings: list[Rating]) -> Iterator[tuple[object, ...]]:
    """An answer that a rater left blank stays ours."""

    def answers(incident: Incident) -> dict[str, str]:
        return {"flaky": "yes", "status": incident.status, "cause": incident.cause}

    flakes = (one for one in population if one.status != "not_flaky")
    found = Counter(pair for one in flakes for pair in answers(one).items())
    rated = [
        (
            answers(each.incident) | each.answers if each.answers["flaky"] == "yes" else {},
            each.weight,
        )
        for each in ratings
    ]
    pairs = {("flaky", "yes"), *found, *(pair for given, _ in rated for pair in given.items())}
    for answer, value in sorted(pairs, key=lambda pair: (ANSWERS.index(pair[0]), pair[1])):
        if answer != "test":
            sample = [(given.get(answer) == value, weight) for given, weight in rated]
            corrected = (
                len(population) * share for share in weighted_share(sample, is_finite=True)
            )
            yield answer, value, found[answer, value], len(sample), *corrected


def _readable(table: pd.DataFrame, name: str, digits: int) -> pd.DataFrame:
    columns = [name, f"{name}_low", f"{name}_high"]
    texts = [
        "-" if pd.isna(value) else f"{value:.{digits}f} ({low:.{digits}f}-{high:.{digits}f})"
        for value, low, high in table[columns].to_numpy()
    ]
    return table.drop(columns=columns).assign(**{name: texts})
