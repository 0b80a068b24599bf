import pytest

from flakymine.core.records import Problem
from tests.analysis.invented import event, incident, study, thread

ODD = '<script>alert(1)</script> $\\frac$ & "\x00\x1b[2J\u202e 测试 {{7*7}}'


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
