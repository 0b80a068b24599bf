"""References to threads and commits in an author's prose, with what each is said to be."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Literal

import msgspec

from flakymine.core.config import Config
from flakymine.core.records import Message, is_jira_key
from flakymine.extract.patterns import PatternSet
from flakymine.extract.sentences import MAX_SENTENCE_CHARS

Sense = Literal[
    "closes",  # this change is meant to resolve it
    "may_close",  # a bare number in its title, which counts only if an open report has it
    "closed_by",  # the tracker says that it closed this thread
    "fixed_by",  # the author says that it fixed this thread
    "may_fix",  # offered as a fix, or a bare link
    "duplicates",
    "may_duplicate",  # asked, which counts only if the thread is then closed
    "duplicated_by",
    "reverts",
    "backports",
    "hit",  # the failure was seen there
    "blames",  # a CI failure is put down to it
    "mentions",
]

MAX_LINKS = 200
_TRAILER_CHARS = 2000
# Launchpad and Bugzilla number the bugs of all their projects together.
_BUG_DIGITS = 6


class Link(msgspec.Struct, frozen=True, omit_defaults=True):
    """A reference with its sense. `repo` is None for the message's own and for a Jira key.

    `thread` is `12`, `KEY-12`, `!12` for a merge request, or `bug 12` in a tracker of bugs alone.
    """

    sense: Sense
    thread: str | None = None
    commit: str | None = None
    repo: str | None = None
    url: str | None = None
    """Only of a bug, whose address nothing else would tell."""


_REPO = r"[\w.-]{1,40}/[\w.-]{1,100}"
_GROUPS = r"[\w.-]{1,100}(?:/[\w.-]{1,100}){1,8}?"
_KEY = r"[A-Z][A-Z0-9_]{1,20}-[1-9]\d{0,6}"
_TARGET = re.compile(
    # The first line only rules out ordinary words quickly.
    r"(?<![\w/.-])(?![a-z]++[ ,\n](?!\d|[Rr]equest|(?<=bug )[ #]))(?=[\w#!])(?:"
    rf"https?://(?:(?:(?:www\.)?github\.[\w.-]{{1,60}}/(?P<url_repo>{_REPO})"
    rf"|[\w.:-]{{1,100}}/(?P<url_groups>{_GROUPS})(?:/-|(?=/merge_requests/)))/"
    r"(?:(?:issues|work_items|pull|discussions|(?P<url_merge>merge_requests))/(?P<url_number>\d{1,9})"
    r"|commit/(?P<url_commit>[0-9a-f]{7,40}))"
    rf"|[\w./-]{{1,100}}/browse/(?P<url_key>{_KEY})"
    r"|(?:(?:bugs\.)?launchpad\.net/(?:bugs|[\w./+-]{1,100}/\+bug)/|pad\.lv/"
    r"|[\w./-]{1,100}/show_bug\.cgi\?id=)(?P<url_bug>\d{1,9}))?(?P<url_rest>[^\s)\]>|]{0,500})"
    r"|(?i:bug:? {0,2}|lp:? ?)(?P<bug>#?[1-9]\d{2,8})(?![\w-]|\.\d)"
    rf"|(?<!&)(?:(?P<repo>{_REPO}(?:/[\w.-]{{1,100}}){{0,7}})?(?:#|(?P<merge>!))|[\w-]{{1,39}}#(?=\d{{3}})"
    r"|(?:GH|gh)-|(?:[Pp]ull [Rr]equest|PR|[Ii]ssue) (?=\d{2}))"
    r"(?P<number>[1-9]\d{0,8})(?![\w-]|\.\d)"
    rf"|(?P<key>{_KEY})(?![\w-]|\.\d)"
    r"|(?P<commit>[0-9a-f]{7,40})(?![\w-]))"
)
_BUG_TRAILER = re.compile(
    r"^(?:(?P<closes>close[sd]?|fix(?:es)?|resolves)|partial|related)(?:-bug:?| bug:)"
    r" *#?(?P<bug>\d{1,9})\b",
    re.IGNORECASE | re.MULTILINE,
)
_BARE_NUMBER = re.compile(
    r"\b(?:tests?|flakes?|flakiness|failures?|ticket|fix(?:es)?|(?:un)?mutes?)(?: (?:in|of|from))? "
    r"([1-9]\d{2,8})(?![\w%/-]|\.\d)",
    re.IGNORECASE,
)
_NOT_TRACKERS = re.compile(
    r"(?:AES|BIP|BP|CEP|CVE|CWE|FLIP|GMT|HIP|HTTP|IEEE|IEP|ISO|JAVA|JDK|JEP|JSR|KIP|PEP|PIP|PR|RC"
    r"|RFC|SHA|SPIP|TLS|UCS|UTC|UTF|X86)-"
)
_HASH = r"\b[0-9a-f]{7}"
_MAY_CITE = PatternSet(
    r"[#!]\d|/(?:issues|work_items|pull|merge_requests|discussions|commit|\+?bugs?|pad\.lv)/\w"
    r"|(?:[A-Z][A-Z0-9_]|gh)-\d|(?:equest|PR|ssue) \d|(?i:bug|lp):? {0,2}\d{3}|show_bug",
    _HASH,
)
_CITED_COMMIT = PatternSet(
    rf"(?i:fix|clos|solv|revert|port|pick|merg|land|address|done).{{0,60}}{_HASH}"
)
_NOT_A_THREAD = re.compile(r"\b(?:build|run|job|attempt|step|line|frame|item|point|try|case)s? $")

_NOUN = (
    r"(?:(?:the|this|a|an|github|jira|flaky|test|issues?|bugs?|tickets?|pr|pull request"
    r"|commit)\W{1,3}){0,3}"
)
_WORDS_BEFORE: tuple[tuple[Sense, str], ...] = (
    ("mentions", r"(?:not|n't|never) (?:\w+ ){0,2}(?:fix|clos|resolv|dup)\w*(?: by| of| in)?"),
    (
        "mentions",
        r"\w+n't (?:\w+ )?(?:fix|close|resolve)|(?:caused|introduced|added|broken) (?:by|in)"
        r"|(?:still|again|even)(?: \w+){0,2} (?:after|despite)",
    ),
    (
        "blames",
        r"(?:^|\n)\W{0,3}(?:@?[\w-]+:? )?(?:recheck|reverify|retry|retest|re-?run)"
        r"(?: for| due to| because of)?"
        r"|(?:\b(?:run|job|build|ci|tests?|you|we|it|this)(?: \S+){0,2} |^\W*)(?:hit|ran into)"
        r"|(?:another|an) (?:instance|case|occurrence) of"
        r"|(?:known|tracked) (?:flake|flaky test|spurious failure|intermittent \w+)",
    ),
    ("duplicated_by", r"duplicated by"),
    (
        "duplicates",
        r"dup(?:e|licat\w+)?(?: of| to| with)?|same (?:issue |bug |problem )?as|in favou?r of"
        r"|already (?:reported|tracked|filed) (?:in|at|as|by)|(?:superseded|replaced) by"
        r"|(?:merged|landed|included) as part of|(?:folded|rolled|merged?)(?: this| it)? into",
    ),
    ("reverts", r"revert(?:s|ed|ing)?(?: of)?"),
    (
        "backports",
        r"back-?port(?:s|ed|ing)?(?: of| from)?|cherry[- ]?pick(?:s|ed)?(?: of| from)?",
    ),
    (
        "may_fix",
        r"(?:may|maybe|might|should|could|will|would|possibly|probably|hopefully|likely"
        r"|perhaps|being)"
        r" (?:\w+ ){0,3}(?:fixed|(?:re)?solved|addressed) (?:by|in|with|via)"
        r"|(?:fix|patch|solution|suppression|workaround)(?: is)?(?: \w+)? (?:in|at|here)"
        r"|opened|submitted"
        r"|(?:pr|pull request|patch)(?: link| here| is up)?:"
        r"|(?:pr|pull request)\b[^.\n]{0,30}(?:fix|address|for) (?:this|it)(?: issue)?",
    ),
    (
        "fixed_by",
        r"(?:fixed|(?:re)?solved|addressed|closed|done)(?: \w+){0,3} (?:by|in|with|via|through)"
        r"|(?:merge|merging|landing) of|fixed",
    ),
    (
        "closes",
        r"fix(?:e[sd]|ing)?(?: for| to| of)?|clos(?:e[sd]?|ing)|(?:re)?solv(?:e[sd]?|ing)"
        r"|address(?:es|ing)?|takes care of|gets rid of|(?:should|might|may|to) help with"
        r"|(?:fix|solve|resolve|address)\w* [^.\n]{0,70}"
        r"(?:mentioned|reported|described|tracked|raised) (?:in|at|by)",
    ),
    (
        "hit",
        r"(?:seen|saw|hit|happen\w*|occurr?\w*|fail\w*|observed|encountered|also|again|same"
        r"|error)"
        r"(?: \w+){0,3} (?:on|in|at)(?: my)?",
    ),
)
_BEFORE = PatternSet(*(rf"(?:\b|^)(?:{words})\W{{0,4}}{_NOUN}$" for _, words in _WORDS_BEFORE))
_SENSES_AFTER: tuple[tuple[Sense, re.Pattern[str]], ...] = (
    (
        "may_fix",
        re.compile(
            r"\W{1,3}(?:(?:should|will|might|may|to) (?:\w+ )?(?:fix|address|resolve|help)"
            r"|for a fix|(?:seems to )?works? around|(?:contains|has|is) (?:a|the) fix)"
        ),
    ),
    ("duplicates", re.compile(r"\W{1,3}dup(?:e|licate)?\W*$")),
    (
        "fixed_by",
        re.compile(
            r"\W{1,3}(?!(?:\w+ ){1,3}(?:fixed|(?:re)?solved) (?:by|with|via) )"
            r"(?:\w+ ){0,2}(?:fixe[sd]|(?:re)?solved|merged|landed|went in|takes care)\b"
            r"(?!\?)"
        ),
    ),
)
_BLAMED = re.compile(r"\b(?:(?:caused|introduced|added|broken) (?:by|in)|after|since) $")
# The last two join the text of a link to its address.
_LIST_JOINT = re.compile(r"[\s,/&*\[-]{0,8}(?:and)?\s{0,3}|\||\]\(")
_LANDED_AS = re.compile(
    r"(?:\b(?:fixed|merged|committed|landed|pushed)(?: [\w./-]+){0,5}?(?: via| as| in| with|:)"
    r"|(?:^|\n)\W{0,3}(?:master|main|trunk)(?: ?\([\w.]+\))?(?: via|:| -))"
    r"\W{0,4}(?:commit\W{1,3})?\Z"
)
# OpenStack's elastic-recheck lists the bugs whose signatures a failed run's logs match.
_BUGS_HIT = re.compile(r"I think you hit bug\(s\):")
_IS_COPY = re.compile(r"\W{1,3}(?:is|was|as) an? dup\w* of (?:this|it)\b")
_ASKED = re.compile(r"\)? ?\?")
_DOUBTED: dict[Sense, Sense] = {"duplicates": "may_duplicate", "fixed_by": "may_fix"}


def find_links(message: Message, prose: str, config: Config) -> tuple[Link, ...]:
    """The links that the tracker holds for a message, then those of its title and its prose."""
    links = [
        Link(held.relation, held.thread, held.commit, held.repo) for held in message.references
    ]
    if message.action == "closed" and message.commit:
        links.append(Link("closed_by", commit=message.commit))
    if message.action in ("opened", "merged", "committed"):
        title = (message.title or "")[:MAX_SENTENCE_CHARS]
        links += text_links(title, is_title=True) if may_cite(title) else ()
        if message.thread_kind != "issue":
            links += (Link("may_close", number) for number in _BARE_NUMBER.findall(title))
            for trailer in _BUG_TRAILER.finditer(message.body[-_TRAILER_CHARS:]):
                links.append(
                    Link("closes" if trailer["closes"] else "mentions", _bug(trailer["bug"]))
                )
    if may_cite(prose):
        links += islice(text_links(prose), MAX_LINKS)
    return localised(links, message, config) if links else ()


def may_cite(text: str) -> bool:
    """A quick look at whether a text may refer to a thread or a commit."""
    found = _MAY_CITE.search(text)
    return 0 in found or (bool(found) and bool(_CITED_COMMIT.search(text)))


def _bug(number: str) -> str:
    return f"bug {number}"


def localised(links: Iterable[Link], message: Message, config: Config) -> tuple[Link, ...]:
    """The distinct links that lead away from a message's thread."""
    in_own_terms = (_in_own_terms(link, message, config) for link in links)
    return tuple(dict.fromkeys(link for link in in_own_terms if link))[:MAX_LINKS]


def _in_own_terms(link: Link, message: Message, config: Config) -> Link | None:
    """The link with its repository's present name, unless it points home or nowhere."""
    repo = link.repo and config.present_name(link.repo)
    if repo == message.repo:
        repo = None
    is_github = "//github." in (message.url or "")
    if link.thread and link.thread.startswith("bug #"):
        number = link.thread.removeprefix("bug #")
        is_short = len(number) < _BUG_DIGITS and link.sense != "blames"
        is_issue = is_short or is_github or "/-/" in (message.url or "")
        link = msgspec.structs.replace(link, thread=number if is_issue else _bug(number))
    if repo is None and link.thread is not None:
        # Outside GitHub a bare number is a build or a list item, unless it is called a fix.
        foreign = message.thread_kind == "mail" or is_jira_key(message.thread or "")
        is_pull = link.repo or (message.repo and link.sense in ("fixed_by", "closed_by", "may_fix"))
        if link.thread.startswith("!") and not link.repo and (foreign or is_github):
            return None
        if link.thread == message.thread or (foreign and link.thread.isdigit() and not is_pull):
            return None
    return msgspec.structs.replace(link, repo=repo)


def text_links(text: str, *, is_title: bool = False) -> Iterator[Link]:
    """The threads and commits that a text refers to."""
    previous_end = 0
    sense: Sense = "mentions"
    is_notice = _BUGS_HIT.search(text) is not None
    for match in _TARGET.finditer(text):
        thread = _thread(match)
        commit = match["url_commit"] or match["commit"]
        before = text[max(0, match.start() - 100) : match.start()].lower()
        if not (thread or commit) or _is_lookalike(match, before):
            continue
        if not (previous_end and _LIST_JOINT.fullmatch(text, previous_end, match.start())):
            sense = _sense(text, match, before)
            if _ASKED.match(text, match.end()) or match[0].endswith("?"):
                sense = _DOUBTED.get(sense, sense)
        if (match["url_bug"] or match["bug"]) and (is_notice or sense in ("may_fix", "fixed_by")):
            sense = "blames" if is_notice else "mentions"
        # A title names what it works on. A number in brackets at its end is a pull request's own.
        if (
            is_title
            and thread
            and sense in ("mentions", "may_fix")
            and not text.startswith("(#", match.start() - 1)
            and not _BLAMED.search(before)
        ):
            sense = "closes"
        previous_end = match.end()
        if thread or sense not in ("mentions", "hit"):
            repo = match["url_repo"] or match["url_groups"] or match["repo"]
            url = text[match.start() : match.end("url_bug")] if match["url_bug"] else None
            yield Link(sense, thread, commit, repo, url)


def _thread(match: re.Match[str]) -> str | None:
    if bug := match["url_bug"] or match["bug"]:
        return _bug(bug)
    if number := match["url_number"] or match["number"]:
        return f"!{number}" if match["url_merge"] or match["merge"] else number
    return match["url_key"] or match["key"]


def _is_lookalike(match: re.Match[str], before: str) -> bool:
    if match["key"]:
        return _NOT_TRACKERS.match(match["key"]) is not None
    if match["commit"]:
        return match["commit"].isalpha() or match["commit"].isdigit()
    return bool(match["number"] and _NOT_A_THREAD.search(before[-10:]))


def _sense(text: str, match: re.Match[str], before: str) -> Sense:
    if (match["url_rest"] or "").startswith("/checks"):
        return "hit"
    after = text[match.end() : match.end() + 60].lower()
    if _IS_COPY.match(after):
        return "duplicated_by"
    if fitting := _BEFORE.search(before):
        return _WORDS_BEFORE[min(fitting)][0]
    if (match["commit"] or match["url_commit"]) and _LANDED_AS.search(before):
        return "fixed_by"
    for sense, pattern in _SENSES_AFTER:
        if pattern.match(after):
            return sense
    is_bare = (
        not before.strip() and not after.strip(" .\n") and "#" not in (match["url_rest"] or "")
    )
    return "may_fix" if is_bare else "mentions"
