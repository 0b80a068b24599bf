"""The commands by which CI robots are told to run again, and the robots' answers.

Patterns ignore case and may have a group named `jobs`. The first dialect to match a line names it.
"""

from __future__ import annotations

from typing import NamedTuple


class Dialect(NamedTuple):
    name: str
    pattern: str
    acknowledgement: str | None = None
    inside_line: bool = False
    """The robot also obeys the command amid other words. Otherwise it must fill its line."""
    spaced_jobs: bool = False
    """Spaces part the jobs, as commas always do."""
    started: bool = False
    needs_earlier: bool = False


# A robot is known by the shape of its name, so that each project's own is understood.
_ROBOT = r"@[\w-]{0,30}(?:bot|machine|[-_]ci|jenkins|builder)(?:\[bot\])?[,:]?"
_PLEASE = r"(?:please|pls|plz)"
_END = r"[ .!]{0,4}"
_LIST = r"(?P<jobs>[\w./:*-]+(?:[ ,]+[\w./:*-]+){0,30})"
_URL = r"<?https?://\S+"
_JOB_WORD = r"(?!(?:the|your|some|before|after|to|and|first|locally)\b)[a-z0-9.-]+"
_BEAM_SUITE = (
    r"(?:precommit|postcommit|(?:portable)?validates ?(?:runner|container)|nexmark tests|"
    r"(?:load|performance) tests?)"
)

COMMAND_GATE = (
    r"(?m)^[ \t]*(?:[/!]+\w|run |bors\b|@?jenkins|buildkite|(?:\w+ )?(?:ci|again|re-?run):? +<?http"
    r"|(?:\S+ )?(?:empty"
    r"|(?:re-?)?trigger|(?:kick|poke|bump) (?:the )?[cbt])|(?:ci )?resume|re-?r?un|rebuild|recheck"
    r"|reverify)|\bre-?test|(?:test|rebuild) +this|\[test\]|crossbow submit|@mergify"
    r"|(?:bot|machine|[-_]ci|jenkins|builder)(?:\[bot\])?[,:]? +(?:r[eu]|test|pl|smoke|clean"
    r"|[\w -]+ test)|(?:bors|homu) ?[: ].*retry"
)
"""Lower-case text without this holds no command of `DIALECTS`."""
ACKNOWLEDGEMENT_GATE = (
    r"successfully (?:triggered|started)|build (?:#\d+ has |was )?(?:started|triggered)"
    r"|retrying (?:azure|circleci)|submitted crossbow"
)

DIALECTS = (
    Dialect(
        "mxnet",
        rf"{_ROBOT} run (?:ci\b|(?=\[)) ?(?:\[(?P<jobs>[^\]]{{0,400}})\])?",
        r"Jenkins CI successfully triggered ?: ?\[(?P<jobs>[^\]]{0,400})\]",
        inside_line=True,
    ),
    Dialect(
        "homu",
        r"@(?:bors|homu|[\w-]{1,20}-bors) ?[: ] ?"
        r"(?:[\w-]{1,12}[=+-]\S{0,30} |force |clean |rollup ){0,3}retry\b",
        inside_line=True,
    ),
    Dialect("mergify", r"@mergify(?:io)? requeue\b.{0,40}"),
    Dialect("bors", r"bors:? retry\b.*"),
    Dialect("bors-again", r"bors:? (?:r\+|r=\S+|merge)(?: \S+){0,2}", needs_earlier=True),
    Dialect(
        "pulsar",
        r"/\w+bot (?:re-?run|run)(?:[- ]fail\w+[- ]checks?| (?P<jobs>\S.{0,80}))?",
    ),
    Dialect("bookkeeper", rf"re-?r?un+ fa\w+ (?:ch[eck]{{2,3}}|test|job)s?{_END}"),
    Dialect(
        "azure-pipelines",
        r"/(?:azp|azurepipelines) run(?: (?P<jobs>\S.{0,400}))?",
        r"Azure Pipelines successfully started running \d+ pipeline",
    ),
    Dialect("buildkite", r"/?buildkite,? (?:test (?:this|it)|re-?run|retry|rebuild)\b.{0,40}"),
    Dialect(
        "jenkins",
        rf"(?:(?:{_ROBOT}|jenkins[,:]?) |(?<!\w )|(?=re))"
        rf"(?:\b(?:(?:re-?)?test|rebuild) this,? {_PLEASE}\b|"
        rf"\b{_PLEASE} re-?test(?: this)?(?=[.!]|$))",
        r"(?:Merged build|Build) (?:was )?(?:triggered|started)\.?$|"
        r"\**\[?Test build #\d+ has started",
        inside_line=True,
    ),
    Dialect(
        "jenkins",
        rf"(?:@?jenkins[,:]? (?:{_PLEASE} )?(?:(?:re-?)?test|re-?run|retry|rebuild)"
        rf"(?: this| it| (?P<jobs>\S.{{0,60}}?)(?= {_PLEASE}))??|re-?test(?: this| it| all)?)"
        rf"(?: again)?(?:,? {_PLEASE})?(?:,? @?jenkins)?{_END}",
    ),
    Dialect("jenkins", rf"(?:re-?test|rebuild)(?: (?P<jobs>[\w./-]+))?,? {_PLEASE}{_END}"),
    Dialect(
        "jenkins", rf"@?jenkins[,:]? (?:re-?)?run (?P<jobs>\w.{{0,60}}?)(?:,? {_PLEASE})?{_END}"
    ),
    Dialect("jenkins", r"\[test\]|re\[test\]"),
    Dialect("jenkins", rf"test this again(?:,? {_PLEASE}(?:,? @?jenkins)?|,? @?jenkins){_END}"),
    Dialect(
        "prow",
        r"/retest(?:-required|-failed)?(?: (?P<jobs>\w+-[\w./-]+))?(?: .*)?",
        r"Retrying (?:Azure Pipelines|CircleCI):",
    ),
    Dialect("prow", rf"/test {_LIST}(?: [(#].*)?", spaced_jobs=True),
    Dialect(
        "prow",
        rf"{_ROBOT} (?:(?P<jobs>[\w-]+(?: [\w-]+){{0,4}}) )?(?:re)?test this\b.{{0,120}}",
    ),
    Dialect(
        "crossbow",
        r"@[\w-]+ crossbow submit (?:(?:-g|--group) )?(?P<jobs>\S.{0,400})",
        r"Submitted crossbow builds",
        spaced_jobs=True,
        needs_earlier=True,
    ),
    Dialect(
        "swift",
        rf"{_ROBOT} {_PLEASE} (?:clean |smoke )*(?:re-?)?test(?: (?P<jobs>\w.{{0,60}}?))?{_END}",
    ),
    Dialect("swift", rf"{_ROBOT} (?:clean |smoke )*test{_END}"),
    Dialect(
        "robot-rerun",
        rf"{_ROBOT} (?:{_PLEASE} )?(?:re-?run|re-?test|retry|re-?trigger|rebuild|restart|recheck)\b"
        rf"(?: (?P<jobs>\w+[-/][\w./-]+))?",
        inside_line=True,
    ),
    Dialect(
        "robot-run",
        rf"{_ROBOT} (?:{_PLEASE} )?run (?P<jobs>azure|travis|\w+[-/][\w./-]+)",
        inside_line=True,
    ),
    Dialect(
        "robot-run",
        rf"{_ROBOT} run (?:the |all )?(?:tests|(?P<jobs>\w.{{0,60}}?) tests?)(?: {_PLEASE})?{_END}",
    ),
    Dialect("dotnet", rf"{_ROBOT} test (?:this|(?P<jobs>\w.{{0,120}}?))(?:,? {_PLEASE})?{_END}"),
    Dialect(
        "beam",
        rf"run (?P<jobs>(?:{_JOB_WORD}[ _]){{0,6}}{_BEAM_SUITE}(?:[ _]{_JOB_WORD}){{0,4}}?){_END}",
    ),
    Dialect("pulsar", rf"(?:re-?)?run (?P<jobs>java ?\d*|cpp|c\+\+|integration) tests{_END}"),
    Dialect("elastic", r"run (?P<jobs>[\w-]+-ci/[\w./-]+)"),
    Dialect("doris", r"run (?P<jobs>buildall|p[01]|feut|beut|external|cloud_p[01])"),
    Dialect(
        "node-resume",
        rf"(?:(?:ci )?resumed?|(?:\w+ )?re-?run|rebuild|ci again)"
        rf"(?: (?:ci|build|of failing \S+))?:? {_URL}.{{0,40}}",
        started=True,
    ),
    Dialect(
        "node-ci", rf"(?:new |full |lite )?ci:? {_URL}/job/\S+", started=True, needs_earlier=True
    ),
    Dialect(
        "zuul",
        r"(?:recheck|reverify)(?:[ .:,-]+(?![ .:,-]|(?:the|your|cla|that|if|whether)\b).{0,500})?",
    ),
    Dialect(
        "slash",
        r"(?:/|!{1,3})(?:rebuild|recheck|gcbrun|(?:ci|build|test)$|"
        r"run[-_](?:all[-_])?(?:tests?|ci)|run-(?P<jobs>[\w-]+[-_](?:tests?|build))|"
        r"(?:[\w-]+-)?re-?(?:run|try|test|trigger)(?:[-_][\w-]+)?|ci[- ](?:(?:re-?)?run|repeat)|"
        r"packit (?:retest-failed|rebuild-failed|test|build)|"
        r"\w*bot run|[\w-]+ re-?(?:run|test|trigger))"
        r"(?: [\w ,=/.:\[\]-]{0,200})?",
    ),
    Dialect(
        "commit-subject",
        r"(?:(?:ci|chore|build)(?:\(\w+\))?: |\[(?:ci|empty)\] ?)?"
        r"(?:empty[- ]commit|(?:re-?)?(?:trigger|kick|poke|bump) (?:the )?(?:ci|build|checks|tests)"
        r"(?: again)?|re-?trigger)\.?",
        started=True,
    ),
)
