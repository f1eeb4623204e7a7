"""Few steps that between them tell every mutant from the original."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Final, Generic

from statekeel.check.mutation.baseline import Baseline
from statekeel.check.mutation.judging import Judge
from statekeel.check.subjects.interface import C, N, Step

_START: Final = -1


class StepTree(Generic[N, C]):
    """The steps of many traces, which share their beginnings. Those `given` are vectors already."""

    def __init__(self, baseline: Baseline[N, C], given: Iterable[Sequence[C]]) -> None:
        self._baseline = baseline
        self.steps: list[Step[N, C]] = []
        self._parents: list[int] = []
        self._sizes: list[int] = []
        self._places: dict[tuple[int, bytes], int] = {}
        for trace in given:
            self.add(trace)
        self._given = len(self.steps)

    def add(self, commands: Iterable[C]) -> None:
        subject, parent = self._baseline.subject, _START
        for command in commands:
            json = subject.json.encode(command)
            if (parent, json) not in self._places:
                step = subject.take(None if parent == _START else self.steps[parent], command)
                self._places[parent, json] = len(self.steps)
                self.steps.append(step)
                self._parents.append(parent)
                self._sizes.append(len(json) + len(subject.state_json(step.node)) * step.moved)
            place = self._places[parent, json]
            parent = place if self.steps[place].moved else parent

    def told_by(self, judge: Judge[N, C]) -> set[int]:
        """The places of the steps at which a mutant differs."""
        return judge.tells(self.steps)

    def cover(self, told: Sequence[set[int]]) -> tuple[list[int], list[C]]:
        """Some steps from each of the sets in `told`, and the steps that lead to them.

        It gives the number of the step that each follows (0 for the start), and their commands. The
        next to be taken is always the one that tells most mutants for the bytes that it adds.
        """
        left, chosen = [each for each in told if each and min(each) >= self._given], set[int]()
        while left:
            gains = Counter(place for each in left for place in each)
            best = max(sorted(gains), key=lambda n: gains[n] / self._cost(n, chosen))
            chosen.update(self._way_to(best, chosen))
            left = [each for each in left if each.isdisjoint(chosen)]
        numbers = {place: number for number, place in enumerate([_START, *sorted(chosen)])}
        order = sorted(chosen)
        return [numbers[self._parents[n]] for n in order], [self.steps[n].command for n in order]

    def _cost(self, place: int, chosen: set[int]) -> int:
        return sum(self._sizes[each] for each in self._way_to(place, chosen))

    def _way_to(self, place: int, chosen: set[int]) -> list[int]:
        way = []
        while place != _START and place not in chosen:
            way.append(place)
            place = self._parents[place]
        return way
