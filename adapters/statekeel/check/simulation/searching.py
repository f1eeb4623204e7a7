"""Making many runs, and shrinking and saving one that fails."""

import os
import time
from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from inspect import iscoroutinefunction
from typing import Final

from attrs import Factory, define

from statekeel.check.simulation import saved
from statekeel.check.simulation.choices import plainer
from statekeel.check.simulation.faults import FAULTS
from statekeel.check.simulation.running import Runner, Scenario, SimulatedRun, difference, runner_of
from statekeel.check.simulation.story import RuleBroken, SimulationFailure
from statekeel.inputs import InputError

RUNS: Final = 100
_REPEAT_EVERY: Final = 32
_SHRINKING_STEPS: Final = 150_000
"""Counted in the loop's steps and not in seconds, so that every machine finds the same story."""


@define
class SimulationReport:
    """What all the runs did, together."""

    runs: int = 0
    jobs: int = 0
    timers: int = 0
    sends: int = 0
    simulated_ms: int = 0
    faults: Counter[str] = Factory(Counter)
    """How often each kind struck."""
    phases: dict[str, set[str]] = Factory(dict)
    """For each machine, those that were reached."""
    missed_phases: dict[str, list[str]] = Factory(dict)

    def _add(self, run: SimulatedRun) -> None:
        done = run.monitor.done
        self.runs, self.jobs = self.runs + 1, self.jobs + done["jobs"]
        self.timers, self.sends = self.timers + done["timers"], self.sends + done["sends"]
        self.simulated_ms += run.stage.loop.elapsed_ms
        self.faults.update(run.stage.faults.dealt)
        for machine, phases in run.monitor.phases.items():
            reached = self.phases.setdefault(machine.name, {machine.initial.phase})
            reached |= phases
            self.missed_phases[machine.name] = [p for p in machine.phases if p not in reached]


def simulate(
    scenario: Scenario,
    *,
    runs: int | None = None,
    seconds: float | None = None,
    seed: int = 0,
    faults: Collection[str] = FAULTS,
    store: str | None = None,
    replay: str | os.PathLike[str] | None = None,
    save: str | os.PathLike[str] | None = None,
) -> SimulationReport:
    """Call `scenario(world)` again and again, each time with other faults and another order.

    It stops after so many `runs` or `seconds`, and with neither after 100 runs. The first run has
    no fault. `store` is the URL of an empty store, to use in place of memory. With `replay`, it
    makes only the run that was saved in that file.

    Raises `Failure` with the shrunk story of a run that breaks a rule, and saves that run at
    `save` or under .statekeel/simulations. Raises `InputError` if an argument is amiss.
    """
    __tracebackhide__ = True
    _check(scenario, runs, seconds, seed, faults)
    report, kept = SimulationReport(), None if replay is None else saved.read(os.fspath(replay))
    if kept and kept.scenario != _name_of(scenario):
        raise InputError(f"{replay}: this is a run of {kept.scenario}, not {_name_of(scenario)}")
    if save is not None and os.path.exists(save):
        saved.read(os.fspath(save))  # Only a saved simulation is ever replaced.
    with runner_of(scenario, faults, store) as runner:
        if kept:
            report._add(run := runner.run(kept.seed, kept.choices))
        else:
            run = _search(
                runner, report, runs or (None if seconds is not None else RUNS), seconds, seed
            )
    if broken := run.broken:
        failure = SimulationFailure(broken, run.stage.story, run.stage.seed)
        if replay is None:
            with suppress(OSError):  # The story matters more than its file.
                failure.path = _save(scenario, run, broken, save)
        raise failure from broken.__cause__
    if not report.phases:
        raise InputError("the scenario never committed a command, so nothing was checked")
    return report


def _search(
    runner: Runner, report: SimulationReport, runs: int | None, seconds: float | None, seed: int
) -> SimulatedRun:
    """Returns the run that failed, or else the last."""
    began = time.monotonic()
    while True:
        number = report.runs
        report._add(run := runner.run(seed + number, None if number else ()))
        if run.broken or number % _REPEAT_EVERY == 1 or runs == 1:
            again = runner.run(run.stage.seed, run.stage.choices.made)
            if broken := difference(run, again):
                return run._replace(broken=broken)
        if run.broken:
            return _shrunk(runner, run, run.broken)
        if report.runs == runs or (seconds is not None and time.monotonic() - began >= seconds):
            return run


def _shrunk(runner: Runner, best: SimulatedRun, broken: RuleBroken) -> SimulatedRun:
    steps, tried = 0, set[object]()
    while True:
        made = best.stage.choices.made
        for choices in plainer(made):
            if steps > _SHRINKING_STEPS:
                return best
            if (key := tuple(choices)) in tried:
                continue
            tried.add(key)
            run = runner.run(best.stage.seed, choices)
            steps += run.stage.loop.steps + 20
            if run.broken and (run.broken.name, run.broken.origin) == (broken.name, broken.origin):
                best = run
                break
        else:
            return best


def _save(
    scenario: Scenario, run: SimulatedRun, broken: RuleBroken, path: str | os.PathLike[str] | None
) -> str:
    stage, name = run.stage, _name_of(scenario)
    story = [saved.StoryLine.of(entry) for entry in stage.story]
    kept = saved.SavedRun(
        1, name, stage.seed, broken.name, broken.statement, stage.choices.made, story
    )
    return saved.write(kept, None if path is None else os.fspath(path))


def _name_of(scenario: Scenario) -> str:
    name: str = getattr(getattr(scenario, "func", scenario), "__name__", type(scenario).__name__)
    return name


def _check(
    scenario: object, runs: int | None, seconds: float | None, seed: int, faults: Collection[str]
) -> None:
    if not callable(scenario) or iscoroutinefunction(scenario):
        raise InputError("a scenario is a plain function of a World; its clients may be async")
    if not (runs is None or (type(runs) is int and runs > 0)):
        raise InputError("runs is a whole number, from 1")
    if not (seconds is None or seconds >= 0) or not (type(seed) is int and 0 <= seed < 2**62):
        raise InputError("seconds is a time, and seed a whole number from 0")
    if isinstance(faults, str) or set(faults) - FAULTS:
        raise InputError(f"faults is a list of some of {', '.join(sorted(FAULTS))}")
