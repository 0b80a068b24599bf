import json

import pandas as pd

import flakymine as fm
from flakymine.cli import main


def test_from_a_sample_to_a_corrected_bundle(tmp_path, monkeypatch, capsys):
    def run(line):
        assert main(line.split()) == 0
        return capsys.readouterr().out

    monkeypatch.chdir(tmp_path)
    fm.mine(fm.sample_archive(), store="s.db", workers=1)
    drawing = "evaluate s.db --sample sheet.csv --unit incident --size 6 --stratify year"
    assert "6 incidents" in run(f"{drawing} --min-confidence 0.5")
    sheet = pd.read_csv("sheet.csv")
    sheet.assign(flaky=["no"] * 2 + ["yes"] * 4).to_csv("a.csv")
    sheet.assign(flaky=["no"] * 1 + ["yes"] * 5).to_csv("b.csv")
    assert "0.57" in run("agreement a.csv b.csv --merged merged.csv")
    [dispute] = json.loads(run("agreement a.csv b.csv --json"))["disagreements"]
    assert dispute["id"] == sheet.incident_id[1]
    printed = run("validate s.db --sheet merged.csv -o scores --write-config rated.toml")
    assert "1 not rated" in printed
    assert printed.startswith(run("evaluate s.db --truth merged.csv"))
    assert pd.read_csv("scores/scores.csv").correct.tolist() == [4]
    run("bundle s.db --config rated.toml --no-bodies --pseudonyms -o paper.zip")
    run("export paper.zip --table incidents --min-confidence 1 -o tables")
    assert set(pd.read_parquet("tables/incidents.parquet").id) == set(sheet.incident_id[2:])
