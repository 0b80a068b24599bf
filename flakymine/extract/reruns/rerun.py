"""What is known of one re-run."""

import msgspec


class Rerun(msgspec.Struct, frozen=True):
    rule: str
    evidence: str
    confidence: float
    jobs: tuple[str, ...] = ()
    started: bool = False
    """The text says that the run was started, as against asking for it."""
    needs_earlier: bool = False
    """The same words start a first run, so they count only from their second use in a thread."""
