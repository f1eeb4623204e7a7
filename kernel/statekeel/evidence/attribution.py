"""Which memory a correction falls on, and which share in a success."""

import re
from collections.abc import Iterable
from typing import Final

from statekeel.evidence.pieces import Evidence

WINDOW_MS: Final = 5 * 60_000

# Not `\b`, which would miss an id that touches Chinese or Japanese text.
MEMORY_ID: Final = re.compile(r"(?<![0-9A-Za-z_])mem_[0-9a-f]{32}(?![0-9A-Za-z_])")


def named_in(text: str) -> tuple[str, ...]:
    """The memory ids in `text`, each once, in the order of their first mention."""
    return tuple(dict.fromkeys(MEMORY_ID.findall(text)))


def attribute(
    recent: Iterable[Evidence], at_ms: int, window_ms: int = WINDOW_MS
) -> Evidence | None:
    """The read or cite that a correction at `at_ms` is about, if there is one.

    `recent` is the evidence of one session and workspace, in the order that it was recorded.
    """
    used = uses(recent, at_ms, window_ms)
    return used[-1] if used else None


def uses(recent: Iterable[Evidence], at_ms: int, window_ms: int = WINDOW_MS) -> list[Evidence]:
    """The reads and cites in the window, oldest first."""
    return [each for each in _window(recent, at_ms, window_ms) if each.kind in ("read", "cite")]


def deserving(recent: Iterable[Evidence], at_ms: int, window_ms: int = WINDOW_MS) -> list[str]:
    """The memories that were read or cited in the window and not corrected since, by id."""
    last = {
        each.memory: each.kind
        for each in _window(recent, at_ms, window_ms)
        if each.kind in ("read", "cite", "correction")
    }
    return sorted(memory for memory, kind in last.items() if kind != "correction")


def _window(recent: Iterable[Evidence], at_ms: int, window_ms: int) -> list[Evidence]:
    """Oldest first. The sort is stable, so of equal times the last recorded is last."""
    within = (each for each in recent if 0 <= at_ms - each.at_ms <= window_ms)
    return sorted(within, key=lambda each: each.at_ms)
