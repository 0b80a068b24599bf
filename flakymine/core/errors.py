"""The errors that flakymine raises. Each message is one line that a user can act on."""


class FlakymineError(Exception):
    """Base of every error raised on purpose: bad input, bad configuration, a failed download."""
