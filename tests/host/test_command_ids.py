"""The first outcome under an id stands, whatever it was."""

import json
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import make_dataclass

import pytest
from attrs import evolve

from statekeel.core import Rejected, row
from statekeel.host import Committed, connect
from statekeel.host.copying import copy
from statekeel.memory import MemoryStore
from tests.bank import BANK, Account, Add, add
from tests.cli.conftest import QuickProject


@pytest.fixture
def hosts(url, open_again):
    return [connect(open_again(url)).repository(BANK) for _ in range(2)]


def test_a_late_duplicate_of_a_refused_withdrawal_is_refused(hosts):
    refusal = hosts[0].execute("x", Add(-5, "rent", at_ms=1), command_id="id")
    assert refusal == Rejected("overdrawn", "no money for rent")
    assert (hosts[1].load("x"), list(hosts[1].streams())) == ((Account(), 0), [])
    hosts[0].execute("x", Add(10))
    for host in hosts:
        assert host.execute("x", Add(-5, "rent", at_ms=2), command_id="id") == refusal
        assert host.execute("x", Add(-6, "rent"), command_id="id").code == "command_id_reused"
        assert (host.spent("x", "id"), host.load("x")[1], len([*host.history("x")])) == (True, 1, 1)
    hosts[0].erase("x")
    assert hosts[1].execute("x", Add(1), command_id="id").version == 1


def test_racing_duplicates_get_one_outcome_though_the_money_arrives_among_them(hosts):
    with ThreadPoolExecutor(3) as pool:
        for stream in map(str, range(12)):
            calls = [
                pool.submit(hosts[0].execute, stream, Add(-5), command_id="id"),
                pool.submit(hosts[1].execute, stream, Add(5)),
                pool.submit(hosts[1].execute, stream, Add(-5), command_id="id"),
            ]
            one, _, other = (isinstance(call.result(), Rejected) for call in calls)
            assert (other, hosts[0].get(stream).balance) == (one, 5 if one else 0)


def test_an_id_is_spent_within_a_batch_and_not_by_one_that_raises(url):
    def work(batch):
        first = batch.execute(BANK, "x", Add(-5), command_id="id")
        batch.execute(BANK, "x", Add(10))
        assert batch.execute(BANK, "x", Add(-5), command_id="id") == first
        raise LookupError

    with connect(url) as db:
        with pytest.raises(LookupError):
            db.atomically(work)
        assert not db.repository(BANK).spent("x", "id")


def test_a_repeat_gets_its_outcome_after_a_deploy_adds_a_field(url):
    types = {"amount": int, "note": str, "currency": str}
    newer = make_dataclass("Add", types.items(), frozen=True)
    with connect(url) as db:
        accounts = db.repository(BANK)
        accounts.execute("x", Add(-5), command_id="refused")
        accounts.execute("x", Add(0), command_id="no-op")
        accounts.execute("x", Add(9))
        accounts = db.repository(evolve(BANK, commands=newer, table=[row("open", newer, add)]))
        assert accounts.execute("x", newer(-5, "", "EUR"), command_id="refused").code == "overdrawn"
        repeat = accounts.execute("x", newer(0, "", "EUR"), command_id="no-op")
        assert repeat == Committed(Account(balance=9), (), 0, repeated=True)


@pytest.mark.parametrize("kind", ["file", "sqlite"])
def test_none_of_a_refused_command_is_stored_and_its_id_is_copied(new_url, kind, tmp_path):
    with connect(new_url(kind)) as db:
        refusal = db.repository(BANK).execute("x", Add(-5, "SECRET" * 9), command_id="id")
        for form in ("SECRET", "U0VDUkVU", "RUNSRVRT", "Q1JFVFNF"):  # And in base64.
            assert subprocess.run(["grep", "-rq", form, tmp_path]).returncode == 1
        list(copy(db._store, target := MemoryStore()))
    accounts = connect(target).repository(BANK)
    accounts.execute("x", Add(9))
    assert accounts.execute("x", Add(-5, "SECRET" * 9), command_id="id") == refusal


def test_applying_a_file_twice_changes_nothing(durable_url, tmp_path):
    project, store = QuickProject(tmp_path), ("--store", durable_url)
    lines = "".join(
        json.dumps(
            {"stream": "a", "id": str(n), "command": {"type": "SetCap", "max_failures": cap}}
        )
        + "\n"
        for n, cap in enumerate([3, 7])  # The first is a no-op, since 3 is the default.
    )
    for _ in range(2):
        project("apply", "grade", "-", *store, stdin=lines)
    assert project.json("show", "grade", "a", *store)[0]["state"]["max_failures"] == 7
