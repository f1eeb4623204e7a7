"""What a host tells a session. No command has a place for a user's words.

`at_ms` is the host's clock, which alone decides what is forgotten. `dated_ms` is when the thing
happened, if that was some other time. So one wild timestamp can't empty a session's window.
"""

from typing import Literal, TypeAlias

from attrs import frozen

from statekeel.evidence.attribution import WINDOW_MS
from statekeel.evidence.pieces import Kind, digest


@frozen
class Turn:
    """`id` is the host's, and tells this turn from the others of its session and workspace."""

    session: str
    workspace: str
    id: str

    def key(self, *parts: str) -> str:
        """A digest that names this turn, or with `parts` something within it."""
        return digest(self.session, self.workspace, self.id, *parts)

    def evidence_id(self, kind: Kind, memory: str) -> str:
        """It leaves the time out, so a turn gives a memory each kind of evidence once."""
        return f"ev_{self.key(kind, memory)}"


@frozen
class Record:
    """The agent did something with a memory."""

    turn: Turn
    kind: Literal["seen", "read", "cite", "reuse"]
    memory: str
    at_ms: int
    dated_ms: int | None = None


@frozen
class Observe:
    """The user sent a message, which is a correction if it had any `phrases` of one.

    It had the ids of the known memories in `named`, and as many other ids as `unknown` says.
    `about` has the only memories that its words could be about, or is None if they could be
    about any.
    """

    turn: Turn
    phrases: int
    at_ms: int
    named: tuple[str, ...] = ()
    unknown: int = 0
    dated_ms: int | None = None
    window_ms: int = WINDOW_MS
    about: tuple[str, ...] | None = None


@frozen
class Succeed:
    """The host judges that the turn went well."""

    turn: Turn
    at_ms: int
    dated_ms: int | None = None
    window_ms: int = WINDOW_MS


@frozen
class Retract:
    """The correction with this evidence id was false. Its session and its tally are both told."""

    id: str


TurnCommand: TypeAlias = Record | Observe | Succeed
Command: TypeAlias = TurnCommand | Retract


def time_of(command: TurnCommand) -> int:
    """When the thing happened."""
    return command.at_ms if command.dated_ms is None else command.dated_ms
