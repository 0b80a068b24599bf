import pytest

import flakymine as fm
from tests.builders import at, message

REPORT = message(action="opened", title="test_oven.py::test_burns is flaky", time=at())
TICKET = message("See acme/forge#3.", repo=None, thread="KILN-1", project="KILN", time=at())


@pytest.mark.parametrize("keep", ["all", "relevant"])
@pytest.mark.parametrize(
    ("key", "right", "wrong", "value"),
    [
        ("test_aliases", "test_burns", "test_brns", "test_fires"),
        ("repo_aliases", "acme/kiln", "acme/klin", "acme/oven"),
        ("repo_aliases", "acme/forge", "acme/frge", "acme/oven"),
        ("projects", "kiln", "klin", "acme/oven"),
    ],
)
def test_a_name_that_matches_nothing_is_a_problem(key, right, wrong, value, keep, tmp_path):
    store = tmp_path / "study.db"
    for name, problems in ((wrong, [wrong]), (right, [])):
        study = fm.mine(REPORT, TICKET, config={key: {name: value}}, store=store, keep=keep)
        assert study.problems.position.tolist() == problems
    assert fm.mine(message("Hello", repo="acme/loom"), store=store).problems.empty
