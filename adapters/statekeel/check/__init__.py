"""Checks for any machine, from its one definition, and for any store."""

from typing import TYPE_CHECKING

from statekeel.check.auditing import audit
from statekeel.check.contract import StoreContract
from statekeel.check.diagrams import diagram
from statekeel.check.failures import Failure
from statekeel.check.porting.conforming import conform
from statekeel.check.porting.exporting import spec
from statekeel.check.reports import Report
from statekeel.check.searching import explore
from statekeel.check.traces import replay
from statekeel.check.walking import fuzz
from statekeel.core.machine import C, E, Machine, S
from statekeel.store.extras import needing_extra

if TYPE_CHECKING:
    from hypothesis.stateful import RuleBasedStateMachine

__all__ = [
    "Failure",
    "Report",
    "StoreContract",
    "audit",
    "conform",
    "diagram",
    "explore",
    "fuzz",
    "replay",
    "spec",
    "state_machine",
]


def state_machine(
    machine: Machine[S, C, E], *, store: str | None = None
) -> "type[RuleBasedStateMachine]":
    """A Hypothesis state machine: `TestMine = state_machine(MINE).TestCase`.

    With a `store` URL, every command also goes through that store, with reopening and repeats.
    """
    with needing_extra("check", "a Hypothesis state machine"):
        from statekeel.check.stateful import build

    return build(machine, store)
