"""How long a task's calls take over a full archive: `python -m benchmarks.continuity [URL]`.

The text is generated. Its words follow Zipf's law, so queries meet rare words and common ones.
"""

import asyncio
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from itertools import accumulate
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

from statekeel.continuity import Grant, Limits
from statekeel.drivers.continuity import Continuity, aio
from statekeel.drivers.continuity.terms import STOP_WORDS
from statekeel.host import aio as aio_host
from statekeel.host import connect

LIMITS = Limits()
SEARCHES = 200
# The mean number of words in a record. The long ones are near the limit of 16,000 characters.
SIZES = {"ordinary": 80, "long": 1600}


class Writer:
    def __init__(self) -> None:
        self.random = random = Random(0)
        made = (
            "".join(random.choices("abcdefghijklmnop", k=random.randint(4, 9)))
            for _ in range(30_000)
        )
        self.words = [*sorted(STOP_WORDS), *made]
        self.weights = list(accumulate(1 / rank for rank in range(1, len(self.words) + 1)))

    def text(self, words: int) -> str:
        return " ".join(self.random.choices(self.words, cum_weights=self.weights, k=words))

    def messages(self, count: int, words: int) -> list[dict[str, str]]:
        lengths = (self.random.randint(words // 4, words * 7 // 4) for _ in range(count))
        return [{"role": "user", "content": self.text(length)} for length in lengths]


def cpu_seconds() -> float:
    children = os.times()
    return time.process_time() + children.children_user + children.children_system


def show(title: str, calls: Iterable[Callable[[], object]]) -> None:
    times, cpu = [], []
    for call in calls:
        began, used = time.perf_counter(), cpu_seconds()
        call()
        times.append(1000 * (time.perf_counter() - began))
        cpu.append(1000 * (cpu_seconds() - used))
    worst = sorted(times)[len(times) * 95 // 100]
    print(f"| {title} | {median(times):,.1f} | {worst:,.1f} | {median(cpu):,.1f} |", flush=True)


def measure(url: str, size: str) -> None:
    writer, words, name = Writer(), SIZES[size], f"benchmark {os.urandom(4).hex()}"
    queries = [writer.text(10) for _ in range(SEARCHES)]
    batches = [writer.messages(LIMITS.batch_records, words) for _ in range(LIMITS.batches + 5)]
    chars = sum(len(m["content"]) for m in batches[0]) // len(batches[0])
    print(f"\n| Records of {chars:,} characters | Median, ms | 95th percentile | CPU |")
    print("|---|--:|--:|--:|")
    with connect(url) as db:
        task = Continuity(db).task(name)
        task.enable()
        try:
            full, more = batches[: LIMITS.batches], batches[LIMITS.batches :]
            show("Archive 256 messages", (lambda b=b: task.archive(b) for b in full))
            assert len(task.state().archive.ids) == LIMITS.batches * LIMITS.batch_records
            cold = (Continuity(db).task(name) for _ in range(3))
            show("Search, cold", (lambda t=t: t.search(queries[0]) for t in cold))
            task.search(queries[0])
            show("Search, warm", (lambda q=q: task.search(q) for q in queries))
            show("At 4,096 tokens", (lambda q=q: task.search(q, tokens=4096) for q in queries))
            live = writer.messages(50, words)
            turns = enumerate(queries[:50], 1)
            show(
                "With up to 50 live messages, one new",
                (lambda n=n, q=q: task.search(q, live=live[:n]) for n, q in turns),
            )
            show("With asyncio", awaited(url, name, queries))
            show(
                "Evict, archive and search",
                (lambda b=b: (task.archive(b), task.search(queries[0])) for b in more),
            )
            record = task.state().archive.ids[0]
            show("Read a page", [lambda: task.read(record)] * 50)
            show("Write a note", (lambda q=q: task.note("plan", q, [record]) for q in queries))
            budget = task.budget
            budget.start(Grant(1000, 10**6, 1000))
            show(
                "Authorize and settle",
                (
                    lambda q=q: budget.settle(budget.authorize("exploring", 9), 9, q)
                    for q in queries
                ),
            )
            words = [
                sys.executable,
                "-m",
                "statekeel.cli",
                "task",
                "search",
                name,
                queries[0],
                "--store",
                url,
            ]
            show(
                "`statekeel task search`",
                [lambda: subprocess.run(words, check=True, capture_output=True)] * 3,
            )
        finally:
            task.erase()


def awaited(url: str, name: str, queries: list[str]) -> Iterable[Callable[[], object]]:
    with asyncio.Runner() as runner:
        connection = aio_host.connect(url)
        task = aio.Continuity(runner.run(connection.__aenter__())).task(name)
        runner.run(task.search(queries[0]))
        yield from (lambda q=q: runner.run(task.search(q)) for q in queries)
        runner.run(connection.__aexit__(None, None, None))


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        for size in SIZES:
            measure(sys.argv[1] if sys.argv[1:] else f"sqlite:///{folder}/{size}.db", size)
