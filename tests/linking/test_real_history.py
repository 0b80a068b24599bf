"""Run with MXNET_CLONE set to a clone of apache/mxnet whose default branch ends at b84609d3."""

import csv
import os

import pytest

import flakymine as fm


def test_the_skips_of_mxnet(shared):
    if not (clone := os.environ.get("MXNET_CLONE")):
        pytest.skip("MXNET_CLONE is not set")
    with (shared / "truth/mxnet-skips.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    study = fm.mine(clone, repo="apache/mxnet")

    changes = {(row["commit"], row["event"], row["test"]) for row in rows}
    events = set(study.events[["commit", "label", "test"]].itertuples(index=False, name=None))
    assert {event for _, event, _ in changes - events} == {"still_disabled"}

    standing = {(row["test"], row["file"]) for row in rows if row["event"] == "still_disabled"}
    listed = study.tests[study.tests.status == "disabled"]
    assert standing <= set(zip(listed.test, listed.file, strict=True))
    assert listed.skip_line.notna().all()
    assert len(listed) == (study.incidents.status == "disabled").sum() <= 25
