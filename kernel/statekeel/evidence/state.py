"""What a chat session remembers. It stays small, however long the session."""

from typing import Final, Literal

from attrs import frozen

from statekeel.evidence.pieces import Evidence

KEEP_MS: Final = 60 * 60_000
MAX_KEPT: Final = 1_000
CORRECTIONS_KEPT: Final = 64
KINDS_KEPT: Final = ("read", "cite", "correction")


@frozen
class Kept:
    """`evidence` is kept for an hour from `since_ms`: the later of its date and its recording."""

    evidence: Evidence
    since_ms: int


@frozen
class State:
    """One session: its recent evidence, by which a correction finds its memory."""

    phase: Literal["new", "open"] = "new"
    session: str | None = None
    pieces: int = 0
    """How much evidence the session has given."""
    recent: tuple[Kept, ...] = ()
    """Reads, cites and corrections, in the order that they were recorded."""
    corrections: tuple[str, ...] = ()
    """The keys of the latest turns whose message was a correction."""

    def recent_in(self, workspace: str) -> list[Evidence]:
        """The recent evidence of one workspace, in the order that it was recorded."""
        return [kept.evidence for kept in self.recent if kept.evidence.workspace == workspace]
