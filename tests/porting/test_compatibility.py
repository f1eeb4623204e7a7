"""`spec --check`: each test saves the spec of one definition, and compares another with it."""

import json
from contextlib import suppress
from decimal import Decimal
from random import Random
from typing import Literal
from uuid import UUID, uuid4

import attrs
import pytest
from attrs import field, make_class

from statekeel import check
from statekeel.core import FrozenMap, JsonValue, Machine, Model, on, row
from statekeel.inputs import InputError
from tests import every_type
from tests.docs.specs import FOLDER, MACHINES


def record(name, **fields):
    """Each field is a type, or a dict of the options of `attrs.field`."""
    options = {k: v if isinstance(v, dict) else {"type": v} for k, v in fields.items()}
    return make_class(name, {k: field(**v, kw_only=True) for k, v in options.items()}, frozen=True)


Pay, Card, Cash = record("Pay"), record("Card", last=str), record("Cash")
PAID = {
    "cents": {"type": int, "validator": attrs.validators.le(100)},
    "payer": {"type": str, "converter": str.upper},
    "currency": {"type": Literal["EUR", "USD"], "default": "EUR"},
    "tags": {"type": tuple[str, ...], "default": ()},
    "by": {"type": tuple[Card | Cash, int] | None, "default": None},
    "fees": {"type": FrozenMap[str, int | None], "default": FrozenMap()},
}


def till(*, event="Paid", phase="open", fee=0, state=None, options=None, **changes):
    """`changes` replaces the event's fields, and None removes one."""
    paid = record(event, **{k: v for k, v in (PAID | changes).items() if v is not None})
    total = {"type": int, "default": 0}
    initial = record(
        "Till", phase={"type": Literal[phase], "default": phase}, total=total, **state or {}
    )()

    def add(till, paid):
        return attrs.evolve(till, total=till.total + int(getattr(paid, "cents", 5)) + fee)

    return Machine(
        initial=initial,
        commands=Pay,
        events=paid,
        table=[row(phase, Pay, lambda till, pay: [paid(cents=5, payer="ANN")])],
        reducers=[on(paid, add)],
        model=Model(lambda till: [Pay()] * (till.total < 10)),
        **{"name": "till"} | (options or {}),
    )


def save(machine, folder):
    for name, content in check.spec(machine).files.items():
        (folder / name).write_bytes(content)
    return folder


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    return save(till(), tmp_path_factory.mktemp("spec"))


def upcasting(convert):
    return {
        "revision": 2,
        "upcasters": {1: lambda old: convert(old) if old["type"] == "Paid" else old},
    }


def typed(name, kind):
    return {name: PAID[name] | {"type": kind}}


@pytest.mark.parametrize(
    "change",
    [
        {},
        {"note": {"type": str, "default": ""}},
        {"gross": {"type": int, "default": attrs.Factory(lambda e: e.cents, takes_self=True)}},
        typed("currency", str),
        typed("cents", int | None),
        {"state": {"visits": {"type": int, "default": 0}}},
        {"phase": "active", "options": {"renamed_phases": {"open": "active"}}},
        {"event": "Settled", "options": upcasting(lambda old: old | {"type": "Settled"})},
        {"cents": Decimal, "options": upcasting(lambda old: old | {"cents": str(old["cents"])})},
        {"cents": float, "options": upcasting(lambda old: old | {"cents": float(old["cents"])})},
        {"payer": int, "options": upcasting(lambda old: old | {"payer": {"ANN": 1}[old["payer"]]})},
        {
            "currency": PAID["currency"] | {"default": "USD"},
            "options": upcasting(lambda old: {"currency": "EUR"} | old),
        },
    ],
    ids=range(12),
)
def test_a_safe_change_passes(saved, change):
    assert check.incompatibilities(till(**change), saved) == []


@pytest.mark.parametrize(
    ("change", "told"),
    [
        ({"event": "Settled"}, "Raise the revision to 2, and add upcasters[1] to convert Paid."),
        ({"event": "Settled", "options": {"revision": 2}}, "Make upcasters[1] convert Paid."),
        ({"tags": None}, "unknown field `tags`"),
        ({"note": str}, "missing required field `note`"),
        ({"key": {"type": UUID, "factory": uuid4}}, "missing required field `key`"),
        ({"tags": tuple[str, ...]}, "without tags, which had a default"),
        (
            {"currency": PAID["currency"] | {"default": "USD"}},
            'currency was "EUR", and is now "USD"',
        ),
        (typed("currency", Literal["EUR"]), "'USD'"),
        (typed("payer", Literal["ANN"]), "'any text'"),
        (typed("cents", Literal[5]), "7919"),
        (typed("cents", float), "cents was written as 5, and is now read as 5.0"),
        ({"tags": {"type": frozenset[str], "default": frozenset()}}, "an item twice"),
        (typed("tags", tuple[UUID, ...]), "UUID"),
        (typed("by", tuple[Card, int] | None), "by[0]"),
        (typed("by", tuple[Card | Cash, float] | None), "by[1] was written as 1"),
        (typed("by", tuple[record("Card", last=int) | Cash, int] | None), "by[0].last"),
        (typed("fees", FrozenMap[str, int]), "got `null`"),
        (typed("fees", FrozenMap[int, int | None]), "a key of Paid.fees"),
        ({"cents": {"type": int, "validator": attrs.validators.le(4)}}, "must be <= 4"),
        (
            {"payer": {"type": str, "converter": str.lower}},
            'written as "ANN", and is now read as "ann"',
        ),
        ({"options": upcasting(lambda old: old["nope"])}, "an upcaster raised KeyError('nope')"),
        ({"options": upcasting(lambda old: old | {"cents": 6})}, "gave total 5, and now gives 6"),
        ({"options": upcasting(lambda old: old | {"cents": 6})}, "mend the upcaster"),
        ({"fee": 1}, "gave total 5, and now gives 6"),
        ({"fee": None}, "fails with TypeError"),
        ({"phase": "active"}, "Add 'open': 'active' to renamed_phases."),
        ({"options": {"name": "register"}}, "stored under the name 'till'"),
    ],
    ids=range(27),
)
def test_an_unsafe_change_is_named_with_its_fix(saved, change, told):
    found = check.incompatibilities(till(**change), saved)
    assert any(told in f"{each.problem} {each.fix}" for each in found), found


def test_what_served_still_older_data_must_stay(tmp_path):
    past = upcasting(dict) | {"renamed_phases": {"new": "open"}}
    save(till(options=past), tmp_path)
    assert check.incompatibilities(till(options=past), tmp_path) == []
    found = check.incompatibilities(till(options={"revision": 2}), tmp_path)
    assert [each.subject for each in found] == ["phase new", "revision 1"]
    assert "Never lower" in check.incompatibilities(till(), tmp_path)[0].fix


def test_a_state_s_fields_may_change_their_types(tmp_path):
    def state(kind, default):
        return {"last": {"type": kind, "default": default}}

    save(till(state=state(Card | Cash, Cash())), tmp_path)
    for change in (state(int, 0), state(Card | Pay, Pay()), {}):
        assert check.incompatibilities(till(state=change), tmp_path) == []


def test_any_json_may_not_become_something_narrower(tmp_path):
    save(till(extra={"type": JsonValue, "default": None}), tmp_path)
    assert check.incompatibilities(till(extra={"type": str | None, "default": None}), tmp_path)


@pytest.mark.parametrize("name", MACHINES)
def test_a_built_in_machine_reads_its_own_spec(name):
    assert check.incompatibilities(MACHINES[name], FOLDER / name) == []


def test_so_does_one_with_every_type_after_git_has_changed_its_line_endings(tmp_path):
    for path in save(every_type.MACHINE, tmp_path).iterdir():
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert check.incompatibilities(every_type.MACHINE, tmp_path) == []


def test_a_spec_whose_vectors_were_emptied_is_refused(saved, tmp_path):
    for path in saved.iterdir():
        (tmp_path / path.name).write_bytes(b"" if path.suffix == ".jsonl" else path.read_bytes())
    with pytest.raises(InputError, match="no vectors"):
        check.incompatibilities(till(), tmp_path)


def test_a_mangled_spec_is_refused_or_judged_and_nothing_else(saved, tmp_path):
    chance, machine, refused = Random(0), till(), 0
    odd = [None, 1, "x", "#/$defs/Paid", "array", "object", [], [{}], {}, {"$ref": "#/$defs/Paid"}]
    files = {path.name: path.read_text() for path in saved.iterdir()}
    for _ in range(60):
        name = chance.choice(["machine.json", "event.schema.json", "event.schema.json"])
        holders = [document := json.loads(files[name])]
        for holder in holders:
            inner = holder.values() if isinstance(holder, dict) else holder
            holders += (each for each in inner if each and isinstance(each, dict | list))
        holder = chance.choice(holders)
        holder[chance.choice([*holder] if isinstance(holder, dict) else range(len(holder)))] = (
            chance.choice(odd)
        )
        for each, text in (files | {name: json.dumps(document)}).items():
            (tmp_path / each).write_text(text)
        refused += 1
        with suppress(InputError):
            check.incompatibilities(machine, tmp_path)
            refused -= 1
    assert 0 < refused < 60
