import pytest

from flakymine import FlakymineError
from tests.analysis.invented import event, incident, rows, study, thread

LOG = """\
tests/test_io.py::test_seek PASSED                                       [ 50%]
=========================== short test summary info ============================
\x1b[31mFAILED\x1b[0m tests/test_io.py::test_gzip[fp16] - AssertionError: 3 != 4
"""


@pytest.fixture(scope="module")
def archive():
    docs = incident(None, 9, id="docs", title="The docs job hangs")
    return study(
        incident("test_io::test_gzip", 0, "fixed", 5),
        incident("test_io::test_gzip", 20),
        incident("test_io::test_seek", 0),
        incident("test_io::test_close", 0),
        incident("test_net::test_close", 0),
        incident("test_io::test_broken", 0, "not_flaky", 1),
        docs,
        event(docs, 9, run_urls=("https://ci.example.org/run/7",)),
    )


@pytest.mark.parametrize(
    "name", ["test_gzip", " test_io.test_gzip\n", "tests/test_io.py::test_gzip[fp16-3]"]
)
def test_any_spelling_finds_a_timeline(archive, name):
    assert archive.timeline(name).incidents.status.tolist() == ["fixed", "open"]


def test_several_tests_and_unnamed_incidents_have_timelines(archive):
    timeline = archive.timeline(["test_seek", "test_io.test_seek"], "docs")
    assert rows(timeline.incidents, "test") == [("test_seek",), (None,)]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("test_close", "can mean 2 tests: .*test_io::test_close, .*test_net::test_close"),
        ("test_gzp", "did you mean .*test_gzip"),
        ("tests/test_io.py::test_gzp", "did you mean .*test_gzip"),
        ("gzip", "did you mean .*test_gzip"),
        ("zzz", "the study has test_"),
        ("", "the study has test_"),
    ],
)
def test_a_wrong_name_is_an_error_that_helps(archive, name, message):
    with pytest.raises(FlakymineError, match=message):
        archive.timeline(name)


@pytest.mark.parametrize("log", [LOG, LOG.replace("\n", "\r\n"), LOG.splitlines()[-1]])
def test_a_log_matches_its_failing_tests_with_the_open_incident_first(archive, log):
    answer = archive.known(log)
    assert rows(answer, "test", "status") == [("test_gzip", "open"), ("test_gzip", "fixed")]
    assert answer.attrs["unknown"] == []


def test_a_new_failure_beside_a_known_one_is_named(archive):
    answer = archive.known(f"{LOG}FAILED tests/test_zip.py::test_unzip - KeyError\n")
    assert set(answer.test) == {"test_gzip"}
    assert answer.attrs["unknown"] == ["tests/test_zip.py::test_unzip"]


@pytest.mark.parametrize("name", ["test_unheard_of", "test_broken", "test_gzip_2"])
def test_what_is_not_a_flaky_test_is_not_known(archive, name):
    answer = archive.known(name)
    assert answer.empty
    assert answer.attrs["unknown"] == [name]


def test_a_file_that_fails_whole_is_not_known_by_a_test_in_it(archive):
    assert archive.known("collecting ...\nERROR tests/test_io.py - ImportError").empty
    assert not archive.known("tests/test_io.py").empty


def test_a_failure_with_no_test_is_known_by_its_run(archive):
    assert archive.known("See https://ci.example.org/run/7.").incident_id.tolist() == ["docs"]
    assert archive.known("See https://ci.example.org/run/70").empty


def test_an_empty_log_is_an_error(archive):
    with pytest.raises(FlakymineError, match="empty"):
        archive.known(" \n")


def test_a_column_names_several_tests(archive):
    ids = archive.incidents.test_id
    assert set(archive.timeline(ids.dropna()).incidents.test_id) == set(ids.dropna())
    for wrong, message in ((ids, "nan is no"), (None, "None is no"), (archive.tests, "column")):
        with pytest.raises(FlakymineError, match=message):
            archive.timeline(wrong)


def test_a_log_is_given_as_text_or_as_a_path(archive, tmp_path):
    (path := tmp_path / "console").write_text(LOG, encoding="utf-16")
    assert archive.known(path).equals(archive.known(LOG))
    with pytest.raises(FlakymineError, match="not bytes"):
        archive.known(LOG.encode())


@pytest.mark.parametrize("name", ["8", "#8", "acme/kiln#8", "https://example.org/thread/8"])
def test_a_thread_stands_for_all_that_it_is_about(name):
    umbrella = study(
        incident("test_a", 0, threads=("8",)),
        incident("test_b", 0, threads=("8",)),
        incident("test_c", 0),
        thread("8"),
    )
    assert rows(umbrella.timeline(name).incidents, "test") == [("test_a",), ("test_b",)]
