import pytest

import flakymine as fm

SLIPS = {
    "repo must be a name": lambda study: study.to_fix(repo=[None]),
    "tables must be a name": lambda study: study.export("unused", tables=5),
    "folder must be a path": lambda study: study.export(None),
    "report's file must be a path": lambda study: study.report(None),
    "chart's file must be a path": lambda study: study.timeline("test_gzip").save(None),
    "no chart called by a DataFrame": lambda study: study.chart(study.trend()),
    "config must be a path": lambda study: fm.mine(fm.sample_archive(), config=["bots"]),
    "resamples must be a whole number": lambda study: fm.evaluate([], study, resamples=1e3),
    "methods must be a name": lambda study: fm.evaluate([], study, methods=None),
    "a file or a list, not dict": lambda study: fm.evaluate({"labels": []}, study),
    "this needs a study": lambda study: fm.write_sample("study.db", "unused.csv"),
    "source must be one text": lambda study: fm.fetch(None, "unused"),
}


@pytest.fixture(scope="module")
def study():
    return fm.mine(fm.sample_archive())


@pytest.mark.parametrize("complaint", SLIPS)
def test_a_wrong_type_is_named(study, complaint):
    with pytest.raises(fm.FlakymineError, match=complaint):
        SLIPS[complaint](study)
