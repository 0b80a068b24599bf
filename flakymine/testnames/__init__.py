"""Find the names of tests in titles, prose and logs, and say when two name the same test."""

from flakymine.testnames.cleaning import clean
from flakymine.testnames.finding import find_tests, parse_name, spelled
from flakymine.testnames.identity import (
    Identity,
    contains,
    covers,
    fullest_names,
    innermost,
    is_case,
    match_spelling,
    may_be_class,
    name_of,
    resolve_tests,
)
from flakymine.testnames.records import Mention, TestName

__all__ = [
    "Identity",
    "Mention",
    "TestName",
    "clean",
    "contains",
    "covers",
    "find_tests",
    "fullest_names",
    "innermost",
    "is_case",
    "match_spelling",
    "may_be_class",
    "name_of",
    "parse_name",
    "resolve_tests",
    "spelled",
]
