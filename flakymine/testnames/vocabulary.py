"""Which words name tests, which name what holds them, and which only look the part."""

from __future__ import annotations

import re
from functools import lru_cache


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


_FUNCTION = re.compile(r"test(?:_+[^\W_]|[A-Z0-9])\w*|should(?:_\w+_|[A-Z]\w*[a-z][A-Z])\w+")
_CLASS_BY_SUFFIX = re.compile(
    r"[A-Z]\w*(?:Tests?|TestCase|TestBase|Suite|Spec|ITCase|(?<=[a-z0-9])IT)"
    r"(?:[0-9_]\w*|CPU|CUDA|XPU|MPS)?|[A-Z]\w*[a-z]Test(?:With|On|For)[A-Z]\w*"
    # An abbreviation may stand before `IT`, but `OrcJIT` and `MaxLIMIT` only end so.
    r"|[A-Z][A-Za-z0-9]*[a-z][A-Za-z0-9]*?[A-Z]{2}(?<!LIM|OMM|UBM|AUD|SPL|.IN|.WA|.EX|.UN|.ED|..J)IT"
)
_CLASS_BY_PREFIX = re.compile(
    r"(?:IT?|Integration)?Test_?[A-Z0-9]\w+|Test_[a-z]\w+|IT[A-Z][a-z]\w+"
)
_MODULE = re.compile(r"test_\w+|\w+_(?:unit|d|i)?(?:tests?|spec)|tests|[a-z]\w*_SUITE")
_TARGET = re.compile(r"(?![a-z0-9]+-tests$|compile-|run-)[a-z][\w-]*[_-](?:unit|d|i)?tests?")
# Bitcoin Core's convention for the scripts of its functional tests, which its forks share.
_SCRIPT = re.compile(r"(?:feature|interface|mempool|mining|p2p|rpc|tool|wallet)_[a-z0-9_]+")
_WORD_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\W\x00-\x7f]+")

IDENTIFIER = re.compile(r"\w*?(?:[A-Za-z0-9]_[A-Za-z0-9]|[a-z][A-Z])\w*")
_NO_TEST = re.compile(
    r"(?:Exception|Error|Warning)$|^(?:assert|wait_|x86_)|^[A-Z0-9_]+$|_$|^[a-z_:]+::[A-Z][^:]*$"
)
_BASE_CLASS = re.compile(r"Abstract|Base(?:Test|IT|$)|FunSuite|TestCase$|TestRule|TestUtil")

_TEST_WORDS = word_set("test tests testing spec suite it case cases unittest")
# A name made of these alone is a framework's, a helper's, a kind of test or a template's blank.
_SCAFFOLDING = word_set(
    """
    util utils utility utilities helper helpers framework runner harness base common support lib
    wrapper decorator fn func function method class module name body impl internal abstract
    parameterized parametrized instantiated before after each all setup teardown do
    ng j junit py pytest nose scala fun any flat word funsuite boost google g d dunit gradle maven
    unit integration functional regression smoke acceptance end to e flaky flakey failing ci re pre
    post non my your some the a this
    foo bar baz qux xxx xyz x c example skip disable disabled bitcoin qt
    small medium large containers cross sub self
    """
)
# `test_dir` and `TestResult` are mostly variables and types, but `ConfigTest` is a test.
_EVERYDAY = _SCAFFOLDING | word_set(
    """
    file files dir directory folder path names id ids data result results report reports output
    outputs log logs env environment context ctx config conf args arg params param options info list
    fixture fixtures main run runs running execute executor invoke invocation engine task plan rule
    watcher listener descriptor statement template factory instance failure failures failed fail
    exception error aborted timed out node shell sample new only enable enabled no mvn java python
    js api wrap wrapped load stress compile performance perf doc resources
    timeout timeouts ignore pattern patterns regex cpp go auto
    """
)
_HOOKS = word_set(
    """
    setup teardown setupclass teardownclass setupmodule teardownmodule setupsuite teardownsuite
    setupbeforeclass teardownafterclass before after beforeall afterall beforeeach aftereach
    beforeclass afterclass beforemethod aftermethod beforetest aftertest classmethod init clinit
    initializationerror executionerror testbody runtest cleanup class main unknown
    """
)
_OF_UTILITIES = re.compile(r"[A-Z]\w*(?:Tests?|Suite|Spec|IT)|Test(?!\w*Test)\w+Utils?")
_TEST_FOLDERS = re.compile(r"(?:\w+[-_])?(?:[di]|unit)?tests?|specs?|__tests__|e2e|qa|testsuite")


def is_identifier(word: str) -> bool:
    """Whether a word is in camel or snake case, and so is no word of English."""
    return IDENTIFIER.fullmatch(word) is not None and not _NO_TEST.search(word)


def is_no_test(word: str) -> bool:
    """An error, a constant, a type or a helper, whatever the words around it say."""
    return _NO_TEST.search(word) is not None or is_scaffolding(word)


def is_base_class(word: str) -> bool:
    return _BASE_CLASS.search(word) is not None


def is_function(word: str) -> bool:
    return _FUNCTION.fullmatch(word) is not None


@lru_cache(maxsize=4096)
def is_class(word: str) -> bool:
    return ends_like_class(word) or begins_like_class(word)


def ends_like_class(word: str) -> bool:
    return _CLASS_BY_SUFFIX.fullmatch(word) is not None


def begins_like_class(word: str) -> bool:
    """`TestPool` is a class in Java and Python, and a function in Go."""
    return _CLASS_BY_PREFIX.fullmatch(word) is not None


def is_module(word: str) -> bool:
    return _MODULE.fullmatch(word) is not None


def is_target(word: str) -> bool:
    return _TARGET.fullmatch(word) is not None


def is_script(word: str) -> bool:
    return _SCRIPT.fullmatch(word) is not None


def is_test_folder(word: str) -> bool:
    return _TEST_FOLDERS.fullmatch(word) is not None


def is_hook(word: str) -> bool:
    """Set-up, tear-down and private helpers, whose failure is the failure of their class."""
    return word.startswith("_") or word.replace("_", "").rstrip("0123456789").lower() in _HOOKS


@lru_cache(maxsize=4096)
def is_scaffolding(word: str) -> bool:
    """Whether a name is a helper's, a framework's or a placeholder, wherever it stands."""
    parts = _own_parts(word)
    if _SCAFFOLDING.issuperset(parts):
        return True
    # `FileUtilsTest` and `TestFileUtils` test what `FileTestUtils` would help to test.
    is_tested = _OF_UTILITIES.fullmatch(word) is not None
    return parts[-1] in ("util", "utils", "helper", "helpers") and not is_tested


@lru_cache(maxsize=4096)
def is_generic(word: str) -> bool:
    """Whether a name is too ordinary to be taken for a test when nothing else says it is one."""
    if is_scaffolding(word) or word in ("ITest", "ITests"):
        return True
    return not ends_like_class(word) and _EVERYDAY.issuperset(_own_parts(word))


def _own_parts(word: str) -> list[str]:
    parts = map(str.lower, _WORD_PART.findall(word))
    return [part for part in parts if part not in _TEST_WORDS]
