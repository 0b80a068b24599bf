"""The rows of a report that lists several tests, which are ticked off and annotated one by one."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from flakymine.core.records import Status
from flakymine.extract.references import Link, localised, text_links
from flakymine.linking.cases import Case
from flakymine.testnames import Mention

_TICKED = re.compile(r"^\W*\[[xX]\]|~~\S.*~~|^[*#]+ -\S+-(?: |$)|\(/\)|✅|✔|:white_check_mark:")
_UNTICKED = re.compile(r"\W*\[ ?\]")
_ENDING = re.compile(
    r"\b(?:(?P<fixed>fixed|resolved)|disabled|skipped|muted|ignored|quarantined)\b"
)
_NOT_YET = re.compile(
    r"\b(?:not|be|being|maybe|possibly|probably|partly|partially|if|when|with|but|again|still)\b"
    r"(?! #)|n't\b|\?"
)


class Row(NamedTuple):
    """`status` is what the row claims. A tick alone says only that the test is dealt with."""

    test: Mention
    status: Status
    links: tuple[Link, ...]


def rows_of(report: Case) -> Iterator[Row]:
    for note in report.descriptions if report.is_report else ():
        listed = [mention for mention in report.tests_of(note) if mention.row]
        if len({mention.test.path for mention in listed}) > 1:
            for mention in listed:
                links = localised(text_links(mention.row), note.message, report.config)
                yield Row(
                    mention, _status(mention), tuple(one for one in links if one.sense != "hit")
                )


def _status(mention: Mention) -> Status:
    remark = re.sub(r"https?://\S+", "#", mention.row.replace(mention.spelling, "")).lower()
    ending = None if _NOT_YET.search(remark) else _ENDING.search(remark)
    if ending and not ending["fixed"]:
        return "disabled"
    if ending and not _UNTICKED.match(mention.row):
        return "fixed"
    return "closed" if _TICKED.search(mention.row) else "open"
