import gzip
import json
import lzma

import pytest

import flakymine as fm
from flakymine.cli import main
from flakymine.labelling.model import load_model
from flakymine.learning.holdout import in_part
from flakymine.learning.training import reference


def lines(rows):
    return "\n".join(map(json.dumps, rows)).encode()


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """Each part of the reference has a word of its own, which a model that saw it will know."""
    for name in ("truth/messages", "samples/corpora", "data/labelled"):
        (tmp_path / name).mkdir(parents=True)
    written = (reference.bundled("labelled") / "messages.jsonl").read_bytes().splitlines()[::7]
    (tmp_path / "data/labelled/messages.jsonl").write_bytes(b"\n".join(written))
    monkeypatch.setattr(reference, "bundled", (tmp_path / "data").joinpath)

    report = {"title": "Flaky test_gzip", "labels": ["flaky_report"], "unsure": False}
    for name in ("wick", "monero"):
        opening = report | {"repo": f"acme/{name}", "action": "opened", "body": f"{name}word"}
        rows = [opening | {"thread": str(number)} for number in range(1, 6)]
        (tmp_path / f"truth/messages/{name}.jsonl.gz").write_bytes(gzip.compress(lines(rows)))
    issues = [
        report | {"key": f"{key}-{at}"} for key in ("KILN", "ZOOKEEPER") for at in range(1, 20)
    ]
    for row in issues:
        part = "seen" if in_part(row, "development") else "held"
        row["description"] = f"{part}{row['key'].partition('-')[0].lower()}"
    (tmp_path / "truth/apache-jira.issues.jsonl").write_bytes(lines(issues))
    corpus = tmp_path / "samples/corpora/apache-jira-flaky-search.jsonl.xz"
    corpus.write_bytes(lzma.compress(lines(issues)))
    return tmp_path


def test_one_command_retrains_and_sees_nothing_that_is_held_out_or_set_aside(folder):
    path = folder / "model.json"
    assert main(["train", "--reference", str(folder), "-o", str(path)]) == 0
    words = {"wickword", "moneroword", "seenkiln", "heldkiln", "seenzookeeper", "heldzookeeper"}
    assert load_model(str(path)).stems.keys() & words == {"wickword", "seenkiln"}
    found = fm.classify("", title="Deflake TestDrain", action="merged", config={"model": path})
    assert found.labels == ["fix_merged"]


def test_another_folder_is_refused(tmp_path):
    with pytest.raises(fm.FlakymineError, match="must hold labels in truth/"):
        reference.Reference(tmp_path)
