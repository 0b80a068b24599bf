import random
from itertools import islice

import pytest

from flakymine.download.changes import Coverage, Page, walk_back, walk_changes
from flakymine.download.times import Span

NOW = 1_000_000


def tracker(changed_at, size):
    def page(since, offset=0):
        matching = sorted((time, key) for key, time in changed_at.items() if time > since)
        shown = matching[offset : offset + size]
        more = offset + size < len(matching)
        return Page(
            items=[{"key": key, "time": time} for time, key in shown],
            changed_at=[time for time, _ in shown],
            served_at=NOW,
            following=(lambda: page(since, offset + size)) if more else None,
        )

    return page


@pytest.mark.parametrize("seed", range(50))
def test_no_mix_of_interruptions_changes_and_periods_loses_a_change(seed):
    dice = random.Random(seed)
    changed_at = {key: dice.randrange(10, 40) for key in range(60)}
    pages = tracker(changed_at, size=dice.randint(1, 8))
    coverage, saved = Coverage(), {}

    def run(start, limit=None):
        for page in islice(walk_changes(pages, coverage, start), limit):
            saved.update({item["key"]: item["time"] for item in page.items})

    for now in range(40, 50):
        run(dice.randrange(10, 45), limit=dice.randint(1, 4))
        changed_at[dice.randrange(60)] = now
    run(15)
    assert {key: time for key, time in changed_at.items() if time >= 15}.items() <= saved.items()


def test_an_item_that_stands_in_its_old_place_does_not_make_the_walk_leap():
    asked = []

    def changed_since(instant):
        asked.append(instant)
        return Page([], [10, 20, 9000], NOW, following=print if len(asked) == 1 else None)

    list(walk_changes(changed_since, Coverage(), 0))
    assert asked == [0, 19]


@pytest.mark.parametrize("seed", range(50))
def test_a_list_with_the_newest_first_loses_no_change_either(seed):
    dice = random.Random(seed)
    changed_at = {key: dice.uniform(10, 40) for key in range(60)}
    size, coverage, saved, now = dice.randint(1, 8), Coverage(), {}, 40

    def page(span, offset=0):
        within = [(time, key) for key, time in changed_at.items() if span.start < time <= span.end]
        shown = sorted(within, reverse=True)[offset : offset + size]
        following = (lambda: page(span, offset + size)) if offset + size < len(within) else None
        return Page([{key: time} for time, key in shown], [t for t, _ in shown], now, following)

    def run(start, limit=None):
        for found in islice(walk_back(page, coverage, Span(start), lag=1), limit):
            for item in found.items:
                saved.update(item)

    while now < 50:
        run(dice.randrange(10, 45), limit=dice.randint(1, 4))
        changed_at[dice.randrange(60)] = now + 0.5
        now += 1
    run(15)
    assert {key: time for key, time in changed_at.items() if time >= 15}.items() <= saved.items()
