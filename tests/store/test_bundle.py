import hashlib
import inspect
import json
import random
import shutil
import sqlite3
import subprocess
import sys
import tomllib
import zipfile
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest

import flakymine as fm
from flakymine.store.bundle import layout
from tests.builders import QUIET_FIX, REPORT, write_threads

LOG = "FAILED tests/gpu/test_decode.py::test_batch_decode - AssertionError\n"
CONFIG = {
    "bots": ["gardener"],
    "corrections": [{"message": "example-foundation/tidepool#128/opened", "cause": "I/O"}],
}
JUNIT = """<testsuite timestamp="2023-05-0{}T10:00:00">
<testcase classname="test_io" name="test_gzip">{}</testcase>
<testcase classname="test_io" name="test_tar"/></testsuite>"""
WRITERS = {"bundle", "export", "report", "chart"}
QUESTIONS = [name for name in dir(fm.Study) if not name.startswith("_") and name not in WRITERS]


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = tmp_path_factory.mktemp("private-place")
    shutil.copytree(fm.sample_archive(), home / "archive")
    (home / "archive" / "torn.json").write_text('[{"number": 1, "title')
    for day, inside in enumerate(
        ("", '<flakyFailure message="boom"/>', '<failure message="no"/>'), 1
    ):
        (home / "archive" / f"TEST-{day}.xml").write_text(JUNIT.format(day, inside))
    (home / "ci.log").write_text(LOG)
    return home


@pytest.fixture(scope="module")
def study(home):
    return fm.mine(home / "archive", config=CONFIG, workers=1)


@pytest.fixture(scope="module")
def bundle(study, home):
    return study.bundle(home / "paper.zip")


@pytest.fixture(scope="module")
def loaded(bundle):
    return fm.load(bundle)


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    folder = tmp_path_factory.mktemp("small")
    return fm.mine(write_threads(folder / "threads.jsonl", REPORT)).bundle(folder / "small.zip")


def members(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(path, files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def resealed(files):
    manifest = json.loads(files["flakymine.json"])
    for name, member in manifest["members"].items():
        member["sha256"] = hashlib.sha256(files[name]).hexdigest()
    return files | {"flakymine.json": json.dumps(manifest)}


def ask(study, name, home):
    if not inspect.isfunction(getattr(fm.Study, name)):
        return getattr(study, name)
    arguments = {
        "known": [LOG],
        "triage": [home / "ci.log"],
        "timeline": ["test_gzip"],
        "incident": [study.incidents.id[1]],
        "quarantine_list": ["pytest"],
    }
    return getattr(study, name)(*arguments.get(name, ()))


@pytest.mark.parametrize("name", QUESTIONS)
def test_every_table_and_question_gives_the_same_answer(study, loaded, home, name):
    ours, theirs = ask(study, name, home), ask(loaded, name, home)
    if isinstance(ours, pd.DataFrame):
        paths = {"source", "sources"} & set(ours)
        pd.testing.assert_frame_equal(ours.drop(columns=paths), theirs.drop(columns=paths))
    else:
        assert repr(ours) == repr(theirs)


def test_the_summary_and_the_past_are_the_same_too(study, loaded):
    assert repr(study) == repr(loaded)
    assert study.to_fix(until="2022-09").equals(loaded.to_fix(until="2022-09"))
    assert loaded.problems.source.tolist() == ["folder-1/torn.json"]


def test_it_tells_how_it_was_made_but_not_where(bundle, home):
    files = members(bundle)
    assert next(iter(files)) == "flakymine.json"
    made_with = json.loads(files["flakymine.json"])["made_with"]
    assert made_with["flakymine"] == fm.__version__
    assert {len(sha) for sha in made_with["models"].values()} == {64}
    assert tomllib.loads(files["config.toml"].decode()) == CONFIG
    inputs = {row["source"]: row for row in map(json.loads, files["inputs.jsonl"].splitlines())}
    content = (home / "archive" / "jira-issues.json").read_bytes()
    assert inputs["folder-1/jira-issues.json"]["bytes"] == len(content)
    assert (
        hashlib.sha256(content)
        .hexdigest()
        .startswith(*inputs["folder-1/jira-issues.json"]["digest"])
    )
    assert b"`example-foundation/tidepool`" in files["README.md"]
    assert [name for name, content in files.items() if b"private-place" in content] == []


def test_a_bundle_of_a_bundle_has_the_same_bytes(loaded, bundle, tmp_path):
    assert members(loaded.bundle(tmp_path / "again.zip")) == members(bundle)


def test_mining_it_again_gives_its_incidents_and_keeps_its_inputs(study, bundle, tmp_path):
    again = fm.mine(bundle, workers=1)
    pd.testing.assert_frame_equal(again.incidents, study.incidents)
    pd.testing.assert_frame_equal(again.failure_rates(), study.failure_rates())
    for table in ("results", "runs"):
        ours, theirs = (getattr(each, table).drop(columns="source") for each in (study, again))
        pd.testing.assert_frame_equal(ours, theirs)
    inputs = members(again.bundle(tmp_path / "again.zip"))["inputs.jsonl"]
    assert inputs == members(bundle)["inputs.jsonl"]


def test_a_store_takes_in_a_bundle_that_has_changed(tmp_path):
    path, archive = tmp_path / "paper.zip", tmp_path / "threads.jsonl"
    for threads, status in (([REPORT], "open"), ([REPORT, QUIET_FIX], "fixed")):
        fm.mine(write_threads(archive, *threads)).bundle(path)
        assert fm.mine(path, store=tmp_path / "study.db").incidents.status.tolist() == [status]


def test_without_bodies_or_names_the_figures_stay(study, tmp_path):
    bare = fm.load(study.bundle(tmp_path / "bare.zip", bodies=False, pseudonyms=True))
    assert set(bare.messages.body) == {""}
    assert not set(bare.messages.query("not is_bot").author.dropna()) & set(study.messages.author)
    for question in ("compare", "time_to_fix", "causes", "trend", "rerun_cost", "failure_rates"):
        pd.testing.assert_frame_equal(getattr(bare, question)(), getattr(study, question)())
    with pytest.raises(fm.FlakymineError, match="bodies"):
        fm.mine(bare)


def test_it_opens_after_being_unpacked_and_zipped_again(small, tmp_path):
    files = {f"paper/{name}": content for name, content in sorted(members(small).items())}
    assert fm.load(zipped(tmp_path / "again.zip", files)).incidents.test.tolist() == ["test_glaze"]


INCIDENTS = "tables/incidents.jsonl"


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda f: f | {INCIDENTS: f[INCIDENTS].replace(b'"open"', b'"fixed"')}, "checksum"),
        (lambda f: f | {INCIDENTS: b""}, "incidents.jsonl does not match its checksum"),
        (
            lambda f: {name: f[name] for name in f if name != INCIDENTS},
            "incidents.jsonl is missing",
        ),
        (lambda f: f | {"flakymine.json": b"[]"}, "damaged bundle"),
        (lambda f: f | {"flakymine.json": b'{"format": 99}'}, "from a newer flakymine"),
        (lambda f: resealed(f | {INCIDENTS: b'{"id": 5}\n'}), "incidents.jsonl: Expected `str`"),
        (lambda f: resealed(f | {INCIDENTS: f[INCIDENTS].replace(b'"open"', b'"odd"')}), "'odd'"),
        (lambda f: resealed(f | {"config.toml": b"rules = 1"}), "unknown field"),
    ],
)
def test_a_changed_bundle_is_refused_with_the_cause(small, tmp_path, change, reason):
    with pytest.raises(fm.FlakymineError, match=reason):
        fm.load(zipped(tmp_path / "changed.zip", change(members(small))))


def test_no_cut_or_changed_byte_gives_another_study(small, tmp_path):
    whole, chance, path = small.read_bytes(), random.Random(1), tmp_path / "damaged.zip"
    expected, refused = fm.load(small).messages, 0
    for place in chance.sample(range(len(whole)), 40):
        for damaged in (
            whole[:place],
            whole[:place] + bytes([whole[place] ^ 16]) + whole[place + 1 :],
        ):
            path.write_bytes(damaged)
            try:
                assert fm.load(path).messages.equals(expected)
            except fm.FlakymineError:
                refused += 1
    assert refused > 60


@pytest.mark.parametrize(
    ("limit", "reason"), [("MAX_BYTES", "would unpack to"), ("MAX_ROW_BYTES", "is over")]
)
def test_an_oversized_bundle_is_refused(small, monkeypatch, limit, reason):
    monkeypatch.setattr(layout, limit, 300)
    with pytest.raises(fm.FlakymineError, match=reason):
        fm.load(small)


def test_a_bundle_is_a_zip_file_and_never_replaces_an_input(tmp_path):
    lines = write_threads(tmp_path / "threads.jsonl", REPORT).read_bytes()
    study = fm.mine(archive := zipped(tmp_path / "archive.zip", {"threads.jsonl": lines}))
    with pytest.raises(fm.FlakymineError, match="is an input"):
        study.bundle(archive)
    with pytest.raises(fm.FlakymineError, match=r"saved as \.zip"):
        study.bundle(tmp_path / "paper.csv")
    assert members(archive) == {"threads.jsonl": lines}


@pytest.mark.parametrize("opener", [fm.load, fm.mine])
def test_nor_does_it_replace_the_bundle_that_it_came_from(small, opener):
    with pytest.raises(fm.FlakymineError, match="is an input"):
        opener(small).bundle(small, bodies=False)


def test_results_are_exported_with_filters_and_without_their_folders(study, tmp_path):
    [path] = study.export(
        tmp_path,
        tables="results",
        pseudonyms=True,
        since="2023-05-03",
        until="2023-05-03",
        repo="example-foundation/tidepool",
    )
    assert pd.read_parquet(path).source.tolist() == ["folder-1/TEST-3.xml"]


def undated_report(path, inside=""):
    path.parent.mkdir(parents=True)
    path.write_text(JUNIT.replace(' timestamp="2023-05-0{}T10:00:00"', "").format(inside))
    return path


@pytest.mark.parametrize("pseudonyms", [False, True])
def test_a_run_that_its_folder_names_keeps_its_attempts_but_not_the_folder(tmp_path, pseudonyms):
    build = tmp_path / "osric" / "nightly"
    undated_report(build / "attempt-1" / "junit.xml", "<failure/>")
    undated_report(build / "attempt-2" / "junit.xml")
    study = fm.mine(build)
    bundle = study.bundle(tmp_path / "ci.zip", pseudonyms=pseudonyms)
    assert [name for name, content in members(bundle).items() if b"osric" in content] == []
    assert fm.mine(bundle).results.outcome.tolist() == ["flaky"]
    exported = study.export(tmp_path / "tables", "csv", pseudonyms=True)
    assert [path.name for path in exported if b"osric" in path.read_bytes()] == []


def test_reports_of_one_name_in_two_bundles_both_count(tmp_path):
    bundles = [
        fm.mine(
            undated_report(tmp_path / name / "junit.xml", "<failure/>"), repo=f"acme/{name}"
        ).bundle(tmp_path / f"{name}.zip")
        for name in ("kiln", "oven")
    ]
    assert sorted(fm.mine(bundles).results.repo) == ["acme/kiln", "acme/oven"]


def test_an_alias_does_not_name_the_owner_of_a_fork(tmp_path):
    archive = write_threads(tmp_path / "threads.jsonl", REPORT)
    study = fm.mine(archive, config={"repo_aliases": {"osric/kiln": "acme/kiln"}})
    config = members(study.bundle(tmp_path / "a.zip", pseudonyms=True))["config.toml"]
    assert b"acme/kiln" in config
    assert b"osric" not in config


def test_a_bundle_of_a_format_1_store_can_be_mined(tmp_path):
    with closing(sqlite3.connect(tmp_path / "old.db")) as db:
        db.executescript(Path(__file__).with_name("version_1.sql").read_text(encoding="utf-8"))
    bundle = fm.load(tmp_path / "old.db").bundle(tmp_path / "old.zip")
    assert fm.mine(bundle).incidents.test.tolist() == ["test_glaze"]


@pytest.mark.parametrize("pseudonyms", [False, True])
def test_what_was_dropped_still_counts_when_a_bundle_is_joined(tmp_path, pseudonyms):
    study = fm.mine(fm.sample_archive(), keep="relevant", workers=1)
    bundle = study.bundle(tmp_path / "paper.zip", pseudonyms=pseudonyms)
    for sources, config in (([bundle], None), ([], {"bots": ["gardener"]})):
        again = fm.mine(sources, store=tmp_path / "joined.db", config=config, workers=1)
        assert again.activity.dropped.sum() == study.activity.dropped.sum() > 0
        assert again.problems.empty
        pd.testing.assert_frame_equal(again.compare(), study.compare())


def test_a_bundle_is_mined_again_with_its_own_model_only(tmp_path, monkeypatch):
    model = fm.Classifier().save(tmp_path / "model.json")
    archive = write_threads(tmp_path / "threads.jsonl", REPORT)
    bundle = fm.mine(archive, config={"model": model}).bundle(tmp_path / "paper.zip")
    monkeypatch.chdir(tmp_path.parent)
    assert len(fm.mine(bundle).incidents) == 1
    model.write_text(model.read_text() + "\n")
    with pytest.raises(fm.FlakymineError, match="model of its own"):
        fm.mine(bundle)
    assert len(fm.mine(bundle, config={"model": model}).incidents) == 1


def test_loading_a_store_does_not_wait_for_the_code_that_labels(small, tmp_path):
    fm.mine(small, store=(store := tmp_path / "study.db"))
    code = "import sys, flakymine as fm; fm.load(sys.argv[1]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code, store], text=True).split()
    assert "flakymine.study" in loaded
    assert "flakymine.extract" not in loaded


def test_nothing_in_it_depends_on_the_folders_that_it_hides(tmp_path):
    def bundled(name):
        study = fm.mine(undated_report(tmp_path / name / "junit.xml", "<failure/>"))
        return members(study.bundle(tmp_path / f"{name}.zip"))

    assert bundled("osric") == bundled("maren")
