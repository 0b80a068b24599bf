import gzip
import multiprocessing
import os
import subprocess
import sys
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest
from distributed import Client, LocalCluster

import flakymine as fm
from benchmarks.foundation import fingerprint, write_projects
from benchmarks.mailbox_generator import write_mbox
from flakymine.cli import main
from flakymine.pipeline import batches, ingest, linking
from tests.builders import TABLES, assert_same_tables, message


@pytest.fixture(scope="module")
def mbox(tmp_path_factory):
    path = tmp_path_factory.mktemp("workers") / "list.mbox"
    write_mbox(path, 800)
    return path


@pytest.fixture(scope="module")
def alone(mbox):
    study = fm.mine(mbox, workers=1)
    assert len(study.incidents) > 1
    return study


@pytest.fixture(autouse=True)
def small_parts(monkeypatch):
    monkeypatch.setattr(ingest, "PART_BYTES", 300_000)


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **options) as cluster, Client(cluster) as client:
        yield client


def test_workers_give_the_tables_of_one_process(mbox, alone):
    assert_same_tables(fm.mine(mbox, workers=2), alone)


def test_a_thread_pool_serves(mbox, alone):
    with ThreadPoolExecutor(2) as executor:
        assert_same_tables(fm.mine(mbox, executor=executor), alone)


def test_a_lambda_reaches_spawned_processes(mbox):
    rules = [lambda each: "ci_retrigger" if "café" in each.body else None]
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as executor:
        study = fm.mine(mbox, rules=rules, executor=executor)
    assert_same_tables(study, fm.mine(mbox, rules=rules, workers=1))


def test_a_script_needs_no_main_guard_under_the_start_method_of_macos_and_windows(
    mbox, alone, tmp_path
):
    script = tmp_path / "script.py"
    script.write_text(
        "import multiprocessing, sys, flakymine as fm\n"
        "multiprocessing.set_start_method('spawn')\n"
        "def never(message): return None\n"
        "print(len(fm.mine(sys.argv[1], workers=2, rules=[never]).incidents))\n"
    )
    output = subprocess.check_output([sys.executable, script, mbox], text=True)
    assert output.split() == [str(len(alone.incidents))]


def test_a_rule_that_cannot_travel_is_named_as_the_cause():
    lock = threading.Lock()
    with pytest.raises(fm.FlakymineError, match="workers=1"):
        fm.mine(message("a"), workers=2, rules=[lambda each: lock and None])


def test_the_death_of_our_own_worker_is_a_clear_error():
    with pytest.raises(fm.FlakymineError, match="worker process died"):
        fm.mine(message("a"), workers=2, rules=[lambda each: os._exit(1)])


def test_a_dask_cluster_gives_the_same_tables_though_a_worker_dies(mbox, alone, client, tmp_path):
    died = tmp_path / "died"

    def die_once(each):
        if each.action == "merged" and not died.exists():
            died.touch()
            os._exit(1)

    study = fm.mine(mbox, executor=client, rules=[die_once])
    assert died.exists()
    assert_same_tables(study, alone)


def test_the_command_line_takes_a_scheduler_and_an_fsspec_path(mbox, alone, client, tmp_path):
    store = tmp_path / "study.db"
    arguments = [mbox.as_uri(), "--store", str(store), "--scheduler", client.scheduler.address]
    assert main(["mine", *arguments]) == 0
    assert_same_tables(fm.load(store), alone, ("events", "incidents", "tests"))


def test_a_cluster_links_each_project_and_gives_the_tables_of_one_process(
    client, tmp_path, monkeypatch
):
    archive = write_projects(tmp_path / "foundation", projects=4, mails=150)
    fm.mine(archive, store=tmp_path / "alone.db", workers=1)
    # Only the workers can link now.
    monkeypatch.setattr(linking, "link", None)
    study = fm.mine(archive, store=tmp_path / "cluster.db", executor=client)
    assert study.incidents.repo.nunique() > 1
    assert fingerprint(tmp_path / "cluster.db") == fingerprint(tmp_path / "alone.db")


def test_workers_share_a_compressed_file(mbox, tmp_path, monkeypatch):
    monkeypatch.setattr(ingest, "PART_BYTES", 10_000)
    shares, read_part = [], batches.read_part

    def spy(part, share, **how):
        shares.append(share)
        return read_part(part, share, **how)

    packed = tmp_path / "list.mbox.gz"
    packed.write_bytes(gzip.compress(mbox.read_bytes(), 1))
    expected = fm.mine(packed, workers=1)
    monkeypatch.setattr(batches, "read_part", spy)
    with ThreadPoolExecutor(2) as executor:
        study = fm.mine(packed, executor=executor, workers=2)
    assert sorted(shares) == [(0, 2), (1, 2)]
    assert_same_tables(study, expected, (*TABLES, "activity"))
