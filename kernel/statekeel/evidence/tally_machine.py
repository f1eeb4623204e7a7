"""A memory's tally, as a machine.

Its commands are a piece of evidence, and the retraction of a correction. A set of every id would
grow for ever, so the tally has none: execute each command under the id that `repeats` gives it,
and the store catches a second one.
"""

from fractions import Fraction
from operator import attrgetter
from typing import Final, TypeAlias

from attrs import evolve, frozen

from statekeel.core import (
    Accepted,
    Decision,
    Machine,
    Rejected,
    history_invariant,
    invariant,
    must_accept,
    must_reject,
    on,
    row,
    step_invariant,
    witness,
)
from statekeel.evidence.commands import Retract
from statekeel.evidence.events import Retracted
from statekeel.evidence.pieces import KINDS, Evidence, Kind
from statekeel.evidence.tally import NEUTRAL, SESSIONS_COUNTED, USES_COUNTED, Tally, with_session
from statekeel.evidence.tally_model import MODEL


@frozen
class Counted:
    """The tally has one more piece of evidence of that kind, from that session."""

    kind: Kind
    session: str


TallyCommand: TypeAlias = Evidence | Retract
TallyEvent: TypeAlias = Counted | Retracted
After: TypeAlias = Accepted[Tally, TallyEvent]
Summary: TypeAlias = tuple[tuple[int, ...], tuple[str, ...]]

_counts: Final = attrgetter(*KINDS)


def count(tally: Tally, piece: Evidence) -> Decision[TallyEvent]:
    if not (piece.id and piece.memory and piece.session):
        return Rejected("missing_id", "evidence needs an id, a memory and a session")
    if piece.at_ms < 0:
        return Rejected("invalid_time", "a time can't be before 1970")
    return (Counted(piece.kind, piece.session),)


def retract(tally: Tally, command: Retract) -> Decision[TallyEvent]:
    if not tally.correction:
        return Rejected("nothing_to_retract", "that memory has no correction")
    return (Retracted(command.id),)


def retracted(tally: Tally, event: Retracted) -> Tally:
    return evolve(tally, correction=tally.correction - 1)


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


@step_invariant("A piece of evidence adds exactly one to the total.", on=Evidence)
def evidence_counts_once(before: Tally, piece: Evidence, after: After) -> bool:
    return after.state.total == before.total + 1


@invariant("Importance is from 0 to 0.8.")
def importance_is_bounded(tally: Tally) -> bool:
    return 0 <= tally.importance <= 800_000


@step_invariant("A correction never raises a memory's importance.", on=Evidence)
def correcting_turn_never_raises_importance(before: Tally, piece: Evidence, after: After) -> bool:
    return piece.kind != "correction" or after.state.importance <= before.importance


@invariant(
    "Importance is 0.5 + 0.15 * sessions/3 + 0.15 * uses/4 - 0.5 * corrections/(all evidence but "
    "seen), to the nearest millionth.",
    costly=True,
)
def importance_follows_the_formula(tally: Tally) -> bool:
    uses = min(tally.success + tally.reuse, 4)
    tested = tally.read + tally.cite + tally.reuse + tally.success + tally.correction
    earned = Fraction(15, 100) * (Fraction(len(tally.sessions), 3) + Fraction(uses, 4))
    exact = (1 - Fraction(tally.correction, tested or 1)) / 2 + earned
    return -1 < 2 * (tally.importance - exact * 10**6) <= 1


@history_invariant(
    "A tally follows from how many pieces it had of each kind, less the corrections that were "
    "retracted, and the set of their sessions.",
    start=((0,) * len(KINDS), ()),
    canonical=lambda summary, tally: None,  # While this holds, the summary is the tally itself.
)
def order_does_not_matter(
    summary: Summary, before: Tally, command: TallyCommand, after: After
) -> tuple[bool, Summary]:
    counts, sessions = list(summary[0]), summary[1]
    if isinstance(command, Retract):
        counts[KINDS.index("correction")] -= 1
    else:
        counts[KINDS.index(command.kind)] += 1
        if command.kind != "correction":
            sessions = tuple(sorted({*sessions, command.session})[:SESSIONS_COUNTED])
    summary = (tuple(counts), sessions)
    return min(counts) >= 0 and summary == (_counts(after.state), after.state.sessions), summary


@must_reject("Evidence needs an id, a memory and a session.", on=Evidence, code="missing_id")
def evidence_needs_its_ids(tally: Tally, piece: Evidence) -> bool:
    return "" in (piece.id, piece.memory, piece.session)


@must_reject("No evidence is dated before 1970.", on=Evidence, code="invalid_time")
def evidence_is_after_1970(tally: Tally, piece: Evidence) -> bool:
    return piece.at_ms <= -1


@must_reject("With no correction, nothing is retracted.", on=Retract, code="nothing_to_retract")
def only_a_correction_is_retracted(tally: Tally, command: Retract) -> bool:
    return tally.correction == 0


@must_accept("Any other evidence is counted, and any correction can be retracted.")
def sound_evidence_is_counted(tally: Tally, command: TallyCommand) -> bool:
    if isinstance(command, Retract):
        return tally.correction > 0
    return all((command.id, command.memory, command.session)) and command.at_ms >= 0


@witness("Corrections bring a memory below one that has no evidence.")
def corrections_sink_a_memory(before: Tally, command: TallyCommand, after: After) -> bool:
    return after.state.importance < NEUTRAL < before.importance


@witness("A smaller session takes the place of a larger one.")
def a_session_is_displaced(before: Tally, command: TallyCommand, after: After) -> bool:
    return not {*before.sessions} <= {*after.state.sessions}


@witness("A success or a reuse past the fourth is counted.")
def uses_pass_their_cap(before: Tally, command: TallyCommand, after: After) -> bool:
    return after.state.success + after.state.reuse > USES_COUNTED


TALLY = Machine[Tally, TallyCommand, TallyEvent](
    name="tally",
    initial=Tally(),
    commands=TallyCommand,
    events=TallyEvent,
    table=(row("counting", Evidence, count), row("counting", Retract, retract)),
    reducers=(on(Counted, counted), on(Retracted, retracted)),
    invariants=(
        evidence_counts_once,
        importance_is_bounded,
        correcting_turn_never_raises_importance,
        importance_follows_the_formula,
        order_does_not_matter,
        evidence_needs_its_ids,
        evidence_is_after_1970,
        only_a_correction_is_retracted,
        sound_evidence_is_counted,
    ),
    witnesses=(corrections_sink_a_memory, a_session_is_displaced, uses_pass_their_cap),
    model=MODEL,
)
