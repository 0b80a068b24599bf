"""The lines of a thread's page that GitHub wrote, and not the people in the thread."""

from __future__ import annotations

import re

from flakymine.readers.github.page import HIDDEN, STATE
from flakymine.readers.github.text_entries import DATE, LOGIN

_BADGES = r"(?:(?:Author|Collaborator|Contributor|Member|Owner|First-time contributor) ?){1,3}"
# Where a text extractor dropped the headings, these are all that is left between comments.
TABLE_EDGE = re.compile(r"\|")
TABLE_CELL = re.compile(r"\|([^|]+)\|")
REVIEW_START = "There was a problem hiding this comment."
COMMENT_START = re.compile(
    rf"{TABLE_EDGE.pattern}|{_BADGES}|{REVIEW_START}|Sorry, something went wrong\."
    r"|The text was updated successfully, but these errors were encountered:"
)
SECTION = re.compile(r"Conversation|Comments|Description")
SIDEBAR = re.compile(
    r"Reviewers|Assignees?|Labels|Type|Fields|Projects|Milestone|Relationships|Development"
    r"|Linked (?:issues|pull requests)|Notifications|Metadata|Footer|\d+ participants?"
)
COPYRIGHT = re.compile(r"(?:\* )?(?:©|\(C\)) \d{4} GitHub.*")
SIGN_UP = re.compile(
    r"Sign up for free|(?:Sign up for free ?)?to (?:join|subscribe to) this conversation on .*"
    r"|Add this suggestion to a batch .*"
)
END_OF_TALK = re.compile(
    rf"{SIGN_UP.pattern}|Add a comment|Write ?Preview|Reply\.\.\.|Metadata|Merge info"
    r"|Pull request successfully merged.*|This branch has not been deployed"
    r"|No conflicts with base branch|This branch has no conflicts with the base branch"
)
NOT_LABELS = ("None yet", "No labels", "Edit Labels", "Loading", "Uh oh!")

_EMOJI = "[👍👎😄🎉😕❤🚀👀]️?"
_FURNITURE = re.compile(
    "|".join(
        (
            COMMENT_START.pattern,
            END_OF_TALK.pattern,
            HIDDEN.pattern,
            # Around a post
            rf"(?:{_BADGES})?(?:Copy (?:link|Markdown) ?|(?:More|Issue body) actions){{1,2}}",
            r"[•·]|Edits|(?:· |Last )?edited(?: by \S+)?|Loading|Activity|Quote reply|Outdated",
            r"View reviewed changes|Show resolved|Hide resolved|Resolve conversation|Verified|…",
            r"Compare|(?:View|Hide) details",
            r"Copilot uses AI\. Check for mistakes\.",
            r"Choose a reason(?: for hiding this comment.*| Spam .*)|Learn more\.?",
            r"The reason will be displayed to describe this comment.*",
            r"Uh oh!|There was an error while loading\..*|Please reload this page\.?",
            r"Something went wrong with that request\..*",
            r"This file contains (?:hidden or )?bidirectional Unicode text .*",
            r"Learn more about bidirectional Unicode characters|Show hidden characters",
            r"\d+ (?:of \d+ )?(?:tasks?|checks? passed)|This comment (?:was|has been) \w+.*",
            # Reactions
            rf"(?:{_EMOJI} ?\d+ ?){{1,8}}|{_EMOJI}? ?React with {_EMOJI}.*|All reactions",
            rf"(?:[•*] )?(?:{_EMOJI} )?\d+ reactions?",
            r".* reacted with [a-z ]{1,15} emoji(?: All reactions)?",
            r"Reactions are currently unavailable",
            # Under the thread
            r"Successfully merging (?:a|this) pull request may close .*",
            r"Already have an account\?.*|\.|Sign in to comment",
            r"This suggestion (?:is invalid|has been applied) .*",
            r"(?:Outdated s|S)uggestions? cannot be applied.*",
            r"Only one suggestion per line .*|Applying suggestions on deleted lines .*",
            r"You must change the existing code in this line .*",
            r"You can’t perform that action at this time\.",
        )
    )
)
_DATE = re.compile(DATE)
_AVATAR = re.compile(rf"@{LOGIN}")
_THREAD_ROW = re.compile(
    rf"(?:(?:.*#\d{{1,10}}\s)?(?:{STATE})|(?:.*\n)??(?:[\w.-]+/[\w.-]+)?#\d{{1,10}})$", re.MULTILINE
)
_SHORT_HASH = re.compile(r"[0-9a-f]{7}")


def trim(lines: list[str], span: range, names: tuple[str | None, ...] = ()) -> range:
    """Narrow a span of lines to a post's own text. `names` are its author and the next one."""
    shown = {name.removesuffix("[bot]") for name in names if name}

    def is_furniture(index: int) -> bool:
        return lines[index] in shown or _FURNITURE.fullmatch(lines[index]) is not None

    def repeats_heading(index: int) -> bool:
        rests = (lines[index].removeprefix(name).lstrip() for name in shown)
        return _is_avatar(lines[index], names[:1]) or any(
            rest.startswith("on ") and _DATE.fullmatch(rest) for rest in rests
        )

    start, stop = span.start, span.stop
    while start < stop and (is_furniture(start) or repeats_heading(start)):
        start += 1
    while start < stop and (is_furniture(stop - 1) or _is_avatar(lines[stop - 1], names[1:])):
        stop -= 1
    return range(start, stop)


def after_thread_rows(lines: list[str], span: range) -> range:
    """A mention of another thread shows its title, number and state, or only some of them."""
    while span := trim(lines, span):
        row = _THREAD_ROW.match("\n".join(lines[index] for index in span[:2]))
        if row is None:
            break
        span = span[row[0].count("\n") + 1 :]
    return span


def before_commit_rows(lines: list[str], span: range) -> range:
    """A pushed commit shows as a subject and a hash, with no sentence to head it."""
    rows = trim(lines, span)
    while len(rows) > 2 and _SHORT_HASH.fullmatch(lines[rows[-1]]):
        subject = trim(lines, rows[:-1])[-1:] or rows
        has_picture = _AVATAR.fullmatch(lines[subject.start - 1]) is not None
        span = range(span.start, subject.start - has_picture)
        rows = trim(lines, range(rows.start, span.stop))
    return span


def _is_avatar(line: str, names: tuple[str | None, ...]) -> bool:
    return line.startswith("@") and line[1:] in names
