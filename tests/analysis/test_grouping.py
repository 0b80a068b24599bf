import pandas as pd
import pytest

from flakymine.views.charts import CHARTS
from tests.analysis.invented import event, incident, rows, study, thread

OWN_GROUPS = ("time_to_fix", "hotspots", "compare")
OF_RESULTS = ("failure_rates", "unreported_flakes")


@pytest.fixture(scope="module")
def both():
    records = []
    for repo, start in (("acme/kiln", 0), ("acme/loom", 100)):
        skipped = incident("b", start + 5, "disabled", repo=repo, threads=("2",))
        records += [
            incident("a", start, "fixed", start + 9, repo=repo, cause="time"),
            skipped,
            event(skipped, start + 6, "test_disabled"),
            incident("c", 398, repo=repo, threads=("3",)),
            thread("1", start, repo=repo),
            thread("7", start, kind="pull", repo=repo),
            event(None, start + 1, "ci_retrigger", thread="7", repo=repo),
        ]
    return study(*records)


@pytest.mark.parametrize("question", sorted(CHARTS.keys() - {*OWN_GROUPS, *OF_RESULTS}))
def test_each_group_is_the_answer_for_that_project_alone(both, question):
    ask = getattr(both, question)
    together = ask(by="repo")
    assert together.columns[0] == "repo"
    for repo in ("acme/kiln", "acme/loom"):
        alone = ask(repo=repo)
        assert len(alone)
        own = together[together.repo == repo].reset_index(drop=True)
        pd.testing.assert_frame_equal(own[alone.columns], alone)


def test_backlogs_are_not_pooled(both):
    last = both.trend(by="repo").groupby("repo").tail(1)
    assert rows(last, "repo", "backlog") == [("acme/kiln", 2), ("acme/loom", 2)]


def test_an_empty_study_keeps_its_columns():
    assert study().to_fix(by="repo").columns.equals(study().to_fix().columns)
