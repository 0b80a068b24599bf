"""mail-archive.com's message pages and search results."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING
from urllib.parse import unquote

from flakymine.core.dates import parse_date
from flakymine.core.decoding import decode
from flakymine.readers.mail.kinds import lacks_footer
from flakymine.readers.mail.model import Mail, before, one_line
from flakymine.readers.pages.layout import split_last_line, unwrap

if TYPE_CHECKING:
    from bs4 import BeautifulSoup, Tag

_SITE = "https://www.mail-archive.com"
_DAY = r"(?P<day>\d{4}-\d\d-\d\d)"
_HIT_LINE = re.compile(
    rf"^[ \t]{{0,20}}{_DAY}\s{{0,9}}Thread\b\s{{0,9}}(?P<sender>.*)", re.MULTILINE
)
_BYLINE = re.compile(
    r"^(?![ \t]*(?:On |>|\w+:))(?P<sender>.{1,200}?)\s{0,9}"
    r"(?P<date>(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun), \d\d? \w{3} \d{4} [\d:]{8} [+-]\d{4})[ \t]*$",
    re.MULTILINE,
)
_LONGEST_PAGE_HEAD = 1500
_FURNITURE = re.compile(
    r"^[ \t*•-]{0,20}(?:(?:\d+ - \d+ of )?[\d,]+ match(?:es)?|Mail list logo|Site Navigation"
    r"|(?:Previous message[ \t]*)?View by thread.*|Previous message|Reply via email to.*)[ \t]*$",
    re.MULTILINE,
)
_LONGEST_PAGE_FOOT = 50_000
_LIST = re.compile(r"(?:mail-archive\.com/|[?&;]l=)([\w.+-]{1,64}(?:@|%40)[\w.-]{1,253})")


def without_furniture(text: str) -> str:
    """Drop the navigation below a page's last mail."""
    foot = max(text.rfind("\n", 0, max(len(text) - _LONGEST_PAGE_FOOT, 0)), 0)
    return text[:foot] + before(text[foot:], _FURNITURE)


def from_text(text: str, source: str) -> list[Mail]:
    pieces = _HIT_LINE.split(text)
    if len(pieces) == 1:
        return _message_from_text(text, source)
    mails = []
    subject = split_last_line(pieces[0])[1]
    for index in range(1, len(pieces), 3):
        day, sender, piece = pieces[index : index + 3]
        is_last = index + 3 == len(pieces)
        body, next_subject = (without_furniture(piece), "") if is_last else split_last_line(piece)
        mails.append(_hit(source, subject, {"from": sender.strip()}, day, body))
        subject = next_subject
    return mails


def _message_from_text(text: str, source: str) -> list[Mail]:
    byline = _BYLINE.search(text[:_LONGEST_PAGE_HEAD])
    if byline is None:
        return []
    above, subject = split_last_line(text[: byline.start()])
    below = text[byline.end() :]
    body = without_furniture(below)
    # Without the site's navigation, only a byline right below the title marks such a page.
    if not subject or (body == below and above.strip()):
        return []
    return [
        Mail(
            source=source,
            body=unwrap(body),
            subject=subject,
            headers={"from": byline["sender"].strip()},
            sent_at=parse_date(byline["date"]),
        )
    ]


def _hit(source: str, subject: str, headers: dict[str, str], day: str, text: str) -> Mail:
    body = unwrap(text)
    return Mail(
        source=source,
        body=body,
        subject=subject,
        headers=headers,
        sent_at=parse_date(day),
        day_only=True,
        truncated=lacks_footer(body),
    )


def from_html(markup: str, source: str) -> list[Mail]:
    if "msgHead" not in markup and "darkgray" not in markup:
        return []
    from flakymine.readers.mail.html_text import parse_html

    page = parse_html(markup)
    _reveal_addresses(page)
    named = _LIST.search(markup)
    address = unquote(named[1]) if named else ""
    head, body = page.select_one(".msgHead"), page.select_one(".msgBody")
    if head is None or body is None:
        return _hits_from_html(page, address, source)
    own_id = _attribute(page, "input[name=msgid]", "value")
    return [
        Mail(
            source=source,
            body=unwrap(_shown(body)),
            subject=_field(head, ".subject"),
            headers={"from": _field(head, ".sender"), "to": address, "message-id": own_id},
            sent_at=parse_date(_field(head, ".date")),
            url=_attribute(page, "link[rel=canonical]", "href") or None,
        )
    ]


def _hits_from_html(page: BeautifulSoup, address: str, source: str) -> list[Mail]:
    mails = []
    heading = byline = None
    for tag in page.select("h3, .darkgray, blockquote, .msgBody"):
        classes = tag.get_attribute_list("class")
        if tag.name == "h3":
            heading, byline = tag, None
        elif "darkgray" in classes:
            byline = tag
        elif heading and byline and (line := _HIT_LINE.match(one_line(byline.get_text(" ")))):
            headers = {"from": line["sender"], "to": address}
            mail = _hit(source, one_line(heading.get_text()), headers, line["day"], _shown(tag))
            mail.truncated |= "msgBody" not in classes and tag.find("pre") is None
            link = _attribute(heading, "a[href]", "href")
            mail.url = _SITE + link if link.startswith("/") else link or None
            mails.append(mail)
            heading = None
    return mails


def _reveal_addresses(page: BeautifulSoup) -> None:
    """Cloudflare hides all that looks like an address, test ids too, by XOR with a leading byte."""
    for tag in page.select("[data-cfemail]"):
        hidden = str(tag["data-cfemail"])
        if re.fullmatch(r"(?:[0-9a-f]{2})+", hidden):
            key, *rest = bytes.fromhex(hidden)
            tag.string = decode(bytes(byte ^ key for byte in rest))


def _shown(tag: Tag) -> str:
    from flakymine.readers.mail.html_text import shown_text

    return shown_text(tag)


def _field(parent: Tag, selector: str) -> str:
    tag = parent.select_one(selector)
    return one_line(tag.get_text()) if tag else ""


def _attribute(parent: Tag, selector: str, name: str) -> str:
    tag = parent.select_one(selector)
    return str(tag.get(name, "")) if tag else ""
