"""The budget for refunds, which all runs share. What a run has paid stays reserved for good."""

from decimal import Decimal
from typing import Literal

from attrs import evolve, frozen

from statekeel.core import Decision, FrozenMap, Machine, Rejected, invariant, on, row

LIMIT = Decimal("100.00")


@frozen
class Budget:
    phase: Literal["open"] = "open"
    reserved: FrozenMap[str, Decimal] = FrozenMap()


@frozen
class Reserve:
    run: str
    amount: Decimal


@frozen
class Release:
    run: str


def reserve(budget: Budget, command: Reserve) -> Decision[Reserve]:
    left = LIMIT - sum(budget.reserved.values())
    return [command] if command.amount <= left else Rejected("over_budget", f"{left} is left")


@invariant("No more is reserved than the limit.")
def never_overspent(budget: Budget) -> bool:
    return sum(budget.reserved.values()) <= LIMIT


BUDGET = Machine[Budget, Reserve | Release, Reserve | Release](
    name="budget",
    initial=Budget(),
    commands=Reserve | Release,
    events=Reserve | Release,
    table=[row("open", Reserve, reserve), row("open", Release, lambda _, command: [command])],
    reducers=[
        on(Reserve, lambda b, event: evolve(b, reserved=b.reserved | {event.run: event.amount})),
        on(Release, lambda b, event: evolve(b, reserved=b.reserved.without(event.run))),
    ],
    invariants=[never_overspent],
)
