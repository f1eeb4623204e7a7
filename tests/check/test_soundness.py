"""Wrong machines that could pass for right ones, and what the checkers make of each."""

import logging
import random
import time
import uuid
from datetime import UTC, datetime
from time import time_ns
from typing import Literal

import pytest
from attrs import evolve, field, frozen, make_class

from statekeel import check, core
from statekeel.core import Model, Rejected
from tests.check.machines import Add, Clear, counter, under_forty
from tests.check.protocols import command, of_actions
from tests.check.steps import Go, go, with_due

Use = command("Use")


def holder(kind, initial, **options):
    """A class of state that has a `value`, and remembers how it looked when it was used."""
    fields = {
        "phase": field(type=Literal["on"], default="on"),
        "value": field(type=kind, default=initial, **options),
        "used": field(type=str, default=""),
    }
    return make_class("Holder", fields, frozen=True, slots=True)


@frozen
class Left:
    size: int


@frozen
class Right:
    size: int


@pytest.mark.parametrize(
    ("kind", "first", "second", "options"),
    [
        (int | bool, 1, True, {}),
        (tuple[int | bool, ...], (0,), (False,), {}),
        (str, "a", "A", {"eq": str.lower}),
        (float, 0.0, -0.0, {}),
        (Left | Right, Left(1), Right(1), {}),
    ],
)
def test_states_that_only_look_alike_are_not_merged(kind, first, second, options):
    put = command("Put", value=kind)
    actions = {
        put: lambda state, command: evolve(state, value=command.value),
        Use: lambda state, command: evolve(state, used=repr(state.value)),
    }
    rule = core.invariant("The second is never used.")(lambda state: state.used != repr(second))
    model = Model(lambda state: [put(first), put(second), Use()])
    initial = holder(kind, first, **options)()
    machine = of_actions("alike", initial, actions, model, invariants=[rule])
    assert check.explore(machine, model_only=True).failure.commands == (put(second), Use())


@pytest.mark.parametrize("part", ["invariants", "witnesses", "goals"])
@pytest.mark.parametrize("answer", [lambda: (no for no in [False]), lambda: (False, "why")])
def test_a_property_that_can_never_be_false_is_a_failure(part, answer):
    declare = {"invariants": core.invariant, "witnesses": core.witness}.get(
        part, lambda statement: core.goal(statement, by=[Add])
    )
    machine = counter(**{part: [declare("Yes.")(lambda *step: answer())]})
    assert "must return True or False" in check.explore(machine).failure.statement


def test_a_command_that_is_never_accepted_fails_a_search_unless_it_is_retired():
    refusing = counter(lambda state, command: Rejected("no", ""))
    omitting = counter(model=Model(lambda state: [Clear()]))
    for machine in (refusing, omitting):
        report = check.explore(machine)
        assert (report.failure.name, report.never_accepted) == (
            "every_command_is_accepted",
            ["Add"],
        )
    assert check.explore(evolve(refusing, model=evolve(refusing.model, retired=[Add]))).ok


@core.invariant("The total isn't negative.")
def solvent(state):
    return state.total >= 0


@pytest.mark.parametrize("checker", [check.explore, lambda m, **k: check.fuzz(m, runs=200, **k)])
def test_a_model_that_does_a_guard_s_work_does_not_hide_that_the_guard_is_missing(checker):
    def legal(state):
        return [Clear(), *[Add(1)] * (state.total < 3), *[Add(-1)] * (state.total > 0)]

    machine = counter(model=Model(legal), invariants=[solvent])
    assert checker(machine, model_only=True).ok
    failure = checker(machine).failure
    assert (failure.commands, "doesn't offer" in failure.statement) == ((Add(-1),), True)


def test_the_harm_of_a_missing_guard_is_found_some_steps_later():
    arm, fire, check_in = map(command, ("Arm", "Fire", "CheckIn"))
    actions = {
        check_in: lambda state, command: evolve(state, used="checked"),
        arm: lambda state, command: evolve(state, value=1),
        fire: lambda state, command: state.value == 1 and evolve(state, value=2),
    }
    rule = core.invariant("It is checked first.")(lambda state: state.value < 2 or bool(state.used))
    model = Model(lambda state: [check_in(), fire(), *[arm()] * bool(state.used)])
    machine = of_actions("armed", holder(int, 0)(), actions, model, invariants=[rule])
    assert check.explore(machine).failure.commands == (arm(), fire())


NAMES = frozenset({"ann", "bob", "cy", "di"})


def first_in_a_loop():
    for name in NAMES:
        return name
    return None


def unpacked():
    first, *_ = NAMES
    return first


def logged():
    logging.getLogger("counter").warning("deciding")
    return min(NAMES)


def deciding_by(source):
    """It is only asked in one state, some way in."""
    return counter(lambda s, c: [Add(1 + sum(str(source()).encode()) if s.total == 7 else 1)])


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (lambda: time.time() // 86_400, "time.time"),
        (lambda: time_ns() // 10**15, "time.time_ns"),
        (lambda: datetime.now(UTC).year, "datetime.now"),
        (lambda: random.random() < 2, "random"),
        (lambda: uuid.uuid4().version, "os.urandom"),
        (lambda: next(iter({"ann", "bob", "cy", "di"})), "order of a set"),
        (lambda: [name for name in NAMES if name][-1], "order of a set"),
        (lambda: " ".join(NAMES)[:3], "order of a set"),
        (lambda: set(NAMES).pop(), "order of a set"),
        (lambda: max(NAMES, key=bool), "order of a set"),
        (lambda: hash("ann") % 2, "hash"),
        (first_in_a_loop, "order of a set"),
        (unpacked, "order of a set"),
    ],
)
def test_a_result_that_depends_on_the_process_or_the_time_is_caught(source, cause):
    machine = deciding_by(source)
    for report in (check.explore(machine), check.fuzz(machine, runs=200, model_only=True)):
        assert report.failure.name == "deciding_is_deterministic"
        assert cause in report.failure.statement


@pytest.mark.parametrize(
    "source",
    [
        lambda: sorted(NAMES)[0],
        lambda: sum(len(name) for name in NAMES),
        lambda: len(max(NAMES, NAMES - {"cy"})),
        lambda: random.Random(1).random(),
        logged,
    ],
)
def test_sets_logging_and_seeded_chance_are_fine_where_the_result_does_not_depend_on_them(source):
    code = source.__code__
    assert check.explore(deciding_by(source)).ok
    assert source.__code__ is code


def test_the_report_names_the_parts_of_rules_that_were_never_put_to_the_test():
    @core.invariant("A misspelt phase.")
    def misspelt(state):
        return state.phase != "Counting" or state.total >= 0

    @core.must_reject("A huge amount.", on=Add)
    def huge(state, command):
        return command.amount > 10**9

    machine = counter(invariants=[misspelt, huge, solvent, under_forty])
    first, second = check.explore(machine).untested
    assert first.startswith("misspelt never came to `state.total >= 0` (line ")
    assert second == "huge never applied in a row of the table"


def test_the_table_s_own_refusal_applies_only_a_rule_that_asks_for_it():
    def untested(code):
        rule = core.must_reject("Not at the end.", code=code)(lambda at, go: at.phase == "b")
        machine = with_due(invariants=[rule])
        table = [core.row("a", Go, go, to=["b", "c", "d"])]
        model = core.Model(lambda state: [Go("b")])
        return check.explore(evolve(machine, table=table, model=model, due=None)).untested

    assert (untested("wrong_phase"), len(untested(None))) == ([], 1)


def test_a_rejection_that_should_not_be_is_a_failure():
    always = core.must_accept("Adding is always possible.", on=Add)(lambda state, command: True)
    machine = counter(lambda s, c: Rejected("no", "") if s.total == 3 else [c], invariants=[always])
    assert check.explore(machine).failure.commands == (Add(1),) * 4
