"""Which tests a CI log, or a JUnit XML report, says have failed."""

from __future__ import annotations

import io
import re
from collections.abc import Iterator
from itertools import accumulate
from os import PathLike
from pathlib import Path

from flakymine.core.decoding import to_text
from flakymine.core.errors import FlakymineError
from flakymine.core.records import Problem
from flakymine.readers.containers.stream import Stream, chunks_of
from flakymine.readers.containers.unpacking import Unpacker
from flakymine.testnames import Mention, find_tests, innermost, parse_name

_REACH = 300
_COLOURS = re.compile(r"\x1b\[[\d;]{0,30}[A-Za-z]")
_UNCOLLECTED = re.compile(r"\bERROR (?:collecting )?$")
_TROUBLE = re.compile(r"fail|error|time[ds]? ?out|crash|abort|kill|flak|intermit", re.IGNORECASE)
_JUNIT = re.compile(r"\s*(?:<\?xml[^>]{0,200}>\s*)?<testsuites?\b")


def read_log(path: str | PathLike[str]) -> str:
    try:
        return decode_log(Path(path).expanduser().read_bytes(), str(path))
    except OSError as error:
        raise FlakymineError(f"cannot read {path}: {error.strerror}") from None


def decode_log(data: bytes, source: str) -> str:
    """The text of a log as it was saved, or of all the logs in a zip or tar file."""
    texts = []

    def keep(stream: Stream, _: str) -> Iterator[Problem]:
        texts.append(to_text(b"".join(chunks_of(stream))))
        return iter(())

    for problem in Unpacker(len(data), keep).read(Stream(iter([data])), source, io.BytesIO(data)):
        if isinstance(problem, Problem):
            raise FlakymineError(f"cannot read {problem.source}: {problem.reason}")
    return "\n".join(texts)


def failing_tests(text: str) -> dict[str, str]:
    """The innermost name of each, by its spelling."""
    if _JUNIT.match(text):
        return _junit_failures(text)
    text = _COLOURS.sub("", text)
    mentions = innermost(find_tests(text, "log") or find_tests(text, "prose"))
    failed = [m for m in mentions if m.failed or _UNCOLLECTED.search(_around(text, m)[0])]
    if not failed:
        # A build that broke for another reason has usually named some test on its way.
        failed = [m for m in mentions if "\n" not in text or _is_suspect(*_around(text, m))]
    # A failed test's own frame names it again: by its file, and without any generated suffix.
    judged = {
        stem
        for m in failed
        if m.basis == "failure"
        for stem in accumulate(m.test.name.split("_"), "{}_{}".format)
    }
    return {
        m.spelling: m.test.name for m in failed if m.basis != "frame" or m.test.name not in judged
    }


def _around(text: str, mention: Mention) -> tuple[str, str]:
    """The rest of its line, on each side."""
    end = mention.start + len(mention.spelling)
    before = text[max(mention.start - _REACH, 0) : mention.start]
    return before.rpartition("\n")[2], text[end : end + _REACH].partition("\n")[0]


def _is_suspect(before: str, after: str) -> bool:
    rest = f"{before} {after}"
    return not any(map(str.isalpha, rest)) or bool(_TROUBLE.search(rest))


def _junit_failures(text: str) -> dict[str, str]:
    from lxml import etree

    parser = etree.XMLParser(recover=True, resolve_entities=False, huge_tree=True, encoding="utf-8")
    # The reports of a zip file come one after another.
    root = etree.fromstring(f"<all>{re.sub(r'<[?]xml[^<>]*>', '', text)}</all>".encode(), parser)
    spellings = (
        ".".join(filter(None, (case.get("classname"), case.get("name"))))
        for case in root.iter("testcase")
        if any(child.tag in ("failure", "error") for child in case)
    )
    return {s: test.name if (test := parse_name(s)) else s for s in spellings}
