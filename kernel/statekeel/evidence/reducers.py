"""What each event does to a session."""

from typing import Final

from attrs import evolve

from statekeel.core import on
from statekeel.evidence.events import Noted, Observed, Opened, Retracted, Succeeded
from statekeel.evidence.state import CORRECTIONS_KEPT, KEEP_MS, KINDS_KEPT, MAX_KEPT, Kept, State


def opened(state: State, event: Opened) -> State:
    return evolve(state, phase="open", session=event.session)


def noted(state: State, event: Noted) -> State:
    recent, evidence = state.recent, event.evidence
    if evidence.kind in KINDS_KEPT:
        fresh = [kept for kept in recent if event.at_ms - kept.since_ms <= KEEP_MS]
        recent = (*fresh, Kept(evidence, max(evidence.at_ms, event.at_ms)))[-MAX_KEPT:]
    return State(state.phase, state.session, state.pieces + 1, recent, state.corrections)


def observed(state: State, event: Observed) -> State:
    if not event.correction:
        return state
    return evolve(state, corrections=(*state.corrections, event.turn_key)[-CORRECTIONS_KEPT:])


def succeeded(state: State, event: Succeeded) -> State:
    return state


def retracted(state: State, event: Retracted) -> State:
    return evolve(state, recent=tuple(k for k in state.recent if k.evidence.id != event.id))


REDUCERS: Final = (
    on(Opened, opened),
    on(Noted, noted),
    on(Observed, observed),
    on(Succeeded, succeeded),
    on(Retracted, retracted),
)
