"""Commits shared between callers."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from statekeel.check.notebook import NOTEBOOK, Notebook, Write
from statekeel.host import aio, connect
from statekeel.memory import MemoryStore
from statekeel.store import StoreError, UnknownOutcome
from tests.samples import wait_until


class Gated(MemoryStore):
    """Holds its first append until told, so that other callers pile up behind it."""

    def __init__(self, second=None):
        super().__init__()
        self.proceed, self.sizes, self.second = threading.Event(), [], second

    def append(self, batch):
        self.sizes.append(len(batch))
        assert self.proceed.wait(30)
        if self.second and len(self.sizes) == 2:
            raise self.second
        return super().append(batch)


def pile_up(store, streams):
    def write(stream, line):
        return db.atomically(lambda batch: batch.execute(NOTEBOOK, stream, Write(line)))

    db = connect(store)
    with ThreadPoolExecutor(len(streams)) as pool:
        calls = [pool.submit(write, streams[0], "first")]
        wait_until(lambda: store.sizes)
        calls += [pool.submit(write, stream, str(n)) for n, stream in enumerate(streams[1:])]
        wait_until(lambda: len(db._executor._group.get()._line.tickets) == len(streams))
        store.proceed.set()
    return calls


def test_callers_that_wait_together_commit_together():
    calls = pile_up(store := Gated(), "abcdefgh")
    assert (store.sizes, {call.result().version for call in calls}) == ([1, 7], {1})


def test_one_caller_s_conflict_is_not_another_s():
    calls = pile_up(Gated(), "aabbcd")
    assert sorted(call.result().version for call in calls) == [1, 1, 1, 1, 2, 2]


@pytest.mark.parametrize(
    ("fault", "told"),
    [
        (StoreError("The disk is full."), [StoreError] * 3),
        (KeyboardInterrupt(), [KeyboardInterrupt, UnknownOutcome, UnknownOutcome]),
    ],
)
def test_a_shared_commit_that_fails_fails_for_everyone_in_it(fault, told):
    first, *rest = pile_up(Gated(fault), "abcd")
    assert first.result().version == 1
    assert sorted((type(call.exception()) for call in rest), key=lambda kind: kind.__name__) == told


def test_the_async_host_has_the_same_names_and_results(url):
    async def main():
        async with aio.connect(url) as db:
            notebooks = db.repository(NOTEBOOK)
            await asyncio.gather(
                *(notebooks.execute(str(n % 4), Write(str(n))) for n in range(300))
            )
            await db.atomically(
                lambda b: b.execute(NOTEBOOK, "0", Write("x"), attachments={"k": b"v"})
            )
            assert await notebooks.load("0") == (Notebook("open", 76, "x"), 76)
            assert (await notebooks.get("0", version=5)).lines == 5
            assert [each.version async for each in notebooks.history("0", after=74)] == [75, 76]
            assert (await notebooks.attachment_keys("0"), await notebooks.attachment("0", "k")) == (
                ["k"],
                b"v",
            )
            await asyncio.to_thread(wait_until, lambda: len(list(db.blocking.follow())) == 301)
            assert notebooks.decode([each async for each in db.follow()][-1]).command == Write("x")
            assert await notebooks.erase("1")
            assert [name async for name, _ in notebooks.streams("open", after="0")] == ["2", "3"]
            public = [
                {n for n in dir(each) if n[0] != "_"} for each in (notebooks, notebooks._blocking)
            ]
            assert public[0] == public[1]

    asyncio.run(main())


def test_a_batch_can_derive_one_command_from_another_and_is_dead_afterwards(url):
    def work(batch):
        outcome = batch.execute(NOTEBOOK, "a", Write("one"))
        batch.execute(NOTEBOOK, "log", Write(f"a is at {outcome.version}"))
        batch.attach(NOTEBOOK, "a", "key", batch.get(NOTEBOOK, "log").last.encode())
        with pytest.raises(StoreError, match="only together with a commit"):
            batch.attach(NOTEBOOK, "other", "key", b"")
        return batch

    with connect(url) as db:
        leaked = db.atomically(work)
        assert db.repository(NOTEBOOK).attachment("a", "key") == b"a is at 1"
        with pytest.raises(StoreError, match="after its function has returned"):
            leaked.execute(NOTEBOOK, "a", Write("two"))
