"""Where the layout of a text marks a person: an address, a mention, a home folder, a URL."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator
from typing import Literal, NamedTuple

Kind = Literal["address", "name", "login", "account"]
"""An `account` may be a machine's or an organisation's, so it counts only in its place."""


class Mark(NamedTuple):
    start: int
    end: int
    kind: Kind


_LOGIN = r"[^\W_][\w-]{0,38}"
_SLASH = r"(?:[/\\]{1,4}|%2[Ff]|%5[Cc])"
_FOLDER = r"[^\W_][\w.@-]{0,63}"
_HOME = (
    rf"{_SLASH}(?:home\d?|[Uu]sers|USERS|Documents and Settings){_SLASH}"
    rf"({_FOLDER}(?:(?:(?: |%20)[\w.'’-]{{1,30}}){{1,3}}(?={_SLASH}))?)"
)
_ROOTED_HOME = re.compile(
    rf"(?i)(?:(?<![\w.])[/\\]|^|^[^:]*::(?:\w::)?)(?:home|users)(?:[/\\]+|::)({_FOLDER})(?=[/\\:])"
)
_DOMAIN = r"[\w-]{1,63}(?:\.[\w-]{1,63}){0,8}\.[^\W\d_]{2,24}\b"
_AT_HOST = re.compile(
    rf"(?:@|%40|&#64;| ?[\[(]at[\])] ?)(?:{_DOMAIN}|[\w.-]{{1,63}}(?=>|%3[Ee]|:[~/ ]| [\w~-]*\]))"
)
_SPELLED_AT = re.compile(
    r" (?:at|AT) [a-z\d-]{1,63}(?:(?:\.| dot | DOT )[a-z\d-]{1,63}){1,4}(?=>|\)| \(| wrote)"
)
_LOCAL_PART = re.compile(r"(?<!%)(?<!%3)(?:(?!%3[Cc])[\w.+=$%'-]){1,128}\Z")
_OPENS_ADDRESS = re.compile(r"[\"”']?\s{0,2}(?:<|&lt;|\[mailto:|\()(?:mailto:)?\Z")
_NAME_AFTER = re.compile(r" \(([^\W\d][^()\n]{1,60})\)")
_CLAUSE = re.compile(r"(?:[^\W\d_]|[ ,.'’-]){1,80}\Z")
_PARTICLE = re.compile(r"v[ao]n|de[rnl]?|della|d[iau]|dos|l[ae]|bin|al|ter")
_NO_NAMES = {"On", "AM", "PM", "UTC", "GMT"}

_MENTION = re.compile(rf"@(?<![^\W_]@)(?<!@@)({_LOGIN})(?P<call>[(@]|\.[a-z_]+[.(])?")
_ANNOTATION = re.compile(
    r"test|ignore|disabled|override|deprecated|(?:before|after)(?:class|each|all)?|rule|flaky"
    r"|param|returns?|throws|link|code|brief|todo|see|since|author|property"
    r"|(?:static|class)method"
)
_WORDS = r"[^\W\d_a-z][\w'’-]{0,30}(?:(?: |(?<=\b\w)\. )[^\W\d_a-z][\w'’-]{0,30}){0,4}"
# With no bracket between, one word with a capital may only begin a sentence.
_BARE_NAME = re.compile(
    r"(?<![\w'’-])((?:[^\W\d_a-z][\w'’-]{1,30} ){1,3}[^\W\d_a-z][\w'’-]{1,30})(?:[,:]| -)?\s{1,2}\Z"
)
_FORGES = r"(?:github|githubusercontent|gitlab|bitbucket|codeberg|travis-ci|twitter|keybase)"
_SITE_PAGES = (
    r"(?:repos|orgs|apps|features|marketplace|user-attachments|notifications|articles|en)\b"
)
# Each pattern is tried only on a text that holds one of its hints, in lower case.
_HINTED: tuple[tuple[Kind, tuple[str, ...], str], ...] = (
    ("name", ("-by:",), r"-[Bb]y: *([^\s<@][^\n<@]{0,100}?)(?= *<|\s*$)"),
    ("name", (" by ",), rf"(?:[Cc]ontributed|[Pp]atch|[Rr]eviewed|[Rr]eported) by ({_WORDS})"),
    (
        "name",
        ("from:", "author:", "reporter:", "assignee:", "committer:"),
        rf"\b(?:From|Author|Reporter|Assignee|Committer):[* \t]{{1,20}}({_WORDS})",
    ),
    ("name", ("@author ",), rf"@author ({_WORDS})"),
    ("account", ("#", "@"), rf"(?<![\w./-])({_LOGIN})/[\w.-]{{1,100}}(?:#\d|@[\da-f]{{7}})"),
    ("name", (" wrote:",), rf"(?:^|, |> |[\dM] )({_WORDS}) wrote:"),
    ("login", ("[~",), r"\[~([^\]\n]{1,100})\]"),
    ("login", ("r=",), rf"r=(?<![^\s,]r=)(?!me\b|\d)({_LOGIN})"),
    ("account", (" from ",), rf"#\d+ from ({_LOGIN})[/:]"),
    (
        "account",
        (".com", ".org", ".io"),
        rf"{_FORGES}\.(?:com|org|io)[/:](?:repos/|users/|github/|u/)?(?!{_SITE_PAGES})({_LOGIN})",
    ),
    ("account", (".github.io",), rf"(?<![\w-])({_LOGIN})\.github\.io"),
    ("account", ("/~", "/%7e"), rf"/(?:~|%7[Ee])({_FOLDER})"),
    (
        "account",
        ("name=", "author", "assignee", "owner", "user="),
        rf"(?:\.jspa\?name=|[?&+=](?:author|assignee|owner|user)(?:=|:|%3A))({_FOLDER})",
    ),
    ("account", ("pytest-of-",), rf"pytest-of-({_FOLDER})"),
    ("account", ("home", "users", "documents and"), _HOME),
    ("account", ("users\\",), rf"(?<!\S)Users\\+({_FOLDER})"),
    ("account", ("/u/",), rf"(?<![\w./])/u/({_FOLDER})"),
    ("account", ("-users-", "-home-"), r"(?<!\w)-(?:Users|home)-([^\W_]{1,64})-"),
    ("account", ("~",), r"(?<![^\s'\"=:(`])~([^\W\d_][\w.-]{0,63})/"),
    (
        "account",
        ("user", "logname="),
        rf"(?:\b(?:SUDO_)?USER(?:NAME)?|\bLOGNAME|(?:\b|-D)user\.name)[=:] ?[\"']?({_FOLDER})",
    ),
)
_MARKED = [(kind, hints, re.compile(pattern, re.MULTILINE)) for kind, hints, pattern in _HINTED]


def marks_in(text: str, members: Container[str] = ()) -> Iterator[Mark]:
    """In no order, and they may overlap. What looks like a decorator is one, but for `members`."""
    lowered = text.lower()
    for kind, hints, pattern in _MARKED:
        if any(hint in lowered for hint in hints):
            yield from (Mark(*found.span(1), kind) for found in pattern.finditer(text))
    if "@" in text:
        for found in _MENTION.finditer(text):
            login = found[1].lower()
            if login in members or not (found["call"] or _ANNOTATION.fullmatch(login)):
                yield Mark(*found.span(1), "login")
    if any(hint in text for hint in ("@", "%40", "&#64;", "at]", "at)")):
        yield from _addresses(text, _AT_HOST)
    if " at " in lowered:
        yield from _addresses(text, _SPELLED_AT)


def homes_in_test(spelling: str) -> Iterator[Mark]:
    """A project's own `app/home/` is nobody's, so only a path's first folder counts."""
    return (Mark(*found.span(1), "account") for found in _ROOTED_HOME.finditer(spelling))


def _addresses(text: str, hosts: re.Pattern[str]) -> Iterator[Mark]:
    for host in hosts.finditer(text):
        local = _LOCAL_PART.search(text, max(host.start() - 128, 0), host.start())
        # A diff puts its `+` before a decorator.
        if not (local and local[0].strip("+-")):
            continue
        start = local.start() + len(local[0]) - len(local[0].lstrip("'"))
        if text[start : host.start()] == "git":
            continue
        yield Mark(start, host.end(), "address")
        if opening := _OPENS_ADDRESS.search(text, max(start - 16, 0), start):
            yield from _name_before(text, opening.start())
        elif after := _NAME_AFTER.match(text, host.end()):
            yield Mark(*after.span(1), "name")
        elif before := _BARE_NAME.search(text, max(start - 100, 0), start):
            yield Mark(*before.span(1), "name")


def _name_before(text: str, end: int) -> Iterator[Mark]:
    """A short clause is all name. Of a longer one, the last words that look like a name."""
    clause = _CLAUSE.search(text, max(end - 80, 0), end)
    words = list(re.finditer(r"\S+", clause[0])) if clause else []
    while words and (words[0][0].strip(",") in _NO_NAMES or not words[0][0][0].isalpha()):
        words.pop(0)
    if not (clause and words):
        return
    first = len(words) - 1
    while first and len(words) - first < 6:
        word = words[first - 1][0]
        # `Berg, Pia` is one name, but `Monday, Pia Berg` is not.
        if (word.endswith(",") and first < len(words) - 1) or word in _NO_NAMES:
            break
        if word[0].islower() and not _PARTICLE.fullmatch(word) and len(words) > 3:
            break
        first -= 1
    yield Mark(clause.start() + words[first].start(), end, "name")
