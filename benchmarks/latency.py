"""How long work that one process submits takes to start in another, which is otherwise idle."""

import multiprocessing
import time
from collections.abc import Callable
from functools import partial
from statistics import median

from benchmarks.harness import Trial

_WARM_UP = 5


def time_starts(trial: Trial, serve: Callable, url: str, submit: Callable[[int], object]) -> None:
    """`serve(url, started)` runs in the other process, and calls `started` in each job.

    The rate is one over the median time, which includes the submitter's own commit.
    """
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    server = context.Process(target=serve, args=(url, partial(_tell_time, theirs)), daemon=True)
    server.start()
    try:
        seconds = []
        for number in range(_WARM_UP + trial.documents):
            time.sleep(0.05 + number % 11 / 1_000)  # Uneven, so as not to keep step with a poll.
            began = time.monotonic()
            submit(number)
            assert ours.poll(60), "the job never started"
            seconds.append(ours.recv() - began)
    finally:
        server.kill()
    trial.rates[""] = 1 / median(seconds[_WARM_UP:])
    trial.notes["ms"] = 1_000 / trial.rates[""]


def _tell_time(pipe) -> None:
    pipe.send(time.monotonic())
