"""Invented reports and runs, and what the readers make of a file."""

from xml.sax.saxutils import quoteattr

from flakymine.core.records import Problem
from flakymine.core.results import Report
from flakymine.readers import formats
from flakymine.readers.containers.stream import Stream

REPO = "acme/kiln"


def case(name, inside=""):
    holder, _, name = name.rpartition(".")
    return f"<testcase classname={quoteattr(holder)} name={quoteattr(name)}>{inside}</testcase>"


def junit(passed="", failed="", retried="", *, day=None, error="OSError: no heat"):
    """Each of the first three is names, separated by spaces."""
    message = f"message={quoteattr(error)}"
    cases = [case(name) for name in passed.split()]
    cases += (case(name, f"<failure {message}/>") for name in failed.split())
    cases += (case(name, f"<flakyFailure {message}/>") for name in retried.split())
    stamp = f' timestamp="2024-03-{day:02}T12:00:00"' if day else ""
    return f"<testsuite{stamp}>{''.join(cases)}</testsuite>"


def run(id, attempt=1, conclusion="failure", *, day=1, commit="a" * 40, repo=REPO, **fields):
    return {
        "id": id,
        "run_number": id % 100,
        "run_attempt": attempt,
        "workflow_id": 5,
        "name": "Tests",
        "event": "push",
        "head_sha": commit,
        "head_branch": "main",
        "conclusion": conclusion,
        "created_at": f"2024-03-{day:02}T09:00:00Z",
        "run_started_at": f"2024-03-{day:02}T{8 + attempt:02}:00:00Z",
        "html_url": f"https://github.com/{repo}/actions/runs/{id}",
        "repository": {"full_name": repo},
    } | fields


def read(content, source="file"):
    data = content.encode() if isinstance(content, str) else content
    return list(formats.read_content(Stream([data]), source))


def report(content, source="file"):
    [found] = read(content, source)
    assert isinstance(found, Report), found
    return found


def failures(content):
    return [(failure.test, failure.error) for each in read(content) for failure in each.failures]


def problem(content):
    [found] = [item for item in read(content) if isinstance(item, Problem)]
    return found.reason
