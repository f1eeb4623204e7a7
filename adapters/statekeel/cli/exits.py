"""The exit codes."""

from typing import Final

FAILED: Final = 1
BAD_INPUT: Final = 2
TRY_LATER: Final = 75
INTERRUPTED: Final = 130
PIPE_CLOSED: Final = 141
