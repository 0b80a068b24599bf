import random
import subprocess
import sys
from dataclasses import replace
from datetime import datetime

import pandas as pd
import pytest

import flakymine as fm
from benchmarks.mailbox_generator import write_mbox
from flakymine.pipeline import run
from flakymine.store.values import column
from tests.builders import (
    QUIET_FIX,
    REPORT,
    TABLES,
    assert_same_tables,
    at,
    message,
    write_threads,
)

CONTRACT = {
    "messages": "id repo thread thread_kind title action position comment_id commit author is_bot "
    "created_at date_precision url body truncated labels tests sources",
    "events": "id message_id incident_id repo thread commit test_id test label occurred_at "
    "date_precision url confidence rule evidence jobs run_urls hit_threads",
    "incidents": "id repo test_id test status opened_at ended_at threads fixes reports retriggers "
    "cause remedy recurrence_of",
    "tests": "test_id repo test spellings status incidents reports retriggers first_seen last_seen",
    "problems": "source position reason",
}


@pytest.fixture(scope="module")
def sample():
    return fm.mine(fm.sample_archive())


def test_the_tables_have_their_columns_and_types_even_when_empty(sample):
    quiet = fm.mine(message("Hello"))
    assert quiet.incidents.empty
    for name, columns in CONTRACT.items():
        assert list(getattr(sample, name).columns[: len(columns.split())]) == columns.split()
        assert getattr(quiet, name).dtypes.equals(getattr(sample, name).dtypes)
    assert str(sample.messages.created_at.dt.tz) == "UTC"
    assert {type(cell) for cell in sample.incidents.threads} == {list}


def test_every_event_points_to_a_message_and_an_incident(sample):
    assert sample.messages.id.is_unique
    assert sample.events.id.is_unique
    assert sample.events.message_id.isin(sample.messages.id).all()
    assert set(sample.events.incident_id.dropna()) == set(sample.incidents.id)


@pytest.mark.parametrize("seed", range(3))
def test_shuffled_and_repeated_input_gives_identical_tables(sample, seed):
    rng = random.Random(seed)
    messages = list(fm.read(fm.sample_archive()))
    messages += rng.sample(messages, 50)
    rng.shuffle(messages)
    assert_same_tables(fm.mine(messages), sample)


@pytest.mark.parametrize("seed", range(3))
def test_input_split_over_several_runs_gives_identical_tables(sample, seed, tmp_path):
    messages = list(fm.read(fm.sample_archive()))
    random.Random(seed).shuffle(messages)
    for start in range(4):
        study = fm.mine(messages[start::4], store=tmp_path / "study.db")
    assert_same_tables(study, sample, (*TABLES, "threads", "activity"))


def test_the_hash_seed_does_not_matter(tmp_path, sample):
    code = "import sys, flakymine as fm; fm.mine(fm.sample_archive(), store=sys.argv[1])"
    subprocess.run([sys.executable, "-c", code, tmp_path / "study.db"], check=True)
    assert_same_tables(fm.load(tmp_path / "study.db"), sample)


def test_mining_what_was_read_keeps_the_problems(tmp_path):
    write_threads(tmp_path / "threads.jsonl", REPORT, QUIET_FIX)
    (tmp_path / "empty.mbox").touch()
    study = fm.mine(fm.read(tmp_path))
    assert study.problems.source.tolist() == [str(tmp_path / "empty.mbox")]
    assert_same_tables(study, fm.mine(tmp_path))


def test_read_warns_of_problems_or_raises_if_strict(tmp_path):
    write_threads(tmp_path / "threads.jsonl", REPORT)
    (tmp_path / "empty.mbox").touch()
    reading = fm.read(tmp_path)
    with pytest.warns(UserWarning, match="empty.mbox"):
        assert len(list(reading)) == 2
    assert len(reading.problems) == 1
    for attempt in (
        lambda: list(fm.read(tmp_path, strict=True)),
        lambda: fm.mine(tmp_path, strict=True),
    ):
        with pytest.raises(fm.FlakymineError, match=r"empty\.mbox"):
            attempt()


def test_paths_may_come_in_a_list_or_a_generator(tmp_path):
    paths = [write_threads(tmp_path / f"{n}.json", t) for n, t in enumerate([REPORT, QUIET_FIX])]
    expected = fm.mine(*map(str, paths))
    assert expected.incidents.fixes.tolist() == [["9"]]
    assert_same_tables(fm.mine(paths), expected)
    assert_same_tables(fm.mine(tmp_path.glob("*.json")), expected)


def test_input_without_a_message_raises_with_the_reasons(tmp_path):
    (tmp_path / "empty.mbox").touch()
    with pytest.raises(fm.FlakymineError, match=r"no message could be read.*empty\.mbox.*empty"):
        fm.mine(tmp_path)


@pytest.mark.parametrize(
    ("sources", "options", "complaint"),
    [
        (["nowhere.mbox"], {}, "nowhere.mbox"),
        ([], {}, "no message"),
        ([7], {}, "expected a path or messages"),
        ([[message(), "text"]], {}, "expected a Message"),
        ([message(action="sang")], {}, "action"),
        ([message(thread=7)], {}, "thread"),
        ([message(time=datetime.fromisoformat("2021-03-01"))], {}, "time zone"),
        ([message()], {"repo": "kiln"}, "owner/name"),
        ([message()], {"workers": 0}, "workers"),
        ([message()], {"executor": 4}, "executor"),
        ([message()], {"rules": ["flaky"]}, "rules"),
        ([message()], {"keep": "some"}, "keep"),
        ([message()], {"config": {"bot": []}}, "unknown field `bot`"),
    ],
)
def test_a_mistake_gives_a_clear_error(sources, options, complaint):
    with pytest.raises(fm.FlakymineError, match=complaint):
        fm.mine(*sources, **options)


def test_a_users_message_is_brought_into_the_common_form():
    given = fm.Message(body="half \ud83d", repo="Apache/Incubator-Kiln", created_at=at())
    (row,) = fm.mine(given).messages.itertuples()
    assert (row.body, row.repo, row.date_precision) == ("half ?", "apache/kiln", "second")


def test_repo_fills_in_only_what_names_none():
    named = message("a", comment_id="1")
    study = fm.mine([named, replace(named, repo=None)], repo="https://github.com/Acme/Loom")
    assert study.messages.repo.tolist() == ["acme/kiln", "acme/loom"]


def test_activity_counts_messages_and_pull_requests_by_month():
    comment = message("a", thread_kind="pull", comment_id="1", time=at())
    later = replace(comment, comment_id="2", created_at=at(days=40), truncated=True)
    activity = fm.mine(
        [comment, replace(comment, sources=("mail",)), later, message("b", thread="8")]
    ).activity
    assert activity[["messages", "pulls", "truncated", "duplicates"]].to_numpy().tolist() == [
        [1, 1, 0, 1],
        [1, 0, 1, 0],
        [1, 0, 0, 0],
    ]
    assert activity.month[1] == pd.Timestamp("2021-04-01", tz="UTC")
    assert pd.isna(activity.month[2])


def test_importing_and_asking_for_help_load_no_heavy_library():
    code = (
        "import sys, flakymine.cli; flakymine.cli.build_parser().format_help();"
        "print(*{'pandas', 'numpy', 'sklearn', 'nltk', 'bs4', 'requests'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == []


def test_screening_loses_nothing_against_linking_every_thread(sample, tmp_path, monkeypatch):
    write_mbox(tmp_path / "list.mbox", 600)
    generated = fm.mine(tmp_path)
    monkeypatch.setattr(
        run, "within_reach", lambda db: set(column(db, "SELECT thread_key FROM threads"))
    )
    assert_same_tables(fm.mine(fm.sample_archive()), sample)
    assert_same_tables(fm.mine(tmp_path), generated)


def test_an_incident_has_a_url_if_any_of_its_messages_has():
    pull = {"thread_kind": "pull", "title": "Fix flaky test_glaze"}
    url = "https://github.com/acme/kiln/pull/7"
    landing = message(action="committed", commit="ab12" * 10, time=at(days=1), **pull)
    comment = message("Thanks", comment_id="5", url=f"{url}#issuecomment-5", time=at(), **pull)
    assert fm.mine(landing, comment).incidents.url.tolist() == [url]
