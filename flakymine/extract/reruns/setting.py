"""The words for CI and its parts, and what they tell of the text around a verb."""

from __future__ import annotations

import re
from typing import NamedTuple

SYSTEM = (
    r"(?:ci|cis|jenkins|travis|cirrus|appveyor|circle ?ci|buildkite|azure pipelines?|azp|gha|"
    r"github (?:actions?|checks?|workflows?)|teamcity|buildbots?|trybots?|bors|homu|kokoro|prow|"
    r"zuul|yetus|pre-?(?:commit|submit|merge)s?|post-?commits?|(?:hadoop|hive)?qa|test-patch|"
    r"ptests?|merge queue|commit queue|cq|(?:pr|pull request) (?:validation|builder|checks)|"
    r"tc|ci-\w+|copr|packit|shippable|wercker|codefresh|bamboo|concourse|luci|"
    r"(?:drone|semaphore|gitlab|woodpecker)[- ]?ci|codebuild|taskcluster|evergreen patch)"
)
UNIT = (
    r"(?:jobs?|builds?|checks?|tasks?|workflows?|pipelines?|runs?|legs?|stages?|shards?|"
    r"actions?|builders?|bots?|lanes?|(?:build|test) matrix)"
)
PLATFORM = (
    r"(?:win(?:dows|32|64)?|mac(?:os)?|osx|linux|ubuntu|arm(?:64)?|[atm]san|ubsan|msvc|gpu|azure|"
    r"lint(?:er)?|e2e|py\d+|jdk ?\d+|__+)"
)

CI_WORD = re.compile(rf"\b{SYSTEM}\b|/actions/runs/|//(?:ci|builds?)[.-]", re.IGNORECASE)
_CHANCE_WORD = re.compile(
    r"\b(?:flak(?:e[sd]?|e?y|iness)|spurious(?:ly)?|unrelated|not related|outage|infra|runner|"
    r"transient|temporary (?:issue|failure)|hiccup|glitch|fluke|blip|"
    r"random (?:\w+ )?(?:time-?outs?|crash\w*|fail\w+|errors?)|"
    r"green|red)\b",
    re.IGNORECASE,
)
_JOB_WORD = re.compile(r"\b(?:jobs?|checks|legs?|lanes?|builders?|workflows?)\b", re.IGNORECASE)
_FAILURE_WORD = re.compile(
    r"\b(?:fail\w*|timed? ?outs?|stuck|hung|died|cancell?ed|passed|passes|errored|oom\w*)\b",
    re.IGNORECASE,
)


class Setting(NamedTuple):
    """What the text around a sentence tells about a verb that names no CI itself."""

    on_pull: bool
    is_brief: bool
    names_ci: bool
    blames_chance: bool
    names_job: bool
    names_outcome: bool

    @property
    def about_ci(self) -> bool:
        job_failed = self.names_job and self.names_outcome
        return self.names_ci or (self.on_pull and (self.blames_chance or job_failed))

    @property
    def awaits_checks(self) -> bool:
        """On a pull request, a short remark or one about a failure is most likely about its CI."""
        return self.on_pull and (self.is_brief or self.names_outcome)


def read_setting(nearby: str, *, on_pull: bool, is_brief: bool) -> Setting:
    return Setting(
        on_pull=on_pull,
        is_brief=is_brief,
        names_ci=CI_WORD.search(nearby) is not None,
        blames_chance=_CHANCE_WORD.search(nearby) is not None,
        names_job=_JOB_WORD.search(nearby) is not None,
        names_outcome=_FAILURE_WORD.search(nearby) is not None,
    )
