"""Two versions of one machine on one store."""

import subprocess
import sys
from contextlib import ExitStack
from decimal import Decimal
from itertools import count, cycle
from pathlib import Path
from typing import Annotated, Literal

import pytest
from attrs import Factory, evolve, frozen, make_class

from statekeel import check
from statekeel.core import DefinitionError, Machine, OmitDefault, fold, on, row
from statekeel.host import connect
from statekeel.store import Codec, Damaged, WrongStore
from tests import bank
from tests.bank import BANK as OLD


@frozen
class Account:
    phase: Literal["open", "held"] = "open"
    balance: int = 0
    fees: Decimal = Decimal(0)


@frozen
class Hold:
    pass


@frozen
class Held:
    pass


def grown(fee_type, default=Decimal(0)):
    """The bank with a fee on its command and event, and a new command, event and phase."""

    @frozen
    class Add:
        amount: int
        note: str = ""
        at_ms: int = 0
        fee: fee_type = default

    @frozen
    class Added:
        amount: int
        note: str = ""
        fee: fee_type = default

    machine = Machine(
        name="bank",
        initial=Account(),
        commands=Add | Hold,
        events=Added | Held,
        table=[
            row("open", Add, lambda s, c: [Added(c.amount, c.note, c.fee)]),
            row("open", Hold, lambda s, c: [Held()], to="held"),
        ],
        reducers=[
            on(Added, lambda s, e: Account("open", s.balance + e.amount, s.fees + e.fee)),
            on(Held, lambda s, e: evolve(s, phase="held")),
        ],
    )
    return machine, Add


EXPANDED, ExpandedAdd = grown(Annotated[Decimal, OmitDefault])
FINAL, FinalAdd = grown(Decimal)


def test_a_field_an_event_and_a_phase_roll_out_with_no_failed_request(url, open_again):
    def start(machine, add):
        return connect(open_again(url)).repository(machine), add

    def serve(commands=lambda add: add(1)):
        """Each request goes to one process, and is then retried and read on every other."""
        for accounts, add in fleet:
            stream, id_ = next(streams), str(next(ids))
            assert not accounts.execute(stream, commands(add), command_id=id_).repeated
            balances[stream] += 1
            for other, its_add in fleet:
                assert other.execute(stream, commands(its_add), command_id=id_).repeated
                assert len(list(other.history(stream))) == balances[stream]
                found = {name: state.balance for name, state in other.states() if name in balances}
                assert found == {name: n for name, n in balances.items() if n}

    streams, ids, balances = cycle("abc"), count(), dict.fromkeys("abc", 0)
    fleet = [start(OLD, bank.Add), start(OLD, bank.Add)]
    serve()
    # The first deploy, with a rollback part of the way through.
    for place, version in [(0, 1), (0, 0), (0, 1), (1, 1)]:
        fleet[place] = start(*[(OLD, bank.Add), (EXPANDED, ExpandedAdd)][version])
        serve()
    for place in (0, 1):
        fleet[place] = start(FINAL, FinalAdd)
        serve(lambda add: add(1, fee=Decimal("0.50")))
        fleet[place][0].execute(f"held {place}", Hold())
        assert all(len(list(each.states("held"))) == place + 1 for each, _ in fleet)
    assert sum(state.fees for _, state in fleet[0][0].states()) == 2
    assert check.audit(FINAL, connect(open_again(url)))


def serve_requests(url, version):
    """As a process: for each line of input, a burst of commands on streams that others share."""
    machine, command = {
        "old": (OLD, bank.Add(1)),
        "expanded": (EXPANDED, ExpandedAdd(1)),
        "final": (FINAL, FinalAdd(1, fee=Decimal("0.50"))),
    }[version]
    with connect(url) as db:
        accounts = db.repository(machine)
        for _ in sys.stdin:
            for stream in "ab" * 20:
                assert accounts.execute(stream, command).events
            print(len(list(accounts.states())), flush=True)


@pytest.mark.slow
def test_old_and_new_processes_serve_the_same_streams_at_once(durable_url):
    def start(version):
        program = f"import sys, {__name__} as t; t.serve_requests(*sys.argv[1:])"
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
        command = [sys.executable, "-c", program, durable_url, version]
        return stack.enter_context(subprocess.Popen(command, cwd=root, **pipes))

    root = Path(__file__).parents[2]
    with ExitStack() as stack:
        old, expanded, final = map(start, ("old", "expanded", "final"))
        for fleet in [(old, expanded)] * 2 + [(expanded, final)] * 2:
            for process in fleet:
                process.stdin.write(b"\n")
            assert [process.stdout.readline() for process in fleet] == [b"2\n"] * 2
    with connect(durable_url) as db:
        assert dict(db.repository(FINAL).states()) == dict.fromkeys("ab", Account("open", 160, 20))
        assert check.audit(FINAL, db)


def test_newer_data_is_refused_for_its_own_stream_and_ends_no_listing(url, open_again, caplog):
    old_db, new_db = connect(open_again(url)), connect(open_again(url))
    old, new = old_db.repository(OLD), new_db.repository(EXPANDED)
    for stream in "abcdef":
        old.execute(stream, bank.Add(1))
    new.execute("b", ExpandedAdd(1, fee=Decimal("0.00")))  # Equal to the default, but not it.
    new.execute("c", Hold())
    new_db.repository(evolve(OLD, revision=2)).execute("d", bank.Add(1))
    holding = evolve(
        OLD,
        initial=Account(),
        table=[row("open", bank.Add, bank.add, to="held")],
        reducers=[on(bank.Added, lambda s, e: Account("held" if e.amount == 7 else "open"))],
    )
    new_db.repository(holding).execute("e", bank.Add(7))
    for stream, cause in zip("bcde", ("`fee`", "'Held'", "revision 2", "'held'"), strict=True):
        with pytest.raises(WrongStore, match=f"commit 2 of bank stream '{stream}'.*{cause}"):
            old.get(stream)
        with pytest.raises(WrongStore):
            old.execute(stream, bank.Add(1))
    assert old.execute("f", bank.Add(1)).state.balance == 2
    assert [name for name, _ in old.states()] == ["a", "f"]
    assert caplog.messages == ["bank: a listing left out streams from newer code"]
    assert [name for name, _ in old.streams("open")] == ["a", "b", "d", "f"]
    assert dict(old.streams())["c"] == "held"
    assert [each.stream for each in check.audit(OLD, old_db).findings] == [*"bcde"]


def test_older_data_that_does_not_fit_is_still_damaged():
    db = connect("memory:")
    db.repository(OLD).execute("a", bank.Add(1))
    added = make_class("Added", {}, frozen=True)
    careless = evolve(
        FINAL, events=added | Held, reducers=[on(added, lambda s, e: s), FINAL.reducers[1]]
    )
    with pytest.raises(Damaged, match="no longer fits"):
        db.repository(careless).get("a")


def test_a_changed_default_does_not_alter_a_commit_that_had_the_field():
    db = connect("memory:")
    db.repository(FINAL).execute("a", FinalAdd(1))
    assert db.repository(grown(Decimal, Decimal(5))[0]).get("a").fees == 0


def test_only_stored_commits_leave_a_default_out():
    assert b'"fee":"0"' in Codec(EXPANDED).command.encode(ExpandedAdd(1))


def test_a_field_that_may_be_left_out_needs_a_fixed_default():
    machine, _ = grown(Annotated[int, OmitDefault] | None, Factory(id, takes_self=True))
    with pytest.raises(DefinitionError, match=r"Add\.fee is marked OmitDefault"):
        connect("memory:").repository(machine)


def test_two_versions_each_keep_their_snapshot(url, open_again, monkeypatch):
    def replayed_by(machine):
        folded.clear()
        assert connect(store).repository(machine).get("a").balance == 200
        return sum(folded)

    def counting(machine, state, events):
        folded.append(len(events))
        return fold(machine, state, events)

    store, folded = open_again(url), []
    connect(store).atomically(lambda b: [b.execute(OLD, "a", bank.Add(1)) for _ in range(200)])
    monkeypatch.setattr("statekeel.host.loader.fold", counting)
    assert [replayed_by(each) for each in (OLD, FINAL) * 3] == [0, 200, 0, 0, 0, 0]
