"""Steps under test, which are checked against every invariant and not only the cheap ones."""

from collections.abc import Hashable
from functools import lru_cache
from typing import Generic, TypeAlias

from attrs import frozen

from statekeel.core.errors import Violation
from statekeel.core.machine import C, E, Machine, S
from statekeel.core.outcome import Accepted, Rejected
from statekeel.core.properties import (
    Expectation,
    HistoryInvariant,
    StateInvariant,
    StepInvariant,
    is_true,
)
from statekeel.core.stepping import transition, wrong_phase

Memories: TypeAlias = tuple[Hashable, ...]
"""What each of a machine's history invariants remembers, in their order."""


class Rules(Generic[S, C, E]):
    """The invariants that bear on one class of command. Each check raises `Violation`."""

    def __init__(self, machine: Machine[S, C, E], command: type) -> None:
        rules = machine.invariants_on(command)
        of_state = [rule for rule in rules if isinstance(rule, StateInvariant)]
        of_step = [rule for rule in rules if isinstance(rule, StepInvariant)]
        # What `step` checks comes first, so that a test names the rule that production would.
        cheap = [rule for rule in of_state + of_step if not rule.costly]
        rest = [rule for rule in rules if rule not in cheap and not isinstance(rule, Expectation)]
        self._all = (*cheap, *rest)
        self._of_step = tuple(rule for rule in self._all if not isinstance(rule, StateInvariant))
        self.expectations = tuple(rule for rule in rules if isinstance(rule, Expectation))
        self.sees_steps = bool(self._of_step or self.expectations)
        """Whether any of them looks at more than a state."""

    def check_acceptance(
        self, memories: Memories, state: S, command: C, after: Accepted[S, E], is_new: bool = True
    ) -> Memories:
        """The memories after the step. Unless its state `is_new`, that needs no second check."""
        remembered: Memories = ()
        for rule in self._all if is_new else self._of_step:
            if isinstance(rule, StepInvariant):
                answer = rule.holds(state, command, after)
            elif isinstance(rule, StateInvariant):
                answer = rule.holds(after.state)
            else:
                answer, memory = rule.remember(memories[len(remembered)], state, command, after)
                remembered += (memory,)
            if answer is not True and not is_true(rule.name, answer):
                raise Violation(rule.name, rule.statement, state, command, after.events)
        for each in self.expectations:
            if not each.accepts and is_true(each.name, each.applies(state, command)):
                raise Violation(each.name, each.statement, state, command, after.events)
        return remembered

    def check_rejection(self, state: S, command: C, rejected: Rejected) -> None:
        """Of several reasons to reject a command, a decider may give whichever it checks first."""
        other_reason, is_explained = None, rejected.code == "wrong_phase"
        for rule in self.expectations:
            if (rule.accepts or not is_explained) and is_true(
                rule.name, rule.applies(state, command)
            ):
                if rule.accepts:
                    raise Violation(rule.name, rule.statement, state, command, ())
                other_reason, is_explained = rule, rule.code in (None, rejected.code)
        if other_reason and not is_explained:
            statement = f"{other_reason.statement} The code must be {other_reason.code}."
            raise Violation(other_reason.name, statement, state, command, ())


@frozen
class Trial(Generic[S, C, E]):
    """A machine under test: a state, with what the history invariants remember of its past."""

    machine: Machine[S, C, E]
    state: S
    memories: Memories

    @staticmethod
    def of(machine: Machine[S, C, E]) -> "Trial[S, C, E]":
        """A trial of `machine` in its initial state."""
        starts = (rule.start for rule in machine.invariants if isinstance(rule, HistoryInvariant))
        return Trial(machine, machine.initial, tuple(starts))

    def step(self, command: C) -> "tuple[Trial[S, C, E], Accepted[S, E] | Rejected]":
        """The next trial, and the outcome. Raises `Violation` if any invariant breaks."""
        machine, state = self.machine, self.state
        kind: type = type(command)
        rules, cell = _rules(machine, kind), machine.cells[state.phase].get(kind)
        outcome = (
            transition(machine, cell, state, command)
            if cell
            else wrong_phase(state.phase, kind.__name__)
        )
        if isinstance(outcome, Rejected):
            rules.check_rejection(state, command, outcome)
            return self, outcome
        memories = rules.check_acceptance(self.memories, state, command, outcome)
        return Trial(machine, outcome.state, memories), outcome


_rules = lru_cache(256)(Rules)
