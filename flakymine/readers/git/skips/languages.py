"""How each language defines a test and marks it as skipped.

The patterns see one line at a time, without its indentation, and with comments and the insides of
strings blanked out. A marker with a `condition` or `case` group applies only on some runs.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache

_NEVER = re.compile(r"(?!)")
_ANYTHING = re.compile("")


@dataclass(frozen=True, slots=True, eq=False)
class Language:
    words: tuple[str, ...]
    """Every marker holds one of these."""
    comments_and_strings: re.Pattern[str]
    definitions: tuple[re.Pattern[str], ...]
    """Groups: `name` or `container`, and optionally `suite`, `skip` and `condition`."""
    annotation: re.Pattern[str] = _NEVER
    """A marker that applies to the next definition."""
    statement: re.Pattern[str] = _NEVER
    """A marker that applies to the definition, or else the file, that it stands in."""
    marker_list: re.Pattern[str] = _NEVER
    """The start of a statement whose markers are on the lines below."""
    test_name: re.Pattern[str] = _ANYTHING
    set_up: re.Pattern[str] = _NEVER
    """A function whose skip applies to the whole class or file."""
    may_define: re.Pattern[str] = _NEVER
    """The start of a definition whose name a formatter may have moved to the next line."""

    def definition_in(self, code: str) -> re.Match[str] | None:
        for pattern in self.definitions:
            if found := pattern.search(code):
                return found
        return None


def _quoted(quote: str) -> str:
    return rf"{quote}(?:[^{quote}\\\n]++|\\.)*+{quote}?"


def _between(start: str, end: str) -> str:
    return rf"{start}.*?(?:{end}|\Z)"


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.DOTALL)


_C_COMMENTS = (r"//[^\n]*", _between(r"/\*", r"\*/"))
# Not any quoted text: a Rust lifetime and a Scala symbol have one quote only.
_CHARACTER = r"'(?:[^'\\\n]|\\.)'"
_RAW_BLOCK = _between('"""', '"""')
_BACKTICKS = _between("`", "`")
_TITLE = r"""\s*["'`]+(?P<{}>[^"'`]+)["'`]"""

PYTHON = Language(
    words=("skip", "Skip", "xfail", "expectedFailure", "nottest", "__test__", "@ignore"),
    comments_and_strings=_any_of(
        r"#[^\n]*", _RAW_BLOCK, _between("'''", "'''"), _quoted('"'), _quoted("'")
    ),
    definitions=(re.compile(r"(?:async +)?def +(?P<name>\w+)|class +(?P<container>\w+)"),),
    annotation=re.compile(
        r"^@(?:\w+\.)*(?:(?:skip|SkipTest|nottest|xfail|expectedFailure|ignore)\b"
        r"|(?P<condition>skip(?:if|If|Unless|_if|_unless|_on|On|For)\w*))"
        r"|\b(?P<case>marks) *= *\[?(?:pytest\.)?mark\.(?:skip|xfail)"
    ),
    statement=re.compile(
        r"\b(?:pytest\.(?:skip|xfail)\(|self\.skipTest\(|raise +(?:\w+\.)*SkipTest\b)"
        r"|^__test__ *= *False|^pytestmark *=.{0,200}?\bmark\.(?:skip\b|(?P<condition>skipif))"
    ),
    marker_list=re.compile(r"^pytestmark *= *[\[(]$"),
    test_name=re.compile(r"(?:^|_)test", re.IGNORECASE),
    set_up=re.compile(r"set_?up(?:_?(?:class|method|module))?", re.IGNORECASE),
)

_JVM_CLASS = re.compile(r"(?<![.\w:])(?:class|object|trait|interface) +(?P<container>\w+)")
_JVM_ANNOTATION = re.compile(
    r"@(?:\w+\.)*(?:(?:Ignore|Disabled|AwaitsFix|BadApple)\b"
    r"|(?P<condition>Disabled(?:On|If|For|In)\w+))"
    r"|(?:^|@Test *\(.{0,200}?)\benabled *= *false(?= *(?:[,)]|$))"
)
_JVM_ASSUMPTION = re.compile(
    r"\bAssumptions\.abort\(|\bassume(?:True\((?:\"_*\",)? *false\b|False\((?:\"_*\",)? *true\b"
    r"|(?P<condition>True|False|That)\()"
    r"|\bthrow new SkipException\("
)
JAVA = Language(
    words=(
        "Ignore",
        "Disabled",
        "AwaitsFix",
        "BadApple",
        "enabled",
        "assume",
        "abort(",
        "SkipException",
    ),
    comments_and_strings=_any_of(*_C_COMMENTS, _RAW_BLOCK, _quoted('"'), _CHARACTER),
    definitions=(
        _JVM_CLASS,
        re.compile(r"\b(?:void|fun|def) +[`\"]?(?P<name>(?<=[`\"])[^`\"]+|\w+)[`\"]? *[(:={]"),
        # Any other member, so that it takes its own annotations.
        re.compile(r"\b(?:public|protected|private) [^=(;]{0,200}?(?P<name>\b\w+) *[(=;]"),
        re.compile(r"^[A-Z][\w.]*(?:<[^=(]{1,200}>)?(?:\[\])* +(?P<name>\w+) *[(=;]"),
    ),
    annotation=_JVM_ANNOTATION,
    statement=_JVM_ASSUMPTION,
    set_up=re.compile(r"(?:set_?up|before)\w*", re.IGNORECASE),
    may_define=re.compile(r" void$"),
)

SCALA = Language(
    words=(*JAVA.words, "ignore"),
    comments_and_strings=JAVA.comments_and_strings,
    definitions=(
        re.compile(r"^(?:test\w*|it|(?P<skip>ignore))\(" + _TITLE.format("name")),
        re.compile(r"^describe\(" + _TITLE.format("container")),
        re.compile(
            r'^(?:(?:it|they|"[^"]*"|(?P<skip>ignore)) +(?:should|must|can) +)?'
            r'"(?P<name>[^"]+)" +in\b'
        ),
        re.compile(
            r'^(?:(?:it|they|"[^"]*") +(?:should|must|can) +)?"(?P<name>[^"]+)" +(?P<skip>ignore)\b'
        ),
        *JAVA.definitions[:2],
    ),
    annotation=_JVM_ANNOTATION,
    statement=_JVM_ASSUMPTION,
    set_up=JAVA.set_up,
    may_define=re.compile(r"^(?:test|it|ignore|describe)"),
)

GO = Language(
    words=("Skip", "skip."),
    comments_and_strings=_any_of(*_C_COMMENTS, _BACKTICKS, _quoted('"'), _CHARACTER),
    definitions=(re.compile(r"^func (?:\(\w* ?\*?(?P<suite>\w+)\) )?(?P<name>\w+)"),),
    statement=re.compile(
        r"(?:\b[tbsc][bt]?|\bsuite|\.T\(\))\.Skip(?:f|Now)?\(|\btestenv\.SkipFlaky\(|\bskip\.WithIssue\("
        r"|\bskip\.(?P<condition>Under\w+|If)\("
    ),
    test_name=re.compile(r"^(?:Test|Benchmark|Fuzz|Example)"),
)

RUST = Language(
    words=("[ignore", " ignore", ",ignore"),
    marker_list=re.compile(r"^#\[cfg_attr\($"),
    comments_and_strings=_any_of(
        *_C_COMMENTS, _between('r#+"', '"#'), r'"(?:[^"\\]++|\\.)*+"?', _CHARACTER
    ),
    definitions=(re.compile(r"\bfn +(?P<name>\w+)|\bmod +(?P<container>\w+) *\{"),),
    annotation=re.compile(r"#\[(?:ignore\b|cfg_attr\((?P<condition>.{1,200}?), *ignore\b)"),
)

CPP = Language(
    words=("DISABLED_", "GTEST_SKIP"),
    comments_and_strings=JAVA.comments_and_strings,
    definitions=(
        re.compile(
            r"^[A-Z_]{0,40}TEST(?:_[A-Z]+)?\((?=(?P<skip>[^()]*\bDISABLED_)?)"
            r"\s*(?:DISABLED_)?(?P<suite>\w+),\s*(?:DISABLED_|MAYBE_)?(?P<name>\w+)"
        ),
    ),
    annotation=re.compile(r"^# *define +(?P<condition>MAYBE_)\w+ +DISABLED_"),
    statement=re.compile(r"\bGTEST_SKIP\("),
    may_define=re.compile(r"TEST"),
)

_JS_SKIP = r"(?:\.(?:only|concurrent|serial))?(?:\.(?P<{}>skip|fixme))?(?:\.each\(.{{0,300}}?\))?\("
JAVASCRIPT = Language(
    words=(".skip", "skip:", ".fixme", "xit(", "xtest(", "xdescribe(", "xcontext("),
    comments_and_strings=_any_of(*_C_COMMENTS, _BACKTICKS, _quoted('"'), _quoted("'")),
    definitions=(
        # Node's own runner takes the marker as an option.
        re.compile(
            r"^(?:it|test)\(" + _TITLE.format("name") + r", *\{[^{}]{0,200}\b(?P<skip>skip): *"
            r"(?:true\b|[\"'`]|(?!false\b)(?P<condition>[\w!]))"
        ),
        re.compile(
            r"^(?:it|test)\.(?P<skip>skipIf)\((?P<condition>.{1,200}?)\)\(" + _TITLE.format("name")
        ),
        re.compile(r"^(?:it|test|specify)" + _JS_SKIP.format("skip") + _TITLE.format("name")),
        re.compile(r"^(?P<skip>x)(?:it|test)\(" + _TITLE.format("name")),
        re.compile(
            r"^(?:(?:test\.)?describe|context|suite)"
            + _JS_SKIP.format("skip")
            + _TITLE.format("container")
        ),
        re.compile(r"^describe" + _JS_SKIP.format("skip") + r"(?P<container>\w+)(?:\.name)?,"),
        re.compile(r"^(?P<skip>x)(?:describe|context)\(" + _TITLE.format("container")),
    ),
    statement=re.compile(r"\b(?:this|t|test)\.(?:skip|fixme)\((?:\)|(?P<condition>[\w!]))"),
    may_define=re.compile(r"^x?(?:it|test|specify|describe|context|suite)"),
)

_BY_SUFFIX = {
    suffix: language
    for language, suffixes in (
        (PYTHON, "py"),
        (JAVA, "java kt groovy"),
        (SCALA, "scala"),
        (GO, "go"),
        (RUST, "rs"),
        (CPP, "cc cpp cxx cu h hpp mm"),
        (JAVASCRIPT, "js jsx mjs cjs ts tsx mts"),
    )
    for suffix in suffixes.split()
}
_OTHER_SUFFIXES = frozenset(
    "bats c clj cs dart erl ex exs feature fs hs jl lua m php pl pyx R rb sh swift t vim".split()  # noqa: SIM905
)
_TEST_PATH = re.compile(r"(?i:test|spec|e2e)|\.cy\.|(?:IT|ITCase|Suite)\.|\.rs$")
_OTHER_PEOPLES_CODE = re.compile(r"(?:^|/)(?:vendor|node_modules|third[_-]?party|3rdparty)/")


@lru_cache(1 << 14)
def language_of(path: str) -> Language | None:
    """The language of a file that may hold the project's own tests."""
    language = _BY_SUFFIX.get(path.rpartition(".")[2])
    return language if language and is_test_file(path) else None


def is_test_file(path: str) -> bool:
    """Whether it is source code, in any language, that may hold the project's own tests."""
    suffix = path.rpartition(".")[2]
    is_code = suffix in _BY_SUFFIX or suffix in _OTHER_SUFFIXES
    return is_code and bool(_TEST_PATH.search(path)) and not _OTHER_PEOPLES_CODE.search(path)
