"""What must always hold for what the person has told of their life."""

from typing import TypeAlias

from attrs import evolve

from statekeel.core import (
    invariant,
    step_invariant,
)
from statekeel.rectification import commands as c
from statekeel.rectification.commands import Command
from statekeel.rectification.invariants.terms import (
    REVISING,
    After,
    counted,
    spans,
)
from statekeel.rectification.queries import request
from statekeel.rectification.state import Birth, State, birth_of

_Restating: TypeAlias = (
    c.CorrectEvidence | c.ChangeOccupation | c.WithdrawOccupation | c.ChangeWindow
) | (c.ChangeAnswer | c.DeclineDomain | c.ReopenDomain | c.Stop | c.Continue | c.Adopt)


@step_invariant(
    "Events keep their numbers, and they, the occupation and the birth change only as the person "
    "says. Nothing overwrites the reported time, or the policy that the case opened with.",
    costly=True,
)
def evidence_is_as_told(before: State, command: Command, after: After) -> bool:
    told, occupation, birth = list(before.evidence), before.occupation, before.birth
    match command:
        case c.Open():
            birth = Birth(command.window, command.place, command.reported)
        case c.ChangeWindow():
            birth = evolve(birth_of(before), window=command.window)
        case c.AddEvidence():
            told += command.events
        case c.CorrectEvidence():
            told[command.number - 1] = command.event
        case c.WithdrawEvidence():
            told[command.number - 1] = None
        case c.GiveDate():
            asked = before.focus and before.focus.evidence
            told = [
                evolve(event, when=command.when) if event and number == asked else event
                for number, event in enumerate(told, 1)
            ]
        case c.GiveOccupation() | c.ChangeOccupation():
            occupation = command.occupation
        case c.WithdrawOccupation():
            occupation = None
    state = after.state
    policy = command.policy if isinstance(command, c.Open) else before.policy
    wanted = (tuple(told), occupation, birth, policy)
    return (state.evidence, state.occupation, state.birth, state.policy) == wanted


@invariant(
    "A case has at most 200 events, whose dates exist. A note or an occupation has at most 2,000 "
    "characters, and an occupation isn't blank.",
    costly=True,
)
def evidence_is_within_limits(state: State) -> bool:
    events, occupation = [event for event in state.evidence if event], state.occupation
    return (
        len(state.evidence) <= 200
        and all(len(x.note) <= 2_000 and (x.when is None or x.when.exists()) for x in events)
        and (occupation is None or (len(occupation) <= 2_000 and occupation.strip() != ""))
    )


@step_invariant(
    "The engine is told of each dated event once, and of none from before the birth or in the "
    "holdout.",
    on=c.Claim,
    costly=True,
)
def engine_hears_each_event_once(before: State, command: c.Claim, after: After) -> bool:
    asked = request(after.state)
    events = asked.events if asked else ()
    heard = spans(events)
    return len(heard) == len(events) and sorted(heard) == sorted(counted(before))


@step_invariant(
    "A change to the events, the occupation, the window or an earlier answer makes the scores "
    "stale, and outdates the engine's work in hand. So do Rescore and reopening a domain, and "
    "nothing else. After a new window, a changed answer or Rescore, scoring comes first.",
    costly=True,
)
def a_change_outdates_the_scores(before: State, command: Command, after: After) -> bool:
    old, new = ((s.evidence, s.occupation, s.birth) for s in (before, after.state))
    is_revised = isinstance(command, REVISING) and before.answers != after.state.answers
    state, is_moved = after.state, before.birth is not None and before.birth != after.state.birth
    is_urgent = is_revised or is_moved or isinstance(command, c.Rescore)
    if state.rescore_due != (is_urgent or (before.rescore_due and state.stale)):
        return False
    if old != new or is_urgent or {*before.declined_domains} - {*state.declined_domains}:
        return state.stale and state.attempt is None
    return state.stale == before.stale or isinstance(command, c.ReportScores)


@step_invariant(
    "Saying again what the case already holds adds no event.",
    on=_Restating,
    costly=True,
)
def repeat_adds_nothing(before: State, command: _Restating, after: After) -> bool:
    return not after.events or _said(before) != _said(after.state)


def _said(state: State) -> tuple[object, ...]:
    told = (state.evidence, state.occupation, state.birth, state.answers)
    return *told, {*state.declined_domains}, state.stopped, state.adoption
