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

    def path_to(self, trial: Trial[S, C, E]) -> list[C]:
        return path_to(self._parents, trial)

    def expand(self, trial: Trial[S, C, E]) -> Iterator[tuple[C, Exception]]:
        """Try every command in `trial`, add the trials that are new, and yield what goes wrong."""
        if self._model.at_bound(trial.state):
            return
        # A command that alters the state it is given then alters only this copy, and is seen to.
        spare = Trial(self._machine, copy(trial.state), trial.memories)
        for command in self._model.commands(trial.state):
            try:
                after, outcome = spare.step(command)
                if spare.state != trial.state:
                    raise broken("a_step_leaves_its_state_alone")
                self.report.note(self._machine, trial.state, command, outcome)
                if isinstance(outcome, Accepted) and after not in self._parents:
                    # The other laws cost several steps, so they are checked once for a new state.
                    self._laws.step(trial, command)
                    self._parents[after] = (trial, command)
                    self.trials.append(after)
            except Exception as error:
                yield command, error

    def run(self, max_states: int, seconds: float) -> Report:
        report, deadline = self.report, time.monotonic() + seconds
        report.complete = False
        for trial in self.trials:
            if len(self.trials) > max_states or time.monotonic() > deadline:
                break
            if fault := next(self.expand(trial), None):
                commands = [*self.path_to(trial), fault[0]]
                report.failure = Failure(self._machine, *diagnose(fault[1]), commands)
                break
        else:
            report.complete, report.failure = True, self._missed_goal()
        report.states = len(self.trials)
        return report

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
            report.failure = report.failure or Failure(machine, witness.name, statement, ())
    return report
