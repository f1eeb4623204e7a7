"""What stays the same for the whole of a worker's run."""

from collections.abc import Collection, Mapping
from typing import Final, Literal, TypeAlias

from attrs import field, frozen

from statekeel.core.limits import Limit
from statekeel.worker.claims import Place

ProblemKind: TypeAlias = Literal["failed", "set_aside", "no_handler", "newer_code"]


@frozen(kw_only=True)
class Settings:
    holder: str
    """The name on its leases, which no other run has."""
    kinds: Collection[type]
    """The classes of request that it has handlers for."""
    concurrency: int
    lease_ms: int
    limits: Mapping[type, Limit]


@frozen
class Problem:
    """Something that an operator may need to know. None of these loses any work.

    An attempt `failed`; a stream was `set_aside`; a job has `no_handler` in this worker, and no
    other has taken it; or a stream was written by `newer_code`, and is left to that.
    """

    kind: ProblemKind
    machine: str
    stream: str
    key: str | None
    reason: str
    error: BaseException | None = field(default=None, eq=False, repr=False)

    @staticmethod
    def at(
        place: Place,
        kind: ProblemKind,
        key: str | None,
        reason: str,
        error: BaseException | None = None,
    ) -> "Problem":
        """A problem in the stream that `place` names."""
        return Problem(kind, place[0].name, place[1], key, reason, error)

    def __str__(self) -> str:
        key = "" if self.key is None else f", key {self.key!r}"
        return f"{self.machine} stream {self.stream!r}{key}: {_HEADINGS[self.kind]}: {self.reason}"


_HEADINGS: Final = {
    "failed": "an attempt failed",
    "set_aside": "set aside",
    "no_handler": "left for another worker",
    "newer_code": "left for newer code",
}
