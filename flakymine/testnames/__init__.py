"""Find the names of tests in titles, prose and logs."""

from flakymine.testnames.finding import find_tests, parse_name
from flakymine.testnames.model import Mention, TestName
from flakymine.testnames.selection import innermost, may_be_class, subject_tests

__all__ = [
    "Mention",
    "TestName",
    "find_tests",
    "innermost",
    "may_be_class",
    "parse_name",
    "subject_tests",
]
