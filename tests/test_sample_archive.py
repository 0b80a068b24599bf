"""The sample archive tells the stories that data/README.md promises."""

import pytest

import flakymine as fm


@pytest.fixture(scope="module")
def study():
    return fm.mine(fm.sample_archive())


def incidents_of(study, test):
    return list(study.incidents[study.incidents.test == test].sort_values("opened_at").itertuples())


def test_every_file_is_read_into_one_repository(study):
    assert study.problems.empty
    assert set(study.incidents.repo) == {"example-foundation/tidepool"}
    sources = {source for sources in study.messages.sources for source in sources}
    talk = {str(path) for path in fm.sample_archive().iterdir() if path.is_file()}
    assert sources == talk | {str(fm.sample_archive() / "ci" / "runs.json")}
    assert (len(study.tests), len(study.incidents)) == (21, 27)


@pytest.mark.parametrize(
    ("test", "episodes"),
    [
        ("test_gzip", [("fixed", "128 144 181 201", "181"), ("fixed", "427 469", "469")]),
        ("test_compaction", [("fixed", "238 240", "240"), ("fixed", "255 311", "311")]),
        ("test_resume_upload", [("disabled", "218 229", "")]),
        ("test_metrics_export", [("closed", "113 119 259", "")]),
        ("test_leader_election", [("fixed", "285 286 287 296", "296")]),
        ("test_batch_decode", [("open", "490", "")]),
        ("test_cache_expiry", [("closed", "151", ""), ("open", "563", "")]),
        ("test_schema_upgrade", [("not_flaky", "385", "")]),
        ("test_watch_directory", [("open", "516 522 527", "")]),
        ("test_manifest_entries", [("fixed", "443 445 458", "445")]),
        ("test_temp_cleanup", [("fixed", "532 553", "553")]),
        ("test_lock_file", [("open", "532", "")]),
        ("test_long_paths", [("open", "532", "")]),
        ("test_quantiles", [("fixed", "196 197", "197")]),
        ("test_sample_balance", [("fixed", "265 274", "274"), ("fixed", "400 422", "422")]),
        ("test_plugin_registry", [("fixed", "406", "406")]),
        ("test_daily_rollup", [("open", "390", "")]),
        ("test_range_request", [("open", "634", "")]),
        ("testDrain", [("fixed", "170 TIDE-31", "170"), ("open", "TIDE-95", "")]),
        ("testFlushOnClose", [("closed", "TIDE-47", "")]),
        ("testRotateCertificate", [("fixed", "595 TIDE-88", "595")]),
    ],
)
def test_each_story_has_its_status_threads_and_fixes(study, test, episodes):
    incidents = incidents_of(study, test)
    found = [(i.status, " ".join(sorted(i.threads)), " ".join(i.fixes)) for i in incidents]
    assert found == episodes
    assert [i.recurrence_of for i in incidents[1:]] == [i.id for i in incidents[:-1]]


def test_gzip_goes_through_every_step(study):
    events = study.timeline("test_io.test_gzip").events
    steps = events[events.label != "flaky_report"]
    assert list(zip(steps.thread, steps.label, strict=True)) == [
        ("127", "ci_retrigger"),
        ("127", "ci_retrigger"),
        ("144", "test_disabled"),
        ("181", "fix_proposed"),
        ("181", "fix_merged"),
        ("201", "test_reenabled"),
        ("435", "ci_retrigger"),
        ("469", "fix_proposed"),
        ("469", "fix_merged"),
    ]


@pytest.mark.parametrize(
    ("test", "causes_and_remedies"),
    [
        ("test_gzip", [("async wait", "real fix"), ("concurrency", "real fix")]),
        ("test_compaction", [("timeout", "timeout"), ("concurrency", "real fix")]),
        ("test_sample_balance", [("randomness", "seed"), ("randomness", "real fix")]),
        ("test_plugin_registry", [("test order", "real fix")]),
    ],
)
def test_causes_and_remedies(study, test, causes_and_remedies):
    assert [(i.cause, i.remedy) for i in incidents_of(study, test)] == causes_and_remedies


@pytest.mark.parametrize(
    ("test", "remedy"),
    [("testRotateCertificate", "retry"), ("test_quantiles", "tolerance")],
)
def test_workarounds_are_told_from_real_fixes(study, test, remedy):
    assert [incident.remedy for incident in incidents_of(study, test)] == [remedy]


def test_a_flaky_job_is_an_incident_with_no_test(study):
    [incident] = study.incidents[study.incidents.test.isna()].itertuples()
    assert (incident.status, incident.threads) == ("fixed", ["308", "319"])


def test_the_storm_counts_each_command_once_and_no_help_text(study):
    reruns = study.events.query("thread == '495' and label == 'ci_retrigger'")
    jobs = reruns.jobs.explode().value_counts().to_dict()
    assert len(reruns) == 9
    assert jobs == {"linux-gpu": 8, "windows": 2, "linux-cpu": 1, "macos": 1}


def test_a_comment_in_two_formats_is_one_message(study):
    [twice] = study.messages[study.messages.sources.map(len) > 1].itertuples()
    assert (twice.thread, twice.action) == ("427", "commented")


def test_the_plain_views_replies_are_put_in_order_without_exact_dates(study):
    replies = study.messages.query("thread == '390' and action == 'commented'").sort_values(
        "position"
    )
    assert list(replies.author) == ["greer-pell", "csilla-fenn", "bramwell-oake"]
    assert "second" not in set(replies.date_precision)


def test_two_months_are_missing(study):
    months = set(study.messages.created_at.dt.strftime("%Y-%m").dropna())
    assert len(months) == 22
    assert months.isdisjoint({"2022-11", "2022-12"})


def test_the_results_show_a_fix_that_held(study):
    gzip = study.failure_rates().set_index("test").loc["test_gzip"]
    assert (gzip.runs_before, gzip.runs_after, gzip.rate_after) == (6, 15, 0)
    assert gzip.rate_before == 4 / 6


def test_one_flake_is_known_only_from_the_rerun_button(study):
    assert study.unreported_flakes().test.tolist() == ["test_restore_snapshot"]
    reruns = study.events[study.events.message_id.str.contains("/run-")]
    assert reruns.label.tolist() == ["ci_retrigger"] * 2
    assert reruns.thread.dropna().tolist() == ["635"]


def test_the_red_build_has_a_new_failure_and_a_known_test_with_another_error(study):
    answer = study.triage(fm.sample_archive() / "ci" / "red-build.log")
    assert answer.verdict.tolist() == ["new", "known_flake", "known_flake"]
    assert answer.same_error[1:].tolist() == [False, True]
    assert answer.owner[1] == "eunji-thorne"
