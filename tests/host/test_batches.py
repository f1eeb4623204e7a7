"""Batches are serializable, and many can share a transaction."""

import asyncio
from functools import partial
from unittest.mock import Mock

import pytest

from statekeel.host import aio, connect
from statekeel.store import Append, Damaged, InvalidValue, Record
from tests.bank import BANK, Add


@pytest.fixture
def db(url, open_again):
    return connect(open_again(url))


@pytest.fixture
def rival(url, open_again):
    return connect(open_again(url))


def once(action):
    """A function that does `action` the first time that it is called."""
    left = [action]
    return lambda: left and left.pop()()


def transfer(db, source, target, amount):
    moves = ((source, -amount), (target, amount))
    db.atomically(lambda batch: [batch.execute(BANK, name, Add(n)) for name, n in moves])


def balances(db):
    return {name: state.balance for name, state in db.repository(BANK).states()}


@pytest.mark.parametrize(
    "read",
    [
        lambda batch: batch.get(BANK, "b").balance,
        lambda batch: batch.execute(BANK, "b", Add(0)).state.balance,
        lambda batch: (batch.prefetch(BANK, "ab"), batch.get(BANK, "b").balance)[1],
    ],
    ids=["get", "no-op", "prefetch"],
)
@pytest.mark.parametrize("before", [0, 1])
def test_a_joint_limit_holds_though_one_stream_is_only_read(db, rival, read, before):
    db.repository(BANK).execute("b", Add(before))
    meanwhile = once(lambda: rival.repository(BANK).execute("b", Add(60)))

    def work(batch):
        other = read(batch)
        meanwhile()
        if other + 60 <= 100:
            batch.execute(BANK, "a", Add(60))

    db.atomically(work)
    assert balances(db) == {"b": before + 60}


@pytest.mark.parametrize("complains", [False, True])
def test_a_batch_that_only_reads_sees_one_moment_however_busy_the_streams(db, rival, complains):
    db.repository(BANK).execute("a", Add(100))

    def total(batch):
        first = batch.get(BANK, "a").balance
        transfer(rival, "a", "b", 1)  # On every call.
        found = first + batch.get(BANK, "b").balance
        assert found == 100 or not complains
        return found

    assert db.atomically(total) == 100


def test_a_function_that_raises_is_called_again_only_if_it_was_misled(db, rival):
    calls = []

    def work(command_id, batch):
        calls.append(command_id)
        if not batch.execute(BANK, "a", Add(1), command_id=command_id).repeated:
            raise LookupError

    db.repository(BANK).execute("a", Add(1), command_id="spent")
    with pytest.raises(LookupError):
        db.atomically(partial(work, "new"))
    db.atomically(partial(work, "spent"))
    assert calls == ["new", "spent", "spent"]


def test_an_async_function_or_a_generator_is_refused(db):
    async def coroutine(batch):
        batch.execute(BANK, "a", Add(1))

    async def async_generator(batch):
        yield batch.execute(BANK, "a", Add(1))

    def generator(batch):
        yield batch.execute(BANK, "a", Add(1))

    async def main():
        async with aio.connect("memory:") as db:
            await db.atomically(coroutine)

    for work in (coroutine, async_generator, generator, lambda batch: coroutine(batch)):
        with pytest.raises(TypeError, match="plain function"):
            db.atomically(work)
    with pytest.raises(TypeError, match="plain function"):
        asyncio.run(main())
    assert balances(db) == {}


def test_of_batches_in_one_transaction_each_stands_or_falls_alone(db, rival):
    def pay(stream, amount, batch, *, then=None):
        options = {"command_id": str(amount), "attachments": {"last": b"%d" % amount}}
        outcome = batch.execute(BANK, stream, Add(amount), **options)
        return then() if then else outcome.state.balance

    def too_large(batch):
        batch.execute(BANK, "large", Add(1), attachments={"key": bytes(2**24 + 1)})

    db._store.append([Append("bank", "bad", 0, 0, [Record(1, None, 0, 1, "open", b"1", b"1", 1)])])
    db.repository(BANK).execute("b", Add(1))
    rival.repository(BANK).execute("b", Add(1))  # So that the first pass conflicts.
    works = [
        partial(pay, "a", 5),
        partial(pay, "a", 7, then=lambda: 1 / 0),
        partial(pay, "bad", 1),
        partial(pay, "b", 3),
        too_large,
        lambda batch: (batch.get(BANK, "a").balance, pay("c", 7, batch)),
    ]
    results = together(db, works)
    assert results == [5, ZeroDivisionError, Damaged, 5, InvalidValue, (5, 7)]
    accounts = rival.repository(BANK)
    assert [accounts.get(name).balance for name in ("a", "b", "c", "large")] == [5, 5, 7, 0]
    assert (accounts.attachment("a", "last"), accounts.spent("a", "7")) == (b"5", False)


def together(db, works):
    calls = [db._executor.call(work) for work in works]
    assert db._executor.settle(calls) == []
    return [type(call.error) if call.error else call.result for call in calls]


@pytest.mark.parametrize("history", [0, 3, 100])
def test_a_round_over_many_streams_takes_a_few_trips_to_the_store(db, rival, history):
    names = [str(number) for number in range(64)]

    def play(batch, commits=1):
        batch.prefetch(BANK, names)
        return {batch.execute(BANK, s, Add(1)).version for s in names for _ in range(commits)}

    rival.atomically(partial(play, commits=history))
    cold = connect(store := Mock(wraps=db._store), clock=lambda: 0)
    assert cold.atomically(play) == {history + 1}
    loading = ["read_many", "snapshots", "read_many"] if history == 100 else ["read_many"]
    assert [call[0] for call in store.method_calls] == [*loading, "append"]

    rival.repository(BANK).execute("7", Add(1))
    store.reset_mock()
    together(cold, [lambda b, s=s: b.execute(BANK, s, Add(1), command_id="id") for s in names])
    assert [call[0] for call in store.method_calls] == ["append", "read_many", "find", "append"]
