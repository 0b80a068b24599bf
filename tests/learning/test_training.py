import json
import lzma
import subprocess
import sys

import pytest

import flakymine as fm
from flakymine.cli import main
from flakymine.labelling.model import SHIPPED_WEIGHTS, load_model
from flakymine.learning.holdout import in_part

OWN_LABELS = [
    {"body": f"{words} {place}", "title": "Add paging", "thread_kind": "pull", "labels": labels}
    for place in ("today", "here", "on arm", "this morning", "on linux", "twice")
    for words, labels in [
        ("The test failed again, pixies", ["flaky_report"]),
        ("The test failed again", []),
        ("Ask Philippa about it", []),
    ]
]


@pytest.fixture(scope="module")
def own_model(tmp_path_factory):
    return fm.train(OWN_LABELS, output=tmp_path_factory.mktemp("model") / "own.json")


def by_model(body, model=None, **fields):
    config = {"method": "model", "model": model and str(model)}
    return fm.classify(body, thread_kind="pull", config=config, **fields)


def test_the_model_alone_labels_and_says_so():
    [finding] = by_model("", title="Fix flaky test_gzip", action="merged").evidence
    assert (finding.label, finding.rule) == ("fix_merged", "model")


def test_a_users_labels_teach_their_jargon_and_keep_the_rest(own_model):
    body = "Failed again, pixies"
    assert "flaky_report" not in by_model(body).labels
    assert by_model(body, own_model).labels == ["flaky_report"]
    assert by_model("Failed again", own_model).labels == []
    assert by_model("", own_model, title="Deflake TestDrain", action="merged").labels == [
        "fix_merged"
    ]


def test_names_are_no_features(own_model):
    assert "philippa" not in own_model.read_text(encoding="utf-8")


def test_the_shipped_weights_are_small_plain_data():
    assert SHIPPED_WEIGHTS.stat().st_size < 3_000_000
    assert set(load_model(None).classifiers) == {"report", "fix", "skip", "unskip", "rerun"}


def test_predicting_imports_no_heavy_library():
    code = (
        "import sys, flakymine; flakymine.classify('test_gzip is flaky');"
        "print({'nltk', 'numpy', 'scipy', 'sklearn'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_a_row_that_points_nowhere_is_named(tmp_path):
    with pytest.raises(fm.FlakymineError, match="row 1: the row has no text"):
        fm.train([{"thread": "7", "labels": []}], output=tmp_path / "model.json")


@pytest.mark.parametrize(
    ("content", "words"), [(None, "cannot read the model"), ("{}", "is not a model")]
)
def test_a_bad_model_file_is_named(tmp_path, content, words):
    path = tmp_path / "model.json"
    if content:
        path.write_text(content)
    with pytest.raises(fm.FlakymineError, match=words):
        by_model("test_gzip is flaky", path)


def test_one_command_retrains_and_never_sees_what_is_held_out(tmp_path):
    keys = [f"WICK-{number}" for number in range(1, 40)]
    word = {key: "seenword" if in_part({"key": key}, "development") else "heldword" for key in keys}
    (tmp_path / "samples/corpora").mkdir(parents=True)
    (tmp_path / "truth").mkdir()
    rows = [
        {"key": key, "title": "Flaky test_gzip", "description": word[key], "labels": []}
        for key in keys
    ]
    (tmp_path / "samples/corpora/wick.jsonl.xz").write_bytes(
        lzma.compress("\n".join(map(json.dumps, rows)).encode())
    )
    truth = [{"key": key, "labels": ["flaky_report"]} for key in keys[:20]]
    (tmp_path / "truth/wick.issues.jsonl").write_text("\n".join(map(json.dumps, truth)))
    assert main(["train", "--reference", str(tmp_path), "-o", str(tmp_path / "model.json")]) == 0
    assert load_model(str(tmp_path / "model.json")).stems.keys() & set(word.values()) == {
        "seenword"
    }
