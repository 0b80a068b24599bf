import pytest

from flakymine.views.captions import CAPTIONS
from flakymine.views.wording import told_apart
from tests.analysis.invented import event, incident, study, thread


@pytest.fixture(scope="module")
def small():
    fixed = incident("net::a", 0, "fixed", 10, cause="network", id="first")
    return study(
        fixed,
        incident("net::a", 50, "fixed", 70, cause="time", recurrence_of="first"),
        incident("disk::b", 100, "closed", 105),
        incident("net::c", 390),
        thread("2", kind="pull"),
        thread("3", kind="pull"),
        event(None, 1, "ci_retrigger", thread="2", jobs=("arm",)),
    )


@pytest.mark.parametrize(
    ("question", "caption"),
    [
        ("trend", "The backlog was 1 incident in February 2022, against 1 a year before."),
        ("outcomes", "Of 4 incidents, 2 ended in a fix and 1 in a close without one."),
        ("time_to_fix", "The median time to a fix is 20 days, from 4 reported incidents."),
        ("fix_durability", "Fixes that failed within 365 days: 1 of the 1 old enough to tell."),
        ("causes", "A cause is stated for 2 of 4 incidents, most often network and time (1 each)."),
        ("hotspots", "Of 4 incidents, most are in net (3)."),
        (
            "rerun_cost",
            "CI was re-run on 1 of 2 pull requests. No incident accounts for 1 of those.",
        ),
        ("rerun_jobs", "Re-run most often: arm (1)."),
    ],
)
def test_a_finding_agrees_with_a_count_by_hand(small, question, caption):
    assert CAPTIONS[question].of(getattr(small, question)()) == caption


def test_tests_of_one_name_are_told_apart_by_as_little_as_it_takes():
    ids = ["acme/a::io::read::close", "acme/a::net::read::close", "acme/a::pool::close"]
    tests = [("open", "acme/a::io::open"), *(("close", id) for id in ids)]
    assert told_apart(tests) == ["open", "io::read::close", "net::read::close", "pool::close"]
