import errno

import pytest

import flakymine as fm
from flakymine import FlakymineError
from flakymine.core.files import whole_file, write_file
from tests.builders import message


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
    with pytest.raises(fm.FlakymineError, match=r"exists and is not|is a store"):
        study.report(tmp_path / "study")
    assert len(fm.load(tmp_path / "study").messages) == len(study.messages)


@pytest.mark.parametrize("mode", [0o600, 0o664, 0o444])
def test_a_replaced_file_keeps_its_permissions_and_its_draft_is_private(tmp_path, mode):
    path = write_file(tmp_path / "report.html", b"old")
    path.chmod(mode)
    with whole_file(path) as draft:
        draft.write_bytes(b"new")
        assert draft.stat().st_mode & 0o077 == 0
    assert (path.stat().st_mode & 0o777, path.read_bytes()) == (mode, b"new")


@pytest.mark.parametrize("link", ["symlink_to", "hardlink_to"])
def test_an_input_is_spared_under_any_name(tmp_path, link):
    labels = write_file(tmp_path / "labels.csv", b"a week's work")
    getattr(tmp_path / "model.json", link)(labels)
    with pytest.raises(FlakymineError, match="is an input"):
        write_file(tmp_path / "model.json", b"", inputs=[tmp_path / "gone", str(labels)])
    assert labels.read_bytes() == b"a week's work"


def test_a_store_is_never_replaced(tmp_path):
    fm.mine(message("Hello."), store=tmp_path / "study.svg")
    with pytest.raises(FlakymineError, match="is a store"):
        write_file(tmp_path / "study.svg", b"")
