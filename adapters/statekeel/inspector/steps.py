"""What a stored commit and a move of a trace have in common, so that one page shows both."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Final, Literal, NamedTuple

from attrs import define

from statekeel.check.sequences import Arrow, SequenceNote
from statekeel.core import Rejected
from statekeel.core.attempts import JobState
from statekeel.core.machine import Phased

STEPS_A_PAGE: Final = 50


class BrokenRule(NamedTuple):
    """A rule that doesn't hold."""

    name: str
    statement: str


@define
class Execution:
    """One command on one stream. The states are None where they aren't known."""

    machine: str
    stream: str
    command: object
    events: Sequence[object] = ()
    rejected: Rejected | None = None
    before: Phased | None = None
    after: Phased | None = None


@define
class TimelineStep:
    """A line of a timeline. Step 0 is the start."""

    number: int
    title: str
    summary: str = ""
    phase: str = ""
    tone: Literal["", "quiet", "warning", "fault"] = ""
    executions: Sequence[Execution] = ()
    broken: BrokenRule | None = None
    at_ms: int | None = None
    facts: Mapping[str, str] = {}
    jobs: Sequence[JobState] = ()
    marks: Sequence[Arrow | SequenceNote] = ()
    """Its part of a sequence diagram."""
    told_changes: Sequence[str] = ()
    """What it changed, where that is known only as text."""

    @property
    def commands(self) -> list[str]:
        return [type(each.command).__name__ for each in self.executions]


def lanes_of(steps: Iterable[TimelineStep]) -> list[str]:
    """The participants of a sequence diagram, in the order in which they first appear."""
    marks = (mark for step in steps for mark in step.marks)
    ends = ((m.over,) if isinstance(m, SequenceNote) else (m.sender, m.receiver) for m in marks)
    return [*dict.fromkeys(name for each in ends for name in each)]


def page_around(place: int, last: int) -> range:
    """The places on a timeline, from 0 to `last`, that are shown together with `place`."""
    first = max(0, min(place - STEPS_A_PAGE // 2, last + 1 - STEPS_A_PAGE))
    return range(first, min(first + STEPS_A_PAGE, last + 1))
