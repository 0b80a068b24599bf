"""Checking a study's incidents by hand: sheets, agreement, precision and corrections."""

from flakymine.learning.validation.agreement import agreement, disagreements
from flakymine.learning.validation.result import Validation, validate

__all__ = ["Validation", "agreement", "disagreements", "validate"]
