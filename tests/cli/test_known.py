import io
import json

import pytest

import flakymine as fm
from flakymine.cli import main

LOG = (
    "collected 9 items\r\nFAILED gpu/test_decode.py::test_batch_decode - AssertionError: größer\r\n"
)


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    path = tmp_path_factory.mktemp("known") / "sample.db"
    fm.mine(fm.sample_archive(), store=path)
    return str(path)


@pytest.mark.parametrize(
    ("arguments", "status", "printed"),
    [
        (["test_batch_decode"], 0, "/issues/490"),
        (["test_gzip", "--any-status"], 0, "fixed"),
        (["test_gzip"], 1, "its last incident is fixed"),
        (["test_resume_upload"], 0, "disabled"),
        (["test_cache_expiry"], 0, "/issues/563"),
        (["test_decode.py"], 1, "another test's incident is open"),
        ([f"{LOG}= 2 failed in 1.0s ="], 1, "pytest counts 2 failed, and the log names 1"),
        ([f"{LOG}Killed"], 1, "Not known: Killed"),
        (["test_gzip", "--unresolved"], 1, "Not known: test_gzip (its last incident is fixed"),
        (["test_unheard_of"], 1, "Not known: test_unheard_of"),
        (["make: no rule\nstopped"], 1, "names no failing test"),
        (["missing.log"], 2, "missing.log"),
        ([""], 2, "empty"),
    ],
)
def test_exit_status(store, capsys, arguments, status, printed):
    failure, *options = arguments
    assert main(["known", failure, store, *options]) == status
    assert printed in "".join(capsys.readouterr())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_log_file_as_it_was_saved(store, tmp_path, encoding):
    (log := tmp_path / "console").write_bytes(LOG.encode(encoding))
    assert main(["known", "--log", str(log), store]) == 0


def test_one_new_failure_makes_a_log_not_known(store, capsys, monkeypatch):
    log = f"{LOG}FAILED test_io.py::test_new - KeyError\n"
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(log.encode())))
    assert main(["known", "-", store, "--json"]) == 1
    answer = json.loads(capsys.readouterr().out)
    assert (answer["known"], answer["unknown"]) == (False, ["test_io.py::test_new"])
    newest = answer["matches"][0]
    assert (newest["test"], newest["fixes"]) == ("test_batch_decode", [])
    assert newest["opened_at"].startswith("2023-")
    assert newest["opened_at"].endswith("Z")


def test_a_file_is_a_log_unless_it_is_named_like_a_test(store, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("consoleText", "test_zstd"):
        (tmp_path / name).write_text(LOG, encoding="utf-8")
    assert main(["known", "consoleText", store]) == 0
    assert main(["known", "test_zstd", store]) == 1
    assert (
        main(["known", "FAILED gpu/test_decode.py::test_batch_decode - no such file: a.txt", store])
        == 0
    )
    assert main(["known", "x" * 5000, store]) == 1


def test_options_may_stand_between_the_arguments(store):
    assert main(["known", "test_batch_decode", "--since", "2023", store, "--json"]) == 0


def test_repo_is_not_taken_for_a_filter(store, capsys):
    assert main(["known", "test_gzip", store, "--repo", "acme/kiln"]) == 2
    assert "--only" in capsys.readouterr().err


def test_a_store_whose_first_run_failed_is_an_error_and_no_answer(tmp_path, capsys):
    (tmp_path / "empty.mbox").touch()
    assert main(["mine", str(tmp_path / "empty.mbox"), "--store", str(tmp_path / "new.db")]) == 2
    assert main(["known", "test_gzip", str(tmp_path / "new.db")]) == 2
    assert "no run into it has finished" in capsys.readouterr().err
