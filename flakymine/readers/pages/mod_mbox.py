"""mod_mbox's page for one mail."""

from __future__ import annotations

import re
from urllib.parse import unquote

from flakymine.core.dates import parse_date
from flakymine.readers.mail.model import Mail, before, one_line

_FIELDS = re.compile(
    r"^[ \t|]{0,20}From[\s|]{1,20}(?P<sender>\S.{0,300})\n"
    r"[\s|]{0,20}Subject[\s|]{1,20}(?P<subject>\S.{0,1000})\n"
    r"[\s|]{0,20}Date[\s|]{1,20}(?P<date>\S.{0,60})\n",
    re.MULTILINE,
)
_LONGEST_PAGE_HEAD = 3000
_FURNITURE = re.compile(r"\n[ \t]{0,20}(?:Mime\s[\s*•-]{0,20}(?:Unnamed|View) |View raw message)")
_LIST = re.compile(r"\b([a-z0-9]{1,40})-([a-z0-9-]{1,40}) mailing list archives")
_RAW_LINK = re.compile(r"/raw/%3[cC]([^\s\"]{1,998}?)%3[eE]")


def from_text(text: str, source: str) -> list[Mail]:
    fields = _FIELDS.search(text[:_LONGEST_PAGE_HEAD])
    if fields is None:
        return []
    sender, subject, date = (field.strip(" |") for field in fields.groups())
    return [
        Mail(
            source=source,
            body=before(text[fields.end() :], _FURNITURE),
            subject=one_line(subject),
            headers={"from": sender, "to": _list_address(text)},
            sent_at=parse_date(date),
        )
    ]


def from_html(markup: str, source: str) -> list[Mail]:
    if "msgview" not in markup:
        return []
    from flakymine.readers.mail.html_text import parse_html

    page = parse_html(markup)
    body = page.select_one("#msgview tr.contents pre")
    if body is None:
        return []
    sender, subject, date = (
        one_line(" ".join(cell.get_text() for cell in page.select(f"#msgview tr.{name} td")[1:]))
        for name in ("from", "subject", "date")
    )
    raw_link = _RAW_LINK.search(" ".join(str(link["href"]) for link in page.select("a[href]")))
    own_id = f"<{unquote(raw_link[1])}>" if raw_link else ""
    return [
        Mail(
            source=source,
            body=body.get_text(),
            subject=subject,
            headers={"from": sender, "to": _list_address(markup), "message-id": own_id},
            sent_at=parse_date(date),
        )
    ]


def _list_address(page: str) -> str:
    """Apache's archive calls dev@widget.apache.org "widget-dev"."""
    name = _LIST.search(page[:_LONGEST_PAGE_HEAD])
    address = f"{name[2]}@{name[1]}.apache.org" if name else ""
    return address if "apache.org" in page else ""
