"""Every type of value, through stores, JavaScript, schemas, traces and the checkers."""

import json
import subprocess
from dataclasses import replace
from decimal import Decimal
from itertools import count
from pathlib import Path

import attrs
import pytest
from hypothesis import given, settings
from hypothesis.stateful import run_state_machine_as_test
from jsonschema import Draft202012Validator

from statekeel import check
from statekeel.check import traces
from statekeel.check.failures import story
from statekeel.check.porting.schemas import schemas
from statekeel.check.strategies import Refused, values_of
from statekeel.core import FrozenMap, invariant
from statekeel.core.shapes import shapes_of
from statekeel.core.values import differences, identical
from statekeel.host import connect
from statekeel.store import Codec
from tests.every_type import FULL, MACHINE, Drop, Put, Sample, Shelf

CODEC = Codec(MACHINE)
PORT = str(Path(__file__).with_name("shelf_port.mjs"))


@pytest.fixture(scope="module")
def commands():
    """Drawn once, since drawing takes longer than all that is done with them."""
    drawn = [FULL, Sample()]

    @settings(max_examples=80)
    @given(values_of(*shapes_of(Sample)))
    def draw(sample):
        if not isinstance(sample, Refused):
            drawn.append(sample)

    draw()
    assert len(drawn) > 40
    return [Put(f"{number}", sample) for number, sample in zip(count(), drawn, strict=False)]


def test_every_value_comes_back_from_every_store_as_it_went_in(commands, url, open_again):
    shelves = connect(open_again(url)).repository(MACHINE)
    for put in commands:
        shelves.execute("a", put, command_id=put.name)
    again = connect(open_again(url)).repository(MACHINE)
    assert identical(tuple(commit.command for commit in again.history("a")), tuple(commands))
    state = Shelf(samples=FrozenMap({put.name: put.sample for put in commands}))
    assert identical(again.get("a"), state)
    again.save_snapshot("a")
    assert identical(dict(connect(open_again(url)).repository(MACHINE).states())["a"], state)


def test_every_value_comes_back_from_javascript(commands, node):
    requests = b"".join(
        b'{"state":null,"command":%b}\n' % CODEC.command.encode(c) for c in commands
    )
    replies = subprocess.check_output([node, PORT], input=requests).split(b"\n")[:-1]
    for put, reply in zip(commands, replies, strict=True):
        (event,) = CODEC.events.decode(json.dumps(json.loads(reply)["events"]))
        for path, was, now in differences(put, event):
            # JavaScript has one kind of number, and only a `JsonValue` doesn't say which it means.
            assert (path.startswith("sample.arguments"), type(was), was) == (True, float, now)


def test_every_value_fits_the_schema(commands):
    Draft202012Validator.check_schema(schema := schemas(MACHINE)["command"])
    validator = Draft202012Validator(schema)
    for put in commands:
        validator.validate(json.loads(CODEC.command.encode(put)))
    spoilt = {"price": 1.5, "key": "x", "at": "2025-01-01T00:00:00", "wait": "P1M", "day": "1"}
    spoilt |= {"blob": "-", "tags": ["a", "a"], "stock": {"x": ["1", True]}, "quotas": {"2": 1}}
    for name, value in spoilt.items():
        assert not validator.is_valid({"type": "Put", "name": "", "sample": {name: value}}), name


def test_every_value_survives_a_trace(commands, tmp_path):
    path = traces.save(MACHINE, commands, None, str(tmp_path / "trace.jsonl"))
    assert identical(tuple(traces.read(MACHINE, path)[1]), tuple(commands))
    assert check.replay(MACHINE, path) == len(commands)


def test_a_story_shows_changes_that_equality_overlooks():
    first = Sample(
        price=Decimal("2.0"), tags=frozenset("ba"), stock=FrozenMap({1: (Decimal(1), True)})
    )
    second = replace(first, price=Decimal("2.00"))
    assert [
        line.strip() for line in story(MACHINE, [Put("a", first), Put("a", second), Drop("a")])
    ][3:] == [
        "samples{a}.price: 2.0 -> 2.00",
        "3. Drop(name='a')",
        "samples{a}: Sample(price=2.00, stock={1: [1, True]}, quotas={}, owners={}) -> (nothing)",
    ]


def test_hypothesis_finds_a_fault_that_needs_a_value_outside_the_model(tmp_path, monkeypatch):
    @invariant("No price is negative.")
    def prices_are_positive(shelf):
        return all(sample.price >= 0 for sample in shelf.samples.values())

    monkeypatch.chdir(tmp_path)
    machine = check.state_machine(attrs.evolve(MACHINE, invariants=[prices_are_positive]))
    with pytest.raises(check.Failure, match="prices_are_positive"):
        run_state_machine_as_test(machine, settings=machine.TestCase.settings)


def conform(node, quirk, steps):
    return check.conform(MACHINE, [node, PORT, quirk], steps=steps, seconds=120, timeout=60)


def test_a_port_may_order_sets_and_spell_floats_in_its_own_way(node):
    result = conform(node, "none", 1_000)
    assert (result.mismatch, result.machine_fault, result.fuzzed_steps) == (None, None, 1_000)


@pytest.mark.parametrize(
    ("quirk", "field"),
    [
        ("drops a sign", "score"),
        ("trims decimals", "price"),
        ("forgets zones", "at"),
        ("mangles bytes", "blob"),
    ],
)
def test_a_port_that_loses_part_of_a_value_is_caught(node, quirk, field):
    mismatch = conform(node, quirk, 20_000).mismatch
    assert mismatch.differences[0].field == f"events[0].sample.{field}"
    assert mismatch.steps[0].startswith('  1. {"type":"Put",')
