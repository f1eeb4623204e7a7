"""`python -m benchmarks.inspector --help`"""

import time
from collections.abc import Iterator
from contextlib import ExitStack, closing
from itertools import islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import click
from starlette.testclient import TestClient

from benchmarks.capacity import cpu_seconds
from statekeel import inspector
from statekeel.host import connect
from statekeel.host.urls import open_store
from statekeel.memory import MemoryStore
from statekeel.store import Append
from statekeel.store.interface import all_records
from tests.postgres import Cluster, sql
from tests.work.machines import ORDER, Go, Note, Place

_TARGET_MS = 300
_BATCH = 5_000


def _name(number: int) -> str:
    return f"order-{number:07}"


def _fill(url: str, streams: int, commits: int) -> None:
    """The host makes one stream in each of three phases, and the store is given copies of them.

    A tenth of the copies have a job that no worker has taken up, and a tenth a timer that is late.
    """
    with connect(models := MemoryStore()) as db:
        kinds = []
        for number, command in enumerate([Place("tea"), Go("offered"), *[Go("done")] * 8]):
            db.repository(ORDER).execute(name := str(number), command)
            wake = models.heads_of(ORDER.name, [name])[name].wake
            kinds.append(([*all_records(models, ORDER.name, name)], wake))
    with closing(open_store(url, create=True)) as store:
        copies = (
            Append(ORDER.name, _name(n), 0, 0, kinds[n % 10][0], wake=kinds[n % 10][1])
            for n in range(streams)
        )
        while batch := [*islice(copies, _BATCH)]:
            store.append(batch)
    with connect(url) as db:
        notes = (Note(f"note {number}") for number in range(commits))
        while some := [*islice(notes, _BATCH)]:
            db.atomically(lambda batch: [batch.execute(ORDER, "long", each) for each in some])
        db.repository(ORDER).save_snapshot("long")
    if url.startswith("postgres"):
        sql(url, "VACUUM ANALYZE")  # As autovacuum would, in time.


def _pages(streams: int, commits: int) -> Iterator[tuple[str, str, str]]:
    """What each is, its address, and some text that shows that it did its work."""
    listing, long = "streams?machine=order", "stream?machine=order&stream=long"
    middle, half = _name(streams // 2), commits // 2
    yield "Overview", "", f"{streams + 1:,} streams"
    yield "A phase's streams, half-way", f"{listing}&phase=quoting&after={middle}", "Next page"
    yield "A search", f"{listing}&q={middle[:-1]}", middle
    yield "A short stream", f"stream?machine=order&stream={middle}", "Changes"
    yield "The long stream, latest", long, f"note {commits - 1}"
    yield "The long stream, half-way", f"{long}&at={half}", f"note {half - 1}"
    yield "Try it, half-way", f"try?machine=order&stream=long&version={half}", "Version"


def _measure(url: str, streams: int, commits: int, rounds: int) -> Iterator[str]:
    def server_cpu() -> float:
        return cpu_seconds(url) if url.startswith("postgres") else 0

    def visit(client: TestClient, address: str, proof: str) -> tuple[float, float]:
        """The slowest answer, and all the CPU time until the page was whole."""
        theirs, ours, slowest, text = server_cpu(), time.process_time(), 0.0, "aria-busy"
        while "aria-busy" in text:  # The page's script would ask again.
            began = time.perf_counter()
            text = client.get(f"/{address}").raise_for_status().text
            slowest = max(slowest, time.perf_counter() - began)
        assert proof in text, address
        return slowest * 1e3, (time.process_time() - ours + server_cpu() - theirs) * 1e3

    with connect(url, create=False) as db:
        for title, *page in _pages(streams, commits):
            # A new inspector has no checkpoint and no cached stream.
            with TestClient(inspector.app(db, [ORDER], allow=lambda request: True)) as client:
                first, *later = [visit(client, *page) for _ in range(1 + rounds)]
            figures = (*first, *map(median, zip(*later, strict=True)))
            verdict = "" if max(figures[::2]) <= _TARGET_MS else f"  over {_TARGET_MS} ms"
            yield f"{title:30}" + "".join(f"{each:10,.0f}" for each in figures) + verdict


@click.command()
@click.argument("urls", nargs=-1)
@click.option("--streams", type=click.IntRange(2_000), default=1_000_000)
@click.option("--commits", type=click.IntRange(2), default=100_000)
@click.option("--rounds", type=click.IntRange(1), default=5)
def main(urls: tuple[str, ...], streams: int, commits: int, rounds: int) -> None:
    """Time the inspector's pages on large stores: a new SQLite file and a new PostgreSQL server.

    Or give the URLS of stores to keep for another run. Each is filled if it is empty.
    """
    with ExitStack() as stack:
        if not urls:
            folder = Path(stack.enter_context(TemporaryDirectory()))
            urls = (f"sqlite:///{folder}/state.db", stack.enter_context(Cluster()).url)
        for url in urls:
            with closing(open_store(url, create=True)) as store:
                is_empty = not store.machines()
            if is_empty:
                _fill(url, streams, commits)
            columns = ("first", "all CPU", "later", "all CPU")
            print(f"{url.partition(':')[0] + ', in ms':30}" + "".join(f"{c:>10}" for c in columns))
            for line in _measure(url, streams, commits, rounds):
                print(line, flush=True)


if __name__ == "__main__":
    main()
