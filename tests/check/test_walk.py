"""Faults that lie outside a model, and the walk that finds them."""

from typing import Literal

import pytest
from attrs import evolve, frozen

from statekeel import check, core
from statekeel.core import Model, Rejected
from tests import every_type
from tests.check.machines import Add, Clear, counter
from tests.check.protocols import command, of_actions

KEPT = 300


@frozen
class Policy:
    tries: int = 25


@frozen
class Ledger:
    phase: Literal["on"] = "on"
    ids: tuple[str, ...] = ()
    policy: Policy | None = None
    count: int = 0


Note, Open, Try = command("Note", id=str), command("Open", policy=Policy), command("Try")


def found(actions, offers, rule, runs=20_000):
    machine = of_actions("ledger", Ledger(), actions, Model(lambda s: offers), invariants=[rule])
    assert check.fuzz(machine, runs=50, model_only=True).ok
    return check.fuzz(machine, runs=runs, seconds=600).failure


def test_a_field_is_varied_to_the_edge_of_a_guard_and_the_failure_is_made_plain():
    def add(state, command):
        return Rejected("too_much", "") if not 0 <= command.amount <= 4_217 else [command]

    rule = core.step_invariant("Under the limit.", on=Add)(lambda s, c, after: c.amount < 4_217)
    failure = check.fuzz(counter(add, invariants=[rule]), runs=3_000, seconds=600).failure
    assert failure.commands == (Add(4_217),)


def test_a_boundary_that_is_computed_is_met():
    def add(state, command):
        return Rejected("no", "") if command.amount > 1 + state.total * 7_919 else [command]

    rule = core.step_invariant("Not at the edge.", on=Add)(
        lambda s, c, a: not 1 < c.amount > s.total * 7_919
    )
    assert check.fuzz(counter(add, invariants=[rule]), runs=20_000, seconds=600).failure


def test_a_command_is_repeated_with_new_ids_until_a_cap_fills(monkeypatch):
    monkeypatch.setattr("statekeel.check.walk.shrinking._SECONDS", 0)

    def note(state, command):
        return command.id not in state.ids and evolve(state, ids=(*state.ids, command.id)[:KEPT])

    rule = core.step_invariant("The latest is kept.")(lambda s, c, after: c.id in after.state.ids)
    assert len(found({Note: note}, [Note("a"), Note("b")], rule).commands) == KEPT + 1


def test_a_policy_of_real_size_takes_the_place_of_the_model_s_small_one():
    actions = {
        Open: lambda s, c: not s.policy and evolve(s, policy=c.policy),
        Try: lambda s, c: s.policy and s.count < s.policy.tries and evolve(s, count=s.count + 1),
    }
    rule = core.invariant("It is below the default.")(
        lambda s: not s.count == s.policy.tries == 25 if s.policy else True
    )
    failure = found(actions, [Open(Policy(2)), Try()], rule)
    assert failure.commands == (Open(Policy()), *[Try()] * 25)


def test_the_walk_goes_on_from_steps_that_ran_new_code():
    def note(state, command):
        if state.count == 0 and command.id == "red":
            return evolve(state, count=1)
        if state.count == 1 and command.id == "green":
            return evolve(state, count=2)
        if state.count == 2 and command.id == "blue":
            return evolve(state, count=3)
        if state.count == 3 and command.id == "black":
            return evolve(state, count=4)
        return Ledger()

    rule = core.invariant("It stays locked.")(lambda state: state.count < 4)
    failure = found({Note: note}, [Note("a")], rule)
    assert [each.id for each in failure.commands] == ["red", "green", "blue", "black"]


def test_a_class_of_command_that_the_model_forgets_is_tried_too():
    rule = core.invariant("Nothing is added.")(lambda state: state.total == 0)
    machine = counter(model=Model(lambda state: [Clear()]), invariants=[rule])
    (added,) = check.fuzz(machine, runs=3_000, seconds=600).failure.commands
    assert isinstance(added, Add)


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_sum_past_the_largest_integer_is_no_fault_of_the_machine(jobs):
    def add(state, command):
        return [command if command.amount == 1 else Add(2**52)]

    assert check.fuzz(counter(add), runs=300, jobs=jobs).ok


def test_every_type_of_value_goes_through_the_search_and_the_walk():
    assert check.explore(every_type.MACHINE).ok
    assert check.fuzz(every_type.MACHINE, runs=150).ok
