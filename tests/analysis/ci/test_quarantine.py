import re
import shlex
import subprocess
import sys

import pytest

from flakymine import FlakymineError
from tests.analysis.ci.builds import issue, mined, write

MODULE = """\
import pytest
def test_gzip(): pass
def test_gzip_level(): pass
def test_seek(): pass
@pytest.mark.parametrize("x", ["a b", "c::d"])
def test_sizes(x): pass
class TestRead:
    def test_gzip(self): pass
class TestWrite:
    def test_flush(self): pass
class TestWriteMore:
    def test_flush(self): pass
"""
HOSTILE = "cools (a|b) $HOME; it's .*"


def test_pytest_leaves_out_exactly_the_tests_with_open_incidents(tmp_path):
    study = mined(
        issue(1, "test_gzip.test_gzip"),
        issue(2, "tests/test_gzip.py::test_sizes[a b]"),
        issue(3, "tests/test_gzip.py::TestWrite"),
        issue(4, "tests/test_gzip.py::test_seek", fixed=3),
        issue(5, "tests/test_gone.py::test_gone"),
    )
    write(tmp_path, {"tests/test_gzip.py": MODULE, "tests/test_zip.py": "def test_gzip(): pass"})
    command = [sys.executable, "-m", "pytest", "-v", *shlex.split(study.quarantine_list("pytest"))]
    output = subprocess.run(
        command, cwd=tmp_path, capture_output=True, text=True, check=True
    ).stdout
    assert re.findall(r"tests/(\S+) PASSED", output) == [
        "test_gzip.py::test_gzip_level",
        "test_gzip.py::test_seek",
        "test_gzip.py::TestRead::test_gzip",
        "test_gzip.py::TestWriteMore::test_flush",
        "test_zip.py::test_gzip",
    ]
    assert "4 deselected" in output


@pytest.fixture(scope="module")
def study():
    jest = f"```\nFAIL src/oven.test.js\n  ● Oven › {HOSTILE}\n```"
    return mined(
        issue(1, "org.kiln.OvenTest.testCool"),
        issue(2, "org.kiln.DoorTest"),
        issue(3, "TestCool", "```\n--- FAIL: TestCool (0.01s)\nFAIL\nFAIL\tkiln/glaze\t1.2s\n```"),
        issue(4, "in the oven", jest),
        issue(5, "tests/test_io.py::test_gzip"),
    )


def test_maven_keeps_its_default_classes(study):
    listed, _ = shlex.split(study.quarantine_list("maven"))
    patterns = listed.removeprefix("-Dtest=").split(",")
    assert patterns[:3] == ["**/Test*", "**/*Test", "**/*Test$*"]
    assert patterns[-3:] == [
        *("!**/org/kiln/DoorTest", "!**/org/kiln/DoorTest$*"),
        "!**/org/kiln/OvenTest#testCool+testCool[*]",
    ]


def test_gradle_gets_an_init_script(study):
    patterns = re.findall(r"excludeTestsMatching\('(.*)'\)", study.quarantine_list("gradle"))
    assert {"org.kiln.DoorTest", "org.kiln.OvenTest.testCool"} < set(patterns)
    assert not any("gzip" in pattern or "cools" in pattern for pattern in patterns)


def test_go_skips_whole_names(study):
    assert shlex.split(study.quarantine_list("go")) == ["-skip=^(TestCool)$"]


def test_a_name_stays_text_in_a_shell_and_in_a_pattern(study):
    [argument] = shlex.split(study.quarantine_list("jest"))
    runs = re.compile(argument.removeprefix("--testNamePattern=")).search
    assert not runs(f"Oven {HOSTILE}")
    assert runs(f"Oven {HOSTILE} twice")
    assert runs("Oven cools a $HOME; it's hot")


def test_nothing_open_gives_nothing_and_an_unknown_runner_an_error(study):
    assert study.quarantine_list("pytest", until="2023") == ""
    with pytest.raises(FlakymineError, match="'pytest', 'maven'"):
        study.quarantine_list("nose")
