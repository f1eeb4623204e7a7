"""A memory's tally, as a machine.

Its one command is a piece of evidence. A set of every id would grow for ever, so the tally has
none: execute each piece under its own id as the command id, and the store catches repeats.
"""

from operator import attrgetter
from typing import Final, TypeAlias

from attrs import frozen

from statekeel.core import (
    Accepted,
    Bound,
    Decision,
    Machine,
    Model,
    Rejected,
    history_invariant,
    invariant,
    on,
    row,
    step_invariant,
    witness,
)
from statekeel.evidence.pieces import KINDS, Evidence, Kind
from statekeel.evidence.tally import NEUTRAL, SESSIONS_COUNTED, USES_COUNTED, Tally, with_session


@frozen
class Counted:
    kind: Kind
    session: str


After: TypeAlias = Accepted[Tally, Counted]
Summary: TypeAlias = tuple[tuple[int, ...], tuple[str, ...]]

_counts: Final = attrgetter(*KINDS)


def count(tally: Tally, piece: Evidence) -> Decision[Counted]:
    if not (piece.id and piece.memory and piece.session):
        return Rejected("missing_id", "evidence needs an id, a memory and a session")
    if piece.at_ms < 0:
        return Rejected("invalid_time", "a time can't be before 1970")
    return (Counted(piece.kind, piece.session),)


def counted(tally: Tally, event: Counted) -> Tally:
    kind = event.kind
    return Tally(
        tally.seen + (kind == "seen"),
        tally.read + (kind == "read"),
        tally.cite + (kind == "cite"),
        tally.reuse + (kind == "reuse"),
        tally.success + (kind == "success"),
        tally.correction + (kind == "correction"),
        with_session(tally.sessions, kind, event.session),
    )


@step_invariant("A piece of evidence adds exactly one to the total.")
def evidence_counts_once(before: Tally, piece: Evidence, after: After) -> bool:
    return after.state.total == before.total + 1


@invariant("Importance is from 0 to 0.8.")
def importance_is_bounded(tally: Tally) -> bool:
    return 0 <= tally.importance <= 800_000


@step_invariant("A correction never raises a memory's importance.")
def correcting_turn_never_raises_importance(before: Tally, piece: Evidence, after: After) -> bool:
    return piece.kind != "correction" or after.state.importance <= before.importance


@history_invariant(
    "A tally follows from how many pieces it had of each kind, and the set of their sessions.",
    start=((0,) * len(KINDS), ()),
)
def order_does_not_matter(
    summary: Summary, before: Tally, piece: Evidence, after: After
) -> tuple[bool, Summary]:
    counts, sessions = list(summary[0]), summary[1]
    counts[KINDS.index(piece.kind)] += 1
    if piece.kind != "correction":
        sessions = tuple(sorted({*sessions, piece.session})[:SESSIONS_COUNTED])
    summary = (tuple(counts), sessions)
    return summary == (_counts(after.state), after.state.sessions), summary


@witness("Corrections bring a memory below one that has no evidence.")
def corrections_sink_a_memory(before: Tally, piece: Evidence, after: After) -> bool:
    return after.state.importance < NEUTRAL < before.importance


@witness("A smaller session takes the place of a larger one.")
def a_session_is_displaced(before: Tally, piece: Evidence, after: After) -> bool:
    return not {*before.sessions} <= {*after.state.sessions}


@witness("A success or a reuse past the fourth is counted.")
def uses_pass_their_cap(before: Tally, piece: Evidence, after: After) -> bool:
    return after.state.success + after.state.reuse > USES_COUNTED


# By code point U+FF21 is below U+1F600, and in UTF-16 it is above: a port must notice.
_SESSIONS: Final = ("a", "b", "\uff21", "\U0001f600")
_PIECES: Final = (
    *(Evidence("e", "seen", "m", session, "", 0) for session in _SESSIONS),
    *(Evidence("e", kind, "m", "a", "", 0) for kind in KINDS[1:]),
    Evidence("e", "correction", "m", "b", "", 0),
    Evidence("", "seen", "m", "a", "", 0),
    Evidence("e", "seen", "m", "a", "", -1),
)

TALLY = Machine[Tally, Evidence, Counted](
    name="tally",
    initial=Tally(),
    commands=Evidence,
    events=Counted,
    table=(row("counting", Evidence, count),),
    reducers=(on(Counted, counted),),
    invariants=(
        evidence_counts_once,
        importance_is_bounded,
        correcting_turn_never_raises_importance,
        order_does_not_matter,
    ),
    witnesses=(corrections_sink_a_memory, a_session_is_displaced, uses_pass_their_cap),
    model=Model(lambda _: _PIECES, bounds=(Bound("pieces", 6, lambda tally: tally.total),)),
)
