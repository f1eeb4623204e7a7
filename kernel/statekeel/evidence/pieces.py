"""A piece of evidence: one thing that happened to one memory."""

from hashlib import sha256
from typing import Final, Literal, get_args

from attrs import frozen

Kind = Literal["seen", "read", "cite", "reuse", "success", "correction"]

KINDS: Final[tuple[Kind, ...]] = get_args(Kind)


@frozen
class Cause:
    """Why a correction fell on its memory: a read or a cite, or else the message named it."""

    by: Literal["read", "cite", "name"]
    evidence_id: str | None = None
    at_ms: int | None = None


@frozen
class Evidence:
    """It is never rewritten, and its `id` counts once."""

    id: str
    kind: Kind
    memory: str
    session: str
    workspace: str
    at_ms: int
    cause: Cause | None = None


def digest(*parts: str) -> str:
    # No UTF-8 text has the byte FF, so two lists of parts never run together into one.
    return sha256(b"\xff".join([part.encode() for part in parts])).hexdigest()[:32]
