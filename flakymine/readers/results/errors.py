"""The one line of a failure's output that says what went wrong."""

from __future__ import annotations

import re
from collections.abc import Iterator

from flakymine.readers.results.text import bare_lines

_LONGEST = 300
_REACH = 200_000
_EXCEPTION = r"(?:[\w$]+(?:\.|::)){0,12}(?:[A-Z][\w$]*)?(?:Error|Exception|Failure|Timeout(?=:))"
# Each catches an error as it stands on a line of a runner's output or of a report in prose.
_ERRORS = re.compile(
    "|".join(
        (
            r"^E {2,12}(?P<pytest>\S.*)",
            r"(?:FAILED|ERROR) \S.{0,400}? - (?P<summary>\S.*)",
            r"\bpanicked at \S{1,300}\n(?P<rust>.+)",
            r"\b(?P<panic>(?:panic: |panicked at ').+)",
            r"^[ \t]{0,40}Error:[ ]{0,20}\t(?P<testify>.+)",
            r"^[ \t]{1,40}[\w.-]{1,200}\.go:\d+: (?P<go>\S.*)",
            r"^[ \t]{0,40}Error Message:\n[ \t]{0,40}(?P<dotnet>.+)",
            r"^[ \t]{0,40}Failure/Error:.*\n\n?(?P<rspec>.+(?:\n {7,40}\S.*)?)",
            r"^[ \t]{0,40}(?P<jest>(?:expect\(|thrown: ).+)",
            r":\d+: Failure\n(?P<googletest>.+)",
            rf"(?<![\w.$/:(-])(?P<exception>{_EXCEPTION}(?: \[\w+\])?(?:: ?\S.*|:?$| at \S+:\d+$))",
        )
    ),
    re.MULTILINE,
)
GO_CRASH = re.compile(
    r"^(?:panic|fatal error): (?!.*\[recovered|test timed out.*\n\s*running tests:).*", re.MULTILINE
)
"""It ends a package's run, and Go blames no test for it."""
_NO_ERROR = re.compile(r"(?:Error|Failure|Exception):?|Error: +Process completed.*")
_PLACE = re.compile(r" at \S+:\d+$")
_HEADING = re.compile(r"(?:=== [A-Z]+|--- [A-Z]+:|at |Traceback )")


def errors_in(text: str) -> Iterator[str]:
    for match in _ERRORS.finditer(bare_lines(text[:_REACH])):
        if not _NO_ERROR.fullmatch(error := match[match.lastgroup or 0].strip()):
            yield shortened(_PLACE.sub("", error))


def first_error(text: str) -> str:
    """Of text that is known to be a failure's own. Without a known form, its first line."""
    lines = (line.strip() for line in text[:_REACH].splitlines())
    plain = (line for line in lines if line and not _HEADING.match(line))
    return next(errors_in(text), None) or shortened(next(plain, ""))


def last_error(text: str) -> str:
    """Go prints what a test logs as it prints its errors, and a test ends with its error."""
    errors = list(errors_in(text))
    return next((error for error in errors if error.startswith("panic: ")), "".join(errors[-1:]))


def shortened(error: str) -> str:
    return " ".join(bare_lines(error[: 4 * _LONGEST]).split())[:_LONGEST]
