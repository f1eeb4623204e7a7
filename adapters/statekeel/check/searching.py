"""Breadth-first search of every state in a model's bounds."""

import time
from collections.abc import Iterator
from copy import copy
from typing import Final, Generic

from statekeel.check.failures import Failure, diagnose
from statekeel.check.goals import Progress, path_to
from statekeel.check.laws import Laws, broken
from statekeel.check.reports import Report, model_of
from statekeel.core import Accepted, Trial
from statekeel.core.machine import C, E, Machine, S

MAX_STATES: Final = 1_000_000
MAX_SECONDS: Final = 600.0


class Search(Generic[S, C, E]):
    def __init__(self, machine: Machine[S, C, E]) -> None:
        self._machine, self._model, self._laws = machine, model_of(machine), Laws(machine)
        self.report = Report()
        self.trials = [Trial.of(machine)]
        self._parents: dict[Trial[S, C, E], tuple[Trial[S, C, E], C] | None] = {
            self.trials[0]: None
        }
        self._lawful: set[tuple[C, object]] = set()

    def path_to(self, trial: Trial[S, C, E]) -> list[C]:
        return path_to(self._parents, trial)

    def expand(self, trial: Trial[S, C, E]) -> Iterator[tuple[list[C], Exception]]:
        """Try every command in `trial`, add the trials that are new, and yield what goes wrong."""
        try:
            offered = (
                [] if self._model.at_bound(trial.state) else [*self._model.commands(trial.state)]
            )
        except Exception as error:
            yield self.path_to(trial), error
            return
        # A command that alters the state it is given then alters only this copy, and is seen to.
        spare = Trial(self._machine, copy(trial.state), trial.memories)
        for command in offered:
            try:
                self._try(trial, spare, command)
            except Exception as error:
                yield [*self.path_to(trial), command], error

    def run(self, max_states: int, seconds: float) -> Report:
        report, deadline = self.report, time.monotonic() + seconds
        report.complete = False
        for trial in self.trials:
            if len(self.trials) > max_states or time.monotonic() > deadline:
                break
            if fault := next(self.expand(trial), None):
                report.failure = Failure(self._machine, *diagnose(fault[1]), fault[0])
                break
        else:
            report.complete, report.failure = True, self._missed_goal()
            report.at_bound = sum(self._model.at_bound(trial.state) for trial in self.trials)
        report.states = len(self.trials)
        return report

    def _try(self, trial: Trial[S, C, E], spare: Trial[S, C, E], command: C) -> None:
        self.report.steps += 1
        after, outcome = spare.step(command)
        if spare.state != trial.state:
            raise broken("a_step_leaves_its_state_alone")
        self.report.note(self._machine, trial.state, command, outcome)
        try:
            is_new = isinstance(outcome, Accepted) and after not in self._parents
            result = (command, outcome.events if isinstance(outcome, Accepted) else outcome.code)
            known = result in self._lawful
        except TypeError:  # Such as a list for a tuple, of which the laws give a better account.
            self._laws.step(trial, command)
            raise
        # The other laws cost several steps, so they are checked only where something is new.
        if is_new or not known:
            self._laws.step(trial, command)
            self._lawful.add(result)
        if is_new:
            self._parents[after] = (trial, command)
            self.trials.append(after)

    def _missed_goal(self) -> Failure | None:
        nearest = {trial.state: trial for trial in reversed(self.trials)}
        for goal in self._machine.goals:
            progress = Progress(self._machine, goal, (trial.state for trial in self.trials))
            if failure := progress.failure(lambda state: self.path_to(nearest[state])):
                return failure
        return None


def explore(
    machine: Machine[S, C, E], *, max_states: int = MAX_STATES, seconds: float = MAX_SECONDS
) -> Report:
    """Check every invariant, goal and witness in every state. A failure is a shortest one.

    A search that either limit cuts short is not `complete`, and so not `ok`.
    """
    report = Search(machine).run(max_states, seconds)
    for witness in machine.witnesses if report.ok else ():
        if witness.name not in report.witnesses:
            statement = f"{witness.statement} This never happens within the bounds."
            report.failure = Failure(machine, witness.name, statement, ())
            break
    return report
