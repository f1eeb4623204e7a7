"""Taking one step by hand, under all the invariants, with no store."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple, Protocol, cast

from statekeel.check.failures import diagnose
from statekeel.check.subjects import AnySubject
from statekeel.check.subjects.machine import MachineSubject, Node
from statekeel.core import Job, JobFailure, Rejected, Timer
from statekeel.core.agenda import due_in
from statekeel.core.machine import AnyMachine, Phased
from statekeel.inspector.steps import BrokenRule, Execution, TimelineStep
from statekeel.inspector.values import call


class Member(NamedTuple):
    """How one stream stands."""

    machine: str
    stream: str
    state: Phased


class Player(Protocol):
    """A machine or a system. Only its player looks inside a node."""

    subject: AnySubject
    is_system: bool

    def offers(self, node: Any) -> list[object]:
        """What is worth trying next."""

    def name(self, command: object) -> tuple[str, str]:
        """A title, and the rest of one line."""

    def play(self, node: Any, command: object, number: int) -> tuple[object, TimelineStep]:
        """The next node and what happened, which may be that a rule broke or some code raised."""

    def members(self, node: Any) -> list[Member]: ...


class MachinePlayer:
    is_system = False

    def __init__(self, machine: AnyMachine, stream: str = "") -> None:
        self._machine, self._stream = machine, stream
        self.subject: AnySubject = MachineSubject(machine)

    def offers(self, node: Node[Phased]) -> list[object]:
        return [*self.subject.offers(node), *self._of_a_worker(node[0])]

    def name(self, command: object) -> tuple[str, str]:
        return call(command)

    def play(self, node: Node[Phased], command: object, number: int) -> tuple[object, TimelineStep]:
        done = Execution(self._machine.name, self._stream, command, before=node[0], after=node[0])
        step = TimelineStep(number, *call(command), executions=[done])
        # A step that breaks a rule is refused, so what it would have done is worked out first.
        with suppress(Exception):
            if isinstance(outcome := self.subject.outcome(node, command), Rejected):
                done.rejected, step.tone = outcome, "warning"
            else:
                done.events, done.after = outcome.events, cast("Phased", outcome.state)
        try:
            node = self.subject.step(node, command)[0]
        except Exception as error:
            node = (done.after or node[0], node[1])
            step.broken, step.tone = BrokenRule(*diagnose(error)), "fault"
        step.phase = str(node[0].phase)
        return node, step

    def members(self, node: Node[Phased]) -> list[Member]:
        return [Member(self._machine.name, self._stream, node[0])]

    def _of_a_worker(self, state: Phased) -> Iterator[object]:
        model = self._machine.model
        for item in due_in(self._machine, state).values():
            if isinstance(item, Timer):
                yield item.command
            elif isinstance(item, Job):
                yield from model.answers(item.request) if model and model.answers else ()
                yield item.gave_up(JobFailure("given up", False, item.retry.attempts, 0))
