"""The steps that a walk keeps, to go on from later."""

from collections import deque
from collections.abc import Hashable, Iterator
from random import Random
from typing import Final, Generic, NamedTuple

from attrs import define

from statekeel.check.subjects.interface import C, N, Step

_MAX_DEPTH: Final = 100


class Path(NamedTuple):
    """What a step did: its kind of command, its kind of outcome, and the branches that it ran."""

    kind: Hashable
    result: Hashable
    branches: frozenset[Hashable]


@define(eq=False)
class Stride(Step[N, C]):
    """A step of a walk."""

    depth: int
    is_outside: bool
    """Whether it, or a step before it, has a command that the model may not have offered."""
    path: Path


class Corpus(Generic[N, C]):
    """A few steps for each path. Most random edits would test only the first guard, so each path
    is drawn as often as another: a command can then move far from the model while staying valid.
    """

    def __init__(self, chance: Random, size: int) -> None:
        self._chance, self._size = chance, size
        self._steps: dict[Path, list[Stride[N, C]]] = {}
        self._kinds: dict[Hashable, dict[Hashable, list[list[Stride[N, C]]]]] = {}
        self.fresh: deque[Stride[N, C]] = deque()
        """The first step of each path that the walk has yet to go on from, new outcomes first."""

    def __bool__(self) -> bool:
        return bool(self._steps)

    def groups(self) -> Iterator[tuple[Path, list[Stride[N, C]]]]:
        return iter(self._steps.items())

    def add(self, step: Stride[N, C]) -> bool:
        """Perhaps keep `step`. True if it is the first to take its path."""
        kept = self._steps.get(step.path)
        if kept is None:
            kept = self._steps[step.path] = [step]
            if step.path.result != "wrong_phase":
                alike = self._kinds.setdefault(step.path.kind, {}).setdefault(step.path.result, [])
                (self.fresh.append if alike else self.fresh.appendleft)(step)
                alike.append(kept)
            return True
        if self._chance.random() < (0.3 if step.is_outside else 0.03):
            if len(kept) < self._size:
                kept.append(step)
            elif step.depth < _MAX_DEPTH:
                # The first step to take a path is never replaced. Nor is any replaced by a much
                # deeper one, or the traces would keep getting longer.
                index = self._chance.randrange(1, self._size)
                if step.depth <= kept[index].depth + 2:
                    kept[index] = step
        return False

    def draw(self, kind: Hashable = None) -> Stride[N, C]:
        """A step of `kind`, or of any. Each outcome is as likely as another, and then each path."""
        choice = self._chance.choice
        if not self._kinds:
            return choice(choice([*self._steps.values()]))
        results = self._kinds.get(kind) or choice([*self._kinds.values()])
        return choice(choice(choice([*results.values()])))

    def kinds(self) -> list[Hashable]:
        return list(self._kinds)
