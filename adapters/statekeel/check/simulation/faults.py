"""Which faults there are, where each can strike, and how often."""

from collections import Counter
from collections.abc import Collection, Mapping
from typing import Final, Literal, TypeAlias

from statekeel.check.simulation.choices import Choice, Choices

Fault: TypeAlias = Literal[
    "crash",
    "restart",
    "pause",
    "failed_commit",
    "unknown_commit",
    "slow_handler",
    "failing_handler",
    "rate_limit",
    "repeated_command",
    "clock_skew",
]
Point: TypeAlias = Literal[
    "start", "before call", "in call", "after call", "before commit", "after commit", "command"
]

_AT: Final[Mapping[Point, tuple[Fault, ...]]] = {
    "start": ("clock_skew",),
    "before call": ("crash", "pause", "slow_handler", "failing_handler", "rate_limit"),
    "in call": ("crash", "restart"),
    "after call": ("crash", "pause", "slow_handler", "failing_handler"),
    "before commit": ("crash", "pause", "failed_commit", "unknown_commit", "clock_skew"),
    "after commit": ("crash", "restart", "pause", "failed_commit", "unknown_commit"),
    "command": ("repeated_command",),
}
FAULTS: Final = frozenset(fault for faults in _AT.values() for fault in faults)

_RATES: Final = (0.03, 0.1, 0.3, 0.6, 0.9)
_HALF_RATE_AFTER: Final = 8
"""The rate falls as faults mount up, so that a long run gets some work done too."""
_PERSISTENCES: Final = (0.0, 0.9)
"""The chance that a fault strikes again where it just has. Without that, a job late in a run would
hardly ever use up its attempts."""


class Faults:
    """Each run has only some of the `allowed` faults, which lets those pile up."""

    def __init__(self, choices: Choices, allowed: Collection[str]) -> None:
        self._choices, chance = choices, choices.random
        share = chance.choice((0.2, 0.5, 1.0))
        chosen = [fault for fault in sorted(allowed) if chance.random() < share]
        chosen = chosen or chance.sample(sorted(allowed), min(len(allowed), 1))
        self._at = {point: [f for f in _AT[point] if f in chosen] for point in _AT}
        self._rate, self._persistence = chance.choice(_RATES), chance.choice(_PERSISTENCES)
        self._latest: dict[str, Choice | None] = {}
        self._count = 0
        self.is_healed = False
        self.dealt = Counter[str]()

    def strike(self, point: Point, where: str, long_ms: int) -> Choice | None:
        """The fault that strikes there now, if any. It lasts up to about `long_ms`."""
        if self.is_healed:
            return None
        place = f"{point}: {where}"
        fault = self._choices.make(place, lambda: self._draw(point, place, long_ms))
        self._latest[place] = fault
        if fault:
            self.dealt[fault.what] += 1
        return fault

    def _draw(self, point: Point, place: str, long_ms: int) -> tuple[str, int] | None:
        chance, faults = self._choices.random, self._at[point]
        latest = self._latest.get(place) if point in ("before call", "after call") else None
        if latest and chance.random() < self._persistence:
            return latest.what, latest.amount
        rate = self._rate * _HALF_RATE_AFTER / (_HALF_RATE_AFTER + self._count)
        if not faults or chance.random() >= rate:
            return None
        self._count += 1
        fault, ms = chance.choice(faults), chance.randint(1, chance.choice((20, 2_000, long_ms)))
        return fault, -ms if fault == "clock_skew" and chance.random() < 0.5 else ms
