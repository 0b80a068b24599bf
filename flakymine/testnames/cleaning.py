"""Take off a line what terminals, CI servers and markup have put on it."""

from __future__ import annotations

import re
from urllib.parse import unquote

# Pasting often loses the escape character, or turns it into a replacement character.
_COLOUR = re.compile(r"(?:\x1b|\^\[|\ufffd|␛)\[[0-9;]{0,20}[A-Za-z]|\[[0-9][0-9;]{0,19}m(?![\]s])")
_INVISIBLE = re.compile("[\u200b-\u200f\u2060\ufeff\xad\r]")
_ESCAPE = re.compile(r"\\(?=[\[\]{}*#>|()!-])|(?<=[A-Za-z0-9])\\(?=_)")
_WIKI = re.compile(r"\{\{|\}\}|\{(?:code|noformat|quote|panel|color|\*|_)(?::[^{}]{0,80})?\}")
_STAMP = re.compile(
    r"(?:[ \t]*(?:"
    r"\[?(?:\d{4}-\d\d-\d\d[T ]|[A-Z][a-z]{2} [ \d]\d )?\d\d:\d\d:\d\d(?:[.,]\d+)?Z?\]?"
    r"|L\d+(?=\s)|\d+:(?= )|\[(?:junit|junit4|junit-timeout|exec|java|gw\d+)\]|>(?= )"
    r")){1,4}"
)
_URL = re.compile(r"https?://[^\s<>|\"'`\])]+")
_BLOB = re.compile(r"/(?:blob|tree|raw)/[^/]+/([^#?]+)")
_JENKINS = re.compile(r"/testReport/(?:junit/)?([\w.()]+)/(\w+)(?:/(\w+))?")
# `PoolTest.{testDrain,testFill}` and `PoolTest#testDrain/testFill` are lists.
_ALTERNATIVES = re.compile(r"(?<=\w[.#])\{(\w{1,200}(?:, ?\w{1,200}){1,20})\}")
_SLASHED_METHODS = re.compile(r"(?<=[#./])(test[A-Z]\w{0,200}+)/(?=test[A-Z])")
# TeamCity puts the suite that ran a class before the test's own name.
_SUITE_OF_CLASSES = re.compile(r"(?<![\w.])[\w.]++(?<=Suite): (?=[\w.]{1,300}?Test\.test)")
_BRANCHING = re.compile(r"\b(Test\w{0,100}+)\((\w{1,100}+(?:\|\w{1,100}+){1,9})\)(\w{0,100}+)")
# The scope of a conventional commit, as in `test(pool/drain_spec): wait`.
_COMMIT_SCOPE = re.compile(r"^([a-z]{2,8})\(([^()]{1,200})\)(?=!?: )")
_GO_CLOSURE = re.compile(r"\.func\d+(?:\.\d+)*")
# The pattern by which a command picks its tests, as in `--name=/test_drain\|test_fill/`.
_FILTER = re.compile(r"(?:--name|-run|-n)[= ][\"']?[/^]([^\s\"']{1,600})")
_FILTER_SIGNS = re.compile(r"\\?(?:\(\?:|[()^$])|/$")
_STAGES = re.compile(r"\w*___(?=[a-z]+[A-Z0-9]|test_)")
_ARGUMENTS = re.compile(r"(?:_(?:\d+|String|[Bb]oolean|int|long|TestInfo)){0,9}__\w*")
_BUILD_SCAN = re.compile(r"/tests/:[^/]+/([\w.$]+)/(\w+)")
_DASHBOARD = re.compile(r"[?&]tests\.container=([\w.$]+)(?:&.{0,200}?tests\.test=(\w+))?")


def clean(line: str) -> str:
    """The line without colours, leading timestamps, escapes and wiki braces."""
    if "[" in line:
        line = _COLOUR.sub("", line)
    if "-n" in line or "-run" in line:
        line = _FILTER.sub(_tests_in_filter, line)
    if "\\" in line:
        line = _ESCAPE.sub("", line)
    if "{" in line or "}" in line:
        line = _ALTERNATIVES.sub(r"\1", line)
        line = _WIKI.sub(lambda mark: "`" if len(mark[0]) == 2 else " ", line)
    if not line.isascii():
        line = _INVISIBLE.sub("", line).replace("\xa0", " ")
    # Old pytest names the instance of a class, and GoogleTest's filters stand for any type.
    line = line.replace("::()::", "::").replace("Test/*.", "Test.")
    # So unittest prints a case, and Go a closure inside one.
    line = line.replace(" testMethod=", ".")
    if "Suite: " in line:
        line = _SUITE_OF_CLASSES.sub("", line)
    if "/test" in line:
        line = _SLASHED_METHODS.sub(r"\1, ", line)
    if "|" in line:
        line = _BRANCHING.sub(lambda m: ", ".join(m[1] + x + m[3] for x in m[2].split("|")), line)
    if "): " in line:
        line = _COMMIT_SCOPE.sub(r"\1  \2", line)
    if ".func" in line:
        line = _GO_CLOSURE.sub("", line)
    if "://" in line:
        line = _URL.sub(_test_in_url, line)
    stamp = _STAMP.match(line)
    return line[stamp.end() if stamp else 0 :].strip()


def _tests_in_filter(match: re.Match[str]) -> str:
    return " " + _FILTER_SIGNS.sub("", match[1]).replace("\\|", "|").replace("|", ", ")


def _test_in_url(match: re.Match[str]) -> str:
    """The test that a link to a source file or a test report names; nothing for other links."""
    url = unquote(match[0][:2000])
    if blob := _BLOB.search(url):
        return f" {blob[1]} "
    if report := _JENKINS.search(url):
        package, holder, case = report.groups("")
        parts = package.replace("(root)", ""), holder, _as_written(case, holder)
        return f" {'.'.join(filter(None, parts))} "
    if scan := _BUILD_SCAN.search(url) or _DASHBOARD.search(url):
        return f" {'.'.join(filter(None, scan.groups()))} "
    return " "


def _as_written(case: str, holder: str) -> str:
    """Jenkins's address of a case, which has `_` for every sign, without stages and parameters."""
    if case == "history" or case.endswith(f"_{holder}"):
        return ""
    if holder.endswith(("Suite", "Spec")):
        return case
    stages = _STAGES.match(case)
    case = case[stages.end() :] if stages else case
    if case.startswith("test_") and case.endswith("_"):
        return ""  # Nothing shows where the name ends and its parameters begin.
    case = case if case.startswith("test_") else _ARGUMENTS.sub("", case, count=1)
    return case.partition("_")[0] if case.endswith("_") else case
