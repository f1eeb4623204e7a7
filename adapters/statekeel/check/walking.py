"""A fast random walk. Each run has a seed of its own, so its number is enough to repeat it."""

import multiprocessing
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, as_completed
from random import Random
from typing import Final, Generic

from statekeel.check.failures import Failure, diagnose
from statekeel.check.laws import LAWS
from statekeel.check.reports import Report, model_of
from statekeel.check.shrinking import shrink
from statekeel.check.subject import Bench, Subject
from statekeel.core import Trial
from statekeel.core.machine import C, E, Machine, S

_LENGTHS: Final = (10, 20, 50, 150)  # In steps that change the state.
# Each run all but shuts out some kinds of command. With an even mix, those that start over would
# keep it from ever getting deep.
_APPETITES: Final = (0.0, 0.03, 0.3, 1.0, 1.0)
# A run that is stuck draws new appetites, since it may have shut out its only way on. After a few
# tries it ends, since there may be none.
_PATIENCE: Final = 2  # In draws for each command on offer.
_TRIES: Final = 3
_LAWS_EVERY: Final = 16  # The laws cost several steps, so only one run in this many checks them.


class _Walk(Generic[S, C, E]):
    def __init__(self, bench: Bench[S, C, E], seed: int) -> None:
        self._bench, self._seed, self._model = bench, seed, model_of(bench.machine)
        self.report = Report()
        self.sent: list[C] = []

    def until_failure(self, numbers: range, stop: Callable[[], bool]) -> int | None:
        """The number of the run that failed. At least one is made."""
        for number in numbers:
            if self.run(number):
                return number
            if stop():
                break
        return None

    def run(self, number: int) -> Failure | None:
        self.sent = []
        thorough = self._bench.repository is not None or number % _LAWS_EVERY == 0
        try:
            with Subject(self._bench) as subject:
                self._wander(Random(f"{self._seed} {number}"), subject if thorough else None)
        except Failure as failure:
            return failure
        return None

    def _wander(self, chance: Random, subject: Subject[S, C, E] | None) -> None:
        machine, random, note = self._bench.machine, chance.random, self.report.note
        appetite = defaultdict[type, float](lambda: chance.choice(_APPETITES))
        trial, state, offered = Trial.of(machine), None, list[C]()
        moves_left, draws = chance.choice(_LENGTHS), 0
        while True:
            if trial.state is not state:
                state, moves_left, draws = trial.state, moves_left - 1, 0
                try:
                    offered = list(self._model.commands(state))
                except Exception as error:
                    raise Failure(machine, *diagnose(error), self.sent) from error
                if moves_left < 0 or not offered:
                    return
                patience = _PATIENCE * len(offered)
            elif draws % patience == 0:
                if draws == _TRIES * patience:
                    return
                appetite.clear()
            draws += 1
            command = offered[int(random() * len(offered))]
            if random() >= appetite[type(command)]:
                continue
            self.sent.append(command)
            self.report.steps += 1
            if subject:
                outcome, trial = subject.send(command), subject.trial
                if self._bench.repository and random() < 0.1:
                    subject.reopen() if random() < 0.3 else subject.repeat(chance.randrange(9))
            try:
                if not subject:
                    trial, outcome = trial.step(command)
                note(machine, state, command, outcome)
            except Exception as error:
                raise Failure(machine, *diagnose(error), self.sent) from error


def fuzz(
    machine: Machine[S, C, E],
    *,
    seconds: float = 10.0,
    seed: int = 0,
    runs: int | None = None,
    jobs: int = 1,
    store: str | None = None,
) -> Report:
    """Walk the model, past its bounds, for `seconds` or `runs`. A failure is shrunk.

    With a `store` URL, every command also goes through that store, with reopening and repeats.
    """
    model_of(machine)
    deadline = time.monotonic() + seconds
    stopped = multiprocessing.get_context("fork").Event() if jobs > 1 else None

    def share(job: int) -> tuple[Report, int | None]:
        with Bench(machine, store) as bench:
            walk = _Walk(bench, seed)
            numbers = range(job, sys.maxsize if runs is None else runs, jobs)
            failed = walk.until_failure(
                numbers, lambda: time.monotonic() > deadline or bool(stopped and stopped.is_set())
            )
        if stopped and failed is not None:
            stopped.set()
        return walk.report, failed

    shares = _in_processes(share, jobs, stopped.set) if stopped else [share(0)]
    report = Report()
    for part, _ in shares:
        report.absorb(part)
    if failed := [number for _, number in shares if number is not None]:
        with Bench(machine, store) as bench:
            walk = _Walk(bench, seed)
            failure = walk.run(min(failed))
            if failure:
                report.failure = shrink(bench, walk.sent, failure)
            else:
                law = "runs_are_repeatable"
                report.failure = Failure(machine, law, LAWS[law], walk.sent)
    return report


_Share = Callable[[int], tuple[Report, int | None]]
_inherited: list[_Share] = []


def _in_processes(
    share: _Share, jobs: int, stop: Callable[[], None]
) -> list[tuple[Report, int | None]]:
    # Forked, because a machine is full of functions that can't be pickled.
    context = multiprocessing.get_context("fork")
    with ProcessPoolExecutor(jobs, context, _inherited.append, (share,)) as pool:
        try:
            return [
                each.result()
                for each in as_completed(pool.submit(_run_inherited, job) for job in range(jobs))
            ]
        finally:
            stop()  # Or else, after an interrupt or a fault, the pool would wait out the time.


def _run_inherited(job: int) -> tuple[Report, int | None]:
    return _inherited[-1](job)
