"""pgqueuer, a bare queue that keeps no state or history, with asyncpg, uvloop and batches of 64."""

import asyncio

import asyncpg
import uvloop
from pgqueuer import AsyncpgDriver, Queries, QueueManager
from pgqueuer.types import QueueExecutionMode

from benchmarks.harness import Trial
from benchmarks.latency import time_starts

JOBS_A_RUN, AT_ONCE = 3, 64


async def _queries(url: str) -> Queries:
    from psycopg.conninfo import conninfo_to_dict

    place = conninfo_to_dict(url)
    place["database"] = place.pop("dbname")
    return Queries(AsyncpgDriver(await asyncpg.connect(**place)))


def jobs(trial: Trial, store: str) -> None:
    """It is at its best here: the jobs don't wait for each other, and all are queued at once."""

    async def main() -> None:
        queries, count, done = await _queries(trial.url(store)), trial.documents * JOBS_A_RUN, []
        await queries.install()
        manager = QueueManager(queries)

        @manager.entrypoint("step")
        async def step(job) -> None:
            done.append(job.id)

        with trial.timing(JOBS_A_RUN):
            await queries.enqueue(["step"] * count, [None] * count, [0] * count)
            await manager.run(batch_size=AT_ONCE, mode=QueueExecutionMode.drain)
        assert len(set(done)) == count

    uvloop.run(main())


def starts(trial: Trial, store: str) -> None:
    with asyncio.Runner(loop_factory=uvloop.new_event_loop) as runner:
        queries = runner.run(_queries(url := trial.url(store)))
        runner.run(queries.install())
        time_starts(trial, _serve, url, lambda _: runner.run(queries.enqueue("tell", None)))


def _serve(url: str, started) -> None:
    async def main() -> None:
        manager = QueueManager(await _queries(url))

        @manager.entrypoint("tell")
        async def tell(job) -> None:
            started()

        await manager.run(batch_size=AT_ONCE)

    uvloop.run(main())
