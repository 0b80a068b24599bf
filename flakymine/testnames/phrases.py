"""Tests whose names are phrases, as in Jest, Playwright, RSpec, Busted, ScalaTest and Ginkgo."""

from __future__ import annotations

import re
from collections.abc import Iterator

from flakymine.testnames import vocabulary as words
from flakymine.testnames.records import Mention, TestName
from flakymine.testnames.spelling import MAX_SPELLING, case_in, read_spelling

COMPLAINT = re.compile(
    r"(?:^|[\s,-]+)(?:test |case )?(?:(?:is|are|was|seems|has been) (?:\w+ ){0,2}?"
    r"(?:flak|fail|unstable|broken)|(?:less )?flak[ey]+(?:ness| test)?\W*$"
    r"|flakiness|fail(?:s|ed|ing)?\W*$"
    r"|(?:fails|failed|failing) (?:intermittently|randomly|sometimes|occasionally|on|in)\b"
    r"|(?:intermittently|randomly|sometimes|occasionally) fail|\*\*\* FAILED).*"
)
"""What a reporter adds behind a phrase that stands in no quotes."""
LABEL = re.compile(
    r"(?i)(?:\[[^\]]{1,30}\]:? ?|\w{1,12}: )?\[?(?:fix |skip )?"
    r"(?:(?:flak\w+|failing|failed|unreliable|unstable|intermittent)[ -](?:\w+ )?(?:test|spec)"
    r"|test (?:fail|flak)\w+|flak[ey]+(?=[\]:])|test(?=\]))(?:\]:?|:| -) +"
)
"""What leads up to the name in the title of a report, such as "[Flaky test]"."""
QUOTED = r"(?<!\w)[\"“'`](?P<case>[^\s\"“”`'][^\"“”`]{3,200}?)[\"”'`](?!\w)"
ERROR = re.compile(
    r"(?:Failed|Unable) to |Could not |[Nn]o \w+ "
    r"|[\w.]*(?:Exception|Error)\b|(?i:expected|undefined|cannot|error)\b"
)

_SUITE = r"(?P<holder>(?<![\w.])(?:\w+\.)*[A-Z]\w*(?:Suite|Spec))"
_FILE = r"(?<![\w./-])[\w./-]*?(?:[._-](?:spec|test|cy|e2e)\.[a-z]{2,4}|\.feature)\b"
_HOLDER = rf"(?P<holder>{_FILE}|(?<![\w./-])[\w./-]*(?:[a-z]Suite|Spec|Tests?|_spec))"
_HOLDER_HINTS = ("uite", "pec", "est", ".cy.", ".e2e.", ".feature")
_QUOTED_CASES = (
    re.compile(rf"{QUOTED} (?:test |case |test case |spec )?(?:in|of|from) `?{_HOLDER}\b"),
    re.compile(rf"{_HOLDER}`?(?:'s)?[ .:#-]{{1,3}}(?:test ?\(?)?{QUOTED}"),
)
_SUITE_CASE = re.compile(
    rf"{_SUITE}(?:\.|#|: ?| [-/>#] |::| (?=should |SPARK-))(?!scala\b|java\b)(?P<case>[^\s(].*)"
)
# A colon behind a line number leads to a message, except in Busted's `file @ line: case`.
_FILE_CASE = re.compile(
    rf"(?P<holder>{_FILE})(?:: |::| @ ?\d+: |(?::\d+){{0,2}} [-#|–] )(?P<case>\S+ .+)"
)
_GINKGO = re.compile(r"\[It\] .+|(?:\[(?:sig-[\w-]+|k8s\.io)\] |e2e suite[.:]).*\bshould\b.*")

# The titles of flake bots' reports: Kibana's two, CockroachDB's, Cilium's, Flutter's, Google's.
_BOT_TITLES = tuple(
    re.compile(pattern)
    for pattern in (
        r"Failing test: [^.]+\.(?P<holder>\S*[/·]\S*) - (?P<case>.+)",
        r"Failing test: (?P<group>\w+ [^.]+?) - (?P<case>\S+ .+)",
        r"roachtest: (?P<case>.+?)(?: failed\b.*)?",
        r"(?:\[\S+\] )?CI: (?:Suite-\S+\.)?(?P<group>(?:K8s|Runtime)[A-Z]\w+) (?P<case>[^:]+).*",
        r"(?P<variant>(?:Linux|Mac|Windows)\w*) (?P<case>\S+)(?: \w+)? is [\d.]+% flaky",
        r"(?P<group>[^:]+): (?P<case>should .+) failed",
    )
)

_MARKED = re.compile(r"`([^`]+)`|\*\*(.+?)\*\*|\"([^\"]+)\"|“([^”]+)”")
_BULLET = re.compile(r"(?:(?:[*#+-]+|\d+[.)]) +(?:\[[ xX]\] )?)?")
_PATH_START = re.compile(rf"\[[\w -]+\] › |{_FILE}[:\d]* [›>] ")
_BROWSER = re.compile(r"(?:\[(?P<browser>[\w -]+)\] › |\|[\w -]+\| )?(?P<path>.*)")
_RUN_DETAILS = re.compile(
    r" (?:[(\[][\d.]+ ?m?s[)\]]|\d+ms$|\(retry #\d+\)|[─=-]{3,}|@[\w:-]+(?= @|$)).*"
)
_HOOK = re.compile(r"\"(?:before|after) (?:each|all)\" hook.*? (?:for|in) \"(.+)\"")
_TAG = re.compile(r"\[[^\[\]]*\]")
_PLACE_OF_FAILURE = re.compile(r"\[\w+\] (?:- |at: )\S+\.go:\d")


def read_ginkgo(text: str) -> TestName | None:
    """Ginkgo's sentence, without the tags that come and go and the suite that wraps it."""
    if _PLACE_OF_FAILURE.search(text):
        return None
    sentence = re.sub(r"^.*?(?:[Ss]uite[.:] ?|^(?=\[))", "", text, count=1)
    name = " ".join(COMPLAINT.sub("", _TAG.sub(" ", sentence)).strip(" `\"'").split())
    return TestName(name) if " " in name else None


def read_describe_path(text: str) -> TestName | None:
    """A browser, a file, `describe` blocks and a case. All but the case may be missing."""
    text = _RUN_DETAILS.sub("", text)
    # Where the steps are parted by the proper sign, a `>` belongs to the phrase.
    match = _BROWSER.match(text if " › " in text else text.replace(" > ", " › "))
    *outer, case = (step.strip() for step in match["path"].split(" › ")) if match else [""]
    file = read_spelling(outer[0]) if outer and "." in outer[0] else None
    scope = (*file.path, *outer[1:]) if file else tuple(outer)
    browser = match["browser"] if match else None
    return TestName(_HOOK.sub(r"\1", case), scope, variant=browser or "") if case else None


def read_sentence(holder: str, sentence: str) -> TestName:
    """A case that is printed in one sentence with its groups. Only "should" shows the join."""
    test = case_in(holder, _HOOK.sub(r"\1", sentence))
    groups, should, case = test.name.partition(" should ")
    if not should or groups.startswith("should"):
        return test
    return TestName(f"should {case}", (*test.scope, groups))


def find_phrases(line: str, is_title: bool) -> list[Mention]:
    """The tests that a short line names with a phrase."""
    if len(line) > MAX_SPELLING:
        return []
    if is_title and (reported := in_bot_title(line)):
        return [reported]
    if found := list(_paths(line, is_title)):
        return found
    if ("[It]" in line or "should" in line) and (ginkgo := _GINKGO.search(line)):
        test = read_ginkgo(ginkgo[0])
        return [Mention(test, ginkgo[0])] if test else []
    mention = _quoted_case(line) if any(map(line.__contains__, "\"`'“")) else None
    if mention is None and ("Suite" in line or "Spec" in line):
        mention = _suite_case(line, is_title)
    return [mention] if mention else []


def in_bot_title(title: str) -> Mention | None:
    for pattern in _BOT_TITLES:
        if match := pattern.fullmatch(title):
            fields = match.groupdict()
            test = read_sentence(fields.get("holder", ""), match["case"])
            scope = (match["group"], *test.scope) if "group" in fields else test.scope
            return Mention(TestName(test.name, scope, variant=fields.get("variant", "")), title)
    return None


def _paths(line: str, is_title: bool) -> Iterator[Mention]:
    """Cases behind their file or their groups: in quotes, code or bold type, or as a whole line."""
    if " › " not in line and " > " not in line and not _names_file(line):
        return
    marked = [match[match.lastindex or 0] for match in _MARKED.finditer(line)]
    # Quotes in the last step of a path are part of the case.
    if " › " not in _MARKED.sub("", line):
        yield from (Mention(test, text) for text in marked if (test := _read_path(text)))
        if any(map(_read_path, marked)):
            return
    lead = (LABEL.match(line) if is_title else None) or _BULLET.match(line)
    text = line[lead.end() if lead else 0 :]
    if start := _PATH_START.search(text):
        text = text[start.start() :]
    elif " › " in text:
        text = text[text.rfind(": ", 0, text.index(" › ")) + 1 :].strip()
    elif not (lead and lead[0]) and " should " not in text:
        return  # As in the commit subject "kiln.spec.ts: wait for the door".
    text = COMPLAINT.sub("", text.partition("`")[0]).strip(" *")
    if test := _read_path(text):
        yield Mention(test, text)


def _names_file(line: str) -> bool:
    return any(map(line.__contains__, ("spec.", "test.", ".cy.", ".e2e.", ".feature")))


def _read_path(text: str) -> TestName | None:
    if " › " in text:
        return read_describe_path(text)
    if " > " in text:
        case = text.rpartition(" > ")[2]
        is_sentence = case.startswith("should ") and not words.is_class(text.partition(" > ")[0])
        if is_sentence or _PATH_START.match(text):
            return read_describe_path(text)
    match = _FILE_CASE.fullmatch(text)
    if match is None or ERROR.match(match["case"]) or match["holder"].endswith((".go", ".py")):
        return None
    return read_sentence(match["holder"], match["case"])


def _quoted_case(line: str) -> Mention | None:
    """A phrase in quotes beside its suite or file."""
    for pattern in _QUOTED_CASES if any(map(line.__contains__, _HOLDER_HINTS)) else ():
        match = pattern.search(line)
        is_phrase = match and " " in match["case"] and not ERROR.match(match["case"])
        if match and is_phrase and read_spelling(match["holder"]):
            return Mention(case_in(match["holder"], match["case"]), match[0])
    return None


def _suite_case(line: str, is_title: bool) -> Mention | None:
    """ScalaTest's `KilnSuite.cools when idle`."""
    match = _SUITE_CASE.search(line)
    if not (match and (is_title or match.start() == 0) and read_spelling(match["holder"])):
        return None
    is_quoted = line.endswith('"', 0, match.start()) and '"' in match["case"]
    case = match["case"].partition('"')[0] if is_quoted else COMPLAINT.sub("", match["case"])
    case = case.strip(" .`\"'")
    first = case.partition(" ")[0].rpartition(".")[2].rstrip(",:;")
    is_method = words.is_function(first) or words.begins_like_class(first)
    if " " not in case or is_method or ERROR.match(case):
        return None
    return Mention(case_in(match["holder"], case), f"{match['holder']}.{case}")
