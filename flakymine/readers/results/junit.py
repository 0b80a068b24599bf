"""JUnit XML, as Surefire, Gradle, pytest, Jest, nextest, gotestsum and others write it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING, cast

from flakymine.core.dates import parse_date
from flakymine.core.decoding import declared_charset, decode
from flakymine.core.records import Problem, canonical_repo
from flakymine.core.results import Failure, Report
from flakymine.readers.results.errors import first_error, shortened
from flakymine.readers.results.text import fingerprint

if TYPE_CHECKING:
    from lxml.etree import _Element

_PROLOG = rb"(?:\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*(?:\[.*?\]\s*)?>)*+"
_ROOT = re.compile(_PROLOG + rb"<testsuites?(?![\w:.-])", re.DOTALL)
# Files are joined with `cat`, and runners copy control characters out of a test's output.
_NOT_CONTENT = re.compile(
    r"<\?xml\s[^<>]*>|<!DOCTYPE\s+testsuites?\b[^\[>]*(?:\[[^\]]*\]\s*)?>"
    r"|&#0*(?:[0-8]|1[124-9]|2\d|3[01]|x0*(?:[0-8bcefBCEF]|1[\da-fA-F]));"
)
_CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_FEED_CHARACTERS = 1 << 18

_FAILED = ("failure", "error", "rerunFailure", "rerunError")
_RETRIED = ("flakyFailure", "flakyError")
_NOT_RUN = ("disabled", "notrun", "skipped")
# CTest fails the build for these, and writes them as skipped.
_CANNOT_RUN = ("Unable to find executable", "Required Files Missing", "Fixture dependency failed")
# What runners call a case that stands for the setting up of its whole class.
_WHOLE_CLASS = ("", "initializationError", "classMethod", "executionError")
# Gradle leaves out the method of a parameterised test.
_ONLY_PARAMETERS = re.compile(r"\[\d+\] (?!\w+\()")
_NUMBERED_CLASS = re.compile(r"(?:^|[.$])[A-Z]\w*\[\d+\]$")
_NO_TEST = re.compile(r"\[(?:build|setup) failed\]|^Test suite failed to run")
_CODE_NAME = re.compile(r"[\w.$:/-]+(?:\(.*\)|\{.*\})?(?:\[.*\])?|Test\w*/\S+", re.DOTALL)
_SCRIPT = re.compile(r"\S+\.[cm]?[jt]sx?")
_JAVA_CLASS = re.compile(r"\w+(?:\.\w+)*\.[A-Z][\w$]*")
_COMMIT = re.compile(r"[\da-fA-F]+")
_PROPERTIES = {
    "repo": ("github_repository",),
    "run": ("github_run_id",),
    "attempt": ("github_run_attempt",),
    "commit": ("github_sha", "ci_commit_sha", "git_commit", "commit"),
}


def recognise(head: bytes) -> bool:
    return _ROOT.match(head) is not None


def read_junit(data: bytes, source: str) -> Iterator[Report | Problem]:
    """What a damaged report holds before the damage is kept, beside a problem."""
    from lxml import etree

    declared = declared_charset(data) or ""
    text = decode(data, None if "-16" in declared else declared)  # UTF-16 is recoded by now.
    suites = _Suites()
    try:
        for element in _elements(text):
            suites.read(element)
    except etree.XMLSyntaxError as error:
        is_whole = re.search(r"</testsuites?>\s*$", text[-200:]) and " and all," not in error.msg
        reason = f"is not valid XML: {error.msg}" if is_whole else "is cut off before its end"
        yield Problem(source, f"line {error.lineno}", f"the test report {reason}")
    else:
        if suites.is_empty:
            yield Problem(source, None, "the test report is empty: it holds no test")
        elif not text.rstrip("\0\x1a \t\r\n").endswith(">"):
            yield Problem(source, None, "the test report is followed by other text")
    if not suites.is_empty:
        yield suites.report(source, text)


def _elements(text: str) -> Iterator[_Element]:
    """Each case, suite and property as it ends. Without the DOCTYPE, no entity can be defined."""
    from lxml import etree

    tags = ("{*}testcase", "{*}testsuite", "{*}testsuites", "{*}property")
    parser = etree.XMLPullParser(tag=tags, huge_tree=True, resolve_entities=False)
    text = f"<all>{_CONTROLS.sub('', _NOT_CONTENT.sub('', text))}</all>"
    try:
        for start in range(0, len(text), _FEED_CHARACTERS):
            parser.feed(text[start : start + _FEED_CHARACTERS])
            yield from (cast("_Element", element) for _, element in parser.read_events())
        parser.close()
    finally:
        yield from (cast("_Element", element) for _, element in parser.read_events())


class _Suites:
    """Gathers a report's tests. A test is repeated only within its own suite."""

    def __init__(self) -> None:
        self._failures: list[Failure] = []
        self._passed: list[str] = []
        self._skipped = 0
        self._properties: dict[str, str] = {}
        self._stamps: list[str] = []
        self._is_abstract = False
        self._tries: dict[_Element | None, dict[str, list[Failure | None]]] = {}
        self._shown = Counter["_Element | None"]()

    @property
    def is_empty(self) -> bool:
        held = self._failures or self._passed or self._skipped or self._tries
        return not (held or self._is_abstract)

    def read(self, element: _Element) -> None:
        if (tag := _tag(element)) == "testcase":
            self._read_case(element)
            element.clear()
        elif tag == "property":
            name = element.get("name", "").lower().removeprefix("env.").replace(".", "_")
            self._properties[name] = element.get("value", "")
        else:
            self._read_suite(element)

    def report(self, source: str, text: str) -> Report:
        for suite in list(self._tries):
            self._conclude(suite)
        said = {
            field: next(filter(None, map(self._properties.get, names)), None)
            for field, names in _PROPERTIES.items()
        }
        return Report(
            source=source,
            repo=said["repo"] and canonical_repo(said["repo"]),
            run=said["run"],
            attempt=_number(said["attempt"]) or None,
            # A build outside a clone writes "unknown", which is not the same code each time.
            commit=said["commit"] if _COMMIT.fullmatch(said["commit"] or "") else None,
            time=min(filter(None, map(parse_date, self._stamps)), default=None),
            failures=tuple(self._failures),
            passed=tuple(self._passed),
            skipped=self._skipped,
            fingerprint=fingerprint(text),
        )

    def _read_case(self, case: _Element) -> None:
        suite, status = case.getparent(), case.get("status")
        children = [(_tag(child), child) for child in case]
        failed = [child for tag, child in children if tag in _FAILED]
        retried = [child for tag, child in children if tag in _RETRIED]
        if status == "notrun":
            failed += (child for _, child in children if child.get("message") in _CANNOT_RUN)
        spelling = _spelling(case, failed)
        outcome = None
        if failed or retried or status in ("failed", "fail"):
            self._shown[suite] += len(failed + retried) or 1
            is_flaky = bool(retried) and not failed
            error = _error((failed or retried or [case])[0])
            if spelling is None:
                error = f"{case.get('name') or 'a test with no name'}: {error}"
            outcome = Failure(spelling, error, passed_too=is_flaky, is_forgiven=is_flaky)
        elif status in _NOT_RUN or any(tag == "skipped" for tag, _ in children):
            self._skipped += 1
            return
        if spelling is None and outcome:
            self._failures.append(outcome)
        else:
            self._tries.setdefault(suite, {}).setdefault(spelling or "", []).append(outcome)

    def _read_suite(self, suite: _Element) -> None:
        self._conclude(suite)
        name = suite.get("name") or "the report"
        for child in suite.iterchildren("{*}error", "{*}failure"):
            self._shown[suite] += 1
            self._failures.append(Failure(None, f"{name}: {_error(child)}"))
        counted = _number(suite.get("failures")) + _number(suite.get("errors"))
        shown = self._shown.pop(suite, 0)
        if counted > shown:
            error = f"{name} counts {counted} failed, and names {shown}"
            self._failures.append(Failure(None, error))
        self._shown[suite.getparent()] += max(counted, shown)
        self._stamps += filter(None, [suite.get("timestamp")])
        # Surefire writes a report for a class whose tests are all in nested classes.
        if _JAVA_CLASS.fullmatch(name) and suite.find("properties") is not None:
            self._is_abstract = True
        suite.clear()

    def _conclude(self, suite: _Element | None) -> None:
        tests = self._tries.pop(suite, {})
        # pytest-rerunfailures writes each try that failed, but for the last, as if it had passed.
        hides_retries = (
            suite is not None
            and suite.get("name") == "pytest"
            and (len(tests) == 1 or any(len(tries) == 1 for tries in tests.values()))
        )
        # Surefire marks its retries, and gives all parameters of a JUnit 4 test one name.
        may_repeat = suite is None or not any("surefire-test-report" in v for v in suite.values())
        for spelling, tries in tests.items():
            if failure := next(filter(None, tries), None):
                # Two cases can share a description, but not a name in code.
                recovered = may_repeat and tries[-1] is None and _is_unique(spelling)
                self._failures.append(
                    Failure(
                        spelling,
                        failure.error,
                        passed_too=failure.passed_too or recovered,
                        is_forgiven=all(each.is_forgiven for each in tries if each),
                    )
                )
            elif hides_retries and len(tries) > 1:
                self._failures.append(Failure(spelling, passed_too=True, is_forgiven=True))
            else:
                self._passed.append(spelling)


def _is_unique(spelling: str) -> bool:
    return bool(_CODE_NAME.fullmatch(spelling)) and not _NUMBERED_CLASS.search(spelling)


def _spelling(case: _Element, failed: list[_Element]) -> str | None:
    """The test as its runner's log would name it. None if the case stands for no test."""
    holder, name = case.get("classname", "").strip(), case.get("name", "").strip()
    if failed and (
        _NO_TEST.search(name)
        or name == "TestMain"
        or failed[0].get("message") in ("collection failure", "internal error")
    ):
        return None
    if holder and (numbered := _ONLY_PARAMETERS.match(name)):
        return holder + numbered[0].rstrip()
    if name in _WHOLE_CLASS:
        return holder or None
    suite = case.getparent()
    # jest-junit repeats the description as the class.
    if holder in ("", name):
        outer = "" if suite is None else suite.get("name", "")
        file = case.get("file") or (outer if _SCRIPT.fullmatch(outer) else None)
        return f"{file}::{name}" if file else name
    if " " in holder:
        return f"{holder} › {name}"
    if name.startswith(f"{holder}."):
        return name
    is_member = "::" not in name and _CODE_NAME.fullmatch(name)
    return f"{holder}.{name}" if is_member else f"{holder}::{name}"


def _error(element: _Element) -> str:
    kind, message = element.get("type", ""), element.get("message", "").strip()
    said = first_error(element.findtext("{*}stackTrace") or element.text or "")
    # Go's converters put a constant there, and the error in the text.
    if message in ("", "Failed"):
        return said or kind or message
    is_named = "." in kind and " " not in kind and kind.rpartition(".")[2] not in message
    return shortened(f"{kind}: {message}" if is_named else message)


def _tag(element: _Element) -> str:
    return str(element.tag).rpartition("}")[2]


def _number(text: str | None) -> int:
    return int(text) if text and text.isdecimal() and len(text) < 10 else 0
