import errno

import pytest

import flakymine as fm
from flakymine import FlakymineError
from flakymine.core.files import whole_file, write_file


def test_a_failed_write_leaves_the_earlier_file(tmp_path):
    path = write_file(tmp_path / "report.html", b"last night's")
    with pytest.raises(FlakymineError, match="No space"), whole_file(path) as draft:
        draft.write_bytes(b"half of")
        raise OSError(errno.ENOSPC, "No space left on device")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"last night's"]


def test_a_link_is_written_through(tmp_path):
    (tmp_path / "latest.html").symlink_to(tmp_path / "served.html")
    write_file(tmp_path / "latest.html", b"new")
    assert (tmp_path / "served.html").read_bytes() == b"new"


def test_a_file_in_a_folders_place_is_named(tmp_path):
    (tmp_path / "study.db").touch()
    with pytest.raises(FlakymineError, match=r"study\.db is not a folder"):
        write_file(tmp_path / "study.db" / "chart.svg", b"")


def test_a_report_spares_a_file_without_an_ending(tmp_path):
    study = fm.mine(fm.sample_archive(), store=tmp_path / "study")
    with pytest.raises(fm.FlakymineError, match="exists and is not"):
        study.report(tmp_path / "study")
    assert len(fm.load(tmp_path / "study").messages) == len(study.messages)
