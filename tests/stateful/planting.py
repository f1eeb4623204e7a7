"""Variants of a machine, each with one function replaced."""

from attrs import evolve

from statekeel.core import on, row


def with_row(machine, command, phases, decide, to):
    others = [each for each in machine.table if each.command is not command]
    return evolve(machine, table=[*others, row(phases, command, decide, to)])


def with_decider(machine, command, decide, also_to=()):
    table = [
        row(old.phases, command, decide, (*old.to, *also_to)) if old.command is command else old
        for old in machine.table
    ]
    return evolve(machine, table=table)


def with_reducer(machine, event, reduce):
    others = [each for each in machine.reducers if each.event is not event]
    return evolve(machine, reducers=[*others, on(event, reduce)])


def with_only(machine, rule):
    """`machine` with one of its invariants, so that no other can be the first to notice a fault."""
    (kept,) = (each for each in machine.invariants if each.name == rule)
    return evolve(machine, invariants=(kept,))
