"""Puts made-up steps before one property. No sound machine takes most of them."""

from statekeel.core import Accepted
from statekeel.core.properties import HistoryInvariant


def steps_from(default):
    """A maker of steps, whose states are `default` unless they are given."""

    def made(command, *events, before=default, after=None):
        return before, command, Accepted(before if after is None else after, events)

    return made


def holds(rule, *steps):
    """The verdict on the last step. Any before it are its history, and must be allowed."""
    if not isinstance(rule, HistoryInvariant):
        (step,) = steps
        return rule.holds(*step)
    memory, allowed = rule.start, True
    for step in steps:
        assert allowed, "an earlier step broke the rule"
        allowed, memory = rule.remember(memory, *step)
    return allowed
