"""How soon a commit reaches those that wait for it in another process."""

import asyncio

from benchmarks.harness import Trial, peak_bytes
from benchmarks.latency import time_starts
from statekeel.check.notebook import NOTEBOOK, Write
from statekeel.host import aio, connect

_STREAM = "watched"


def arrivals(trial: Trial, store: str, waiter: str) -> None:
    """From just before a command in this process to its commit being yielded in another."""
    url, serve = trial.url(store), {"watch": _watch, "crowd": _crowd, "follow": _follow}[waiter]
    with connect(url) as db:
        notebooks = db.repository(NOTEBOOK)
        time_starts(trial, serve, url, lambda n: notebooks.execute(_STREAM, Write(str(n))))
    trial.peak_bytes = peak_bytes()


def _watch(url: str, arrived) -> None:
    for _ in connect(url).repository(NOTEBOOK).watch(_STREAM):
        arrived()


def _follow(url: str, arrived) -> None:
    for _ in connect(url).follow(wait=True):
        arrived()


def _crowd(url: str, arrived) -> None:
    async def main() -> None:
        async def watch(stream: str) -> None:
            async for _ in notebooks.watch(stream):
                arrived()

        async with aio.connect(url) as db:
            notebooks = db.repository(NOTEBOOK)
            await asyncio.gather(*(watch(f"idle {n}") for n in range(999)), watch(_STREAM))

    asyncio.run(main())
