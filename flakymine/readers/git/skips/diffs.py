"""Skip markers in a unified diff, for where the files themselves are not at hand."""

from __future__ import annotations

import re
from collections.abc import Iterator

from flakymine.core.records import SkipChange
from flakymine.readers.git.skips.changes import Revision, compare_markers
from flakymine.readers.git.skips.languages import language_of
from flakymine.readers.git.skips.outline import Source

_FILE = re.compile(r"^--- (?P<old>[^\t\n]++).*\n\+\+\+ (?P<new>[^\t\n]++).*\n", re.MULTILINE)
_HUNK = re.compile(r"@@ -[\d,]+ \+[\d,]+ @@ ?(.*)")


def read_diff(diff: str) -> list[SkipChange]:
    """A marker whose test lies outside its hunk and the hunk's heading is not found."""
    return compare_markers(_revisions(diff)).changes


def _revisions(diff: str) -> Iterator[Revision]:
    files = list(_FILE.finditer(diff))
    for file, end in zip(files, [*(file.start() for file in files[1:]), len(diff)], strict=False):
        name = file["old"] if file["new"] == "/dev/null" else file["new"]
        path = re.sub(r"^[ab]/", "", name.strip('"'))
        if language_of(path):
            for old, new in _hunks(diff[file.end() : end]):
                yield Revision(path, Source(path, old), Source(path, new))


def _hunks(text: str) -> Iterator[tuple[str, str]]:
    """Each hunk's lines before and after, under the definition that its heading names."""
    hunks: list[tuple[list[str], list[str]]] = []
    for line in text.split("\n"):
        if heading := _HUNK.match(line):
            above = [heading[1]] if heading[1] else []
            hunks.append((above, above.copy()))
        elif not hunks or line[:1] not in ("", " ", "+", "-", "\\"):
            break
        elif not line.startswith("\\"):
            old, new = hunks[-1]
            for side in {"-": (old,), "+": (new,)}.get(line[:1], (old, new)):
                side.append(line[1:])
    for old, new in hunks:
        yield "\n".join(old), "\n".join(new)
