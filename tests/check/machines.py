"""Small machines, each with one fault."""

from itertools import count
from typing import Literal

from attrs import evolve, frozen

from statekeel import core
from statekeel.core import Bound, Machine, Model, Rejected, on, row


@frozen
class Counter:
    phase: Literal["counting"] = "counting"
    total: int = 0


@frozen
class Add:
    amount: int


@frozen
class Clear:
    pass


def counter(decide=lambda state, command: [command], amounts=(1,), **options):
    return Machine(
        name="counter",
        initial=Counter(),
        commands=Add | Clear,
        events=Add | Clear,
        table=[row("counting", Add, decide), row("counting", Clear, lambda s, c: [c])],
        reducers=[
            on(Add, lambda state, event: evolve(state, total=state.total + event.amount)),
            on(Clear, lambda state, event: Counter()),
        ],
        **{"model": Model(lambda s: [*map(Add, amounts), Clear()], BOUNDS)} | options,
    )


BOUNDS = [Bound("total", 9, lambda state: abs(state.total))]


@core.goal("Adding gets to five.", by=[Add])
def gets_to_five(state):
    return state.total >= 5


@core.invariant("The total stays under forty.")
def under_forty(state):
    return state.total < 40


@core.witness("The total goes below zero.")
def goes_negative(before, command, after):
    return after.state.total < 0


def stuck_at_three(state, command):
    return Rejected("stuck", "") if state.total == 3 else [command]


def back_from_three(state, command):
    return [Add(-2) if state.total == 3 else command]


def scribble(state, command):
    if state.total == 2:
        object.__setattr__(state, "total", 1)
        return Rejected("no", "")
    return [command]


ticks = count()

SOUND = counter(goals=[gets_to_five])
DEEP = counter(invariants=[under_forty])
CAPPED = counter(lambda s, c: [c] if s.total < 39 else [], invariants=[under_forty])
DEAD_END = counter(stuck_at_three, goals=[gets_to_five])
CYCLE = counter(back_from_three, goals=[gets_to_five])
UNWITNESSED = counter(witnesses=[goes_negative])
LAWLESS = {
    "deciding_is_deterministic": counter(lambda state, command: [Add(next(ticks) % 2 + 1)]),
    "a_step_leaves_its_state_alone": counter(scribble),
    "values_survive_the_codec": counter(lambda state, command: [Add(command.amount / 2)]),
    "no_ZeroDivisionError": counter(lambda state, command: [Add(1 // (2 - state.total) or 1)]),
}
