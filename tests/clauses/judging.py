"""Puts made-up steps before one property. No sound machine takes most of them."""

from statekeel.core import Accepted
from statekeel.core.properties import HistoryInvariant, Witness


def steps_from(default):
    """A maker of steps, whose states are `default` unless they are given."""

    def made(command, *events, before=default, after=None):
        return before, command, Accepted(before if after is None else after, events)

    return made


def holds(rule, *steps):
    """The verdict on the last step. Any before it are its history, and must be allowed."""
    if not isinstance(rule, HistoryInvariant):
        (step,) = steps
        return rule.happens(*step) if isinstance(rule, Witness) else rule.holds(*step)
    memory, allowed = rule.start, True
    for step in steps:
        assert allowed, "an earlier step broke the rule"
        allowed, memory = rule.remember(memory, *step)
    return allowed


def scope(machine):
    """Which invariants `step` leaves to a trial, and which look at only one command."""
    rules = machine.invariants
    costly = {rule.name for rule in rules if getattr(rule, "costly", False)}
    tied = {rule.name: rule.on for rule in rules if getattr(rule, "on", object) is not object}
    return costly, tied
