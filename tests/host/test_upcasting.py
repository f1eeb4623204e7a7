"""Migrations, on the stores that the released code wrote."""

import asyncio
import json

import pytest
from attrs import evolve, frozen

from statekeel import check
from statekeel.check import traces
from statekeel.check.notebook import NOTEBOOK, Notebook, Shut, WasShut, Write
from statekeel.check.subjects import subject_of
from statekeel.core import Stream, System, invariant, on, row
from statekeel.host import aio, connect
from statekeel.host.verifying import verify
from statekeel.inputs import InputError
from statekeel.store import Damaged
from tests.bank import BANK, Add
from tests.formats.kept import FOLDER, put_in_place
from tests.formats.make import ODD
from tests.samples import DURABLE


@frozen
class Jot:
    line: str


@frozen
class Counted:
    pass


@frozen
class Jotted:
    line: str


def notebook(events, upcaster):
    """`Write.text` has become `Jot.line`, and a line gives `events`."""

    def upcast(old):
        if old["type"] == "Write":
            return {"type": "Jot", "line": old["text"]}
        return upcaster(old["text"]) if old["type"] == "Written" else old

    return evolve(
        NOTEBOOK,
        commands=Jot | Shut,
        events=Counted | Jotted | WasShut,
        table=[row("open", Jot, lambda s, c: events(c.line)), NOTEBOOK.table[1]],
        reducers=[
            on(Counted, lambda s, e: evolve(s, lines=s.lines + 1)),
            on(Jotted, lambda s, e: evolve(s, last=e.line)),
            NOTEBOOK.reducers[1],
        ],
        revision=2,
        upcasters={1: upcast},
    )


RENAMED = notebook(lambda line: [Jotted(line)], lambda text: {"type": "Jotted", "line": text})
SPLIT = notebook(
    lambda line: [Counted(), Jotted(line)],
    lambda text: [{"type": "Counted"}, {"type": "Jotted", "line": text}],
)
IN_CENTS = evolve(BANK, revision=2, upcasters={1: lambda o: o | {"amount": 100 * o["amount"]}})
DROPPED = notebook(lambda line: [], lambda text: [])


@pytest.mark.parametrize("kind", DURABLE)
def test_a_released_store_opens_and_audits_clean_after_each_migration(new_url, kind):
    states = {RENAMED: (0, ODD), SPLIT: (65, ODD), DROPPED: (0, "")}
    with connect(put_in_place(FOLDER / "1", new_url(kind)), create=False) as db:
        for machine, state in states.items():
            notebooks = db.repository(machine)
            assert notebooks.load(ODD) == (Notebook("open", *state), 65)
            assert notebooks.execute(ODD, Jot(ODD), command_id=ODD).repeated
            assert check.audit(machine, db)
            assert [each for each in verify(db._store, [machine]) if each.problem] == []
        assert db.repository(SPLIT).execute(ODD, Jot("more")).state.lines == 66
        assert check.audit(SPLIT, db)


def test_each_upcaster_gets_every_event_that_the_one_before_gave():
    def double(old):
        return [old, old] if old["type"] == "Added" else old

    db = connect("memory:")
    db.repository(BANK).execute("a", Add(1))
    later = evolve(BANK, revision=4, upcasters={1: double, 3: double})
    assert db.repository(later).get("a").balance == 4


@pytest.mark.parametrize(
    ("upcaster", "cause"),
    [
        (lambda old: None, r"upcasters\[1\] gave NoneType for Add: return it to keep it, or \[\]"),
        (lambda old: [], r"upcasters\[1\] gave 0 commands for one"),
        (lambda old: old["gone"], "an upcaster raised KeyError"),
    ],
)
def test_an_upcaster_cannot_lose_anything_by_mistake(upcaster, cause):
    db = connect("memory:")
    db.repository(BANK).execute("a", Add(1))
    with pytest.raises(Damaged, match=cause):
        list(db.repository(evolve(BANK, revision=2, upcasters={1: upcaster})).history("a"))


def test_a_saved_trace_goes_through_the_upcasters_since_its_revision(tmp_path):
    path = traces.save(BANK, [Add(2)], None, str(tmp_path / "trace.jsonl"))
    assert traces.read(IN_CENTS, path)[1] == [Add(200)]
    traces.save(IN_CENTS, [Add(200)], None, path)
    assert traces.read(IN_CENTS, path)[1] == [Add(200)]
    with pytest.raises(InputError, match="it is of revision 2 of bank, and this code has 1"):
        check.replay(BANK, path)


def test_a_system_s_trace_upcasts_each_machine_s_commands_with_its_own_upcasters(tmp_path):
    def moves(bank):
        streams = [Stream(bank, "a", commands=[]), Stream(NOTEBOOK, "n", commands=[])]
        return subject_of(System(name="both", streams=streams))

    path = tmp_path / "trace.jsonl"
    lines = [
        {"trace": 1, "machine": "both"},
        {"machine": "bank", "stream": "a", "command": {"type": "Add", "amount": 2}},
        {"machine": "notebook", "stream": "n", "command": {"type": "Write", "text": "a"}},
    ]
    path.write_text("\n".join(map(json.dumps, lines)))
    traces.write(moves(BANK), traces.Trace(str(path)).commands(moves(BANK)), None, str(path))
    read = traces.Trace(str(path)).commands(moves(IN_CENTS))
    assert [move.command for move in read] == [Add(200), Write("a")]


def test_a_trace_that_names_no_revision_is_of_the_latest_that_fits(tmp_path):
    def read(command):
        path = tmp_path / "trace.jsonl"
        path.write_text(f'{{"trace": 1, "machine": "notebook"}}\n{json.dumps(command)}\n')
        return traces.read(SPLIT, str(path))[1]

    assert read({"type": "Write", "text": "a"}) == read({"type": "Jot", "line": "a"}) == [Jot("a")]
    with pytest.raises(InputError, match=r"trace.jsonl:2.*unknown field `text`"):
        read({"type": "Jot", "text": "a"})


@invariant("It has one line at most.")
def short(state):
    return state.lines <= 1


def test_an_audit_is_done_at_once_and_is_true_only_if_it_is_clean():
    db, strict = connect("memory:"), evolve(NOTEBOOK, invariants=[short])
    assert not check.audit(NOTEBOOK, db)
    for stream, text in ("a1", "b1", "b2"):
        db.repository(NOTEBOOK).execute(stream, Write(text))
    assert check.audit(NOTEBOOK, db)
    audit = check.audit(strict, db)
    db.repository(NOTEBOOK).erase("b")
    assert not audit
    assert not all(audit)
    assert [(each.stream, each.version, each.name) for each in audit.findings] == [
        ("b", 2, "short")
    ]
    assert "short" in repr(audit)


def test_an_audit_of_an_async_database_must_be_awaited():
    async def main():
        async with aio.connect("memory:") as db:
            for text in "12":
                await db.repository(NOTEBOOK).execute("a", Write(text))
            assert await check.audit(NOTEBOOK, db)
            audit = check.audit(evolve(NOTEBOOK, invariants=[short]), db)
            with pytest.raises(TypeError, match="must be awaited"):
                assert audit
            assert not await audit

    asyncio.run(main())
