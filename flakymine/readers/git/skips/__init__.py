"""Find the skip markers that a change adds to tests or removes from them."""

from flakymine.readers.git.skips.changes import Revision, compare_markers
from flakymine.readers.git.skips.diffs import read_diff
from flakymine.readers.git.skips.languages import is_test_file, language_of
from flakymine.readers.git.skips.outline import Source

__all__ = ["Revision", "Source", "compare_markers", "is_test_file", "language_of", "read_diff"]
