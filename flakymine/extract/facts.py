"""Facts: all that labelling and linking need to know of one message, read from it alone."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple, get_args

import msgspec

from flakymine.core.config import Config
from flakymine.core.findings import Aim, Reason
from flakymine.core.records import Message, SkipChange
from flakymine.extract.bots import has_flake_script, read_notice
from flakymine.extract.causes import Sign, find_signs
from flakymine.extract.cues import Cue, CueName, Marks, Prose, read_prose
from flakymine.extract.outcomes import Outcome, read_outcome
from flakymine.extract.references import Link, find_links, localised, text_links
from flakymine.extract.remedies import find_remedy
from flakymine.extract.reruns import (
    Rerun,
    find_acknowledgement,
    find_rerun,
    find_rerun_in_subject,
    may_rerun,
)
from flakymine.extract.runs import pull_request_of
from flakymine.extract.skips import skip_is_for_flakiness
from flakymine.extract.text import Text
from flakymine.extract.titles import (
    TITLED_ACTIONS,
    Title,
    TitleReading,
    own_title,
    take_title_apart,
)
from flakymine.testnames import Mention, parse_name

_CUE_NAMES: tuple[CueName, ...] = get_args(CueName)
# Most of what a robot writes is boilerplate, so only the plain words at its head count.
_OF_BOTS = frozenset(
    ("again", "failure", "landed", "queue_passed", "patch", "skipped", "unskipped")
)
_BOTS_SENTENCES = 4
_LIST_ITEM = re.compile(r"^[*-] ", re.MULTILINE)
_MOST_OWN_ITEMS = 12
_BLANK_FORM_CHARS = 120
_PLACEHOLDER = re.compile(r"[<\[](?:test[ _-]?(?:class|name|method)|name of)", re.IGNORECASE)


class Skip(msgspec.Struct, frozen=True):
    """A changed skip marker. It has a `reason` if flakiness is given as that."""

    change: SkipChange
    test: Mention
    reason: Reason | None
    links: tuple[Link, ...]

    @property
    def aim(self) -> Aim:
        return "skip" if self.change.disabled else "unskip"


class Facts(msgspec.Struct, frozen=True, omit_defaults=True):
    title: Title = Title()
    cues: dict[CueName, Cue] = msgspec.field(default_factory=dict)
    tests: tuple[Mention, ...] = ()
    """The tests that the message is about, with those of its title if the title is its own."""
    blames_tests: bool = False
    """Each of `tests` failed in a log, or is named in a sentence about a failure."""
    lists_tests: bool = False
    speaks_of_tests: bool = False
    links: tuple[Link, ...] = ()
    run_urls: tuple[str, ...] = ()
    hit_threads: tuple[str, ...] = ()
    failure_log: str | None = None
    """The failure that a pasted log shows."""
    excerpt: str = ""
    prose_chars: int = 0
    is_bot: bool = False
    rerun: Rerun | None = None
    acknowledged_jobs: tuple[str, ...] | None = None
    skips: tuple[Skip, ...] = ()
    cause_signs: tuple[Sign, ...] = ()
    remedy: str | None = None
    outcome: Outcome = Outcome()
    is_skimmed: bool = False
    """It did not pass the gate, so only its links were read."""

    @property
    def shows_ci(self) -> bool:
        """Whether it links a CI run, or pastes the failure of a test."""
        return bool(self.run_urls or (self.tests and self.failure_log))

    @property
    def all_links(self) -> tuple[Link, ...]:
        """With those in skip markers, and the pull requests that its CI runs were made for."""
        if not (self.skips or self.hit_threads):
            return self.links
        marked = (link for skip in self.skips for link in skip.links)
        return (*self.links, *marked, *(Link("hit", thread) for thread in self.hit_threads))


class Reading(NamedTuple):
    """A message's facts, and what the model needs of its text. Only the facts are kept."""

    message: Message
    facts: Facts
    title: TitleReading | None = None
    prose: Prose | None = None
    """Both are None if the text was not read."""
    passed_gate: bool = False
    is_candidate: bool = False
    """Its thread may be about a flaky test."""


def describes_change(message: Message) -> bool:
    return message.action in ("merged", "committed") or (
        message.action == "opened" and message.thread_kind == "pull"
    )


def title_of(message: Message) -> TitleReading:
    return take_title_apart(own_title(message), message.body)


def read_message(
    message: Message, text: Text, config: Config, *, by_bot: bool
) -> tuple[Facts, TitleReading, Prose]:
    title = title_of(message)
    is_titled = message.action in TITLED_ACTIONS
    heading = own_title(message) if is_titled else ""
    prose = _read_prose(message, text, title.title, by_bot=by_bot)
    cues = {name: prose.marks[name] for name in _CUE_NAMES if name in prose.marks}
    links = find_links(message, text.citing, config)
    hits = [pull_request_of(url) for url in text.run_urls]
    hits += (link.thread for link in links if link.sense == "hit" and link.repo is None)
    tests, blames_tests = text.subjects(message, heading)
    rerun, acknowledged_jobs = read_rerun(message, text, config, by_bot=by_bot)
    may_tell_cause = not by_bot and (is_titled or title.title.is_suggestive or "flaky" in cues)
    may_tell_remedy = describes_change(message) or "fixed" in cues
    facts = Facts(
        title=title.title,
        cues=cues,
        tests=tests,
        blames_tests=blames_tests,
        lists_tests=message.action == "opened" and text.lists_tests,
        speaks_of_tests="on_tests" in prose.marks,
        links=links,
        run_urls=(message.url,) if message.action == "reran" and message.url else text.run_urls,
        hit_threads=tuple(dict.fromkeys(hit for hit in hits if hit and hit != message.thread)),
        failure_log=text.failure_in_log,
        excerpt=" ".join((heading or text.prose[:200]).split())[:100],
        prose_chars=len(text.wording),
        is_bot=by_bot,
        rerun=rerun,
        acknowledged_jobs=acknowledged_jobs,
        skips=tuple(_skips(message, config)),
        cause_signs=_cause_signs(message, heading, text) if may_tell_cause else (),
        remedy=find_remedy(heading, text.prose) if may_tell_remedy else None,
        outcome=read_outcome(message, text, tests, config),
    )
    return facts, title, prose


def _read_prose(message: Message, text: Text, title: Title, *, by_bot: bool) -> Prose:
    if message.action not in TITLED_ACTIONS:
        if (notice := read_notice(message.body, message.thread)) is not None:
            return Prose(notice | {"notice": Cue("notice", "")}, "")
        if not by_bot:
            return read_prose(text)
        marks, words = read_prose(text, _BOTS_SENTENCES)
        return Prose({name: cue for name, cue in marks.items() if name in _OF_BOTS}, words)
    # A squashed commit lists the steps of its making, among which "fix flaky test" is routine.
    is_squashed = message.action == "committed" and f"\n{message.body}".count("\n* ") > 1
    prose = read_prose(text, 0 if is_squashed and not title.is_suggestive else None)
    extra: Marks = {}
    if len(_LIST_ITEM.findall(text.prose)) > _MOST_OWN_ITEMS:
        extra["long_list"] = Cue("long_list", "")
    is_blank = text.has_unfilled_field and len(text.wording) < _BLANK_FORM_CHARS
    if is_blank or _PLACEHOLDER.search(message.title or ""):
        extra["blank_form"] = Cue("blank_form", "")
    if title.failure and has_flake_script(message.body):
        extra["flaky"] = Cue("flaky_word", "#!watchflakes")
    return prose._replace(marks=extra | prose.marks)


def _cause_signs(message: Message, title: str, text: Text) -> tuple[Sign, ...]:
    place = "fix" if describes_change(message) else "report" if title else "reply"
    return find_signs(title, text.wording, text.pasted, place)


def read_rerun(
    message: Message, text: Text, config: Config, *, by_bot: bool
) -> tuple[Rerun | None, tuple[str, ...] | None]:
    """The re-run that a message asks for, or the jobs of the one that it acknowledges."""
    if message.action == "reran":
        return Rerun("rerun.attempt", "a further attempt of a CI run", 0.99, started=True), None
    if message.action == "committed":
        return find_rerun_in_subject(own_title(message)), None
    if message.action == "merged" or not may_rerun(text.prose.lower(), config):
        return None, None
    jobs = find_acknowledgement(text.prose, config)
    if jobs is not None:
        return None, jobs
    # Beside a line of code, a bare "retry?" is about the code.
    kind = "issue" if message.comment_kind == "inline" else message.thread_kind
    rerun = find_rerun(
        text.prose, author=message.author, is_bot=by_bot, config=config, thread_kind=kind
    )
    return rerun, None


def _skips(message: Message, config: Config) -> Iterator[Skip]:
    commit_text = f"{message.title or ''}\n\n{message.body}"
    for change in message.skip_changes:
        if test := parse_name(change.test):
            words = skip_is_for_flakiness(change, commit_text)
            reason = Reason("diff.skip_marker", words, 0.95) if words else None
            links = localised(text_links(change.marker), message, config)
            yield Skip(change, Mention(test, change.test), reason, links)
