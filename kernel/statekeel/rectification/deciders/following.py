"""How a decision ends: with what the planner wants next, in the same commit.

No command can therefore leave a case with nothing to show and nothing to wait for.
"""

from collections.abc import Iterator, Sequence
from typing import Final, Literal

from attrs import evolve

from statekeel.rectification import events as e
from statekeel.rectification.events import Event
from statekeel.rectification.inference import RefreshAttempt
from statekeel.rectification.planner import Plan, plan
from statekeel.rectification.reducers import REDUCERS
from statekeel.rectification.state import State, inference_of

_REDUCE: Final = {reducer.event: reducer.reduce for reducer in REDUCERS}


def and_next(state: State, *events: Event) -> Sequence[Event]:
    before = state
    for event in events:
        state = _REDUCE[type(event)](state, event)
    if state.adoption and _undermines_adoption(before, state):
        return (*events, *and_next(state, e.AdoptionEnded()))
    if state.engine_unavailable:
        return events
    planned = plan(state)
    return events if _is_under_way(state, planned) else (*events, *set_aside(state), planned)


def changing(state: State, *events: Event) -> Sequence[Event]:
    """For a change to what the engine is asked, which outdates the work that it has in hand."""
    return and_next(state, *drop_work(state), *events)


def starting_over(state: State, *events: Event) -> Sequence[Event]:
    """For a change after which the engine may have other probes to offer than it had before.

    If its refreshes stayed spent, a person who came back to a window or took back an answer could
    be left with neither answers nor probes.
    """
    return changing(state, *events, *([e.RefreshesCleared()] if state.inference_state else []))


def set_aside(state: State) -> Iterator[Event]:
    """End whatever is going on."""
    if focus := state.active_focus:
        yield e.FocusClosed(focus.id, "superseded")
    if state.delivered:
        yield e.CardWithdrawn()
    yield from drop_work(state)


def drop_work(state: State) -> Iterator[Event]:
    """End the engine's work, so that its result is refused. A claimed refresh stays spent."""
    if state.work == "refreshing" and state.attempt:
        yield e.RefreshEnded(refresh_attempt(state, "failed"))
    elif state.work:
        yield e.WorkDropped()


def refresh_attempt(
    state: State, result: Literal["new_probes", "no_new_probes", "failed"]
) -> RefreshAttempt:
    assert state.attempt is not None
    inference = inference_of(state)
    answer_count = len(inference.answered_probes)
    return RefreshAttempt(inference.candidate_set_id, answer_count, result, state.attempt.at_ms)


def _undermines_adoption(before: State, after: State) -> bool:
    """Whether something that the person chose a time by is gone. Adding to it takes nothing."""
    standing = {(event.domain, event.when) for event in after.evidence if event}
    return (
        any((event.domain, event.when) not in standing for event in before.scored_events())
        or after.answers[: len(before.answers)] != before.answers
        or before.occupation not in (None, after.occupation)
        # Revision 1 let an adoption stand on too little, and such a case may still be stored.
        or not after.has(after.policy.to_adopt)
    )


def _is_under_way(state: State, planned: Plan) -> bool:
    if isinstance(planned, e.FocusOpened):
        focus = state.active_focus
        return focus is not None and evolve(planned.focus, id=focus.id) == focus
    return state.work == planned.work if isinstance(planned, e.WorkRequested) else state.delivered
