import json

import msgspec
import pytest

import flakymine as fm
from flakymine.core.bundled import bundled
from flakymine.core.config import Config
from flakymine.core.records import SkipChange
from flakymine.extract import Link
from flakymine.labelling import Bearing, Note, read_threads

RULES = {"method": "rules"}
REPORT = ["flaky_report"]


def labels(body, title, action, kind, **fields):
    return fm.classify(
        body, title=title, action=action, thread_kind=kind, config=RULES, **fields
    ).labels


@pytest.mark.parametrize(
    ("title", "body", "expected"),
    [
        ("test_gzip fails sporadically", "", REPORT),
        ("Fix flaky test_gzip", "", REPORT),
        ("test_gzip failed", "It passed on the second attempt.", REPORT),
        ("nix flake check fails intermittently on CI", "", REPORT),
        ("Snowflake tests are flaky", "", REPORT),
        ("test_gzip fails", "On every run since Monday.", []),
        ("Intermittent 502 from the gateway", "Users see it daily.", []),
        ("Pairing is flaky", "My headset connects on the third try.", []),
        ("Update the flake", "flake.lock is a year old.", []),
        ("Flaky-test: [test class].[test method]", "It is flaky. It fails sporadically.", []),
        ("Add a dashboard for flaky tests", "", []),
        ("Crash on start", "<!-- Is the test flaky? -->\n- [ ] This is a flaky test", []),
        ("flaky: trying the form", "### Which test?\n\n_No response_", []),
    ],
)
def test_opening_an_issue(title, body, expected):
    assert labels(body, title, "opened", "issue") == expected


@pytest.mark.parametrize(
    ("title", "body", "expected"),
    [
        ("test_gzip is flaky", "", ["fix_merged"]),
        ("Flush in test_gzip", "It failed about 1 run in 50.", ["fix_merged"]),
        ("Fix flaky RestTest: disable the admin port", "", ["fix_merged"]),
        ("Mark test_gzip as flaky", "", ["fix_merged"]),
        ("test: mark test-pool-drain as flaky", "", ["test_disabled"]),
        ("Quarantine test_gzip", "", ["test_disabled"]),
        ('Revert "Skip flaky test_gzip"', "", ["test_reenabled"]),
        ("Fix and re-enable flaky test_gzip", "", ["fix_merged", "test_reenabled"]),
        ("[skip ci] Deflake test_gzip", "", ["fix_merged"]),
        ('Revert "Fix flaky test_gzip"', "", []),
        ("Skip test_gzip where zlib is missing", "", []),
        ("Add logging to debug flaky test_gzip", "", []),
        ("Fix flake8 errors in tests", "", []),
    ],
)
def test_a_merge(title, body, expected):
    assert labels(body, title, "merged", "pull") == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("+1", REPORT),
        ("https://cirrus-ci.com/task/123", REPORT),
        ("```\nTraceback (most recent call last):\n```", REPORT),
        ("Fixed by #12", ["fix_merged"]),
        ("Muted on main.", ["test_disabled"]),
        ("Patch attached.", ["fix_proposed"]),
        ("LGTM", []),
        ("> Seen again today\n\nThanks", []),
        ("It hasn't flaked since May.", []),
        ("Is this still flaky?", []),
        ("Should we skip it?", []),
        ("Has anyone seen this lately, do you think?", []),
        ("This is better solved with a latch.", []),
        ("It is flaky because the port is shared.", []),
        ("/kind flake", []),
    ],
)
def test_a_comment_under_a_report(body, expected):
    assert labels(body, "Flaky test_gzip", "commented", "issue") == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("The CI failure looks unrelated.", REPORT),
        ("Might be a flake?", REPORT),
        ("Flaky test.\n/retest", ["flaky_report", "ci_retrigger"]),
        ("The CI failure is unrelated, main is broken.", []),
        ("A sleep would make this test flaky.", []),
        ("+1", []),
    ],
)
def test_a_comment_on_another_pull_request(body, expected):
    assert labels(body, "Add paging", "commented", "pull") == expected


def test_a_bots_boilerplate_is_no_report():
    body = "These jobs failed but are flaky. Please link the flaky test's issue."
    assert labels(body, "Add paging", "commented", "pull", author="tide-bot") == []
    assert labels(body, "Add paging", "commented", "pull", author="ines") == REPORT


def test_the_result_names_tests_and_gives_evidence():
    result = fm.classify("PoolTest#testDrain is Flaky. I also renamed testFill.")
    assert (result.labels, result.tests) == (REPORT, ["testDrain"])
    assert (result.evidence[0].rule, result.evidence[0].evidence) == ("text.flaky_word", "Flaky")


def test_a_title_is_only_context_for_a_comment():
    assert fm.classify("+1", title="Flaky test_gzip", thread_kind="issue").tests == []


@pytest.mark.parametrize("arguments", [{"action": "merge"}, {"thread_kind": "pr"}, {"title": 3}])
def test_a_wrong_argument_is_named(arguments):
    with pytest.raises(fm.FlakymineError, match=next(iter(arguments))):
        fm.classify("text", **arguments)


@pytest.mark.parametrize(
    "unit", ["test_a ", " ", "[", ".", "flaky fail ", "#1 ", "```", "{code}", "<!--", "> \n"]
)
def test_a_megabyte_of_one_thing_is_read(unit):
    text = unit * (1_000_000 // len(unit))
    assert labels("Hit this again.\n\n" + text, "Flaky test_gzip", "opened", "issue") == REPORT


@pytest.mark.parametrize(
    ("body", "bearing"),
    [
        ("Nice work, see #12", Bearing.NOTHING),
        ("/retest\nsee #12", Bearing.RERUNS),
        ("CI is flaky, see #12", Bearing.RERUNS),
        ("test_gzip is flaky, see #12", Bearing.FLAKINESS),
    ],
)
def test_a_thread_has_a_bearing_and_always_its_links(body, bearing):
    message = fm.Message(body=body, title="Add paging", thread="1", thread_kind="pull")
    [(found, [note])] = read_threads([{"1": message}], Config())
    assert (found, note.facts.links) == (bearing, (Link("mentions", "12"),))


def written_examples():
    with (bundled("labelled") / "messages.jsonl").open(encoding="utf-8") as lines:
        rows = list(map(json.loads, lines))[::4]
    return [
        fm.Message(**{key: row[key] for key in ("body", "title", "action", "thread_kind")})
        for row in rows
    ]


def test_notes_survive_the_store():
    change = SkipChange("tests/test_io.py::test_gzip", True, '@skip("flaky, see #12")')
    commit = fm.Message(action="committed", commit="a" * 40, skip_changes=(change,))
    threads = [{"1": message} for message in (*written_examples(), commit)]
    for _, notes in read_threads(threads, Config(), [lambda _: "flaky_report"]):
        assert msgspec.json.decode(msgspec.json.encode(notes), type=list[Note]) == notes
