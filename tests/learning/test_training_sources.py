import pytest

import flakymine as fm
from tests.builders import QUIET_FIX, REPORT, write_threads


@pytest.mark.parametrize("kind", ["study", "store", "bundle", "frame"])
def test_a_study_teaches_what_its_archive_does(tmp_path, kind):
    archive = write_threads(tmp_path / "threads.jsonl", REPORT, QUIET_FIX)
    study = fm.mine(archive, store=tmp_path / "study.db")
    rows = study.messages[["id", "labels"]]
    expected = fm.train(rows, archive, output=tmp_path / "a.json").read_text()
    archive.unlink()
    source = {
        "study": study,
        "store": tmp_path / "study.db",
        "bundle": study.bundle(tmp_path / "paper.zip"),
        "frame": study.messages,
    }[kind]
    assert fm.train(rows, source, output=tmp_path / "b.json").read_text() == expected
