"""A log without what terminals and CI servers add to its lines."""

from __future__ import annotations

import re

_ESCAPES = re.compile(r"\x1b\[[\d;?]{0,30}[A-Za-z]|\x1b\(B")
# Actions stamps each line, `gh run view --log` adds the job and the step, GitLab the number of the
# stream, and Jenkins a time.
_STAMPS = re.compile(
    r"^(?:[^\t\n]{1,200}\t[^\t\n]{1,200}\t)?\ufeff?\[?\d{4}-\d\d-\d\dT[\d:.]{8,18}Z\]?"
    r"(?: \d\d[OE][+ ]| ?)"
    r"|^\[?(?:\d{4}-\d\d-\d\d )?\d\d:\d\d:\d\d(?:\.\d+)?\]? ",
    re.MULTILINE,
)


def bare_lines(text: str) -> str:
    text = _STAMPS.sub("", _ESCAPES.sub("", text.replace("\xa0", " ").replace("\0", "")))
    return "\n".join(map(str.rstrip, text.split("\n")))
