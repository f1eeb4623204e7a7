"""The common workload's machine."""

from typing import Literal

from attrs import frozen

from benchmarks.workload import CAP, SCRIPT, STAGES
from statekeel import core
from statekeel.core import Accepted, Decision, Machine, on, row


@frozen
class Document:
    phase: Literal["ready", "running", "failed", "complete"] = "ready"
    completed: int = 0
    failures: int = 0
    score: int = 0


@frozen
class Start:
    pass


@frozen
class Succeed:
    score: int


@frozen
class Fail:
    reason: str


@frozen
class Retry:
    pass


@frozen
class Started:
    stage: int


@frozen
class Succeeded:
    score: int


@frozen
class Failed:
    reason: str


Command = Start | Succeed | Fail | Retry
Event = Started | Succeeded | Failed


def retry(d: Document, command: Retry) -> Decision[Event]:
    if d.failures >= CAP:
        return core.Rejected("exhausted", "too many failures")
    return (Started(d.completed + 1),)


def succeeded(d: Document, event: Succeeded) -> Document:
    completed = d.completed + 1
    return Document("complete" if completed == STAGES else "ready", completed, 0, event.score)


@core.invariant("A document is complete exactly when every stage has passed.")
def complete_means_all_stages(d: Document) -> bool:
    return (d.phase == "complete") == (d.completed == STAGES)


@core.invariant("Failures never exceed the cap.")
def failures_are_capped(d: Document) -> bool:
    return d.failures <= CAP


@core.step_invariant("A retry keeps the stages that passed.", on=Retry)
def retry_keeps_progress(
    before: Document, command: Retry, after: Accepted[Document, Event]
) -> bool:
    return after.state.completed == before.completed


MACHINE = Machine[Document, Command, Event](
    name="document",
    initial=Document(),
    commands=Command,
    events=Event,
    table=[
        row("ready", Start, lambda d, c: (Started(d.completed + 1),), to="running"),
        row("running", Succeed, lambda d, c: (Succeeded(c.score),), to=["ready", "complete"]),
        row("running", Fail, lambda d, c: (Failed(c.reason),), to="failed"),
        row("failed", Retry, retry, to="running"),
    ],
    reducers=[
        on(Started, lambda d, e: Document("running", d.completed, d.failures, d.score)),
        on(Succeeded, succeeded),
        on(Failed, lambda d, e: Document("failed", d.completed, d.failures + 1, d.score)),
    ],
    invariants=[complete_means_all_stages, failures_are_capped, retry_keeps_progress],
)
_CLASSES = {"start": Start, "succeed": Succeed, "fail": Fail, "retry": Retry}
COMMANDS = [_CLASSES[name](*arguments) for name, *arguments in SCRIPT]
