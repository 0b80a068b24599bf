"""Find the names of tests in titles, prose and logs, and say when two name the same test."""

from flakymine.testnames.finding import find_tests, parse_name, spelled
from flakymine.testnames.identity import (
    Identity,
    contains,
    covers,
    match_spelling,
    name_of,
    resolve_tests,
)
from flakymine.testnames.records import Mention, TestName
from flakymine.testnames.selection import innermost, may_be_class, subject_tests

__all__ = [
    "Identity",
    "Mention",
    "TestName",
    "contains",
    "covers",
    "find_tests",
    "innermost",
    "match_spelling",
    "may_be_class",
    "name_of",
    "parse_name",
    "resolve_tests",
    "spelled",
    "subject_tests",
]
