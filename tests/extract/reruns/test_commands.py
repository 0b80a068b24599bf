import pytest

from flakymine.core.config import Config, load_config
from flakymine.extract.reruns import (
    find_acknowledgement,
    find_rerun,
    find_rerun_in_subject,
    may_rerun,
)

CONFIG = Config()


def rerun_in(text, author="odile", is_bot=False, config=CONFIG):
    found = find_rerun(text, author=author, is_bot=is_bot, config=config, thread_kind="pull")
    assert found is None or may_rerun(text.lower(), config), (
        "the gate must let every re-run through"
    )
    return found


@pytest.mark.parametrize(
    ("text", "dialect", "jobs"),
    [
        ("@otter-bot run ci [unix-gpu, edge]", "mxnet", ("unix-gpu", "edge")),
        ("Thanks! @otter-bot  run ci [all]", "mxnet", ("all",)),
        ("@bors retry", "homu", ()),
        ("@bors:retry", "homu", ()),
        ("A lost agent. @bors: r=odile retry force", "homu", ()),
        ("bors retry", "bors", ()),
        ("/otterbot rerun-failure-checks", "pulsar", ()),
        ("/otterbot run-failure-checks", "pulsar", ()),
        ("/otterbot rerun", "pulsar", ()),
        ("run java8 tests", "pulsar", ("java8",)),
        ("rerun failure checks", "bookkeeper", ()),
        ("reun faiure checks", "bookkeeper", ()),
        ("/azp run runtime, runtime-extra", "azure-pipelines", ("runtime", "runtime-extra")),
        ("/AzurePipelines run", "azure-pipelines", ()),
        ("/buildkite rerun failed", "buildkite", ()),
        ("buildkite test this", "buildkite", ()),
        ("Retest this, please.", "jenkins", ()),
        ("The agent went away. retest this please", "jenkins", ()),
        ("Jenkins, test this please", "jenkins", ()),
        ("jenkins retest", "jenkins", ()),
        ("jenkins test make check please", "jenkins", ("make check",)),
        ("@ottermachine test this please", "jenkins", ()),
        ("rebuild this please", "jenkins", ()),
        ("please retest", "jenkins", ()),
        ("/retest", "prow", ()),
        ("/test unit (a flake)", "prow", ("unit",)),
        ("/retest-required", "prow", ()),
        ("/test pull-otter-e2e pull-otter-unit", "prow", ("pull-otter-e2e", "pull-otter-unit")),
        ("@otter-bot gce e2e test this", "prow", ("gce e2e",)),
        ("@otter-ci please smoke test Linux", "swift", ("Linux",)),
        ("@otter-ci Please test", "swift", ()),
        ("@otter-bot rerun", "robot-rerun", ()),
        ("@otterbot run azure", "robot-run", ("azure",)),
        ("@ottermachine run otter-ci/part-2", "robot-run", ("otter-ci/part-2",)),
        ("@otter-bot test OSX x64 Debug please", "dotnet", ("OSX x64 Debug",)),
        ("Run Go PreCommit", "beam", ("Go PreCommit",)),
        ("run flink validatesrunner", "beam", ("flink validatesrunner",)),
        ("Run Python 3.9 PostCommit", "beam", ("Python 3.9 PostCommit",)),
        ("run buildall", "doris", ("buildall",)),
        ("Resume: https://ci.example.org/job/pull/41/", "node-resume", ()),
        ("recheck", "zuul", ()),
        ("recheck mirror was down", "zuul", ()),
        ("/run-all-tests", "slash", ()),
        ("recheck bug 1234567", "zuul", ()),
        ("reverify no bug", "zuul", ()),
        ("@Mergifyio requeue", "mergify", ()),
        ("/ci-repeat 2", "slash", ()),
        ("/label-and-rerun-ci", "slash", ()),
        ("/rerun-test tests/test_kiln.py::test_glaze", "slash", ()),
        ("/gcbrun", "slash", ()),
        ("/rebuild", "slash", ()),
        ("/ci", "slash", ()),
        ("!!!rerun", "slash", ()),
        ("ci: trigger build", "commit-subject", ()),
        ("Empty commit", "commit-subject", ()),
    ],
)
def test_each_dialect_is_named_with_its_jobs(text, dialect, jobs):
    found = rerun_in(text)
    assert (found.rule, found.jobs, found.needs_earlier) == (f"rerun.{dialect}", jobs, False)


@pytest.mark.parametrize(
    "text",
    [
        "@otter-bot merge",
        "@bors r+",
        "@bors try",
        "@bors should not retry this",
        "@ottermachine update branch",
        "/ok-to-test",
        "/azp list",
        "/kind flake",
        "/test/data/small.csv",
        "/test ?",
        "/build is the output folder",
        "`retest this please`",
        'Write "retest this please" and Jenkins obeys.',
        "Anyone can comment @otter-bot rerun on their own pull request.",
        "Please don't @bors retry before the mirror is back",
        "How do I make retest this please work?",
        "The bot knows these commands:\n/retest\n/test all",
        "/test <job name>",
        "Could you test this please on your phone?",
        "Recheck the second paragraph",
        "Run pre-commit before you push",
        "Jenkins test results are back",
    ],
)
def test_other_commands_and_talk_about_commands_are_not_reruns(text):
    assert rerun_in(text) is None


def test_jobs_of_several_commands_are_joined_without_repeats():
    assert rerun_in("/test unit\n/test e2e unit\n/test lint").jobs == ("unit", "e2e", "lint")


@pytest.mark.parametrize(
    "text",
    [
        "bors r+",
        "CI: https://ci.example.org/job/pull/41/",
        "@github-actions crossbow submit -g wheels",
    ],
)
def test_words_that_also_start_a_first_run_need_an_earlier_one(text):
    assert rerun_in(text).needs_earlier


def test_a_stated_repeat_needs_no_earlier_one():
    assert not rerun_in("A flake, so I am retrying.\n\nbors r+").needs_earlier


def test_a_command_asks_and_a_resumed_build_has_started():
    assert not rerun_in("/retest").started
    assert rerun_in("Resume: https://ci.example.org/job/pull/41/").started


def test_a_robot_that_issues_a_command_counts():
    text = "This robot retests approved changes.\n\nStop it with `/hold`.\n\n/retest"
    assert rerun_in(text, "triage-robot", is_bot=True).rule == "rerun.prow"


@pytest.mark.parametrize(
    "text",
    [
        "- For every job: @otter-bot run ci [all]",
        "@otter-bot run azure",
        "Two tests failed. Say /retest to run them again.",
        "Build failed, retrying the jobs.",
        "Please restart the CI.",
    ],
)
def test_a_robots_help_and_notices_do_not_count(text):
    assert rerun_in(text, "otter-bot", is_bot=True) is None


@pytest.mark.parametrize(
    ("text", "jobs"),
    [
        ("Jenkins CI successfully triggered : [edge, unix-gpu]", ("edge", "unix-gpu")),
        ("Azure Pipelines successfully started running 2 pipeline(s).", ()),
        (" Merged build triggered.", ()),
        ("Merged build finished. Test PASSed.", None),
    ],
)
def test_acknowledgements(text, jobs):
    assert find_acknowledgement(text, CONFIG) == jobs
    assert jobs is None or may_rerun(text.lower(), CONFIG)


def test_a_users_dialect_is_tried_first_and_passes_the_gate():
    own = {
        "name": "otter",
        "pattern": r"Otter, fetch(?: (?P<jobs>.+))?|/retest",
        "acknowledgement": r"Fetching (?P<jobs>.+)",
    }
    config = load_config({"commands": [own]})
    assert rerun_in("otter, fetch Unit, docs", config=config).jobs == ("Unit", "docs")
    assert rerun_in("/retest", config=config).rule == "rerun.otter"
    assert rerun_in("They say otter, fetch", config=config) is None
    assert find_acknowledgement("Fetching docs", config) == ("docs",)
    assert may_rerun("fetching docs", config)
    assert not may_rerun("fetching docs", CONFIG)


@pytest.mark.parametrize(
    "filler", ["retry ", "@bot ", "`", "[", ". ", "\n", "run ci again ", "\ud800"]
)
def test_a_command_is_found_after_a_huge_text(filler):
    assert rerun_in(f"{filler * 100_000}\n/retest").rule == "rerun.prow"


@pytest.mark.parametrize(
    ("subject", "is_rerun"),
    [
        ("Retrigger Travis", True),
        ("ci: poke", True),
        ("Empty commit to restart the checks", True),
        ("Retry the build when the mirror is down", False),
        ("Trigger CI on tags", False),
        ("kiln: retry", False),
    ],
)
def test_a_commit_is_a_rerun_if_its_subject_says_nothing_else(subject, is_rerun):
    assert (find_rerun_in_subject(subject) is not None) == is_rerun


@pytest.mark.parametrize("text", ["rerun failure chekcs", "test this again, jenkins"])
def test_commands_as_people_mistype_them(text):
    assert rerun_in(text) is not None
