"""The interpreter."""

from collections.abc import Iterable
from functools import lru_cache

from statekeel.core.errors import DefinitionError, Violation
from statekeel.core.machine import C, Cell, E, Machine, S
from statekeel.core.outcome import Accepted, Rejected
from statekeel.core.properties import is_truthy


def step(machine: Machine[S, C, E], state: S, command: C) -> Accepted[S, E] | Rejected:
    """Decide `command` and fold its events. Raises `Violation` if a cheap invariant breaks."""
    cell = machine.cells[state.phase].get(type(command))
    if cell is None:
        return wrong_phase(state.phase, type(command).__name__)
    outcome = transition(machine, cell, state, command)
    if isinstance(outcome, Rejected):
        return outcome
    for of_state in cell.state_invariants:
        answer = of_state.holds(outcome.state)
        if answer is not True and not is_truthy(of_state.name, answer):
            raise Violation(of_state.name, of_state.statement, state, command, outcome.events)
    for of_step in cell.step_invariants:
        answer = of_step.holds(state, command, outcome)
        if answer is not True and not is_truthy(of_step.name, answer):
            raise Violation(of_step.name, of_step.statement, state, command, outcome.events)
    return outcome


def transition(
    machine: Machine[S, C, E], cell: Cell[S, E], state: S, command: C
) -> Accepted[S, E] | Rejected:
    """A step that is checked against the table, but against no invariant."""
    decision = cell.decide(state, command)
    if isinstance(decision, Rejected):
        return decision
    try:
        events, after = tuple(decision), state
        for event in events:  # Calling `fold` would add a twentieth to the cost of a small step.
            after = machine.reducer_of[type(event)](after, event)
    except (TypeError, KeyError):
        _check_decision(machine, command, decision)
        raise
    if type(after) is not type(state):
        raise DefinitionError(f"a reducer returned {type(after).__name__}, and not a state")
    if after.phase not in cell.to and events:
        statement = f"No row leads from {state.phase} to {after.phase} by this command."
        raise Violation("transition_table", statement, state, command, events)
    return Accepted(after, events)


@lru_cache(4096)
def wrong_phase(phase: str, command: str) -> Rejected:
    """The rejection of a command that has no row in `phase`."""
    return Rejected("wrong_phase", f"{command} is not allowed in phase {phase}")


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
