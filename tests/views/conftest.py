import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

import flakymine as fm
from flakymine.core.records import Problem
from tests.analysis.invented import event, incident, study, thread

ODD = '<script>alert(1)</script> $\\frac$ & "\x00\x1b[2J\u202e 测试 {{7*7}}'
OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]


@pytest.fixture(scope="module")
def browser():
    program = os.environ.get("CHROMIUM") or shutil.which("chromium")
    if program is None:
        pytest.skip("no browser: install chromium, or set CHROMIUM to its path")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=OFFLINE)


@pytest.fixture
def page(browser):
    """A page on which an error, a dialog or a request fails the test."""
    page = browser.new_page(offline=True)
    faults = []
    page.on("console", lambda message: faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda r: None if r.is_navigation_request() else faults.append(r.url))
    yield page
    page.close()
    assert faults == []


@pytest.fixture(scope="session")
def report(tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "sample report.html"
    return fm.mine(fm.sample_archive()).report(path).as_uri()


@pytest.fixture(scope="session")
def odd():
    """A study in which every text that an archive supplies looks like markup."""
    name = ODD.replace("\x00", "")
    skipped = incident(name, 0, "disabled", id="skipped", title=ODD, url="javascript:alert(1)")
    unnamed = incident(None, 5, id="unnamed", title=ODD, cause=ODD, threads=(ODD,))
    return study(
        skipped,
        unnamed,
        event(skipped, 0, evidence=ODD, url="javascript:alert(1)"),
        event(skipped, 2, "ci_retrigger", jobs=(ODD,), thread="2", rule=ODD),
        event(skipped, 3, "test_disabled", detail=ODD, url='https://example.org/"><b>'),
        event(unnamed, 5, url=" data:text/html,x"),
        thread("2", kind="pull"),
        Problem(ODD, ODD, ODD),
        now=60,
    )
