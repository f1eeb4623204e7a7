"""Walking at random until a rule breaks, on one core or several."""

import multiprocessing
import sys
import time
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from contextlib import AbstractContextManager, nullcontext, suppress
from typing import Final, NamedTuple, cast

from statekeel.check.failures import Failure
from statekeel.check.laws import STORE_LAWS
from statekeel.check.reports import Report
from statekeel.check.search.liveness import unrest
from statekeel.check.source.probes import Probes
from statekeel.check.subjects import Checkable, subject_of
from statekeel.check.subjects.interface import C, Mirror, N, Subject, commands_to
from statekeel.check.walk.corpus import Stride
from statekeel.check.walk.shrinking import shrink
from statekeel.check.walk.walker import Walker
from statekeel.store import InvalidValue

# A guided step costs about five quick ones, so the two kinds of run take about the same time.
_SKIMMED: Final = 5
# A system remembers the moves that it has made, so there a quick step is far cheaper.
_SKIMMED_IN_A_SYSTEM: Final = 40
_OUTSIDE: Final = 4  # Guided steps outside the model for each one within it.
_LOOKS: Final = 12
_MAX_STORED: Final = 400  # The commands of one run that go through a store.


def fuzz(
    machine: Checkable,
    *,
    seconds: float = 10.0,
    seed: int = 0,
    runs: int | None = None,
    jobs: int = 1,
    store: str | None = None,
    model_only: bool = False,
) -> Report:
    """Walk at random for `seconds` or `runs`, on `jobs` cores. A failure is shrunk.

    The walk follows the model past its bounds and, unless `model_only`, varies its commands. With a
    `store` URL, the commands also go through that store, with reopening and repeats. Raises
    `DefinitionError` if there is no model.
    """
    subject = subject_of(machine)
    subject.require_model()
    deadline = time.monotonic() + seconds
    outside = 0 if model_only or subject.is_closed else _OUTSIDE
    stopped = multiprocessing.get_context("fork").Event() if jobs > 1 else None
    # Made before any fork, so that every process numbers its probes alike.
    probes = Probes(subject.invariant_functions(), subject.seen)

    def share(job: int) -> _Share:
        def may_go_on() -> bool:
            probes.retire()
            return time.monotonic() < deadline and not (stopped and stopped.is_set())

        walker = Walker(subject, f"{seed} {job}", outside=outside)
        count = len(range(job, sys.maxsize if runs is None else runs, jobs))
        with probes.on(), _mirror(subject, store) as mirror:
            failure = _walk(subject, walker, mirror, count, may_go_on)
        if failure and stopped:
            stopped.set()
        failure = _shrunk(subject, failure, store) if failure else _endless(subject, walker)
        sent = _Sent.of(subject, failure) if failure and stopped else failure
        return _Share(walker.steps, walker.steps_outside, set(subject.seen), sent)

    shares = _in_processes(share, jobs, stopped.set) if stopped else [share(0)]
    subject.seen.update(*(each.seen for each in shares))
    report = subject.report()
    report.steps_outside = sum(each.steps_outside for each in shares)
    report.steps = sum(each.steps for each in shares) + report.steps_outside
    failure = next((each.failure for each in shares if each.failure), None)
    report.failure = failure.arrived(subject) if isinstance(failure, _Sent) else failure
    return report


def _walk(
    subject: Subject[N, C],
    walker: Walker[N, C],
    mirror: Mirror[C] | None,
    runs: int,
    may_go_on: Callable[[], bool],
) -> Failure | None:
    """Guided runs and quick ones by turns, so that each has its share of the steps."""
    skimmed, ratio = 0, _SKIMMED_IN_A_SYSTEM if subject.is_closed else _SKIMMED
    try:
        for _ in range(runs):
            guided = walker.steps + walker.steps_outside - skimmed
            if mirror or skimmed >= ratio * guided:
                with walker.guided():
                    steps = list(walker.run())
                if mirror and steps and (failure := _stored(mirror, steps)):
                    return failure
            else:
                skimmed -= walker.steps
                with subject.skimming():
                    walker.skim()
                skimmed += walker.steps
            if not may_go_on():
                break
    except Failure as failure:
        return failure
    return None


def _endless(subject: Subject[N, C], walker: Walker[N, C]) -> Failure | None:
    """Work that never comes to rest, from some of the steps that the walk has kept."""
    kept = (group[0] for _, group in walker.corpus.groups())
    steps = sorted((s for s in kept if s.moved and not s.is_outside), key=lambda step: step.depth)
    try:
        looks = (unrest(subject, step) for step in steps[:: len(steps) // _LOOKS + 1])
        return next(filter(None, looks), None)
    except Failure as failure:
        return failure


def _stored(mirror: Mirror[C], steps: Sequence[Stride[N, C]]) -> Failure | None:
    # An excursion branches, so only the way to its last step is a trace.
    last = steps[-1]
    commands = commands_to(last) if last.is_outside else [each.command for each in steps]
    with suppress(InvalidValue):
        return mirror.play(commands[:_MAX_STORED], disturb_every=30)
    return None


def _shrunk(subject: Subject[N, C], failure: Failure, store: str | None) -> Failure:
    commands = cast("Sequence[C]", failure.commands)
    with _mirror(subject, store if failure.name in STORE_LAWS else None) as mirror:
        return shrink(subject, commands, failure, mirror.play if mirror else None)


def _mirror(subject: Subject[N, C], url: str | None) -> AbstractContextManager[Mirror[C] | None]:
    return nullcontext() if url is None else subject.mirror(url)


class _Sent(NamedTuple):
    """A failure on its way from another process, as JSON, since its classes may not pickle."""

    name: str
    statement: str
    commands: list[bytes]

    @staticmethod
    def of(subject: Subject[N, C], failure: Failure) -> "_Sent":
        sent = _Sent(failure.name, failure.statement, [])
        with suppress(InvalidValue):  # That the last command has no JSON may be the very failure.
            for command in cast("Sequence[C]", failure.commands):
                sent.commands.append(subject.json.encode(command))
        return sent

    def arrived(self, subject: Subject[N, C]) -> Failure:
        return subject.failure(self.name, self.statement, map(subject.json.decode, self.commands))


class _Share(NamedTuple):
    steps: int
    steps_outside: int
    seen: set[Hashable]
    failure: Failure | _Sent | None


_inherited: Final[list[Callable[[int], _Share]]] = []


def _in_processes(
    share: Callable[[int], _Share], jobs: int, stop: Callable[[], None]
) -> list[_Share]:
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


def _run_inherited(job: int) -> _Share:
    return _inherited[-1](job)
