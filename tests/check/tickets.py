"""A small machine to plant faults in. Its tests name some of its lines."""

from functools import lru_cache
from typing import Literal

from attrs import evolve, frozen

from statekeel import core
from statekeel.core import Machine, Model, Rejected, on, row

SEATS = 3


@frozen
class Hall:
    phase: Literal["selling"] = "selling"
    sold: int = 0

    @property
    def free(self):
        return SEATS - self.sold


@frozen
class Buy:
    seats: int


@lru_cache
def is_sensible(seats):
    return seats > 0


def buy(hall, command):
    if not is_sensible(command.seats):
        return Rejected("no_seats", "buy at least one")
    if command.seats > hall.free:
        return Rejected("sold_out", f"only {hall.free + 0} are left")
    if hall.sold > 90:
        return [Buy(7)]
    return [command]


@core.invariant("No seat is sold twice.")
def never_oversold(hall):
    return hall.sold <= 3


@core.goal("The hall fills.", by=[Buy])
def fills(hall):
    return hall.sold == 3


MACHINE = Machine(
    name="tickets",
    initial=Hall(),
    commands=Buy,
    events=Buy,
    table=[row("selling", Buy, buy)],
    reducers=[on(Buy, lambda hall, event: evolve(hall, sold=hall.sold + event.seats))],
    invariants=[never_oversold],
    goals=[fills],
    model=Model(lambda hall: [Buy(1), Buy(2)]),
)
