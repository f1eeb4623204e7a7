"""The session machine, with each known incident planted in it."""

from attrs import evolve

from statekeel.core import Rejected
from statekeel.evidence import (
    MACHINE,
    Noted,
    Observe,
    Observed,
    Record,
    Succeed,
    deciders,
    reducers,
)
from statekeel.evidence.attribution import deserving
from statekeel.evidence.commands import time_of
from statekeel.evidence.state import MAX_KEPT
from tests.stateful.planting import with_decider, with_reducer


def rewriting(decide, change):
    """`decide`, with `change(state, command, notes)` in place of the evidence that it gives."""

    def planted(state, command):
        events = decide(state, command)
        if isinstance(events, Rejected):
            return events
        notes = [event for event in events if isinstance(event, Noted)]
        return (*(e for e in events if e not in notes), *change(state, command, notes))

    return planted


def only_by_id(state, command, notes):
    return notes if command.named else []


def blame_every_cite(state, command, notes):
    if command.named or not notes:
        return notes
    recent = state.recent_in(command.turn.workspace)
    others = {*deserving(recent, time_of(command))} - {notes[0].evidence.memory}
    return [*notes, *(deciders.note(command, "correction", memory) for memory in sorted(others))]


def overwrite_the_cite(state, event):
    cause = event.evidence.cause
    others = (k for k in state.recent if not (cause and k.evidence.id == cause.evidence_id))
    return reducers.noted(evolve(state, recent=tuple(others)), event)


def record_for_any_session(state, command):
    return deciders.record(evolve(state, session=None), command)


def fall_through(state, command):
    blamed = {k.evidence.memory for k in state.recent if k.evidence.kind == "correction"}
    others = tuple(k for k in state.recent if k.evidence.memory not in blamed)
    if command.turn.key() in state.corrections and not command.named:
        state = evolve(state, corrections=(), recent=others)
    return deciders.observe(state, command)


def stamp_the_id(state, command, notes):
    return [evolve(n, evidence=evolve(n.evidence, id=f"{n.evidence.id}{n.at_ms}")) for n in notes]


def forget_the_cause(state, command, notes):
    return [evolve(each, evidence=evolve(each.evidence, cause=None)) for each in notes]


def cite_whatever_is_named(state, command, notes):
    cites = [deciders.note(command, "cite", memory) for memory in command.named]
    return [*notes, *cites] if command.phrases else notes


def credit_the_corrected(state, command):
    uses = tuple(kept for kept in state.recent if kept.evidence.kind != "correction")
    return deciders.succeed(evolve(state, recent=uses), command)


def take_any_name(state, command):
    return deciders.observe(state, evolve(command, named=(), unknown=len(command.named)))


def mistake_reuse(state, command):
    return deciders.record(state, evolve(command, kind=command.kind.replace("reuse", "seen")))


def keep_the_first(state, event):
    after = reducers.noted(state, event)
    return evolve(after, recent=state.recent) if len(state.recent) == MAX_KEPT else after


def forget_by_date(state, event):
    return reducers.noted(state, evolve(event, at_ms=max(event.at_ms, event.evidence.at_ms)))


# Each variant, and the property that has to catch it.
INCIDENTS = {
    "1: a correction needs the id in the message": (
        with_decider(MACHINE, Observe, rewriting(deciders.observe, only_by_id)),
        "unnamed_correction_blames_only_the_latest",
    ),
    "2: every memory cited in the turn is blamed": (
        with_decider(MACHINE, Observe, rewriting(deciders.observe, blame_every_cite)),
        "unnamed_correction_blames_only_the_latest",
    ),
    "3: the cite is turned into the correction": (
        with_reducer(MACHINE, Noted, overwrite_the_cite),
        "cite_is_never_rewritten",
    ),
    "4: another session's read is blamed": (
        with_decider(MACHINE, Record, record_for_any_session),
        "unnamed_correction_blames_only_the_latest",
    ),
    '5: a second "wrong" blames the next older memory': (
        with_decider(MACHINE, Observe, fall_through),
        "unnamed_correction_blames_only_the_latest",
    ),
    "6: a replayed event counts twice": (
        with_decider(MACHINE, Record, rewriting(deciders.record, stamp_the_id)),
        "evidence_counts_once",
    ),
}

# The invariants that no incident above trips must be able to fail, too.
OTHER_FAULTS = {
    "evidence is dated by the host's clock": (
        with_decider(MACHINE, Record, lambda s, c: deciders.record(s, evolve(c, dated_ms=None))),
        "evidence_says_where_and_when",
    ),
    "a correction has no cause": (
        with_decider(MACHINE, Observe, rewriting(deciders.observe, forget_the_cause)),
        "correction_says_its_cause",
    ),
    "a corrected turn is forgotten": (
        with_reducer(MACHINE, Observed, lambda state, event: state),
        "session_accounts_for_its_turns",
    ),
    "a correction cites what it names": (
        with_decider(MACHINE, Observe, rewriting(deciders.observe, cite_whatever_is_named)),
        "correcting_turn_never_raises_importance",
    ),
    "a repeated turn corrects again": (
        with_decider(MACHINE, Observe, lambda s, c: deciders.observe(evolve(s, corrections=()), c)),
        "one_correction_a_turn",
    ),
    "a success goes to a corrected memory": (
        with_decider(MACHINE, Succeed, credit_the_corrected),
        "success_goes_to_the_uncorrected",
    ),
    "any words pass for a name": (
        with_decider(MACHINE, Observe, take_any_name),
        "user_text_is_never_kept",
    ),
    "an unknown id is overlooked": (
        with_decider(MACHINE, Observe, lambda s, c: deciders.observe(s, evolve(c, unknown=0))),
        "doubt_blames_nothing",
    ),
    "a reuse is noted as seen": (
        with_decider(MACHINE, Record, mistake_reuse),
        "use_is_noted",
    ),
    "a full session takes no more": (
        with_reducer(MACHINE, Noted, keep_the_first),
        "session_keeps_its_last_hour",
    ),
    "the hour goes by the evidence's date": (
        with_reducer(MACHINE, Noted, forget_by_date),
        "cite_is_never_rewritten",
    ),
}
