"""What the shipped model must get right. None of these is among its examples."""

import pandas as pd
import pytest

import flakymine as fm
from flakymine.core.config import Config
from flakymine.labelling import read_threads

RUN = "https://ci.example.org/job/wick/7/"


@pytest.mark.parametrize(
    ("title", "body"),
    [
        ("TestTrim fails on Solaris after WICK-31", f"That change renamed the flag. {RUN}"),
        ("test_trim fails with Python 3.14", f"The module that it imports is missing. {RUN}"),
        ("Preview sometimes shows the wrong page", "Users see it daily. I set NAME=page_test."),
        ("Our app's build fails at random with this plugin", "A reproducer is attached."),
        ("Support retrying a job", "It would be nice, as flaky tests cost us whole runs."),
        ("Error tests are a chore", "Any edit often shifts the line numbers of their errors."),
        ("Avoid real timers in new tests", "They could become flaky one day."),
    ],
)
def test_steady_failures_product_bugs_wishes_and_risks_are_no_reports(title, body):
    assert fm.classify(body, title=title, action="opened", thread_kind="issue").labels == []


def test_the_model_overrules_a_rule_and_a_kept_rule_lends_its_words():
    steady = {"title": "TestTrim fails in trunk", "body": f"See {RUN}", "action": "opened"}
    assert fm.classify(steady, config={"method": "rules"}).labels == ["flaky_report"]
    assert fm.classify(steady).labels == []
    [finding] = fm.classify("", title="TestTrim is Flakey", action="opened").evidence
    assert (finding.rule, finding.evidence) == ("title.flaky_word", "Flakey")
    assert 0.9 < finding.confidence < 1


def thread(title, *bodies):
    shared = {"thread": "WICK-7", "thread_kind": "issue", "title": title}
    messages = [fm.Message(action="opened", body=bodies[0], **shared)]
    messages += (
        fm.Message(body=one, comment_id=str(at), **shared) for at, one in enumerate(bodies[1:])
    )
    return {message.id: message for message in messages}


def topic(messages, **options):
    [(_, notes)] = read_threads([messages], Config(), **options)
    return notes[0].scores.topic.confidence


def test_replies_tell_whether_a_plain_failure_is_a_flake():
    title, opening = "TestTrim fails in trunk", f"See {RUN}"
    flaky = topic(thread(title, opening, "It fails intermittently, from a race in the test."))
    steady = topic(thread(title, opening, "It fails every time since WICK-3 broke it."))
    assert steady < topic(thread(title, opening)) < flaky
    assert steady < 0.5 < flaky


def test_a_threads_probability_depends_on_neither_its_batch_nor_its_depth():
    messages = thread(
        "TestTrim times out", RUN, "I will look.", "Slow agents make it fail at times."
    )
    other = thread("Flaky TestWax", "It hangs.")
    in_batch = read_threads([other, messages], Config())[1][1][0].scores.topic.confidence
    assert topic(messages) == topic(messages, whole=True) == in_batch


def test_a_reply_is_no_surer_than_its_report():
    messages = thread("TestTrim can fail under load", "", f"Seen again: {RUN}")
    report, reply = fm.mine(messages.values()).events.sort_values("position").confidence
    assert 0.25 <= reply < report < 1


def test_many_messages_are_classified_as_each_is_alone():
    rows = pd.DataFrame(
        {
            "body": ["/retest", None, "test_trim is flaky", "Thanks"],
            "title": [None, "Deflake test_trim", None, None],
            "action": [None, "merged", None, None],
        }
    )
    expected = [["ci_retrigger"], ["fix_merged"], ["flaky_report"], []]
    assert [one.labels for one in fm.classify(rows, thread_kind="pull")] == expected
    assert fm.classify(rows.body, thread_kind="pull")[2] == fm.classify(
        rows.body[2], thread_kind="pull"
    )
    assert fm.classify([]) == []


def test_one_function_will_do_for_rules():
    def pixies(message):
        return "flaky_report" if "pixies" in message.body else None

    assert fm.classify("The pixies again", rules=pixies).evidence[0][:2] == (
        "flaky_report",
        "pixies",
    )
    with pytest.raises(fm.FlakymineError, match="rules must be functions"):
        fm.classify("text", rules="pixies")


def test_a_further_attempt_of_a_run_is_a_rerun():
    attempt = fm.Message(action="reran", repo="wick/wick", comment_id="7-2", url=RUN)
    assert fm.classify(attempt).labels == ["ci_retrigger"]


def test_a_patchs_author_need_only_say_what_it_does():
    shared = {"thread": "WICK-7", "thread_kind": "issue", "title": "Flaky TestTrim"}
    said = [
        ("ines", "Changed the test to wait for the flush."),
        ("wickqa", "+1 overall"),
        ("ines", "Uploading the same patch to see it pass."),
        ("omar", "Added a label."),
    ]
    messages = [fm.Message(action="opened", **shared)]
    messages += (
        fm.Message(author=author, body=body, comment_id=str(at), **shared)
        for at, (author, body) in enumerate(said)
    )
    found = fm.mine(messages).messages
    assert [row.body for row in found.itertuples() if "fix_proposed" in row.labels] == [said[0][1]]


def test_a_list_of_other_changes_makes_no_fix():
    subjects = [f"* Tidy part {number}" for number in range(14)] + ["* Fix flaky test_trim"]
    found = fm.classify(
        "\n".join(subjects), title="Sync my fork", action="opened", thread_kind="pull"
    )
    assert found.labels == []
