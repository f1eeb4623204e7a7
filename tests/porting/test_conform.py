"""Ports that misbehave, and machines that aren't ours."""

import json
import sys
from enum import IntEnum, StrEnum
from pathlib import Path
from typing import Literal, NewType

import attrs
import pytest
from attrs import field, frozen

import approval
from statekeel import check
from statekeel.check.porting.fuzzing import Breeder
from statekeel.check.porting.vectors import Vectors
from statekeel.core import Machine, Model, on, row
from tests.check import machines
from tests.porting.oracle import assert_schemas_match_the_codec

PORT = [sys.executable, "-ES", str(Path(__file__).with_name("counter_port.py"))]


def conform(quirk, machine=machines.SOUND, timeout=60):
    return check.conform(machine, [*PORT, quirk], steps=1_000, seconds=120, timeout=timeout)


def test_key_order_spacing_and_a_busy_standard_error_don_t_matter():
    result = conform("untidy")
    assert (result.ok, result.fuzzed_steps) == (True, 1_000)


@pytest.mark.parametrize(
    ("quirk", "difference"),
    [
        ("floats", ("state.total", "1", "1.0")),
        ("booleans", ("state.total", "1", "true")),
        ("omits", ("state.phase", '"counting"', None)),
        ("adds", ("state.extra", None, "null")),
        ("rejects", ("rejected", None, '"no"')),
    ],
)
def test_a_reply_must_have_just_the_kernel_s_fields_and_types(quirk, difference):
    mismatch = conform(quirk).mismatch
    assert difference in map(attrs.astuple, mismatch.differences)
    assert mismatch.commands == (machines.Add(1),)


@pytest.mark.parametrize(
    ("quirk", "kind", "told"),
    [
        ("crashes", "crash", "exited with 1 without replying"),
        ("crashes", "crash", "standard error:\n  too much"),
        ("answers once", "crash", "a new process gets this request right"),
        ("dies", "crash", "killed by signal 9"),
        ("fails at the end", "crash", "exited with 3 at the end of its input"),
        ("hangs", "hang", "standard error:\n  thinking"),
        ("buffers", "hang", "flush"),
        ("lingers", "hang", "after its input ended"),
        ("logs", "rubbish", "printed 'total is 1'"),
        ("nests", "rubbish", "printed '[[["),
        ("floods", "rubbish", "over 32 MiB"),
        ("signs off", "rubbish", "more lines than replies: bye"),
    ],
)
def test_a_port_that_breaks_the_protocol_is_told_how(quirk, kind, told):
    mismatch = conform(quirk, timeout=2 if kind == "hang" else 60).mismatch
    assert (mismatch.kind, told in str(mismatch)) == (kind, True), str(mismatch)


def test_a_crash_is_shrunk_like_a_difference():
    assert len(conform("crashes").mismatch.commands) == 1


def test_commands_that_the_machine_itself_fails_on_are_counted_and_not_sent():
    result = conform("none", machines.DEEP)
    assert (result.ok, result.skipped > 0, result.machine_fault.name) == (True, True, "under_forty")


def test_a_machine_that_fails_within_its_model_has_no_spec():
    with pytest.raises(check.Failure, match="no_ZeroDivisionError") as caught:
        check.spec(machines.LAWLESS["no_ZeroDivisionError"])
    assert caught.value.commands == (machines.Add(1),) * 3


def test_a_seed_repeats_its_cases():
    def requests(seed):
        cases = zip(range(300), Breeder(Vectors(approval.MACHINE, ()), seed), strict=False)
        return [case.request for _, case in cases]

    assert requests(1) == requests(1) != requests(2)


class Colour(StrEnum):
    RED = "red"
    BLUE = "blue"


class Size(IntEnum):
    SMALL = 1
    LARGE = 2


Name = NewType("Name", str)


@frozen
class Dot:
    colour: Colour = Colour.RED


@frozen
class Line:
    ends: tuple[int, Name]
    size: Size | None = None


Namesake = attrs.make_class("Dot", {"on": field(type=bool)}, frozen=True)
Namesake.__annotations__ = {"on": bool}


@frozen
class Draw:
    shapes: tuple[Dot | Line, ...] = field(validator=attrs.validators.max_len(99))
    label: int | str | None = None
    namesake: Namesake = Namesake(True)


@frozen
class Canvas:
    phase: Literal["open"] = "open"
    last: Draw | None = None


CANVAS = Machine(
    name="canvas",
    initial=Canvas(),
    commands=Draw,
    events=Draw,
    table=[row("open", Draw, lambda state, command: [command])],
    reducers=[on(Draw, lambda state, event: Canvas(last=event))],
    model=Model(lambda state: [Draw((Dot(), Line((1, "a"), Size.SMALL)))]),
)


@pytest.mark.parametrize("machine", [approval.MACHINE, CANVAS], ids=repr)
def test_any_machine_has_schemas_that_match_its_codec(machine):
    spec = check.spec(machine)
    assert spec.missed == []
    assert_schemas_match_the_codec(machine, spec.files)


def test_fuzzing_reaches_every_member_of_a_union_and_far_values():
    cases = zip(range(2_000), Breeder(Vectors(CANVAS, ()), 0), strict=False)
    commands = [json.loads(case.command_json) for _, case in cases]
    shapes = [shape for command in commands for shape in command["shapes"]]
    assert {type(command["label"]) for command in commands} == {int, str, type(None)}
    assert {shape.get("size") for shape in shapes} == {1, 2, None}
    assert {shape.get("colour") for shape in shapes} == {"red", "blue", None}
    assert {2**53 - 1, 1 - 2**53} <= {shape["ends"][0] for shape in shapes if "ends" in shape}
