"""Where a reply repeats an older mail without marking its lines, in the common mail languages."""

from __future__ import annotations

import re
from collections.abc import Iterator

_FROM = (
    "From|Von|De|Da|Van|Fra|Från|Od|Od kogo|Lähettäjä|Feladó|Kimden|De la|Dari|Từ|От|От кого|Від"
    "|Από|מאת|من|发件人|寄件者|寄件人|差出人|送信者|보낸 ?사람"
)
_SENT = "Sent|Date|Reply-To"
_LABEL = r"[^\S\n]{0,8}\**[^\W\d]{1,20}+(?:[ -][^\W\d]{1,20}+){0,2}\**[^\S\n]?[:：]"
_VERBS_LAST = (
    r"wrote|writes|écrit|escribió|scritto|escreveu|napisa\S{1,6}|написа\S{1,6}|пишет|kirjoitti"
    r"|yazdı|写道|寫道|작성|書きました|のメッセージ"
)
_VERBS_FIRST = "schrieb|schreef|skrev|napsal"
_WROTE = (
    rf"(?:{_VERBS_LAST}|@[\w.-]{{1,60}}>)[^\S\n]?[:：]"
    rf"|\b(?:{_VERBS_FIRST})\b.{{0,150}}?(?:\n.{{1,100}})??:"
)
_ON = "On|Le|Am|El|En|Il|Em|Op|Den|På|Dne|W dniu"

# A header block has three fields, unless its second is one that only mail has.
_REST_IS_OLDER = (
    r"[^\S\n]{0,8}(?:-{2,}+ ?(?:Original|Forwarded) [Mm]essage"
    rf"|\**(?:{_FROM})\**[^\S\n]?[:：].{{1,200}}\n(?:.{{0,100}}@.{{1,100}}\n)??"
    rf"(?:\**(?:{_SENT}):|{_LABEL}.{{0,300}}\n{_LABEL}))"
)
_OLDER = re.compile(
    rf"^(?:(?P<rest>{_REST_IS_OLDER})|(?P<signature>-- \n)"
    rf"|(?P<intro>[^\S\n]{{0,8}}\ufeff?(?:(?:{_ON}) (?=.{{0,40}}\d).{{0,150}}\n)?"
    rf"(?!>).{{0,200}}?(?:{_WROTE})[^\S\n]*+$\n?)(?P<indented>(?:\n*+[ \t]{{2}}.*+\n?)*+))",
    re.MULTILINE,
)
OLDER_MAIL_SIGNS = (
    rf"(?m)^[ \t*]*(?:(?:{_FROM})[* \xa0]*[:：]|--+ ?(?:Original|Forwarded)|-- $)"
    rf"|(?:{_VERBS_LAST}|@[\w.-]+>)[ \xa0]?[:：]|{_VERBS_FIRST}"
)
"""For RE2. Text without these can be spared the search."""
_DATED = re.compile(r"\d:\d\d|\b(?:19|20)\d\d")
_MARKED = re.compile(r"\s*+(?:>|&gt;|bq\.|\Z)")


def find_older_mails(text: str) -> Iterator[tuple[int, int | None]]:
    """The start and end of each part. One that has no end takes all that follows.

    After "X wrote:", the older mail is what is indented. If nothing is indented or marked, and the
    line is a mail program's with its date and address, then it is the rest.
    """
    for match in _OLDER.finditer(text):
        intro = match["intro"]
        if intro is None:
            yield match.start(), None if match["rest"] else len(text)
            return
        is_dated, has_address = _DATED.search(intro), "@" in intro
        if is_dated and has_address and not (match["indented"] or _MARKED.match(text, match.end())):
            yield match.start(), None
            return
        is_authors = not (is_dated or has_address or intro.startswith("On "))
        start = match.start("indented") if is_authors else match.start()
        if start < match.end():
            yield start, match.end()
