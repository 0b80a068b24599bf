import flakymine as fm
from tests.analysis.invented import rows
from tests.builders import at, message


def test_what_was_written_later_neither_breaks_a_silence_nor_joins_an_incident():
    title = "Flaky test: test_glaze"
    fix = {"thread": "9", "thread_kind": "pull", "title": "Wait for the burner"}
    study = fm.mine(
        [
            message("One run in ten fails.", action="opened", title=title, time=at()),
            message("Who owns this?", comment_id="1", title=title, time=at(days=10)),
            message("I do.", comment_id="2", title=title, time=at(days=400)),
            message("Fixes #7", action="opened", time=at(days=401), **fix),
            message(action="merged", time=at(days=402), **fix),
        ]
    )
    assert rows(study.incidents, "threads") == [(["7", "9"],)]
    then = at(days=300)
    assert rows(study.closable_issues(until=then), "reason", "days_quiet") == [("quiet", 290)]
    assert rows(study.to_fix(until=then), "threads") == [(["7"],)]
