"""What test results say, and what the talk says of a red build."""

from flakymine.analysis.ci.rates import failure_rates, unreported_flakes

__all__ = ["failure_rates", "unreported_flakes"]
