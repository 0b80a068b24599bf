from flakymine.core.records import Reference
from tests.linking.stories import Story, events, incidents, issue, linked, pull, run_url

BUG = "https://bugs.launchpad.net/bugs/1234567"
NOTICE = f"I noticed jenkins failed, I think you hit bug(s):\n\n- gate-lamp: {BUG}"
FAILED = "```\nFAILED tests/test_lamp.py::test_wick - TimeoutError\n```"


def ties(*stories):
    return [event.tied_by for event in events(linked(*stories), "ci_retrigger")]


def test_reruns_and_notices_that_blame_a_bug_share_its_incident():
    first = pull(20, "Add paging", 0).says(1, NOTICE, author="elastic-recheck", is_bot=True)
    first.says(1.1, "recheck bug 1234567")
    second = pull(21, "Add themes", 2).says(3, "reverify bug #1234567")
    [incident] = linked(first, second).incidents
    assert (incident.threads, incident.url) == (("bug 1234567",), BUG)
    assert (incident.reports, incident.retriggers, incident.status) == (1, 2, "open")


def test_the_change_that_closes_a_blamed_bug_fixes_it_and_a_later_blame_is_a_recurrence():
    hit = pull(20, "Add paging", 0).says(1, "recheck bug 1234567").says(30, "recheck bug 1234567")
    fix = pull(21, "Wait for the port", 2, "It was not bound.\n\nCloses-Bug: #1234567").merged(3)
    first, second = sorted(linked(hit, fix).incidents, key=lambda one: one.opened_at)
    assert (first.status, first.fixes, first.retriggers) == ("fixed", ("21",), 1)
    assert (second.status, second.recurrence_of) == ("open", first.id)


def test_a_change_that_cites_its_own_bug_to_be_run_again_is_no_incident():
    change = pull(21, "Add paging", 0, references=(Reference("closes", "bug 1234567"),))
    assert incidents(change.says(1, "recheck bug 1234567").merged(2)) == []


def test_a_rerun_answers_the_known_failure_before_it():
    change = pull(20, "Add paging", 1).says(2, FAILED, author="ci[bot]", is_bot=True)
    change.says(2.1, "retest this please").says(9, "retest this please")
    assert ties(issue(10, "test_wick is flaky", 0), change) == [
        "follows a failure of test_wick",
        None,
    ]


def test_a_rerun_of_a_reported_run_belongs_to_the_report():
    report = issue(10, "test_wick is flaky", 0, run_url(7))
    change = pull(20, "Add paging", 0).says(0, f"Failed: {run_url(7)}console", is_bot=True)
    assert ties(report, change.says(0.1, "retest this please")) == ["re-runs a reported run"]


def test_a_remark_on_a_class_joins_the_only_incident_in_it():
    remark = pull(20, "Add paging", 1).says(2, "The failure of LampTest is unrelated, it is flaky.")
    one, other = (issue(10 + n, f"LampTest#test{name} is flaky", 0) for n, name in enumerate("AB"))
    assert [incident.reports for incident in linked(one, remark).incidents] == [2]
    assert len(linked(one, other, remark).incidents) == 3


def test_an_unrelated_failure_under_a_patch_is_no_sighting_of_its_test():
    report = issue(10, "test_wick is flaky", 0).says(1, "The test failures are unrelated.")
    assert [incident.reports for incident in linked(report).incidents] == [1]


def test_a_bug_that_one_comment_blames_twice_is_one_incident():
    change = pull(20, "Add paging", 0).says(1, f"recheck bug 1234567\n\nrecheck {BUG}")
    assert [incident.retriggers for incident in linked(change).incidents] == [1]


def test_a_further_attempt_of_a_reported_actions_run_is_its_rerun():
    run = "https://github.com/lantern/lantern/actions/runs/77"
    report = issue(10, "test_wick is flaky", 0, f"{run}/job/5")
    attempt = Story(None, None, None).add("reran", 1, comment_id="77-2", url=f"{run}/attempts/2")
    [event] = events(linked(report, attempt), "ci_retrigger")
    assert (event.tied_by, event.detail) == ("re-runs a reported run", "started")
