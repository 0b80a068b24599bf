"""`evaluate`: from labelled rows and an archive to scores."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Literal, TypeAlias, get_args

import msgspec
import pandas as pd

from flakymine.core.arguments import check_count, one_or_several
from flakymine.core.config import Config, ConfigSource, Method, Rule, load_config
from flakymine.core.errors import FlakymineError
from flakymine.labelling.overrides import checked_rules
from flakymine.learning.evaluation.baselines import BASELINES
from flakymine.learning.evaluation.judgements import Judgement
from flakymine.learning.evaluation.result import Evaluation
from flakymine.learning.evaluation.scores import Scorer
from flakymine.learning.evaluation.studies import StudyJudge
from flakymine.learning.evaluation.texts import judge_causes, judge_texts
from flakymine.learning.holdout import Part
from flakymine.learning.label_files import LabelledRow, LabelledSource, read_labelled
from flakymine.learning.validation import Validation
from flakymine.mining import load, mine
from flakymine.store.opening import is_study_file
from flakymine.store.tables import Tables
from flakymine.study import Study

if TYPE_CHECKING:
    from flakymine.pipeline.reading import Source

METHODS: tuple[Method, ...] = get_args(Method)

_Shape = Literal["message", "incident", "skip", "cause", "unsure", "not labelled"]
_Shaped: TypeAlias = Mapping[_Shape, Sequence[LabelledRow]]


def evaluate(
    truth: LabelledSource,
    *sources: Tables | Source,
    part: Part = "all",
    methods: Method | Iterable[Method] = METHODS,
    repo: str | None = None,
    config: ConfigSource = None,
    rules: Rule | Iterable[Rule] = (),
    resamples: int = 1000,
    seed: int = 0,
    workers: int | None = None,
    progress: bool | None = None,
) -> Evaluation | Validation:
    """Score labels, test names, incidents or causes against labelled rows, beside a baseline.

    Args:
        truth: A JSON Lines or CSV file of labelled rows, a list of mappings, or a DataFrame.
            A sheet of incidents goes on to `validate`.
        sources: What `mine` takes, to be mined by each method; or one study or store, scored as it
            stands. Rows that hold their own text need none.
        part: Score only the `"development"` or the `"held-out"` rows.
        methods: The rules alone, the model alone, or both together.
        resamples: How often threads are resampled for the intervals.
        seed: Of the resampling. The other arguments are those of `mine`.
    """
    check_count("resamples", resamples)
    check_count("seed", seed)
    settings = load_config(config)
    configs = _configs(settings, methods)
    own_rules = checked_rules(rules)
    rows = read_labelled(truth)
    if any(row.is_of_incident_sheet for row in rows):
        if len(sources) != 1 or not isinstance(study := _as_study(sources[0]), Study):
            raise FlakymineError(
                "a sheet of incidents is scored against the study it was drawn from"
            )
        return Validation(rows, study)
    shaped: dict[_Shape, list[LabelledRow]] = defaultdict(list)
    for row in rows:
        if row.in_part(part):
            shaped[_shape(row)].append(row)

    def studies() -> Iterator[tuple[str, Tables]]:
        if len(sources) == 1 and (study := _as_study(sources[0])):
            yield "study", study
            return
        inputs = [source for source in sources if not isinstance(source, Tables)]
        if len(inputs) < len(sources):
            raise FlakymineError("give evaluate one study alone, or archives to mine")
        # One store serves every method, so that the input is read only once.
        with TemporaryDirectory() as folder:
            for method, its_config in configs.items() if inputs else ():
                study = mine(
                    *inputs,
                    store=Path(folder, "study.db"),
                    repo=repo,
                    config=msgspec.to_builtins(its_config),
                    rules=own_rules,
                    workers=workers,
                    progress=progress,
                )
                inputs = []
                yield method, study

    judges = (StudyJudge(study, method, settings) for method, study in studies())
    judgements, left_out = _judge(shaped, judges, configs, own_rules)
    if not judgements:
        raise _nothing_scored(left_out, part)
    scorer = Scorer((each.case for each in judgements), resamples=resamples, seed=seed)
    reasons = [(row.place, left_out[row]) for row in rows if row in left_out]
    scored = sum(map(len, shaped.values())) - len(reasons)
    return Evaluation(judgements, scorer, scored, pd.DataFrame(reasons, columns=["row", "reason"]))


def _as_study(source: Tables | Source) -> Tables | None:
    if isinstance(source, str | PathLike) and is_study_file(source):
        return load(source)
    return source if isinstance(source, Tables) else None


def _configs(config: Config, methods: Method | Iterable[Method]) -> dict[str, Config]:
    names = one_or_several(methods, "methods")
    if not names or not set(names) <= set(METHODS):
        raise FlakymineError(f"methods are among {', '.join(METHODS)}, not {names!r}")
    return {name: msgspec.structs.replace(config, method=name) for name in names}


def _shape(row: LabelledRow) -> _Shape:
    if row.unsure:
        return "unsure"
    if row.event:
        return "skip"
    if row.status or row.fixes is not None or row.flaky is not None:
        return "incident"
    if row.labels is not None or row.tests is not None:
        return "message"
    if row.cause:
        return "cause" if row.own_message() else "incident"
    return "not labelled"


def _judge(
    shaped: _Shaped,
    judges: Iterable[StudyJudge],
    configs: Mapping[str, Config],
    rules: Sequence[Rule],
) -> tuple[list[Judgement], dict[LabelledRow, str]]:
    """Judge what the studies hold against them, and the rest by its own text."""
    left_out: dict[LabelledRow, str] = {
        row: shape for shape in ("unsure", "not labelled") for row in shaped[shape]
    }
    alone = [row for row in shaped["message"] if row.own_message()]
    needs_archive = {*shaped["message"], *shaped["incident"], *shaped["skip"]} - {*alone}
    unmatched = dict.fromkeys(needs_archive, "needs the archive or study that it is about")
    judgements: list[Judgement] = []
    for judge in judges:
        alone = [row for row in alone if not row.points_at_archive and not judge.holds(row)]
        is_alone = set(alone)
        judgements += judge.judge_messages(row for row in shaped["message"] if row not in is_alone)
        judgements += judge.judge_incidents(shaped["incident"])
        judgements += judge.judge_skips(shaped["skip"])
        unmatched = judge.unmatched
    judgements += judge_texts(alone, configs, rules)
    judgements += judge_causes(shaped["cause"])
    # Each study brings the same baseline answers. They stay once, after the methods' own.
    distinct = sorted(dict.fromkeys(judgements), key=lambda each: each.method in BASELINES)
    return distinct, left_out | unmatched


def _nothing_scored(left_out: Mapping[LabelledRow, str], part: Part) -> FlakymineError:
    if not left_out:
        return FlakymineError(f"there are no {'labelled' if part == 'all' else part} rows to score")
    row = min(left_out, key=lambda row: (left_out[row] == "unsure", len(row.place), row.place))
    return FlakymineError(
        f"none of {len(left_out):,} rows can be scored ({row.place}: {left_out[row]})"
    )
