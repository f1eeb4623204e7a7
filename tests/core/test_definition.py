from enum import StrEnum
from typing import Literal

import pytest
from attrs import define, evolve, field, frozen, make_class

from approval import MACHINE, Approve, Command, Draft, Drafted, Event, Reply, Send, Sent, draft
from statekeel import core
from statekeel.core import DefinitionError, on, row

DRAFT, APPROVE, SEND = MACHINE.table


@frozen
class Stray:
    pass


@frozen
class Untyped:
    phase: str = "empty"


@frozen
class Tree:
    children: tuple["Tree", ...]


@define
class Mutable:
    count: int


def never(*arguments):
    return False


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"table": [*MACHINE.table, row("approved", Draft, draft)]}, "two rows for Draft in"),
        ({"table": [DRAFT, APPROVE]}, "command Send has no row"),
        ({"table": [*MACHINE.table, row("sent", Stray, draft)]}, "Stray has a row, but"),
        ({"table": [DRAFT, APPROVE, evolve(SEND, to=("snet",))]}, "unknown phase 'snet'"),
        ({"table": [DRAFT, APPROVE, row("approved", Send, draft)]}, "leads to phase sent"),
        ({"table": [DRAFT, APPROVE, row("sent", Send, draft, "sent")]}, "leads to phase sent"),
        ({"reducers": MACHINE.reducers[:2]}, "event Sent has no reducer"),
        ({"reducers": [*MACHINE.reducers, on(Sent, never)]}, "two reducers for Sent"),
        ({"events": Event | Stray}, "event Stray has no reducer"),
        ({"commands": Command | make_class("Send", [], frozen=True)}, "two classes named Send"),
        ({"commands": (Draft, Approve, Send)}, "unions such as"),
        ({"commands": Command | int}, "an event must be an @attrs.frozen class"),
        ({"initial": Untyped()}, "phase must be a Literal or a StrEnum"),
        ({"initial": Reply("approved")}, "leads to phase empty"),
        ({"invariants": [core.invariant("No.")(never)]}, "initial state breaks never: No."),
        ({"invariants": [*MACHINE.invariants] * 2}, "two properties named"),
        ({"invariants": [core.step_invariant("No.", on=Drafted)(never)]}, "not a command"),
        ({"goals": [core.goal("No.", by=[Sent])(never)]}, "not a command"),
        (
            {
                "commands": Command
                | make_class("Odd", {"x": field(type=int)}, frozen=True, eq=False)
            },
            "eq",
        ),
        ({"name": "../up"}, "short ASCII word"),
    ],
)
def test_a_contradiction_fails_when_the_machine_is_defined(change, complaint):
    with pytest.raises(DefinitionError, match=complaint):
        evolve(MACHINE, **change)


@pytest.mark.parametrize(
    "kind",
    [complex, bytearray, tuple, list[int], dict[str, int], frozenset, tuple[set[int], ...],
     int | list[int], Literal[b"x"], Mutable, Tree, object],
    ids=str,
)  # fmt: skip
def test_a_field_that_is_mutable_or_inexact_is_refused(kind):
    holder = make_class("Holder", {"value": field(type=kind)}, frozen=True)
    with pytest.raises(DefinitionError, match=r"Holder\.value|Mutable must|Tree\.children"):
        evolve(MACHINE, events=Event | holder, reducers=[*MACHINE.reducers, on(holder, never)])


class Light(StrEnum):
    OFF = "off"
    ON = "on"


@frozen
class Lamp:
    phase: Light = Light.OFF


def test_phases_may_be_an_enum():
    lamp = core.Machine(
        name="lamp",
        initial=Lamp(),
        commands=Send,
        events=Sent,
        table=[row(Light.OFF, Send, lambda state, command: [Sent()], to=Light.ON)],
        reducers=[on(Sent, lambda state, event: Lamp(Light.ON))],
    )
    assert lamp.phases == ("off", "on")
    assert core.step(lamp, Lamp(), Send()).state.phase is Light.ON
