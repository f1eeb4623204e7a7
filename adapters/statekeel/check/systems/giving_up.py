"""The ways in which a job comes to be given up. They differ in what its `gave_up` is told."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import product
from typing import Final

from statekeel.check.systems.moves import GiveUp
from statekeel.check.systems.parts import StreamPart
from statekeel.core import Job
from statekeel.core.attempts import Attempts, JobState, Moment, begin
from statekeel.core.due import Failed

_MAX_ATTEMPTS: Final = 20
"""A job that allows more is given up after this many, as if its handler had said to stop."""


def ways_to_give_up(part: StreamPart, job: Job[object], doubts: Iterable[bool]) -> Iterator[GiveUp]:
    """One for each command that `gave_up` may come to."""
    commands = list[object]()
    times = (False,) if part.next_timer_ms is None else (False, True)
    for late, final, in_doubt in product(times, (False, True), doubts):
        move = GiveUp(part.place, job.key, in_doubt, final, late)
        command: object = move  # If `gave_up` raises, it is for the move itself to show that.
        with suppress(Exception):
            command = command_of(part, job, move)
        if command not in commands:
            commands.append(command)
            yield move


def command_of(part: StreamPart, job: Job[object], move: GiveUp) -> object:
    """What `gave_up` comes to."""
    return Attempts(job, exhausted(part, job, move)).give_up(time_of(part, move)).command


def exhausted(part: StreamPart, job: Job[object], move: GiveUp) -> JobState:
    """The job once the kernel has counted each of the move's failures."""
    state = part.jobs.get(job.key) or begin(job.key, Moment(0, ""))
    if move.in_doubt and state.status != "exhausted":
        state = Attempts(job, state).expire(0)
    while state.status != "exhausted":
        is_last = move.final or state.failures + 1 >= _MAX_ATTEMPTS
        state = Attempts(job, state).fail(Failed("error", "failed", final=is_last), 0)
    return state


def time_of(part: StreamPart, move: GiveUp) -> int:
    """Just before the next timer, or else the latest time before it that the state holds."""
    next_ms = part.next_timer_ms
    return next_ms - 1 if move.late and next_ms is not None else part.latest_ms
