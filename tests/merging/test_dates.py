import random
from datetime import timedelta

import pandas as pd

import flakymine as fm
from flakymine.merging.dates import Clock, nearest_anchors, shipped_clock
from tests.builders import at, message

DAY = 86400.0


def dates_of(*messages):
    table = fm.mine(messages).messages.set_index("body")
    return {body: (row.created_at, row.date_precision) for body, row in table.iterrows()}


def test_a_clock_interpolates_and_never_extrapolates():
    clock = Clock([(100, DAY), (200, 3 * DAY)])
    assert [clock.time_of(id) for id in (99, 100, 150, 200, 201)] == [
        None,
        DAY,
        2 * DAY,
        3 * DAY,
        None,
    ]


def test_a_clock_does_not_guess_across_years_or_contradictions():
    assert Clock([(100, DAY), (200, 900 * DAY)]).time_of(150) is None
    assert Clock([(100, 3 * DAY), (200, DAY)]).time_of(150) is None


def test_the_shipped_table_rises():
    for sequence in ("comment", "inline", "review"):
        times = [time for _, time in shipped_clock(sequence).anchors]
        assert len(times) > 100
        assert times == sorted(times)


def test_dated_comments_of_other_threads_give_the_estimate():
    found = dates_of(
        message("before", comment_id="787800000", time=at(), thread="1"),
        message("hidden", comment_id="787800100"),
        message("after", comment_id="787800400", time=at(hours=4), thread="2"),
    )
    assert found["hidden"] == (at(hours=1), "estimated")


def test_the_table_alone_gives_an_estimate_no_older_than_the_thread():
    comment = message("hidden", comment_id="787800100")
    time, precision = dates_of(comment)["hidden"]
    assert precision == "estimated"
    assert abs(time - at()) < timedelta(days=3)
    opened = message("opened", action="opened", time=at(days=4))
    assert dates_of(comment, opened)["hidden"] == (at(days=4), "estimated")


def test_ids_out_of_range_or_of_other_trackers_stay_unknown():
    found = dates_of(
        message("future", comment_id="99000000000"),
        message("jira", comment_id="787800100", thread="KILN-1"),
        message("enterprise", comment_id="787800100", url="https://git.example.org/a/b/issues/7"),
    )
    assert all(pd.isna(time) and precision == "unknown" for time, precision in found.values())


def test_a_thread_was_last_heard_of_at_its_estimated_reply():
    study = fm.mine(message(action="opened", time=at(days=-30)), message(comment_id="787800100"))
    assert study.threads.last_at[0] == study.messages.created_at[1] > at(days=-3)


def test_the_nearest_anchors_give_the_times_that_all_of_them_give():
    rng = random.Random(0)
    anchors = [(id, id * 60.0 + rng.random()) for id in rng.sample(range(1000), 300)]
    wanted = rng.sample(range(1000), 20)
    few, every = Clock(nearest_anchors(anchors, wanted)), Clock(anchors)
    assert len(few.anchors) <= 42
    assert list(map(few.time_of, wanted)) == list(map(every.time_of, wanted))
