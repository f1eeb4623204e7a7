"""The worker, on runs of three jobs in sequence that return at once."""

import asyncio
import time
from typing import Literal

from attrs import frozen

from benchmarks.harness import Trial
from benchmarks.latency import time_starts
from statekeel.core import Job, Machine, Timer, on, row
from statekeel.host import connect
from statekeel.worker import Worker

JOBS_A_RUN, AT_ONCE = 3, 64
_FAR_OFF_MS = 2**50


@frozen
class Run:
    phase: Literal["new", "working", "sleeping", "done"] = "new"
    left: int = 0


@frozen
class Go:
    left: int
    sleeping: bool = False


@frozen
class Went:
    left: int
    sleeping: bool


@frozen
class Step:
    left: int


def due(run: Run):
    if run.phase == "working":
        yield Job("step", Step(run.left), gave_up=lambda why: Go(0))
    if run.phase == "sleeping":
        yield Timer("wake", _FAR_OFF_MS, Go(0))


def went(run: Run, event: Went) -> Run:
    return Run("sleeping" if event.sleeping else "working" if event.left else "done", event.left)


_LIVE = ("working", "sleeping")
RUNS = Machine(
    name="run",
    initial=Run(),
    commands=Go,
    events=Went,
    table=[row(("new", *_LIVE), Go, lambda _, c: [Went(c.left, c.sleeping)], (*_LIVE, "done"))],
    reducers=[on(Went, went)],
    due=due,
)


def step(request: Step, attempt: object) -> Go:
    return Go(request.left - 1)


async def step_async(request: Step, attempt: object) -> Go:
    return Go(request.left - 1)


def _start(db, prefix: str, count: int, command: Go) -> None:
    for first in range(0, count, 1_000):
        names = [f"{prefix}{number}" for number in range(first, min(first + 1_000, count))]
        db.atomically(lambda batch, names=names: [batch.execute(RUNS, n, command) for n in names])


def jobs(trial: Trial, store: str, *, threads: bool = False) -> None:
    """Starting the runs is timed too. With a fixture, they share a store with its sleepers."""
    with connect((trial.fixture or trial).url(store)) as db:
        worker = Worker(db, [RUNS], {Step: step if threads else step_async}, concurrency=AT_ONCE)
        _start(db, f"warm {time.time_ns()} ", 1, Go(1))
        worker.run_until_idle()
        with trial.timing(JOBS_A_RUN):
            _start(db, f"run {time.time_ns()} ", trial.documents, Go(JOBS_A_RUN))
            summary = worker.run_until_idle()
        assert (summary.jobs, summary.problems) == (trial.documents * JOBS_A_RUN, ())
        if trial.fixture:
            trial.notes["% of a core when idle"] = asyncio.run(_idle_share(worker))


async def _idle_share(worker: Worker) -> float:
    serving = asyncio.create_task(worker.serve_async())
    await asyncio.sleep(1)
    began = time.process_time()
    await asyncio.sleep(5)
    used = time.process_time() - began
    worker.stop()
    await serving
    return 100 * used / 5


def sleepers(trial: Trial, store: str, count: int) -> None:
    with connect(trial.url(store)) as db:
        _start(db, "sleeper ", count, Go(0, sleeping=True))


def starts(trial: Trial, store: str) -> None:
    """From just before a commit in this process to the start of its handler in another."""
    url = trial.url(store)
    with connect(url) as db:
        runs = db.repository(RUNS)
        time_starts(trial, _serve, url, lambda number: runs.execute(str(number), Go(1)))


def _serve(url: str, started) -> None:
    def handler(request: Step, attempt: object) -> Go:
        started()
        return Go(0)

    Worker(connect(url), [RUNS], {Step: handler}).serve()
