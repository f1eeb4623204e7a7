"""What has happened in a session."""

from typing import TypeAlias

from attrs import frozen

from statekeel.evidence.pieces import Evidence


@frozen
class Opened:
    session: str


@frozen
class Noted:
    """Evidence for a memory's tally. `at_ms` is the host's clock."""

    evidence: Evidence
    at_ms: int


# These two are there even when no evidence is, so that the history shows every turn.
@frozen
class Observed:
    turn_key: str
    correction: bool


@frozen
class Succeeded:
    turn_key: str


@frozen
class Retracted:
    """The correction with this evidence id no longer counts."""

    id: str


Event: TypeAlias = Opened | Noted | Observed | Succeeded | Retracted
