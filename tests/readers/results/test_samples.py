"""Real reports and logs, held against the lists of failed classes that their CI wrote itself."""

import tarfile
from pathlib import Path

import pytest

from flakymine.core.records import Problem
from flakymine.core.results import Report
from flakymine.readers import Part, read_part
from flakymine.testnames import parse_name

SAMPLES = Path(__file__).parents[4] / "shared" / "more-samples" / "ci"
pytestmark = pytest.mark.skipif(not SAMPLES.is_dir(), reason="needs the real samples")


def read(name):
    path = SAMPLES / f"{name}.tar.gz"
    return list(read_part(Part(str(path), 0, path.stat().st_size)))


def job_of(name):
    return tuple(name.rpartition("!")[2].split("/")[:5])


def classes(report):
    paths = (parse_name(failure.test).path for failure in report.failures if failure.test)
    return {next(part for part in path if part[0].isupper()) for path in paths}


@pytest.fixture(scope="module")
def listed():
    with tarfile.open(SAMPLES / "ozone-failed-tests-2020-2022.tar.gz") as tar:
        texts = {job_of(m.name): tar.extractfile(m).read().decode() for m in tar if m.isfile()}
    return {job: {name.rpartition(".")[2] for name in texts[job].split()} for job in texts}


def test_each_log_names_the_classes_that_failed_or_a_build_error(listed):
    reports = read("ozone-maven-logs-2022-10")
    assert len(reports) == 53
    for report in reports:
        assert report.failures
        expected = listed.get(job_of(report.source), set())
        is_broken = not all(failure.test for failure in report.failures)
        assert classes(report) == expected or (is_broken and classes(report) < expected)


def test_each_surefire_report_names_its_class_and_has_no_retry(listed):
    reports = read("ozone-surefire-2022")
    assert len(reports) == 75
    for report in reports:
        assert classes(report) == {report.source.split(".")[-2]}
        assert not any(failure.passed_too for failure in report.failures)


@pytest.mark.parametrize(
    ("name", "files", "problems"), [("enricomi-junit-xml", 29, 3), ("jenkins-flaky-handler", 17, 1)]
)
def test_each_file_of_many_runners_gives_a_report_or_a_problem(name, files, problems):
    items = read(name)
    assert len({item.source for item in items}) == files
    assert sum(isinstance(item, Problem) for item in items) == problems
    assert all(isinstance(item, Report | Problem) for item in items)
