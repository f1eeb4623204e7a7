"""What all of a memory's evidence comes to, and the importance that follows from it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Final, Literal, Protocol

from attrs import Factory, define, frozen

from statekeel.evidence.pieces import KINDS, Kind

ONE: Final = 1_000_000
"""Importance is exact, in millionths."""
NEUTRAL: Final = ONE // 2
SESSIONS_COUNTED: Final = 3
USES_COUNTED: Final = 4


@frozen
class Tally:
    """Six counts and three ids, however long the history. `a + b` merges two disjoint logs.

    importance = 0.5 + 0.15 * sessions/3 + 0.15 * uses/4 - 0.5 * correction/tested
    """

    seen: int = 0
    read: int = 0
    cite: int = 0
    reuse: int = 0
    success: int = 0
    correction: int = 0
    sessions: tuple[str, ...] = ()
    """The smallest three, so that which are kept doesn't depend on the order they came in.

    A correction's session is left out, or a correction could raise the importance.
    """
    phase: Literal["counting"] = "counting"

    @property
    def counts(self) -> dict[Kind, int]:
        """How many pieces of evidence there are of each kind."""
        return {kind: getattr(self, kind) for kind in KINDS}

    @property
    def total(self) -> int:
        """How many pieces of evidence there are in all."""
        return self.seen + self.read + self.cite + self.reuse + self.success + self.correction

    @property
    def tested(self) -> int:
        """All evidence but `seen`. Lying unused in a prompt doesn't put a memory to the test."""
        return self.total - self.seen

    @property
    def uses(self) -> int:
        """The successes and reuses, up to the most that count."""
        return min(self.success + self.reuse, USES_COUNTED)

    @property
    def terms(self) -> tuple[int, int, int]:
        """What sessions, uses and corrections each add to the importance. Halves round up."""
        tested = self.tested
        return (
            50_000 * len(self.sessions),
            37_500 * self.uses,
            tested and (tested - ONE * self.correction) // (2 * tested),
        )

    @property
    def importance(self) -> int:
        """In millionths, from 0 to 800,000."""
        return sum(self.terms, NEUTRAL)

    def __add__(self, other: "Tally") -> "Tally":
        counts = {kind: count + getattr(other, kind) for kind, count in self.counts.items()}
        return _tally(counts, {*self.sessions, *other.sessions})


class Piece(Protocol):
    """As much of an `Evidence` as a tally needs."""

    @property
    def kind(self) -> Kind: ...
    @property
    def id(self) -> str: ...
    @property
    def memory(self) -> str: ...
    @property
    def session(self) -> str: ...


def with_session(sessions: tuple[str, ...], kind: Kind, session: str) -> tuple[str, ...]:
    """A tally's sessions, after a piece of `kind` in `session`."""
    full = len(sessions) == SESSIONS_COUNTED
    if (full and session > sessions[-1]) or session in sessions or kind == "correction":
        return sessions
    return _smallest((*sessions, session))


def aggregate(log: Iterable[Piece]) -> dict[str, Tally]:
    """Each memory's tally. Of a memory's pieces that share an id, the first counts."""
    found = defaultdict[str, _Sums](_Sums)
    for piece in log:
        sums, id_, kind = found[piece.memory], piece.id, piece.kind
        if id_ not in sums.ids:
            sums.ids[id_] = None
            sums.counts[kind] += 1
            sums.sessions = with_session(sums.sessions, kind, piece.session)
    return {memory: _tally(sums.counts, sums.sessions) for memory, sums in found.items()}


def ranked(tallies: Mapping[str, Tally]) -> list[tuple[str, Tally]]:
    """The most important first. Equals are in the code point order of their ids."""
    return sorted(tallies.items(), key=lambda each: (-each[1].importance, each[0]))


def reweight(similarity: float, importance: int) -> float:
    """`similarity`, times 0.5 + 0.5 * importance.

    A negative one is divided instead, so that less importance never raises a score.
    """
    if similarity < 0:
        return similarity * (2 * ONE) / (ONE + importance)
    return similarity * (ONE + importance) / (2 * ONE)


@define
class _Sums:
    """A tally under way. Building a frozen one for every piece would take most of the time."""

    counts: dict[Kind, int] = Factory(lambda: dict.fromkeys(KINDS, 0))
    sessions: tuple[str, ...] = ()
    ids: dict[str, None] = Factory(dict)  # Smaller than a set, and the collector passes over it.


def _tally(counts: Mapping[Kind, int], sessions: Iterable[str]) -> Tally:
    seen, read, cite, reuse, success, correction = (counts[kind] for kind in KINDS)
    return Tally(seen, read, cite, reuse, success, correction, _smallest(sessions))


def _smallest(sessions: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(sessions)[:SESSIONS_COUNTED])
