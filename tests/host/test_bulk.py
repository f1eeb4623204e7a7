"""Reading many streams at once."""

import asyncio
from unittest.mock import Mock

from statekeel import grade
from statekeel.host import aio, connect
from statekeel.sql.sqlite import SqliteStore


def caps(repository):
    return {name: state.max_failures for name, state in repository.states()}


def test_states_are_current_whatever_the_cache_and_the_snapshots_say(url, open_again):
    ours, theirs = (connect(open_again(url)).repository(grade.MACHINE) for _ in range(2))
    for name in "abcd":
        ours.execute(name, grade.SetCap(5))
        ours.save_snapshot(name)
    theirs.execute("b", grade.SetCap(6))
    for name in "cd":
        theirs.erase(name)
    theirs.execute("c", grade.SetCap(7))  # The same version of another life.
    theirs.save_snapshot("d")
    cold = connect(open_again(url)).repository(grade.MACHINE)
    assert caps(ours) == caps(cold) == {"a": 5, "b": 6, "c": 7}


def test_a_stream_with_a_current_snapshot_is_not_read(url, open_again, monkeypatch):
    store = open_again(url)
    documents = connect(store, cache_size=0).repository(grade.MACHINE)
    documents.execute("a", grade.SetCap(5))
    documents.save_snapshot("a")
    monkeypatch.setattr(store, "read", None)
    monkeypatch.setattr(store, "read_many", None)
    assert caps(documents) == {"a": 5}


def test_many_states_share_a_query_and_a_listing_asks_for_no_more_than_its_limit(url, open_again):
    store = Mock(wraps=open_again(url))
    documents = connect(store, cache_size=0).repository(grade.MACHINE)
    expected = {f"{number:02}": number + 5 for number in range(40)}
    for name, cap in expected.items():
        documents.execute(name, grade.SetCap(cap))
        documents.save_snapshot(name)
    store.reset_mock()
    assert caps(documents) == expected
    assert (store.snapshots.call_count, store.read.call_count) == (2, 0)
    store.reset_mock()
    assert [name for name, _ in documents.streams(limit=20)] == list(expected)[:20]
    store.heads.assert_called_once_with("grade", None, "", 20)


def test_commits_are_synced_again_after_a_snapshot(tmp_path):
    with connect(store := SqliteStore(str(tmp_path / "state.db"))) as db:
        db.repository(grade.MACHINE).execute("a", grade.SetCap(5))
        for _ in range(3):
            db.repository(grade.MACHINE).save_snapshot("a")
            assert store._file.run(lambda c: c.pragma("synchronous")) == 2  # FULL


def test_an_id_is_spent_in_its_own_stream(url):
    async def main():
        async with aio.connect(url) as db:
            documents = db.repository(grade.MACHINE)
            outcome = await documents.execute("a", grade.SetCap(5), command_id="1")
            await documents.save_snapshot("a")
            assert [each async for each in documents.states()] == [("a", outcome.state)]
            return [await documents.spent(*pair) for pair in ("a1", "a2", "b1")]

    assert asyncio.run(main()) == [True, False, False]
