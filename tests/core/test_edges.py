"""The rarer guards of a definition, a step and a lease, from both sides."""

from typing import Literal, NewType

import pytest
from attrs import evolve, field, make_class

from approval import MACHINE, Approve, Draft, Drafted, Event, Reply, Send, Sent
from statekeel import core
from statekeel.core import Bound, DefinitionError, Lease, Model, Trial, Violation, on, row, step


def with_phases(*phases):
    """A machine that goes from the first phase to any other."""
    state = make_class("State", {"phase": field(type=Literal[phases])}, frozen=True)
    return core.Machine(
        name="phases",
        initial=state(phases[0]),
        commands=Send,
        events=Sent,
        table=[row(phases[0], Send, lambda state, command: [], to=phases)],
        reducers=[on(Sent, lambda state, event: state)],
    )


def with_field(value):
    holder = make_class("Holder", {"value": value}, frozen=True)
    reducers = [*MACHINE.reducers, on(holder, lambda state, event: state)]
    return evolve(MACHINE, events=Event | holder, reducers=reducers)


def test_a_phase_is_a_short_printable_string():
    assert with_phases("a", "b" * 64).phases == ("a", "b" * 64)
    for phases in (("a", "b" * 65), ("a", "b\n")):
        with pytest.raises(DefinitionError, match="64 printable"):
            with_phases(*phases)
    state = make_class("State", {"phase": field(type=Literal[1])}, frozen=True)
    with pytest.raises(DefinitionError, match="a Literal or a StrEnum"):
        evolve(MACHINE, initial=state(1))


@pytest.mark.parametrize(
    "past",
    [
        {"revision": 0},
        {"revision": 2, "upcasters": {1: dict, 2: dict}},
        {"revision": 2, "upcasters": {0: dict}},
        {"renamed_phases": {"sent": "empty"}},
        {"renamed_phases": {"posted": "mailed"}},
    ],
)
def test_a_past_that_cannot_have_been_is_refused(past):
    assert evolve(MACHINE, revision=2, upcasters={1: dict}, renamed_phases={"posted": "sent"})
    with pytest.raises(DefinitionError, match=r"revisions count from 1|a former phase"):
        evolve(MACHINE, **past)


def test_a_machine_is_equal_only_to_itself():
    assert len({MACHINE, evolve(MACHINE)}) == 2
    assert repr(MACHINE) == "<Machine approval>"


@pytest.mark.parametrize(
    ("value", "complaint"),
    [
        ({"type": NewType("Root", complex)}, "holds <class 'complex'>"),
        ({"type": int, "eq": False}, "count in comparisons"),
        ({"type": int, "init": False}, "annotated argument"),
        ({}, "annotated argument"),
    ],
)
def test_a_field_is_an_annotated_argument_that_is_compared(value, complaint):
    assert with_field(field(type=NewType("Count", int)))
    with pytest.raises(DefinitionError, match=complaint):
        with_field(field(**value))


def test_a_memory_is_hashable():
    with pytest.raises(DefinitionError, match="hashable, which a list is not"):
        core.history_invariant("No.", start=[])


@pytest.mark.parametrize("declare", [core.invariant, core.step_invariant])
def test_an_invariant_is_cheap_unless_it_says_so_and_a_trial_checks_it_once(declare):
    calls = []
    machine = evolve(MACHINE, invariants=[declare("Yes.")(lambda *step: not calls.append(step))])
    calls.clear()
    step(machine, Reply(), Draft("a"))
    Trial.of(machine).step(Draft("a"))
    assert len(calls) == 2


def test_a_goal_s_progress_is_by_its_own_commands():
    (goal,) = MACHINE.goals
    assert [goal.is_progress(Reply(), each) for each in (Approve("a"), Draft("a"))] == [True, False]


def test_a_search_stops_on_reaching_any_bound():
    model = Model(list, [Bound("length", 2, len), Bound("never", 1, lambda state: 0)])
    assert [model.at_bound(state) for state in ("a", "ab")] == [False, True]


def reducing(reduce):
    return evolve(MACHINE, reducers=[on(Drafted, reduce), *MACHINE.reducers[1:]])


def test_a_reducer_s_own_error_is_passed_on():
    with pytest.raises(KeyError, match="missing"):
        step(reducing(lambda state, event: {}["missing"]), Reply(), Draft("a"))


def test_leaving_the_table_breaks_the_rule_called_transition_table():
    with pytest.raises(Violation) as caught:
        step(reducing(lambda state, event: Reply("sent")), Reply(), Draft("a"))
    assert caught.value.name == "transition_table"


def test_a_lease_may_last_one_millisecond():
    assert Lease.grant("me", 1, at_ms=5, lease_ms=1) == Lease("me", 1, 6)


def test_a_generic_record_is_refused():
    with pytest.raises(DefinitionError, match=r"Holder\.value holds"):
        with_field(field(type=Bound[int]))
