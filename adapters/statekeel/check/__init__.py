"""Checks for any machine, from its one definition, and for any store."""

from typing import TYPE_CHECKING

from statekeel.check.auditing import audit
from statekeel.check.clock import Clock
from statekeel.check.contract import StoreContract
from statekeel.check.diagrams import diagram
from statekeel.check.failures import Failure
from statekeel.check.mutation.results import Mutant, MutationReport
from statekeel.check.mutation.running import mutate
from statekeel.check.porting.compatibility import incompatibilities
from statekeel.check.porting.conforming import conform
from statekeel.check.porting.exporting import spec
from statekeel.check.porting.logs import conform_log
from statekeel.check.reports import Report
from statekeel.check.search.exploring import explore
from statekeel.check.subjects import Checkable, subject_of
from statekeel.check.traces import replay
from statekeel.check.walk.fuzzing import fuzz
from statekeel.extras import needing_extra

if TYPE_CHECKING:
    from hypothesis.stateful import RuleBasedStateMachine

    from statekeel.check.simulation.searching import SimulationReport, simulate
    from statekeel.check.simulation.world import World

__all__ = [
    "Clock",
    "Failure",
    "Mutant",
    "MutationReport",
    "Report",
    "SimulationReport",
    "StoreContract",
    "World",
    "audit",
    "conform",
    "conform_log",
    "diagram",
    "explore",
    "fuzz",
    "incompatibilities",
    "mutate",
    "replay",
    "simulate",
    "spec",
    "state_machine",
]


def state_machine(machine: Checkable, *, store: str | None = None) -> "type[RuleBasedStateMachine]":
    """A Hypothesis state machine: `TestMine = state_machine(MINE).TestCase`.

    With a `store` URL, every command also goes through that store, with reopening and repeats.
    """
    with needing_extra("check", "a Hypothesis state machine"):
        from statekeel.check.stateful import build

    return build(subject_of(machine), store)


if not TYPE_CHECKING:  # Or a type checker would take any name for one of this module's.

    def __getattr__(name: str) -> object:
        """Simulation is imported when it is first used, since it needs asyncio and an extra."""
        if name not in ("simulate", "SimulationReport", "World"):
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        with needing_extra("check", "simulation"):
            from statekeel.check.simulation import searching, world

        return getattr(world if name == "World" else searching, name)
