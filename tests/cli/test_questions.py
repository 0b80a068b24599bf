import json

import pytest

import flakymine as fm
from flakymine.cli import main


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    path = tmp_path_factory.mktemp("questions") / "sample.db"
    fm.mine(fm.sample_archive(), store=path)
    return str(path)


def test_changes_are_those_of_the_last_week_in_every_format(store, capsys):
    shown = {}
    for format in ("table", "json", "markdown"):
        assert main(["changes", store, "--format", format]) == 0
        shown[format] = capsys.readouterr().out
    assert [(row["change"], row["test"]) for row in json.loads(shown["json"])] == [
        ("new", "test_range_request")
    ]
    assert shown["markdown"].startswith("**New (1)**\n\n- `test_range_request`: 2023-12-14")
    assert shown["table"].splitlines()[1].split()[:2] == ["new", "test_range_request"]


def test_compare_prints_each_figure_with_its_count(store, capsys):
    assert main(["compare", store]) == 0
    [row] = fm.load(store).compare().itertuples()
    printed = capsys.readouterr().out
    assert f"{row.share_fixed:.0%} ({row.share_fixed_low:.0%} to" in printed
    assert f"({row.reruns} in {row.pulls})" in printed
