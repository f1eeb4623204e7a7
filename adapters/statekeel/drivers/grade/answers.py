"""From whatever a grader returned to viewpoints."""

import re
from typing import Final

from attrs import frozen

from statekeel.core import Rejected
from statekeel.grade import Viewpoint, parse_markers
from statekeel.grade.markers import has_markers, normalize
from statekeel.store import InvalidValue
from statekeel.store.codec import json_for
from statekeel.store.inputs import refuse_repeated_keys


@frozen
class _Answer:
    viewpoints: tuple[Viewpoint, ...]


_JSON: Final = json_for(_Answer, "JSON grade")
_FENCE: Final = re.compile(r"^```(?:json)?[ \t]*$", re.MULTILINE | re.IGNORECASE)


def viewpoints_of(answer: object) -> tuple[Viewpoint, ...]:
    """Raises `InvalidValue`. Whether they make a valid grade is for the machine to say."""
    if isinstance(answer, list | tuple):
        return tuple(answer)
    if not isinstance(answer, str):
        raise InvalidValue(f"a grader returns text or viewpoints, not {type(answer).__name__}")
    if not has_markers(answer):
        # Models like to put JSON in a code fence, with a remark before or after.
        parts = _FENCE.split(normalize(answer))
        text = parts[1] if len(parts) == 3 else parts[0]
        if len(parts) in (1, 3) and text.lstrip().startswith("{"):
            decoded = _JSON.decode(text)
            refuse_repeated_keys(text)
            return decoded.viewpoints
    viewpoints = parse_markers(answer)
    if isinstance(viewpoints, Rejected):
        raise InvalidValue(viewpoints.message)
    return viewpoints
