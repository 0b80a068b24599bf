"""Tests whose names are phrases: ScalaTest, Ginkgo, Jest and Playwright, and quoted cases."""

from __future__ import annotations

import re

from flakymine.testnames import vocabulary as words
from flakymine.testnames.model import Mention, TestName
from flakymine.testnames.spelling import MAX_SPELLING, case_in, read_spelling

_SUITE = r"(?P<holder>(?<![\w.])(?:\w+\.)*[A-Z]\w*(?:Suite|Spec))"
_HOLDER = r"(?P<holder>(?<![\w./-])[\w./-]*(?:[a-z]Suite|Spec|Tests?|[._](?:spec|test|cy)\.\w+))"
_QUOTED = r"(?<!\w)[\"“'`](?P<case>[^\s\"“”`'][^\"“”`]{3,200}?)[\"”'`](?!\w)"
_QUOTED_CASES = (
    re.compile(rf"{_QUOTED} (?:test |case |test case )?(?:in|of|from) `?{_HOLDER}\b"),
    re.compile(rf"{_HOLDER}`?(?:'s)?[ .:#-]{{1,3}}(?:test ?\(?)?{_QUOTED}"),
)
_SUITE_CASE = re.compile(
    rf"{_SUITE}(?:\.|#|: ?| [-/>#] |::| (?=should |SPARK-))(?!scala\b|java\b)(?P<case>[^\s(].*)"
)
_QUOTED_TESTS = (
    re.compile(rf"(?i:flak\w+ (?:\w+ )?(?:test|spec)|flak\w+)(?:: \w+|:)? {_QUOTED}"),
    re.compile(rf"{_QUOTED} (?:test |spec )?is (?:\w+ )?flak"),
    re.compile(
        rf"\b(?:(?:it|test)\(|(?i:test|spec) (?=.{{1,200}} (?:fails|flakes|times out))){_QUOTED}"
    ),
)
_ONE_WORD = re.compile(r"(?i:flak\w+) (?:test `|`(?=\w+` test\b))(?P<case>[a-z]{4,})`")
_COMPLAINT = re.compile(
    r"(?:^|[\s,-]+)(?:test |case )?(?:(?:is|are|was|seems|has been) (?:\w+ ){0,2}?"
    r"(?:flak|fail|unstable|broken)|(?:less )?flak[ey]+(?:ness| test)?\W*$"
    r"|flakiness|fail(?:s|ed|ing)?\W*$"
    r"|(?:fails|failed|failing) (?:intermittently|randomly|sometimes|occasionally|on|in)\b"
    r"|(?:intermittently|randomly|sometimes|occasionally) fail|\*\*\* FAILED).*"
)
_GINKGO = re.compile(r"\[It\] .+|(?:\[(?:sig-[\w-]+|k8s\.io)\] |e2e suite[.:]).*\bshould\b.*")
# The titles that Kibana's and CockroachDB's robots give their reports.
_REPORTED = re.compile(
    r"(?:^Failing test: [^.]+\.(?P<holder>\S+) - |^roachtest: )(?P<case>.+?)(?: failed\b.*)?$"
)
_SHOULD = re.compile(r"[\"“`](?P<case>should [^\"“”`]{3,200})[\"”`]")
_SHOULD_AFTER_LEAD = re.compile(r"(?i:flak\w+ (?:test|spec))\]?\W{1,3}(?P<case>should .+)")
_ERROR = re.compile(r"Failed to |[\w.]+(?:Exception|Error):")
_TAG = re.compile(r"\[[^\[\]]*\]")
_PLACE_OF_FAILURE = re.compile(r"\[\w+\] (?:- |at: )\S+\.go:\d")
_PLAYWRIGHT = re.compile(r"(?:\[(?P<browser>[\w -]+)\] › )?(?P<path>.+)")
_DURATION = re.compile(r" (?:\([\d.]+ ?m?s\)|\(retry #\d+\)|[─=-]{3,}).*")
_HOOK = re.compile(r"\"(?:before|after) (?:each|all)\" hook.*? (?:for|in) \"(.+)\"")
_PATH_START = re.compile(r"\[[\w -]+\] › |(?<!\S)\S+\.[jt]sx?[:\d]* › |(?<=: )|(?<=[`\"])")


def read_ginkgo(text: str) -> TestName | None:
    """Ginkgo's sentence, without the tags that come and go and the suite that wraps it."""
    if _PLACE_OF_FAILURE.search(text):
        return None
    sentence = re.sub(r"^.*?(?:[Ss]uite[.:] ?|^(?=\[))", "", text, count=1)
    name = " ".join(_COMPLAINT.sub("", _TAG.sub(" ", sentence)).strip(" `\"'").split())
    return TestName(name) if " " in name else None


def read_describe_path(text: str) -> TestName | None:
    """A browser, a file, `describe` blocks and a case. All but the case may be missing."""
    match = _PLAYWRIGHT.match(_DURATION.sub("", text).replace(" > ", " › "))
    if match is None:
        return None
    *outer, case = (step.strip() for step in match["path"].split(" › "))
    file = read_spelling(outer[0]) if outer and "." in outer[0] else None
    scope = (*file.path, *outer[1:]) if file else tuple(outer)
    return TestName(_HOOK.sub(r"\1", case), scope, variant=match["browser"] or "")


def find_phrase(line: str, is_title: bool) -> Mention | None:
    """The test that a short line names with a phrase."""
    if len(line) > MAX_SPELLING:
        return None
    if " › " in line:
        head = line[: line.index(" › ") + 3]
        starts = [match.start() for match in _PATH_START.finditer(head)]
        spelling = _COMPLAINT.sub("", re.split("`", line[max(starts, default=0) :])[0]).strip('" ')
        return _mention(read_describe_path(spelling), spelling)
    if is_title and (reported := _REPORTED.search(line)):
        return _mention(case_in(reported["holder"] or "", reported["case"]), reported["case"])
    if ginkgo := _GINKGO.search(line):
        return _mention(read_ginkgo(ginkgo[0]), ginkgo[0])
    if is_title and (should := _SHOULD_AFTER_LEAD.search(line)) and not _SHOULD.search(line):
        return Mention(case_in("", should["case"]), should["case"], basis="guess")
    if "Suite" in line or "Spec" in line or re.search("[\"“'`]", line):
        return _suite_case(line, is_title)
    return None


def _suite_case(line: str, is_title: bool) -> Mention | None:
    for pattern in _QUOTED_CASES:
        if (
            (match := pattern.search(line))
            and " " in match["case"]
            and not _ERROR.match(match["case"])
            and read_spelling(match["holder"])
        ):
            return _mention(case_in(match["holder"], match["case"]), match[0])
    match = _SUITE_CASE.search(line)
    if match and (is_title or match.start() == 0) and read_spelling(match["holder"]):
        is_quoted = line.endswith('"', 0, match.start()) and '"' in match["case"]
        case = match["case"].partition('"')[0] if is_quoted else _COMPLAINT.sub("", match["case"])
        case = case.strip(" .`\"'")
        first = case.partition(" ")[0]
        is_method = words.is_function(first.rpartition(".")[2])
        if " " in case and not (is_method or _ERROR.match(case)):
            return _mention(case_in(match["holder"], case), f"{match['holder']}.{case}")
    if is_title and (match := _ONE_WORD.search(line)) and not words.is_generic(match["case"]):
        return Mention(case_in("", match["case"]), match["case"], basis="guess")
    for pattern in (*_QUOTED_TESTS, _SHOULD) if is_title else (_SHOULD,):
        if (match := pattern.search(line)) and " " in match["case"]:
            return Mention(case_in("", match["case"]), match["case"], basis="guess")
    return None


def _mention(test: TestName | None, spelling: str) -> Mention | None:
    return Mention(test, spelling) if test and test.name else None
