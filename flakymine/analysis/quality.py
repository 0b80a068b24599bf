"""How much of a study rests on incomplete input."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from flakymine.analysis.frames import ratio, to_frame
from flakymine.analysis.scope import SURE, Scope
from flakymine.analysis.trends import activity_in_period, message_volume

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, slots=True)
class Measure:
    measure: str
    count: int
    out_of: int
    share: float | None


def data_quality(scope: Scope) -> pd.DataFrame:
    activity = activity_in_period(scope)
    messages = sum(row.messages for row in activity)
    copies = sum(row.duplicates for row in activity)
    months = list(message_volume(scope, "month").values())
    incidents = [*scope.opened_in_period(), *scope.undated()]
    counts = {
        "undated messages": (sum(row.messages for row in activity if row.month is None), messages),
        "messages with an estimated date": (sum(row.estimated for row in activity), messages),
        "truncated messages": (sum(row.truncated for row in activity), messages),
        "messages counted but not stored": (sum(row.dropped for row in activity), messages),
        "duplicate copies merged": (copies, messages + copies),
        "months without messages": (months.count(0), len(months)),
        "undated incidents": (sum(i.opened_at is None for i in incidents), len(incidents)),
        "incidents that name no test": (sum(i.test_id is None for i in incidents), len(incidents)),
        "incidents without a report": (sum(not i.reports for i in incidents), len(incidents)),
        "doubtful incidents": (sum(i.confidence < SURE for i in incidents), len(incidents)),
    }
    return to_frame(Measure, (Measure(name, *pair, ratio(*pair)) for name, pair in counts.items()))
