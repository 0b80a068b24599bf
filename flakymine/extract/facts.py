"""Facts: all that labelling and linking need to know of one message, read from it alone."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import msgspec

from flakymine.core.config import Config, Rule
from flakymine.core.records import Message, SkipChange
from flakymine.extract.bots import is_from_bot
from flakymine.extract.causes import STATED, find_cause
from flakymine.extract.cues import Cue, CueName, find_cues
from flakymine.extract.flakiness import sentence_speaks_of_tests
from flakymine.extract.notices import find_flake_script, find_notice
from flakymine.extract.outcomes import Outcome, read_outcome
from flakymine.extract.prospects import (
    TITLED_ACTIONS,
    may_tell_of_rerun,
    passes_screening,
    spoken_title,
)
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
from flakymine.extract.sentences import Sentence
from flakymine.extract.skips import skip_is_for_flakiness
from flakymine.extract.text import Text
from flakymine.extract.titles import Title, read_title
from flakymine.labelling.findings import Aim, Finding, Reason
from flakymine.labelling.model import Target, load_model
from flakymine.labelling.model.bars import ALONE, Bars, bars_beside_rules, bars_of_users_model
from flakymine.labelling.model.features import make_sample, role_of
from flakymine.labelling.overrides import apply_rules
from flakymine.testnames import Mention, parse_name

_BLANK_FORM_CHARS = 120
_PLACEHOLDER = re.compile(r"[<\[](?:test[ _-]?(?:class|name|method)|name of)", re.IGNORECASE)
_TELLING: frozenset[CueName] = frozenset(("flaky", "erratic", "cures", "unrelated", "failure"))
_OF_FLAKINESS: frozenset[CueName] = frozenset(
    (
        "flaky",
        "erratic",
        "varies",
        "chance",
        "cures",
        "may_flake",
        "unrelated",
        "unrelated_run",
        "told",
        "fixed_flake",
        "skipped_flake",
    )
)
_OF_BOTS: frozenset[CueName] = frozenset(
    ("again", "failure", "landed", "queue_passed", "patch", "skipped", "unskipped")
)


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
    title: Title
    cues: dict[CueName, Cue] = msgspec.field(default_factory=dict)
    tests: tuple[Mention, ...] = ()
    """The tests that the message is about, with those of its title if the title is its own."""
    blames_tests: bool = False
    """Each of `tests` failed in a log, or is named in a sentence about a failure."""
    links: tuple[Link, ...] = ()
    run_urls: tuple[str, ...] = ()
    hit_threads: tuple[str, ...] = ()
    excerpt: str = ""
    prose_chars: int = 0
    speaks_of_tests: bool = False
    failure_log: str | None = None
    """The failure that a pasted log shows."""
    lists_tests: bool = False
    is_unfilled_form: bool = False
    is_bot: bool = False
    rerun: Rerun | None = None
    acknowledged_jobs: tuple[str, ...] | None = None
    skips: tuple[Skip, ...] = ()
    cause: tuple[str, float] | None = None
    remedy: str | None = None
    outcome: Outcome = msgspec.field(default_factory=Outcome)
    scores: dict[Target, float] = msgspec.field(default_factory=dict)
    """The model's scores, where they are high enough to count."""
    by_user_rules: tuple[Finding, ...] = ()
    is_skimmed: bool = False
    """It did not pass the gate, so only its links were read."""

    @property
    def shows_ci(self) -> bool:
        """Whether it links a CI run, or pastes the failure of a test."""
        return bool(self.run_urls or (self.tests and self.failure_log))

    @property
    def all_links(self) -> tuple[Link, ...]:
        """With those in skip markers, and the pull requests that its CI runs were made for."""
        marked = (link for skip in self.skips for link in skip.links)
        return (*self.links, *marked, *(Link("hit", thread) for thread in self.hit_threads))


class Note(NamedTuple):
    """A message with its final id and its facts."""

    id: str
    message: Message
    facts: Facts


def extract_facts(
    messages: Sequence[Message], config: Config, rules: Sequence[Rule]
) -> list[Facts]:
    """The facts of each message. Each result depends on its own message only."""
    texts = [read_body(message) for message in messages]
    facts = [_read(*pair, config, rules) for pair in zip(messages, texts, strict=True)]
    if config.method == "rules":
        return facts
    bars = {
        index: own
        for index, (message, text) in enumerate(zip(messages, texts, strict=True))
        if (own := _models_bars(message, facts[index], text, config))
    }
    if bars:
        samples = (make_sample(messages[at], facts[at].title, texts[at]) for at in bars)
        for index, scores in zip(bars, load_model(config.model).predict(samples), strict=True):
            heard = {one: scores[one] for one, bar in bars[index].items() if scores[one] >= bar}
            facts[index] = msgspec.structs.replace(facts[index], scores=heard)
    return facts


def title_of_message(message: Message) -> Title:
    if message.action not in TITLED_ACTIONS:
        return read_title(message.title)
    return read_title(spoken_title(message), message.body)


def read_body(message: Message) -> Text:
    return Text(message.body, opens_thread=message.action == "opened")


def _is_squashed(message: Message) -> bool:
    """Whether a commit lists the steps of its making, among which "fix flaky test" is routine."""
    return message.action == "committed" and f"\n{message.body}".count("\n* ") > 1


def _models_bars(message: Message, facts: Facts, text: Text, config: Config) -> Bars:
    """The scores from which the model is heard on a message. There are none if it is not asked."""
    if not _is_worth_scoring(message, facts, text, config):
        return {}
    if config.method == "model":
        return ALONE
    title = facts.title
    on_tests = title.about_tests or facts.speaks_of_tests or facts.tests or facts.run_urls
    role = role_of(message, title)
    bars = bars_beside_rules(role, title, facts.cues, text, on_tests=bool(on_tests))
    return bars | bars_of_users_model(role) if config.model else bars


def _is_worth_scoring(message: Message, facts: Facts, text: Text, config: Config) -> bool:
    if message.action in ("closed", "reopened") or (facts.is_bot and message.action != "opened"):
        return False
    if _is_squashed(message) and not facts.title.is_suggestive:
        return False
    if facts.acknowledged_jobs is not None:
        return False
    if passes_screening(message, text) or (facts.rerun and config.method == "model"):
        return True
    return facts.rerun is None and may_tell_of_rerun(message, text)


def _read(message: Message, text: Text, config: Config, rules: Sequence[Rule]) -> Facts:
    title = title_of_message(message)
    by_bot = is_from_bot(message, config)
    is_titled = message.action in TITLED_ACTIONS
    is_routine = _is_squashed(message) and not title.is_suggestive
    notice = None if is_titled else find_notice(text.prose, message.thread)
    if is_routine or notice is not None:
        cues, telling = notice or {}, list[Sentence]()
    else:
        cues, telling = _cues(text, by_bot=by_bot and not is_titled)
    if message.action == "opened" and title.failure:
        cues = find_flake_script(message.body) | cues
    speaks_of_flakes = title.erratic or title.flaky or not _OF_FLAKINESS.isdisjoint(cues)
    if speaks_of_flakes and not passes_screening(message, text):
        cues = {name: cue for name, cue in cues.items() if name not in _OF_FLAKINESS}
        title = msgspec.structs.replace(title, flaky=None, erratic=None)
    links = find_links(message, text.citing, config)
    hits = [pull_request_of(url) for url in text.run_urls]
    hits += (link.thread for link in links if link.sense == "hit" and link.repo is None)
    own_title = spoken_title(message) if is_titled else ""
    is_relevant = is_titled or title.is_suggestive or "flaky" in cues
    tests, blames_tests = text.subjects(message, own_title, telling)
    rerun, acknowledged_jobs = read_rerun(message, text, by_bot, config)
    return Facts(
        title=title,
        cues=cues,
        tests=tests,
        blames_tests=blames_tests,
        links=links,
        run_urls=text.run_urls,
        hit_threads=tuple(dict.fromkeys(hit for hit in hits if hit and hit != message.thread)),
        excerpt=" ".join((own_title or text.prose[:200]).split())[:100],
        prose_chars=len(text.wording),
        speaks_of_tests=any(map(sentence_speaks_of_tests, text.sentences)),
        failure_log=text.failure_in_log,
        lists_tests=message.action == "opened" and text.lists_tests,
        is_unfilled_form=_is_unfilled_form(own_title, text),
        is_bot=by_bot,
        rerun=rerun,
        acknowledged_jobs=acknowledged_jobs,
        skips=tuple(_skips(message, config)),
        cause=_cause(own_title, text) if is_relevant and not by_bot else None,
        remedy=find_remedy(own_title, text.prose)
        if describes_change(message) or "fixed" in cues
        else None,
        outcome=read_outcome(message, text, tests, config),
        by_user_rules=tuple(apply_rules(message, rules)),
    )


def _cues(text: Text, *, by_bot: bool) -> tuple[dict[CueName, Cue], list[Sentence]]:
    """The first cue of each name, and the sentences that tell which test is meant.

    Most of what a bot writes is boilerplate, so only its plain notices count.
    """
    cues: dict[CueName, Cue] = {}
    telling: dict[CueName, list[Sentence]] = {}
    for name, cue, sentence in find_cues(text):
        if name in _OF_BOTS or not by_bot:
            cues.setdefault(name, cue)
            if name in _TELLING and text.mentions_in(sentence):
                telling.setdefault("failure" if name == "failure" else "flaky", []).append(sentence)
    return cues, telling.get("flaky") or telling.get("failure", [])


def _is_unfilled_form(title: str, text: Text) -> bool:
    is_blank = text.has_unfilled_field and len(text.wording) < _BLANK_FORM_CHARS
    return is_blank or _PLACEHOLDER.search(title) is not None


def describes_change(message: Message) -> bool:
    return message.action in ("merged", "committed") or (
        message.action == "opened" and message.thread_kind == "pull"
    )


def _cause(title: str, text: Text) -> tuple[str, float] | None:
    found = find_cause(f"{title}.\n{text.wording}")
    return found if found and found[1] >= STATED else None


def read_rerun(
    message: Message, text: Text, by_bot: bool, config: Config
) -> tuple[Rerun | None, tuple[str, ...] | None]:
    """The re-run that a message asks for, or the jobs of the one that it acknowledges."""
    if message.action in ("merged", "committed"):
        return rerun_of_commit(message), None
    if not may_rerun(text.prose.lower(), config):
        return None, None
    jobs = find_acknowledgement(text.prose, config)
    if jobs is not None:
        return None, jobs
    # Beside a line of code, a bare "retry?" is about the code.
    kind = "issue" if message.comment_kind == "inline" else message.thread_kind
    rerun = find_rerun(
        text.prose,
        author=message.author,
        is_bot=by_bot,
        config=config,
        thread_kind=kind,
    )
    return rerun, None


def rerun_of_commit(message: Message) -> Rerun | None:
    """The re-run that a commit is made for, where its subject says no more than that."""
    return find_rerun_in_subject(spoken_title(message)) if message.action == "committed" else None


def _skips(message: Message, config: Config) -> Iterator[Skip]:
    commit_text = f"{message.title or ''}\n\n{message.body}"
    for change in message.skip_changes:
        if test := parse_name(change.test):
            words = skip_is_for_flakiness(change, commit_text)
            reason = Reason("diff.skip_marker", words, 0.95) if words else None
            links = localised(text_links(change.marker), message, config)
            yield Skip(change, Mention(test, change.test), reason, links)
