"""The tables of an evaluation, and how they print."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from html import escape
from operator import attrgetter

import pandas as pd

from flakymine.learning.evaluation.judgements import Judgement
from flakymine.learning.evaluation.scores import Score, Scorer

MACRO = "macro average"
FEW_POSITIVES = 30

_KEY = ("task", "label", "method")
_ERROR_COLUMNS = (*_KEY, "error", "value", "rule", "evidence", "project", "row", "url", "text")


@dataclass(frozen=True, repr=False, eq=False)
class Evaluation:
    """Scores against labelled rows. Intervals are 95%, and a ratio of 0 / 0 is NaN."""

    _judgements: Sequence[Judgement]
    _scorer: Scorer
    _scored: int
    left_out: pd.DataFrame
    """One row for each labelled row that was not scored, with the reason."""

    @cached_property
    def scores(self) -> pd.DataFrame:
        """One row for each task, label and method."""
        scores = self._scorer.scores_by(self._judgements, attrgetter(*_KEY))
        causes = (each for each in self._judgements if each.task == "causes")
        scores |= self._scorer.scores_by(causes, lambda each: (each.task, MACRO, each.method))
        return self._table(scores, _KEY)

    @cached_property
    def by_project(self) -> pd.DataFrame:
        """The same for each project. Causes have too few rows a project, and are left out."""
        judgements = (each for each in self._judgements if each.task != "causes")
        scores = self._scorer.scores_by(judgements, attrgetter(*_KEY, "case.project"))
        return self._table(scores, (*_KEY, "project"))

    @cached_property
    def by_rule(self) -> pd.DataFrame:
        """One row for each rule that gave a label, scored as if it were the only rule."""
        scores = {}
        for *key, rule in {(*attrgetter(*_KEY)(j), j.rule) for j in self._judgements if j.rule}:
            alone = [
                each if each.rule == rule else each._replace(found=frozenset())
                for each in self._judgements
                if [each.task, each.label, each.method] == key
            ]
            scores[*key, rule] = self._scorer.score(alone)
        return self._table(scores, (*_KEY, "rule"))

    @cached_property
    def errors(self) -> pd.DataFrame:
        """One row for each answer that is `wrong` or was `missed`."""
        errors = [
            (
                *(j.task, j.label, j.method, error, value, j.rule, j.evidence),
                *(j.case.project, j.case.place, j.case.url, j.case.text),
            )
            for j in self._judgements
            for error, values in (("wrong", j.found - j.expected), ("missed", j.expected - j.found))
            for value in sorted(values)
        ]
        return pd.DataFrame(errors, columns=_ERROR_COLUMNS)

    def __repr__(self) -> str:
        return "\n".join([readable(self.scores).to_string(index=False), "", *self.notes()])

    def _repr_html_(self) -> str:
        notes = "".join(f"<p>{escape(note)}</p>" for note in self.notes())
        return readable(self.scores).to_html(index=False, border=0) + notes

    def notes(self) -> list[str]:
        """What a reader of the scores should know."""
        reasons = sorted(self.left_out["reason"].value_counts().items())
        left_out = ", ".join(f"{count:,} {reason}" for reason, count in reasons)
        notes = [f"Scored {self._scored:,} rows. Left out: {left_out or 'none'}."]
        if any(each.case.stratum for each in self._judgements):
            notes.append("Ratios are weighted by stratum, to stand for the whole study.")
        if (self.scores["expected"] < FEW_POSITIVES).any():
            notes.append(f"Where under {FEW_POSITIVES} are expected, go by the counts.")
        return notes

    def _table(self, scores: Mapping[tuple[str, ...], Score], key: Sequence[str]) -> pd.DataFrame:
        """Tasks, labels and methods keep the order in which they were judged."""
        order = [
            list(dict.fromkeys([*(getattr(each, field) for each in self._judgements), MACRO]))
            for field in _KEY
        ]
        names = sorted(scores, key=lambda name: (*map(list.index, order, name), name))
        rows = [(*name, *scores[name]) for name in names]
        return pd.DataFrame(rows, columns=[*key, *Score._fields])


def readable(scores: pd.DataFrame) -> pd.DataFrame:
    """A table of scores with each ratio and its interval as one short text."""
    shown = scores.iloc[:, : list(scores.columns).index("precision")].drop(columns="rows")
    for ratio in ("precision", "recall", "f1"):
        figures = scores[[ratio, f"{ratio}_low", f"{ratio}_high"]].to_numpy()
        shown[ratio] = [_with_interval(*each) for each in figures]
    return shown


def _with_interval(value: float, low: float, high: float) -> str:
    if pd.isna(value):
        return "-"
    return f"{value:.2f}" if pd.isna(low) else f"{value:.2f} ({low:.2f}-{high:.2f})"
