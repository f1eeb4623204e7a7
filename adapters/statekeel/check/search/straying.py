"""Commands tried where the model doesn't offer them.

A model that offers only legal commands does a guard's work, and so hides that the guard is missing.
Here, what it offers in one state is tried in others. A sound machine rejects it, or stays sound.
"""

from collections import defaultdict, deque
from collections.abc import Hashable, Iterator
from contextlib import suppress
from itertools import chain, islice, zip_longest
from typing import Final, Generic

from statekeel.check.failures import OUTSIDE
from statekeel.check.search.graph import Graph
from statekeel.check.subjects.interface import C, N, Step

_MIN_STEPS: Final = 3_000
_SHARE: Final = 25  # Beyond that, one step for this many of the search's own.
_SAMPLE: Final = 64
_MAX_COMMANDS: Final = 100


class Strays(Generic[N, C]):
    """Uses the first `size` states of a graph."""

    def __init__(self, graph: Graph[N, C], size: int) -> None:
        self._graph, self._subject, self._size = graph, graph.subject, size
        self._outside: deque[Step[N, C]] = deque()
        self._known: set[Hashable] = set()
        self._effort = self.steps = 0

    def run(self) -> None:
        """Raises `Failure`."""
        graph, pool = self._graph, self._pool()
        budget = max(_MIN_STEPS, graph.steps // _SHARE)
        for number in _spread(self._size):
            if self._effort > budget // 2:
                break
            node = graph.nodes[number]
            if not self._subject.at_bound(node):
                offered = self._offers(node)
                strays = [each for json, each in pool.items() if json not in offered]
                self._try(graph.arrivals[number], node, strays)
        # The harm may come only a few steps after the command that should have been rejected.
        while self._outside and self._effort < budget:
            step = self._outside.popleft()
            self._try(step, step.node, list((self._offers(step.node) | pool).values()))

    def _pool(self) -> dict[bytes, C]:
        """Some of the commands that the model offers anywhere, taken from each kind by turns."""
        offered: dict[bytes, C] = {}
        for number in islice(_spread(self._size), _SAMPLE):
            offered |= self._offers(self._graph.nodes[number])
        kinds = defaultdict[Hashable, list[bytes]](list)
        for json, command in offered.items():
            kinds[self._subject.kind(command)].append(json)
        by_turns = filter(None, chain.from_iterable(zip_longest(*kinds.values())))
        self._effort = 0
        return {json: offered[json] for json in islice(by_turns, _MAX_COMMANDS)}

    def _offers(self, node: N) -> dict[bytes, C]:
        with suppress(Exception):  # A model needn't make sense of a state outside its small world.
            offers = self._subject.offers(node)
            self._effort += 1 + len(offers) // 2
            return {self._subject.json.encode(command): command for command in offers}
        return {}

    def _try(self, arrival: Step[N, C] | None, node: N, commands: list[C]) -> None:
        subject = self._subject
        for command in commands:
            self.steps, self._effort = self.steps + 1, self._effort + 1
            try:
                after, outcome = subject.step(node, command)
                key = None if after is node else subject.key(after)
            except Exception as error:
                failure = self._graph.failure(error, arrival, [command])
                failure.statement += f" {OUTSIDE}"
                raise failure from error
            if key is not None and key not in self._known and not self._graph.has(key):
                self._known.add(key)
                self._outside.append(Step(arrival, command, after, outcome))


def _spread(size: int) -> Iterator[int]:
    """Every number below `size` once: by turns the next, and one from far and wide."""
    far = (number * 1_000_003 % size for number in range(size))
    seen: set[int] = set()
    for number in chain.from_iterable(zip(range(size), far, strict=True)):
        if number not in seen:
            seen.add(number)
            yield number
