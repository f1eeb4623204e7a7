"""What has happened in a session."""

from typing import TypeAlias

from attrs import frozen

from statekeel.evidence.pieces import Evidence


@frozen
class Opened:
    """The stream belongs to that session."""

    session: str


@frozen
class Noted:
    """Evidence for a memory's tally. `at_ms` is the host's clock."""

    evidence: Evidence
    at_ms: int


# These two are there even when no evidence is, so that the history shows every turn.
@frozen
class Observed:
    """A user's message was judged, and was or wasn't a correction. Its text isn't kept."""

    turn_key: str
    correction: bool


@frozen
class Succeeded:
    """A turn ended in success."""

    turn_key: str


@frozen
class Retracted:
    """The correction with this evidence id no longer counts."""

    id: str


Event: TypeAlias = Opened | Noted | Observed | Succeeded | Retracted
