"""The interpreter."""

from collections.abc import Hashable, Iterable
from typing import Generic

from attrs import frozen

from statekeel.core.errors import DefinitionError, Violation
from statekeel.core.machine import C, E, Machine, S
from statekeel.core.outcome import Accepted, Rejected
from statekeel.core.properties import HistoryInvariant, StateInvariant


def step(machine: Machine[S, C, E], state: S, command: C) -> Accepted[S, E] | Rejected:
    """Decide `command` and fold its events. Raises `Violation` if a cheap invariant breaks."""
    cell = machine.cells[state.phase].get(type(command))
    if cell is None:
        name = type(command).__name__
        return Rejected("wrong_phase", f"{name} is not allowed in phase {state.phase}")
    decision = cell.decide(state, command)
    if isinstance(decision, Rejected):
        return decision
    try:
        events = tuple(decision)
        after = fold(machine, state, events)
    except (TypeError, KeyError):
        _check_decision(machine, command, decision)
        raise
    if type(after) is not type(state):
        raise DefinitionError(f"a reducer returned {type(after).__name__}, and not a state")
    if after.phase not in cell.to and events:
        statement = f"No row leads from {state.phase} to {after.phase} by this command."
        raise Violation("transition_table", statement, state, command, events)
    accepted = Accepted(after, events)
    for of_state in cell.state_invariants:
        if not of_state.holds(after):
            raise Violation(of_state.name, of_state.statement, state, command, events)
    for of_step in cell.step_invariants:
        if not of_step.holds(state, command, accepted):
            raise Violation(of_step.name, of_step.statement, state, command, events)
    return accepted


def fold(machine: Machine[S, C, E], state: S, events: Iterable[E]) -> S:
    """The state after `events`."""
    for event in events:
        state = machine.reducer_of[type(event)](state, event)
    return state


def _check_decision(machine: Machine[S, C, E], command: C, decision: object) -> None:
    deciding = f"deciding {type(command).__name__} gave"
    if not isinstance(decision, Iterable):
        raise DefinitionError(f"{deciding} {type(decision).__name__}, not a list of events")
    for event in decision:
        if type(event) not in machine.reducer_of:
            raise DefinitionError(f"{deciding} {type(event).__name__}, which is not an event")


@frozen
class Trial(Generic[S, C, E]):
    """A machine under test, whose steps are checked against *every* invariant.

    It pairs a state with what the history invariants remember. Equal trials have the same
    futures, so a search can keep them in a set.
    """

    machine: Machine[S, C, E]
    state: S
    memories: tuple[Hashable, ...]

    @staticmethod
    def of(machine: Machine[S, C, E]) -> "Trial[S, C, E]":
        starts = (r.start if isinstance(r, HistoryInvariant) else None for r in machine.invariants)
        return Trial(machine, machine.initial, tuple(starts))

    def step(self, command: C) -> "tuple[Trial[S, C, E], Accepted[S, E] | Rejected]":
        machine, state = self.machine, self.state
        outcome = step(machine, state, command)
        if isinstance(outcome, Rejected):
            return self, outcome
        memories = list(self.memories)
        for place, rule in machine.cells[state.phase][type(command)].deferred:
            if isinstance(rule, HistoryInvariant):
                holds, memories[place] = rule.remember(memories[place], state, command, outcome)
            elif isinstance(rule, StateInvariant):
                holds = rule.holds(outcome.state)
            else:
                holds = rule.holds(state, command, outcome)
            if not holds:
                raise Violation(rule.name, rule.statement, state, command, outcome.events)
        return Trial(machine, outcome.state, tuple(memories)), outcome
