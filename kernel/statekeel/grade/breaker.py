"""Telling an outage from bad documents.

When a grader is down, each document fails in the same way, and a few runs would use up the attempts
of them all. So a run stops after a streak of such failures. The streak itself is counted, and the
next run starts with the documents that have waited longest. Documents that really are bad therefore
still reach their cap, and hold the others back for only one run at a time.
"""

import re
from collections.abc import Mapping
from typing import Final

from attrs import evolve, field, frozen

STREAK: Final = 5


@frozen
class Outage:
    """Why a run stopped: the stage that kept failing, and the reason of its last failure."""

    stage: int
    reason: str


@frozen
class Breaker:
    """One run's streaks of failures. Once it has an `outage`, the run starts no more attempts."""

    streaks: Mapping[int, tuple[str, int]] = field(factory=dict)
    """For each stage, what its latest failures have in common, and how many they are."""
    outage: Outage | None = None

    def passed(self, stage: int) -> "Breaker":
        return evolve(self, streaks={**self.streaks, stage: ("", 0)})

    def failed(self, stage: int, document: str, reason: str) -> "Breaker":
        gist = _gist(document, reason)
        count = self._count(stage, gist) + 1
        outage = self.outage or (Outage(stage, reason) if count >= STREAK else None)
        return Breaker({**self.streaks, stage: (gist, count)}, outage)

    def excuses(self, stage: int, document: str, reason: str) -> bool:
        """Whether a failure is only more of a full streak, and so shouldn't be counted.

        Otherwise a run with many jobs would charge one outage to every document under way.
        """
        return self._count(stage, _gist(document, reason)) >= STREAK

    def _count(self, stage: int, gist: str) -> int:
        latest, count = self.streaks.get(stage, (gist, 0))
        return count if latest == gist else 0


def _gist(document: str, reason: str) -> str:
    """`reason` without the document's name, ids and times. Short numbers, such as 401, stay."""
    for name in (document, document.rpartition("/")[2]):
        reason = re.sub(rf"(?<!\w){re.escape(name)}(?!\w)", "", reason)
    return re.sub(r"\w++(?:[-:.,+/]++\w++)*+", lambda word: _steady(word[0]), reason)


def _steady(word: str) -> str:
    return "" if re.search(r"\d", word) and not re.fullmatch(r"\d{1,3}", word) else word
