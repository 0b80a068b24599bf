"""Files of expected answers, which evaluation, validation and training read."""

from flakymine.learning.label_files.files import LabelledSource, read_fields, read_labelled
from flakymine.learning.label_files.matching import MessageIndex
from flakymine.learning.label_files.rows import LabelledRow

__all__ = ["LabelledRow", "LabelledSource", "MessageIndex", "read_fields", "read_labelled"]
