"""What changed, as a list to paste into a post."""

from __future__ import annotations

from typing import TYPE_CHECKING

from flakymine.analysis.changes import Change
from flakymine.analysis.frames import from_frame
from flakymine.analysis.scope import grouped
from flakymine.views.markdown import code, link
from flakymine.views.wording import CHANGE_WORDS, dated, reference

if TYPE_CHECKING:
    import pandas as pd


def changes_markdown(answer: pd.DataFrame) -> str:
    changes = from_frame(Change, answer)
    is_mixed = len({change.repo for change in changes}) > 1
    lists = (
        f"**{CHANGE_WORDS[kind].capitalize()} ({len(rows):,})**\n\n"
        + "\n".join(_item(row, is_mixed) for row in rows)
        for kind, rows in grouped(changes, lambda change: change.change).items()
    )
    return "\n\n".join(lists) or "Nothing changed."


def _item(change: Change, with_project: bool) -> str:
    notes = [
        code(change.repo) if with_project else "",
        dated(change.occurred_at),
        link(
            code(reference(change.thread)) if change.thread else "source" * bool(change.url),
            change.url,
        ),
        f"owner {code(change.owner)}" if change.owner else "",
    ]
    return f"- {code(change.test or change.title or 'unnamed')}: {', '.join(filter(None, notes))}"
