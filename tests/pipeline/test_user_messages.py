import pandas as pd
import pytest

import flakymine as fm
from tests.builders import assert_same_tables, at

TALK = ("messages", "events", "incidents", "tests", "threads")


@pytest.fixture(scope="module")
def sample():
    return fm.mine(fm.sample_archive())


def test_a_studys_messages_give_the_study(sample):
    assert_same_tables(fm.mine(sample.messages), sample, TALK)


@pytest.mark.parametrize("format", ["csv", "parquet"])
def test_messages_that_went_through_a_file_give_the_same_incidents(sample, tmp_path, format):
    [path] = sample.export(tmp_path, format, tables="messages")
    frame = getattr(pd, f"read_{format}")(path)
    assert_same_tables(fm.mine(frame), sample, ("incidents", "tests"))


def test_what_was_read_serves_as_a_frame(sample):
    frame = pd.DataFrame(list(fm.read(fm.sample_archive())))
    assert_same_tables(fm.mine(frame), sample, TALK)


def test_a_frame_needs_few_columns_and_may_have_others():
    frame = pd.DataFrame(
        {
            "thread": [7, 7, None],
            "title": ["test_glaze is flaky", None, "Notes"],
            "action": ["opened", "closed", None],
            "created_at": ["2021-03-01 09:00", at(days=1), None],
            "mood": [1, 2, 3],
        },
        index=[5, 5, 5],
    )
    (incident,) = fm.mine(frame, repo="acme/kiln").incidents.itertuples()
    assert (incident.threads, incident.opened_at, incident.ended_at) == (["7"], at(), at(days=1))


@pytest.mark.parametrize(
    ("columns", "complaint"),
    [
        ({"text": ["Hello"]}, "needs a column `body` or `title`.*has text"),
        ({"body": ["Hello"], "created_at": ["last week"]}, "row 0.*created_at is not a time"),
        ({"body": ["Hello"], "action": ["sang"]}, "row 0.*action"),
        ({"body": ["Hello"], "details": ["[1"]}, "row 0"),
        ({"body": []}, "no message"),
    ],
)
def test_a_mistake_in_a_frame_is_named(columns, complaint):
    with pytest.raises(fm.FlakymineError, match=complaint):
        fm.mine(pd.DataFrame(columns))
