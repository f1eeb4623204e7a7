"""From whatever a grader returned to viewpoints."""

from statekeel.core import Rejected
from statekeel.grade import Rubric, Viewpoint, parse_answer
from statekeel.store import InvalidValue


def viewpoints_of(answer: object, rubric: Rubric = Rubric()) -> tuple[Viewpoint, ...]:
    """Raises `InvalidValue`. Whether they make a valid grade is for the machine to say."""
    if isinstance(answer, list | tuple):
        return tuple(answer)
    if not isinstance(answer, str):
        raise InvalidValue(f"a grader returns text or viewpoints, not {type(answer).__name__}")
    viewpoints = parse_answer(answer, rubric)
    if isinstance(viewpoints, Rejected):
        raise InvalidValue(viewpoints.message)
    return viewpoints
