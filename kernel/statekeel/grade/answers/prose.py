"""The parts from which patterns for free text are built."""

import re
from typing import Final

LEAD: Final = r"^(?:[a-z][.)] )?[\W\d_]*+"
"""The start of a line, with any bullet, number or emphasis."""
SIGNS: Final = r"[\W_]{0,8}"
"""What may part two words. It is bounded, like every gap here, so that a search is linear."""


def words(choices: str) -> str:
    """Whole words. Unlike `\\b`, this sees them beside an underscore or a Chinese character."""
    return rf"(?<![a-z0-9])(?:{choices})(?![a-z])"


def any_of(*choices: str) -> re.Pattern[str]:
    return re.compile("|".join(choices), re.I)
