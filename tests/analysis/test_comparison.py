import pytest

from tests.analysis.invented import day, event, incident, month, rows, study, thread


@pytest.fixture(scope="module")
def two():
    first = incident("a", 0, "fixed", 2)
    return study(
        first,
        incident("a", 30, "fixed", 34, recurrence_of=first.id),
        incident("b", 0, "closed", 6),
        incident("c", 370, "fixed", 378),
        incident("d", 1, "not_flaky", 2),
        *(incident(name, 0, repo="acme/loom") for name in "xyz"),
        *(thread(str(number), number) for number in range(1, 6)),
        *(thread(str(number), number, kind="pull") for number in (6, 7)),
        event(None, 8, "ci_retrigger", thread="6"),
    )


def test_counts_and_rates_agree_with_a_count_by_hand(two):
    columns = "repo", "threads", "incidents", "incidents_per_1000_threads", "share_fixed"
    assert rows(two.compare(), *columns, "not_flaky", "reruns_per_pull") == [
        ("acme/kiln", 8, 4, 500, 0.75, 1, 0.5),
        ("acme/loom", 1, 3, 3000, 0, 0, None),
    ]
    assert rows(two.compare(), "fixes_followed", "recurred") == [(2, 1), (0, 0)]


def test_the_median_is_where_the_curve_reaches_a_half(two):
    assert rows(two.compare(), "timed", "median_days_to_fix", "median_low", "median_high") == [
        (4, 4, 2, None),
        (3, None, None, None),
    ]


def test_the_log_rank_test_is_the_same_as_on_the_curves(two):
    # Fixed on days 2, 4 and 8, with 4 of 7, 3 of 6 and 1 of 4 at risk in the first project:
    # z = (3 - 4/7 - 1/2 - 1/4) / sqrt(12/49 + 1/4 + 3/16) = 2.032
    curves = two.time_to_fix(by="repo").query("milestone == 'fix'")
    assert [*two.compare().log_rank_p, *curves.log_rank_p.unique()][:3] == pytest.approx(
        [0.0422] * 3, abs=1e-4
    )


def test_a_row_for_each_period(two):
    kiln = two.compare(per="year", repo="acme/kiln")
    assert rows(kiln, "period", "threads", "incidents") == [(day(0), 7, 3), (day(365), 1, 1)]


def test_a_stray_comment_makes_no_row_but_a_quiet_project_does():
    stray, quiet = thread("4", state="unknown", repo="acme/relay"), thread("4", repo="acme/quiet")
    records = incident("a", 0), stray, quiet
    months = (month(0, repo=record.project) for record in records)
    assert list(study(*records, *months, now=None).compare().repo) == ["acme/kiln", "acme/quiet"]


def test_tests_that_one_issue_lists_count_as_one_thread():
    listed = study(incident("a", 0), incident("b", 0), incident("c", 0, threads=("2",)))
    assert rows(listed.compare(), "timed", "timed_threads") == [(3, 2)]
    assert set(rows(listed.time_to_fix(), "n", "threads")) == {(3, 2)}
