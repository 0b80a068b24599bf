"""Measuring labels, incidents and causes against expected answers."""

from flakymine.learning.evaluation.result import Evaluation
from flakymine.learning.evaluation.run import evaluate
from flakymine.learning.evaluation.sampling import write_sample

__all__ = ["Evaluation", "evaluate", "write_sample"]
