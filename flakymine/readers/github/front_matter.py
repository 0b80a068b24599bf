"""A thread archived as Markdown: its fields as YAML on top, then its text and its comments.

Every archiver has a layout of its own. Each is turned into the record that REST would give.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from datetime import time
from typing import Any

from msgspec.structs import replace

from flakymine.core.records import Message, Problem, ThreadKind
from flakymine.readers.github.thread_records import read_thread
from flakymine.readers.github.threads import GitHubThread
from flakymine.readers.github.urls import parse_url
from flakymine.readers.json_fields import Fields

Record = dict[str, Any]

# REST's name for each field, and the archivers' names without their case and punctuation.
_NAMES = {
    "number": "number issuenumber prnumber issue githubissue",
    "html_url": "htmlurl githuburl sourceurl issueurl url link source",
    "title": "title",
    "repo": "repo repository",
    "state": "state status",
    "state_reason": "statereason",
    "user": "author user creator createdby",
    "created_at": "createdat created opened openedat submittedat date",
    "updated_at": "updatedat updated",
    "closed_at": "closedat closed",
    "merged_at": "mergedat",
    "merged_by": "mergedby",
    "merge_commit_sha": "mergecommitsha mergecommit commitsha",
    "baseRefName": "baserefname base basebranch targetbranch",
    "labels": "labels tags",
    "assignees": "assignees assignee",
}
_STATES = ("open", "closed", "merged")
_NOTHING = ("", "null", "~", "None", "true", "false")
_NO_TEXT = ("No description", "No content", "No description provided.")
_NO_ACCOUNT = ("unknown", "deleted_user")
_KINDS = {"comment": "comments", "review": "reviews", "review_comment": "review_comments"}

# The limit also bounds how deeply the YAML parser, which is native, can recurse.
_FRONT_MATTER = re.compile(r"\s*+---[ \t]*\n((?s:.){1,16000}?\n)---[ \t]*(?:\n|\Z)")
# A script that writes the title without quotes leaves ":" and "#" in it, which YAML would misread.
_BARE_TITLE = re.compile(r"""^title: ++(?!["'].*["'] *$|[|>][-+]?$)(.+)$(?!\n+\s)""", re.MULTILINE)
_TIME = r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::[\d.]{2,12})?(?:Z| UTC|[+-]\d\d:?\d\d)?)?"
_LOGIN = r"[A-Za-z0-9][\w-]{0,38}(?:\[bot\])?"
_ENTRY = re.compile(
    r"^(?:---\n(?P<document>document: (?s:.){1,4000}?\n)---"
    rf"|- (?P<time>{_TIME}) @(?P<actor>{_LOGIN}) (?P<event>.*)"
    rf"|- (?:Created by: \S{{1,60}} \||(?:Closed|Merged) at:) {_TIME}"
    rf"|(?:#{{2,4}} |\*\*)(?P<byline>.{{1,200}}?)(?P<date>{_TIME})(?P<rest>.{{0,200}}))$",
    re.MULTILINE,
)
_BYLINE_FILLER = re.compile(
    r"\]\([^()]*\)|\([A-Z_]+\)"
    r"|(?<![\w@-])(?i:(?:comment|review)(?:ed)?(?: #?\d+)?|by|on|at)(?![\w-])"
)
_NAME = re.compile(_LOGIN)
_SECTION = re.compile(
    r"^#{1,3} (?:\W{1,3} )?(?:Comments|Discussion History|Timeline|Reviews|Activity Log"
    r"|Action History)(?: \(\d+\))? *$",
    re.MULTILINE,
)
_LISTED_FILES = re.compile(r"\n## (?:Commits|Files Changed)\n\n?- `")
_OPENING_HEADING = re.compile(r"#{1,2} (?:Original )?Description")
_EVENT = re.compile(
    r"(?P<event>closed|reopened|merged) this|referenced in commit `(?P<commit>[0-9a-f]{7,40})`"
    r"|cross-referenced by (?:PR )?#(?P<number>\d{1,10})"
)


def read_text(text: str, source: str) -> list[Message | Problem] | None:
    if (top := _FRONT_MATTER.match(text)) is None or (fields := _load(top[1])) is None:
        return None
    record = _as_rest(fields)
    # A discussion has a category in place of a state.
    is_discussion = (
        fields.keys() >= {"number", "title", "category", "createdat"} and "state" not in record
    )
    if not (is_discussion or _is_thread(record)):
        return None
    opening = _add_entries(record, text[top.end() :])
    record["body"] = _without_heading(opening, record["title"])
    whole = Fields(record, source)
    is_pull = str(fields.get("type")).lower() in ("pull_request", "pr", "pull")
    kind: ThreadKind = "pull" if is_pull else "discussion" if is_discussion else "issue"
    messages = list(map(_by_day, read_thread(whole, GitHubThread(source, kind=kind))))
    found = sum(message.action in ("commented", "reviewed") for message in messages)
    stated = Fields(fields, source).whole_number("commentscount", "commentcount", "comments")
    if found < (stated or 0):
        whole.report(f"the thread is partial: {found} of its {stated} comments were found")
    elif stated is None and not found and _SECTION.search(record["body"]):
        whole.report("no comment is headed by a name and a date, so all stay in the opening post")
    return [*messages, *dict.fromkeys(whole.problems)]


def _by_day(message: Message) -> Message:
    """Some archivers keep only the day, which is read as its midnight."""
    is_day = message.created_at is not None and message.created_at.time() == time.min
    return replace(message, date_precision="day") if is_day else message


def _load(text: str) -> Record | None:
    """The fields that have a value. All are text, so that a title "1.10" or "no" stays as it is."""
    import yaml

    quoted = _BARE_TITLE.sub(lambda line: f"title: {json.dumps(line[1], ensure_ascii=False)}", text)
    try:
        fields = yaml.load(quoted, yaml.CBaseLoader)
    except yaml.YAMLError:
        return None
    if not isinstance(fields, dict):
        return None
    if isinstance(merge := fields.get("merge"), dict):
        fields |= merge
    named = ((re.sub(r"[-_ ]", "", key.lower()), value) for key, value in fields.items())
    return {key: value for key, value in named if value not in _NOTHING or key == "title"}


def _as_rest(fields: Record) -> Record:
    record: Record = {}
    for name, spellings in _NAMES.items():
        if found := [fields[key] for key in spellings.split() if key in fields]:
            record[name] = found[0]
    for name in ("labels", "assignees"):
        if isinstance(names := record.get(name), str):
            record[name] = [each.strip(" @") for each in names.split(",")]
    if isinstance(login := record.get("user"), str):
        record["user"] = _account(login)
    if isinstance(number := record.get("number"), str):
        record["number"] = number.removeprefix("#")
    if isinstance(fields.get("comments"), list):
        record["comments"] = fields["comments"]
    return record


def _is_thread(record: Record) -> bool:
    """A blog post or a design note may have a title, an author and a link to an issue too."""
    has_state = str(record.get("state")).lower() in _STATES
    if parse_url(str(record.get("html_url"))):
        return "title" in record and (has_state or ("state" not in record and "user" in record))
    return has_state and "title" in record and "number" in record


def _add_entries(record: Record, text: str) -> str:
    """Add the comments and events below the opening post to the record, and return that post."""
    entries = list(_entries(text))
    ends = [*(match.start() for match, _, _ in entries), len(text)]
    for (match, name, entry), end in zip(entries, ends[1:], strict=True):
        if name != "events":
            entry["body"] = _post(text[match.end() : end])
        record.setdefault(name, []).append(entry)
    return _post(text[: ends[0]])


def _entries(text: str) -> Iterator[tuple[re.Match[str], str, Record]]:
    """Each heading of a comment or an event, the list that it belongs in, and its fields."""
    section = _SECTION.search(text)
    for match in _ENTRY.finditer(text):
        is_in_section = section is not None and section.end() < match.start()
        if match["document"]:
            if fields := _load(match["document"]):
                yield match, _KINDS.get(str(fields.get("document")), "events"), _document(fields)
        elif match["byline"]:
            if comment := _comment(match, is_in_section):
                yield match, "reviews" if " reviewed " in match["byline"] else "comments", comment
        elif is_in_section:
            yield match, "events", _event(match)


def _document(fields: Record) -> Record:
    entry = _as_rest(fields) | {
        key: fields[key] for key in ("id", "event", "actor") if key in fields
    }
    source = {"number": fields.get("sourcenumber"), "repo": fields.get("sourcerepo")}
    if "event" not in entry:
        return entry
    return entry | {"commit_id": fields.get("commitsha"), "source": source}


def _comment(heading: re.Match[str], is_in_section: bool) -> Record | None:
    """A heading in an author's own text may have a date too, as in a log or a list of releases."""
    words = heading["byline"] + heading["rest"]
    is_marked = "@" in words or "omment" in words
    names = _NAME.findall(_BYLINE_FILLER.sub(" ", words))
    if len(names) != 1 or not (is_marked or (is_in_section and ":" in heading["date"])):
        return None
    address = re.search(r"https?://[^\s)]+#[\w-]+", words)
    return {
        "user": _account(names[0]),
        "created_at": heading["date"],
        "html_url": address and address[0],
    }


def _event(line: re.Match[str]) -> Record:
    if (told := _EVENT.match(line["event"] or "")) is None:
        return {}
    return {
        "event": told["event"] or ("referenced" if told["commit"] else "cross-referenced"),
        "actor": line["actor"],
        "created_at": line["time"],
        "commit_id": told["commit"],
        "source": {"number": told["number"]},
    }


def _account(login: str) -> str | None:
    return None if login in _NO_ACCOUNT else login.removeprefix("@")


def _post(text: str) -> str:
    """A post without the rules and the headings of sections that the archiver put under it."""
    listed = _LISTED_FILES.search(text)
    lines = text[: listed.start() if listed else None].split("\n")
    while lines and (lines[-1].strip() in ("", "---") or _SECTION.match(lines[-1])):
        lines.pop()
    post = "\n".join(lines).strip("\n")
    return "" if post in _NO_TEXT else post


def _without_heading(post: str, title: object) -> str:
    first, _, rest = post.partition("\n")
    if first.startswith("# ") and first.rstrip().endswith(str(title)):
        post = rest.lstrip("\n")
        first, _, rest = post.partition("\n")
    return _post(rest) if _OPENING_HEADING.fullmatch(first.rstrip()) else post
