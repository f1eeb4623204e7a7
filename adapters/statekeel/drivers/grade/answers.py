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
        return _without_secrets(tuple(answer), rubric)
    if not isinstance(answer, str):
        raise InvalidValue(f"a grader returns text or viewpoints, not {type(answer).__name__}")
    viewpoints = parse_answer(answer, rubric)
    if isinstance(viewpoints, Rejected):
        raise InvalidValue(viewpoints.message)
    return _without_secrets(viewpoints, rubric)


def failure_of(error: BaseException) -> tuple[FailureKind, str]:
    """The kind and the reason of the failure that a grader's exception stands for."""
    if isinstance(error, GraderFailed):
        return "invalid_output" if isinstance(error, AnswerRefused) else "error", str(error)
    return "error", describe(error)


def _without_secrets(viewpoints: tuple[Viewpoint, ...], rubric: Rubric) -> tuple[Viewpoint, ...]:
    """A grader may report an error as a finding. A value of the wrong type is left to the store."""
    secrets = Secrets()
    known = [name for category in rubric.categories for name in category.viewpoints]

    def hidden(text: str) -> str:
        return secrets.hide(text, keep_words=True) if isinstance(text, str) else text

    def cleaned(viewpoint: Viewpoint) -> Viewpoint:
        if not (isinstance(viewpoint, Viewpoint) and isinstance(viewpoint.findings, tuple)):
            return viewpoint
        findings = (
            evolve(each, message=hidden(each.message)) if isinstance(each, Finding) else each
            for each in viewpoint.findings
        )
        # A rubric's ids are stored anyway, and must stay as they are to match it.
        name = viewpoint.id if viewpoint.id in known else hidden(viewpoint.id)
        return evolve(viewpoint, id=name, findings=tuple(findings))

    return tuple(map(cleaned, viewpoints))
