import gzip
import json
from dataclasses import replace

import pandas as pd
import pytest

from flakymine import FlakymineError
from flakymine.learning.label_files import read_labelled

ROWS = [
    {
        "thread": "1204",
        "labels": ["flaky_report", "ci_retrigger"],
        "body": "=Zoë's\nrun",
        "unsure": False,
    },
    {"thread": "7", "labels": [], "body": "@otter-bot merge", "unsure": True},
    {"thread": "8", "labels": None, "body": "fine", "unsure": None},
]
CSV = """\
thread,labels,body,unsure
1204,"flaky_report, ci_retrigger","'=Zoë's
run",
7,none,'@otter-bot merge,TRUE
8,,fine,
"""
TYPED = """\
Labels for the paper;;;

 Thread ;Labels;Body;Unsure
1.204;CI retrigger flaky_report ;"=Zoë's
run";no
;;;
7,0;None;@otter-bot merge;x
8;;fine
"""


def read(tmp_path, data):
    path = tmp_path / "truth"
    path.write_bytes(data if isinstance(data, bytes) else data.encode())
    return read_labelled(path)


def without_places(rows):
    return [replace(row, place="") for row in rows]


def test_rows_keep_no_label_apart_from_no_answer():
    first, second, third = read_labelled(ROWS)
    assert (first.labels, second.labels, third.labels) == (
        {"flaky_report", "ci_retrigger"},
        set(),
        None,
    )
    assert [row.unsure for row in (first, second, third)] == [False, True, False]


@pytest.mark.parametrize(
    "data",
    [
        "\n\n".join(map(json.dumps, ROWS)),
        json.dumps(ROWS, indent=2).encode("utf-8-sig"),
        CSV,
        CSV.replace("\n", "\r\n").encode("utf-8-sig"),
        CSV.replace("\n", "\r"),
        CSV.replace(",", "\t").encode("utf-16"),
        TYPED,
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, data):
    assert without_places(read(tmp_path, data)) == without_places(read_labelled(ROWS))


def test_colour_codes_in_a_pasted_log_do_not_hide_the_encoding(tmp_path):
    [row] = read(tmp_path, "labels,body\nnone,\x1b[31mZoë\x1b[0m\n".encode("utf-8-sig"))
    assert (row.labels, row.body) == (set(), "\x1b[31mZoë\x1b[0m")


def test_rows_are_numbered_as_a_spreadsheet_shows_them(tmp_path):
    assert [row.place.split(", ")[-1] for row in read(tmp_path, CSV)] == ["row 2", "row 3", "row 4"]


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        ("thread,labels\n1,flaky\n", "row 2: a label is one of flaky_report"),
        ("thread,status\n1,done\n", "status is one of open"),
        ("comment_id,labels\n1.02E+09,none\n", "rounded a number"),
        ("thread,labels\n1,flaky_report,ci_retrigger\n", "more cells than the header"),
        ('body,labels\n"open quote,none\nnext,none\n', "line 3"),
        ("labels,thread,labels\nnone,1,none\n", "two columns called labels"),
        ("labels,stratum,stratum_size\nnone,A,\n", "stratum_size is a whole number"),
        ("thread,body\n1,hello\n", "neither JSON nor a table"),
        ('thread,fixes\n1,"1,204"\n', "write 1204 for one, or 1, 204 for two"),
        ("thread,fixes\n1,#DIV/0!\n", "fixes holds numbers or commits"),
        ("incident_id,flaky\na,perhaps not\n", "flaky is yes or no"),
        (gzip.compress(b"thread,labels\n1,none\n")[:-9], "cannot read"),
        ("", "neither JSON nor a table"),
        ('{"labels": []}\n{"labels": [', "line 2: bad JSON"),
        ('{"labels": []}\n{"thread": "1"}', "line 2: a labelled row needs"),
        ("[" * 100_000, "nested too deeply"),
        (b"PK\x03\x04", "save it as CSV"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_files_are_refused_with_the_place_and_the_cause(tmp_path, data, reason):
    with pytest.raises(FlakymineError, match=reason):
        read(tmp_path, data)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(FlakymineError, match=r"cannot read .*absent"):
        read_labelled(tmp_path / "absent")


MIXED = [
    {"thread": 240, "comment_id": 633259703, "labels": ["flaky_report", "ci_retrigger"]},
    {"thread": 7, "tests": ["test_a[1,2]", "draws a box, then a line"], "unsure": True},
    {"thread": 8, "fixes": 1204, "stratum": "A", "stratum_size": 12, "labels": []},
    {"url": "https://example.org/1", "labels": ["fix_merged"], "unsure": False},
]
SAVERS = {
    "csv": lambda frame, path: frame.to_csv(path),
    "csv with nan": lambda frame, path: frame.to_csv(path, na_rep="NaN", index=False),
    "decimal comma": lambda frame, path: frame.to_csv(path, sep=";", decimal=","),
    "two decimals": lambda frame, path: frame.to_csv(path, float_format="%.2f"),
    "scientific": lambda frame, path: frame.to_csv(path, float_format="%.9E"),
    "flags as numbers": lambda frame, path: frame.astype({"unsure": float}).to_csv(path),
    "gzip": lambda frame, path: frame.to_csv(path, compression="gzip"),
    "json lines": lambda frame, path: frame.to_json(path, orient="records", lines=True),
    "parquet": lambda frame, path: frame.to_parquet(path),
    "csv of parquet": lambda frame, path: (
        frame.to_parquet(path),
        pd.read_parquet(path).to_csv(path),
    ),
    **{
        orient: lambda frame, path, orient=orient: frame.to_json(path, orient=orient)
        for orient in ("columns", "index", "split", "table")
    },
}


@pytest.mark.parametrize("save", SAVERS.values(), ids=SAVERS)
def test_rows_that_went_through_pandas_read_the_same(tmp_path, save):
    save(pd.DataFrame(MIXED), tmp_path / "truth")
    expected = without_places(read_labelled(MIXED))
    assert (expected[0].thread, expected[2].fixes) == ("240", {"1204"})
    assert without_places(read_labelled(tmp_path / "truth")) == expected


def test_a_frame_reads_as_its_rows_whatever_its_types_and_index():
    frame = pd.DataFrame(MIXED)
    for form in (
        frame,
        frame.convert_dtypes(),
        frame.set_index("thread"),
        frame.to_dict("records"),
    ):
        assert without_places(read_labelled(form)) == without_places(read_labelled(MIXED))


@pytest.mark.parametrize(
    ("cell", "fixes"),
    [
        ("240.0", {"240"}),
        ("240,00", {"240"}),
        ("1 300,0", {"1300"}),
        ("２４０．０", {"240"}),
        ("[240.0, 241.0]", {"240", "241"}),
        ("#240 #241", {"240", "241"}),
        ("240,241", {"240", "241"}),
        ("1\xa0204", {"1204"}),
        ("acme/kiln#7; 9f3c2ab", {"acme/kiln#7", "9f3c2ab"}),
    ],
)
def test_fixes_are_read_as_they_were_meant(cell, fixes):
    assert read_labelled([{"thread": "1", "fixes": cell}])[0].fixes == fixes


def test_a_status_that_the_rater_could_not_tell_is_no_answer():
    [row] = read_labelled([{"thread": "1", "status": "Unknown", "tests": ["test_a"]}])
    assert (row.status, row.unsure) == (None, False)


def test_a_cell_may_hold_a_long_log(tmp_path):
    assert len(read(tmp_path, f"labels,body\nnone,{'x' * 200_000}\n")[0].body) == 200_000
