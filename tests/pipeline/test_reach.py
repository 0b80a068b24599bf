import pytest

import flakymine as fm
from flakymine.pipeline import run
from flakymine.store.values import column
from tests.builders import (
    QUIET_FIX,
    REPORT,
    assert_same_tables,
    at,
    message,
    thread_json,
    write_threads,
)


def kept_threads(*sources):
    return set(fm.mine(*sources, keep="relevant").threads.thread)


@pytest.fixture
def fixed(tmp_path):
    return write_threads(tmp_path / "fixed.jsonl", REPORT, QUIET_FIX)


@pytest.mark.parametrize(
    ("title", "body"),
    [
        ('Revert "Wait for the burner"', "See #9."),
        ("[1.x] Wait for the burner", "From #9."),
        ("Go back to the old burner", "Reverts #9"),
    ],
)
def test_what_repeats_or_reverts_a_quiet_fix_is_linked(fixed, tmp_path, title, body, monkeypatch):
    later = write_threads(tmp_path / "later.jsonl", thread_json(14, title, body, day=9, merged=10))
    study = fm.mine(fixed, later)
    assert "14" in study.incidents.threads[0]
    monkeypatch.setattr(
        run, "within_reach", lambda db: set(column(db, "SELECT thread_key FROM threads"))
    )
    assert_same_tables(study, fm.mine(fixed, later))


def test_a_mention_counts_beside_a_report_but_not_beside_its_fix(fixed):
    beside_report = message("As in #7.", thread="20", title="Move the docs", time=at(days=9))
    beside_fix = message("As in #9.", thread="21", title="Move the logo", time=at(days=9))
    assert kept_threads(fixed, beside_report, beside_fix) == {"7", "9", "20"}


@pytest.mark.parametrize(("is_bot", "kept"), [(True, {"30"}), (False, {"30", "31"})])
def test_a_bots_list_of_conflicts_ties_nothing(is_bot, kept):
    fix = {"thread": "30", "thread_kind": "pull", "title": "Fix flaky test_glaze"}
    notice = message("Conflicts: #31 (Add a timer)", is_bot=is_bot, **fix)
    other = message("Hello", thread="31", thread_kind="pull", title="Add a timer")
    assert kept_threads(message(action="opened", **fix), notice, other) == kept


@pytest.mark.parametrize(("said", "kept"), [("Thanks", {"7"}), ("retest this please", {"7", "12"})])
def test_a_pull_request_that_was_hit_matters_only_if_it_was_rerun(said, kept):
    report = message(
        "https://ci.example.org/job/kiln/job/PR-12/3/",
        action="opened",
        title="Flaky test_glaze",
        time=at(),
    )
    hit = message(said, thread="12", thread_kind="pull", title="Add a timer", time=at(hours=1))
    study = fm.mine(report, hit, keep="relevant")
    assert set(study.threads.thread) == kept
    assert study.incidents.retriggers.tolist() == [len(kept) - 1]
