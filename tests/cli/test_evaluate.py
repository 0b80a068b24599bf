import json

import pandas as pd

import flakymine as fm
from flakymine.cli import main

SAMPLE = str(fm.sample_archive())


def truth_file(tmp_path, *rows):
    path = tmp_path / "truth.jsonl"
    path.write_text("\n".join(map(json.dumps, rows)))
    return str(path)


def test_scores_rules_errors_and_unmatched_rows_are_printed(tmp_path, capsys):
    truth = truth_file(
        tmp_path,
        {"thread": "181", "action": "merged", "labels": ["fix_merged"]},
        {"thread": "9999", "labels": []},
        {"id": "own", "body": "/retest\n\x1b[2Jthanks", "labels": []},
    )
    arguments = ["evaluate", SAMPLE, "--truth", truth, "--method", "rules", "--by", "rule"]
    assert main([*arguments, "-o", str(tmp_path / "tables")]) == 0
    printed = capsys.readouterr().out
    for expected in (
        "rerun.prow",
        "1 error:",
        "1 row not matched",
        "\nline 2  no such message",
        "Scored 2 rows",
    ):
        assert expected in printed
    assert "\x1b" not in printed
    scores = pd.read_csv(tmp_path / "tables" / "scores.csv").set_index(["label", "method"])
    assert scores.f1["fix_merged", "rules"] == 1


def test_a_sample_is_written_and_refused_until_it_is_labelled(tmp_path, capsys):
    sample, store = str(tmp_path / "sample.csv"), str(tmp_path / "study.db")
    assert main(["evaluate", SAMPLE, "--store", store, "--sample", sample, "--size", "5"]) == 0
    assert len(pd.read_csv(sample)) == 5
    assert main(["evaluate", store, "--truth", sample]) == 2
    assert "not labelled" in capsys.readouterr().err


def test_an_option_for_scoring_is_refused_with_a_sample(tmp_path, capsys):
    assert main(["evaluate", SAMPLE, "--sample", str(tmp_path / "a.csv"), "--by", "rule"]) == 2
    assert "go with --truth" in capsys.readouterr().err


def test_the_output_does_not_replace_the_labels(tmp_path, capsys):
    labels = tmp_path / "errors.csv"
    labels.write_text("body,labels\n/retest,ci_retrigger\n")
    assert main(["evaluate", "--truth", str(labels), "-o", str(tmp_path)]) == 2
    assert "is an input" in capsys.readouterr().err
    assert labels.read_text().startswith("body,labels")
