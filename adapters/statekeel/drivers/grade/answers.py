"""From whatever a grader returned or raised to what the machine is told."""

from typing import Literal

from attrs import evolve

from statekeel.core import Rejected
from statekeel.drivers.grade.stages import AnswerRefused, GraderFailed
from statekeel.grade import Finding, Rubric, Viewpoint, parse_answer
from statekeel.host.redaction import Secrets, describe
from statekeel.store import InvalidValue

FailureKind = Literal["error", "timeout", "invalid_output"]


def viewpoints_of(answer: object, rubric: Rubric = Rubric()) -> tuple[Viewpoint, ...]:
    """Raises `InvalidValue`. Whether they make a valid grade is for the machine to say."""
    if isinstance(answer, list | tuple):
        return _without_secrets(tuple(answer))
    if not isinstance(answer, str):
        raise InvalidValue(f"a grader returns text or viewpoints, not {type(answer).__name__}")
    viewpoints = parse_answer(answer, rubric)
    if isinstance(viewpoints, Rejected):
        raise InvalidValue(viewpoints.message)
    return _without_secrets(viewpoints)


def failure_of(error: BaseException) -> tuple[FailureKind, str]:
    """The kind and the reason of the failure that a grader's exception stands for."""
    if isinstance(error, GraderFailed):
        return "invalid_output" if isinstance(error, AnswerRefused) else "error", str(error)
    return "error", describe(error)


def _without_secrets(viewpoints: tuple[Viewpoint, ...]) -> tuple[Viewpoint, ...]:
    """A grader may report an error as a finding. A value of the wrong type is left to the store."""
    secrets = Secrets()

    def cleaned(finding: Finding) -> Finding:
        if not (isinstance(finding, Finding) and isinstance(finding.message, str)):
            return finding
        return evolve(finding, message=secrets.hide(finding.message, keep_words=True))

    return tuple(
        evolve(each, findings=tuple(map(cleaned, each.findings)))
        if isinstance(each, Viewpoint) and isinstance(each.findings, tuple)
        else each
        for each in viewpoints
    )
