import gzip
import zipfile

import pytest

from flakymine import FlakymineError
from flakymine.analysis.failures import read_build, suspects_in

GZIP = "tests/test_io.py::test_gzip"
LOG = f"FAILED {GZIP} - OSError: full\n= 1 failed in 0.1s =\n"
JUNIT = (
    '<testsuite><testcase classname="OvenTest" name="testCool"><failure/></testcase></testsuite>'
)


def failed(*logs):
    return [failure.test or failure.error for _, failure in read_build(logs).failures()]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"building {GZIP}\nerror: the linker failed", []),
        (f"\x1b[1m{GZIP}\x1b[0m \nstopped", [GZIP]),
        (f"Hello,\n{GZIP} timed out on my branch.", [GZIP]),
        ("test_gzip\ntest_zstd", ["test_gzip", "test_zstd"]),
    ],
)
def test_in_other_text_a_test_needs_a_sign_of_trouble(text, expected):
    assert suspects_in(text) == expected


def test_packed_logs_and_reports_are_read(tmp_path):
    with zipfile.ZipFile(tmp_path / "logs.zip", "w") as archive:
        archive.writestr("linux/1_checkout.txt", "\ufeffCloning")
        archive.writestr("linux/2_test.txt", LOG.encode("utf-16"))
        archive.writestr("TEST-OvenTest.xml", JUNIT)
    assert failed(tmp_path / "logs.zip") == ["OvenTest.testCool", GZIP]
    assert failed(gzip.compress(LOG.encode())) == [GZIP]


def test_a_cut_file_is_a_failure_since_it_may_hide_one():
    assert "cannot read standard input" in failed(gzip.compress(LOG.encode() * 99)[:-12])[-1]


def test_a_folder_may_hold_other_files_but_no_unreadable_report(tmp_path):
    (tmp_path / "TEST-OvenTest.xml").write_text(JUNIT)
    (tmp_path / "OvenTest-output.txt").write_text(f"FAILED {GZIP}\n")
    (tmp_path / "failsafe-summary.xml").write_text("<failsafe-summary/>")
    (tmp_path / "notes.md").write_text("Nothing.")
    assert failed(tmp_path) == ["OvenTest.testCool"]
    for name, text, reason in (
        ("a.xml", "", "it is empty"),
        ("b.xml", "<html><title>502</title></html>", "neither JUnit XML nor a log"),
        ("c.log", "Something\nelse", "no known runner"),
    ):
        (tmp_path / name).write_text(text)
        assert reason in failed(tmp_path)[-1]


def test_a_folder_without_a_report_and_a_missing_file_are_errors(tmp_path):
    with pytest.raises(FlakymineError, match="holds no test report"):
        failed(tmp_path)
    with pytest.raises(FlakymineError, match="no such file"):
        failed(tmp_path / "junit.xml")


def test_a_stray_byte_or_a_first_line_of_json_does_not_spoil_a_log():
    log = "FAIL a.test.js\n  ● Oven › cools\n\nTests:       1 failed, 1 total\n".encode()
    for first in (b"caf\xe9\n", b'{"level": "info"}\n'):
        assert failed(first + log) == ["a.test.js::Oven › cools"]
