"""What the model sees of a message: stems, kinds of word, pairs of each, and its shape."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations, pairwise
from typing import Literal, NamedTuple

from flakymine.core.records import Message
from flakymine.extract.lookalikes import masked_lower
from flakymine.extract.text import Text
from flakymine.extract.titles import Title
from flakymine.labelling.model.kinds import kinds_in
from flakymine.testnames import Mention

Role = Literal["issue", "change", "reply", "remark", "aside"]

TOKEN_PATTERN = r"(?<![\w@~/.-])[a-z]{2,20}(?:n't)?(?![\w@/])|\?|\+1"
_TOKEN = re.compile(TOKEN_PATTERN)
_THREAD_NUMBER = re.compile(r"#\d+")
_PROSE_CHARS = 1200
_KIND_CHARS = 400


class Sample(NamedTuple):
    """A message as the model reads it."""

    role: Role
    title: str
    prose: str
    shape: tuple[str, ...]

    @property
    def as_written(self) -> str:
        return f"{self.title}\n{self.prose}"


def make_sample(message: Message, title: Title, text: Text) -> Sample:
    role = role_of(message, title)
    has_own_title = role in ("issue", "change")
    shape = {
        "run_url": bool(text.run_urls),
        "pasted": bool(text.pasted),
        "failed_test": any(mention.failed for mention in text.log_mentions),
        "short": len(text.wording) < 80,
        "long": len(text.wording) > 600,
        f"intent {title.intent}": has_own_title,
        "reverts": has_own_title and title.undoes,
    }
    return Sample(
        role,
        _anonymous(" ".join((message.title or "")[:300].split()), title.tests)
        if has_own_title
        else "",
        _anonymous(text.wording[:_PROSE_CHARS], text.prose_mentions),
        tuple(name for name, holds in shape.items() if holds),
    )


def role_of(message: Message, title: Title) -> Role:
    """A comment is a `remark` on a pull request, a `reply` under a report, and else an `aside`."""
    is_change = message.thread_kind == "pull"
    if message.action in ("merged", "committed"):
        return "change"
    if message.action == "opened":
        return "change" if is_change else "issue"
    if is_change:
        return "remark"
    return "reply" if title.flaky else "aside"


def _anonymous(text: str, mentions: Sequence[Mention]) -> str:
    """The text with one word for every test's name, so that no single test is learnt."""
    for spelling in sorted(
        {mention.spelling for mention in mentions[:20]}, key=lambda s: (-len(s), s)
    ):
        text = text.replace(spelling, " testname ")
    return _THREAD_NUMBER.sub(" threadnumber ", text)


def features(sample: Sample, stems: Mapping[str, str]) -> list[str]:
    """Each feature twice: shared by all roles, and for the sample's own role."""
    names = ["bias", *(f"<{name}>" for name in sample.shape)]
    in_title = kinds_in(masked_lower(sample.title))
    in_prose = kinds_in(masked_lower(sample.prose[:_KIND_CHARS]))
    names += (f"title <{kind}>" for kind in in_title)
    names += (f"<{kind}>" for kind in in_prose)
    names += (f"<{a}+{b}>" for a, b in combinations(sorted({*in_title, *in_prose}), 2))
    names += (f"title {gram}" for gram in _grams(sample.title, stems))
    names += _grams(sample.prose, stems)
    distinct = dict.fromkeys(names)
    return [*distinct, *(f"{sample.role}: {name}" for name in distinct)]


def feature_scale(count: int) -> float:
    """Damps long texts, though less than unit length would, since one sentence can decide."""
    return float(count**-0.25)


def _grams(text: str, stems: Mapping[str, str]) -> Iterable[str]:
    known = [stems[token] for token in _TOKEN.findall(masked_lower(text)) if token in stems]
    return [*known, *map(" ".join, pairwise(known))]
