import csv
import json

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import flakymine as fm
from flakymine.store import frames
from tests.builders import REPORT, message, write_threads


@pytest.fixture(scope="module")
def sample():
    return fm.mine(fm.sample_archive())


def exported_rows(study, folder, **options):
    (path,) = study.export(folder, "csv", tables="messages", **options)
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_every_format_holds_every_row_when_written_in_pieces(sample, tmp_path, monkeypatch):
    expected = sample.messages
    monkeypatch.setattr(frames, "_CHUNK_ROWS", 40)
    for format, read in {
        "parquet": pd.read_parquet,
        "csv": pd.read_csv,
        "jsonl": lambda path: pd.read_json(path, lines=True),
    }.items():
        paths = sample.export(tmp_path / format, format)
        assert sorted((tmp_path / format).iterdir()) == sorted(paths)
        table = read(tmp_path / format / f"messages.{format}")
        assert table.id.tolist() == expected.id.tolist()
        times = pd.to_datetime(table.created_at, utc=True)
        assert times.dropna().tolist() == expected.created_at.dropna().tolist()


def test_parquet_keeps_its_types_in_an_empty_table(tmp_path):
    fm.mine(message("Hello")).export(tmp_path)
    layout = pq.read_schema(tmp_path / "incidents.parquet")
    assert layout.field("fixes").type.value_type == pa.string()
    assert layout.field("opened_at").type.tz == "UTC"


def test_json_lines_hold_lists_and_nulls(tmp_path):
    (path,) = fm.mine(message("é", sources=("a", "b"))).export(tmp_path, "jsonl", tables="messages")
    row = json.loads(path.read_text(encoding="utf-8"))
    assert (row["body"], row["sources"], row["created_at"], row["url"]) == (
        "é",
        ["a", "b"],
        None,
        None,
    )


@pytest.mark.parametrize("text", ["=1+1", "+1", "-2", "@bertil", "\t=A1", "  =A1", "\n=A1", "＝1"])
def test_in_csv_a_formula_stays_text(tmp_path, text):
    (row,) = exported_rows(fm.mine(message(text, author=text)), tmp_path)
    assert row["body"] == row["author"] == f"'{text}"


def test_in_csv_no_separator_of_any_spreadsheet_stands_outside_quotes(tmp_path):
    (path,) = fm.mine(message("one;=1+1\t=2")).export(tmp_path, "csv", tables="messages")
    assert ',"one;=1+1\t=2",' in path.read_text(encoding="utf-8-sig")


def test_a_wrong_format_table_or_folder_is_a_clear_error(sample, tmp_path):
    with pytest.raises(fm.FlakymineError, match="choose from parquet"):
        sample.export(tmp_path, "xlsx")
    with pytest.raises(fm.FlakymineError, match="choose from messages"):
        sample.export(tmp_path, tables=["test"])
    (tmp_path / "file").touch()
    with pytest.raises(fm.FlakymineError, match="cannot write"):
        sample.export(tmp_path / "file")


def test_an_input_is_never_written_over(tmp_path):
    archive = write_threads(tmp_path / "threads.jsonl", REPORT)
    before = archive.read_bytes()
    with pytest.raises(fm.FlakymineError, match=r"threads\.jsonl is an input"):
        fm.mine(archive).export(tmp_path, "jsonl")
    assert archive.read_bytes() == before
    assert list(tmp_path.iterdir()) == [archive]
