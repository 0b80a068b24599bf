import json
import subprocess
import sys

import pandas as pd
import pytest

import flakymine as fm
from flakymine.cli import main
from flakymine.core.config import Config
from flakymine.extract import extract_thread
from flakymine.labelling.model import SHIPPED_WEIGHTS, load_model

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
    assert set(load_model(None).weights) >= {"issue", "change", "remark.flaky_report", "rerun"}


def test_predicting_imports_no_heavy_library():
    code = (
        "import sys, flakymine; flakymine.classify('test_gzip is flaky');"
        "print({'nltk', 'pandas', 'scipy', 'sklearn'} & set(sys.modules))"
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


def test_a_dataframe_trains_the_same_model(own_model, tmp_path):
    path = fm.train(pd.DataFrame(OWN_LABELS), output=tmp_path / "model.json")
    assert path.read_bytes() == own_model.read_bytes()


def test_a_users_jargon_opens_the_gate(own_model):
    body = "We had pixies on the way here"
    assert fm.classify(body, thread_kind="issue").labels == []
    assert load_model(str(own_model)).jargon == ("pixies",)
    message = fm.Message(body=body, thread_kind="issue")
    words = load_model(str(own_model)).gate_words
    assert not extract_thread([message], Config())[0].passed_gate
    assert extract_thread([message], Config(), words)[0].passed_gate


def test_training_replaces_a_model_and_no_other_file(own_model, tmp_path, capsys):
    labels, store, model = tmp_path / "labels.jsonl", tmp_path / "study.db", tmp_path / "old.json"
    labels.write_text("\n".join(map(json.dumps, OWN_LABELS)))
    fm.mine([fm.Message(body="Hello")], store=store)
    for kept in (labels, store):
        before = kept.read_bytes()
        assert main(["train", "--labels", str(labels), "-o", str(kept)]) != 0
        assert "write elsewhere" in capsys.readouterr().err
        assert kept.read_bytes() == before
    model.write_bytes(SHIPPED_WEIGHTS.read_bytes())
    assert main(["train", "--labels", str(labels), "-o", str(model)]) == 0
    assert model.read_bytes() == own_model.read_bytes()


def test_whole_threads_are_learnt_from_an_archive(tmp_path):
    def issue(number, title):
        url = f"https://github.com/otter/den/issues/{number}"
        return {
            "number": number,
            "title": title,
            "body": "",
            "html_url": url,
            "user": {"login": "ines"},
        }

    titles = [f"Test{name} {words}" for name in "ABCDEF" for words in ("has the pixies", "fails")]
    archive = tmp_path / "issues.json"
    archive.write_text(json.dumps([issue(at, title) for at, title in enumerate(titles, 1)]))
    rows = [{"thread": at, "flaky": "pixies" in title} for at, title in enumerate(titles, 1)]
    config = {"model": fm.train(rows, archive, output=tmp_path / "model.json")}
    report = {"title": "TestWax has the pixies", "action": "opened"}
    assert fm.classify(report).labels == []
    assert fm.classify(report, config=config).labels == ["flaky_report"]
