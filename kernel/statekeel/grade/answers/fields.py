"""How a level, a severity and a line may be spelled, in markers and in JSON."""

import re
from typing import Final, get_args

from statekeel.grade.answers.output import fold
from statekeel.grade.scoring import Severity

SEVERITIES: Final[dict[str, Severity]] = {name: name for name in get_args(Severity)}
"""From the worst to the mildest."""

LEVEL: Final = r"(?P<level>\d{1,9})(?:\.0)?+(?:[*_`]*+ ?(?:/|of|out of) ?4)?+"
LINES: Final = (
    r"(?:[L~]?(?P<line>\d{1,9}+)(?:\.0)?(?::\d{1,4}(?=:))?"
    r"(?: ?(?:[-,~&]|\.\.|to|and) ?L?\d{1,9}){0,20}"
    r"|n/?a|none|(?<==)(?:[a-z]{3,20}|[-?]))"
)
NOTHING: Final = (
    r"(?:none|n/a|nil|false|0|no (?:findings?|issues?|problems?))"
    r"(?: (?:found|identified|noted|to report))?"
)


def level_of(text: str) -> int | None:
    """The level in `3`, `3.0` or `3/4`. None if `text` is anything else."""
    match = re.fullmatch(LEVEL, fold(text).strip())
    return int(match["level"]) if match else None


def first_line(match: re.Match[str]) -> int | None:
    """Where a match of `LINES` starts. Models say 0 or N/A for the document as a whole."""
    return int(match["line"] or 0) or None
