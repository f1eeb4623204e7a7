"""What a grader is given, and what it may answer or raise."""

import threading
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Final, TypeAlias

from attrs import field, frozen

from statekeel import grade
from statekeel.grade import Gate, Rubric, Viewpoint
from statekeel.inputs import InputError

LEASE_MS: Final = 60_000
TIMEOUT_MS: Final = 1_800_000

Answer: TypeAlias = str | Sequence[Viewpoint]
"""Viewpoints, or text that holds them as markers or JSON."""


@frozen
class Task:
    """One attempt. `content` and `references` are exactly what was hashed for it."""

    document: str
    content: str
    references: Mapping[str, str]
    stage: str
    cancelled: threading.Event
    """Set once the answer is no longer wanted. An async grader is cancelled instead."""
    rubric: Rubric = Rubric()
    refusal: str | None = None
    """Why the last attempt's answer was refused, if it was. Put it in the prompt of a retry."""


@frozen
class Stage:
    """A grader, and when it runs. Any exception but the two that end a run is a failure."""

    name: str
    grader: Callable[[Task], Answer | Awaitable[Answer]]
    when: Gate | None = field(default=None, kw_only=True)
    references: Mapping[str, str] = field(factory=dict, kw_only=True)
    timeout_ms: int = field(default=TIMEOUT_MS, kw_only=True)


def pipeline_of(stages: Sequence[Stage], rubric: grade.Rubric) -> grade.Pipeline:
    return grade.Pipeline(
        tuple(grade.StageSpec(stage.name, stage.when) for stage in stages), rubric
    )


class GraderUnavailable(InputError):
    """Raised by a grader that can't work on any document. The run raises it, with no failure."""


class GraderFailed(Exception):
    """An ordinary failure, whose message is the whole reason."""


class AnswerRefused(GraderFailed):
    """A failure of the answer itself, of which the next attempt is told."""
