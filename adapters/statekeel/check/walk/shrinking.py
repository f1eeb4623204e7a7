"""From a long trace to a short and plain one that shows the same thing."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from random import Random
from typing import Final, Generic

from statekeel.check.failures import OUTSIDE, Failure
from statekeel.check.laws import LAWS
from statekeel.check.search.graph import Graph
from statekeel.check.subjects.interface import C, N, Subject
from statekeel.check.walk.adapting import adapted, offers_in
from statekeel.store import InvalidValue

_SECONDS: Final = 20.0
_SEARCH_STEPS: Final = 50_000


def shrink(
    subject: Subject[N, C],
    commands: Sequence[C],
    failure: Failure,
    play: Callable[[Sequence[C]], Failure | None] | None = None,
) -> Failure:
    """A shorter failure of the same rule. `failure` is what `commands` met, in `play` if given."""
    deadline, laws = time.monotonic() + _SECONDS, failure.name in LAWS

    def shows(candidate: Sequence[C]) -> int | None:
        nonlocal failure
        found = play(candidate) if play else subject.play(candidate, laws=laws)
        if not found or found.name != failure.name:
            return None
        failure = found
        return len(found.commands)

    shrinker = Shrinker(subject, shows, lambda: time.monotonic() < deadline)
    commands = shrinker.shrink(commands, search=True)
    if not subject.is_closed and shrinker.leaves_model(commands):
        failure.statement += f" {OUTSIDE}"
    return failure


class Shrinker(Generic[N, C]):
    """`shows` gives how many of a candidate's commands it takes to show the thing, if they do."""

    def __init__(
        self,
        subject: Subject[N, C],
        shows: Callable[[Sequence[C]], int | None],
        may_go_on: Callable[[], bool],
    ) -> None:
        self._subject, self._shows, self._may_go_on = subject, shows, may_go_on
        self._varier = subject.varier(Random(0))

    def shrink(self, commands: Sequence[C], *, search: bool = False) -> list[C]:
        """Cutting finds a local minimum. With `search`, other roads are tried too."""
        best = list(commands)
        ways = (self._cuts, *[self._other_roads] * search, self._plainer, self._cuts)
        for candidates in ways:
            while better := self._first_better(candidates(best)):
                best = better
        return best

    def leaves_model(self, commands: Sequence[C]) -> bool:
        steps = zip(self._nodes(commands), commands, strict=True)
        return any(command not in offers_in(self._subject, node) for node, command in steps)

    def _first_better(self, candidates: Iterator[list[C]]) -> list[C] | None:
        for candidate in candidates:
            if not self._may_go_on():
                break
            if length := self._shows(candidate):
                return candidate[:length]
        return None

    def _nodes(self, commands: Sequence[C]) -> list[N]:
        """The node before each command."""
        nodes = [self._subject.start()]
        for command in commands[:-1]:
            nodes.append(self._after(nodes[-1], command))
        return nodes[: len(commands)]

    def _after(self, node: N, command: C) -> N:
        with suppress(Exception):
            return self._subject.step(node, command, False)[0]
        return node

    def _cuts(self, commands: list[C]) -> Iterator[list[C]]:
        nodes = self._nodes(commands)
        busy = [
            c
            for c, node, after in zip(commands, nodes, nodes[1:], strict=False)
            if node is not after
        ]
        if len(busy) + 1 < len(commands):
            yield [*busy, commands[-1]]
        halves = {len(commands) >> shift for shift in range(1, 20)}
        for size in sorted((halves | {1, 2, 3, 4}) - {0}, reverse=True):
            for start in range(0, len(commands) - size, size if size > 4 else 1):
                rest = commands[start + size :]
                yield commands[:start] + rest
                # A later command may name a token that the cut has changed.
                if (moved := self._moved(nodes[start], rest, nodes[start + size :])) != rest:
                    yield commands[:start] + moved

    def _moved(self, node: N, commands: list[C], origins: list[N]) -> list[C]:
        moved = []
        for command, origin in zip(commands, origins, strict=True):
            moved.append(adapted(self._subject, command, origin, node))
            node = self._after(node, moved[-1])
        return moved

    def _other_roads(self, commands: list[C]) -> Iterator[list[C]]:
        """Shorter traces within the model that fail in any way."""
        graph, done = Graph(self._subject), 0
        while done < len(graph) and graph.steps < _SEARCH_STEPS and self._may_go_on():
            path = graph.path_to(done)
            if len(path) + 1 >= len(commands):
                return
            for command in offers_in(self._subject, graph.nodes[done]):
                try:
                    graph.follow(done, [command])
                except Failure:
                    yield [*path, command]
            done += 1

    def _plainer(self, commands: list[C]) -> Iterator[list[C]]:
        """One of the model's own commands in place of another, or else a simpler value."""
        subject = self._subject
        for index, node in reversed([*enumerate(self._nodes(commands))]):
            command, offers = commands[index], offers_in(subject, node)
            if command in offers:
                continue
            others = [each for each in offers if subject.kind(each) == subject.kind(command)]
            with suppress(InvalidValue):
                for json in self._varier.plainer(subject.json.encode(command)):
                    with suppress(InvalidValue):
                        others.append(subject.json.decode(json))
            yield from ([*commands[:index], other, *commands[index + 1 :]] for other in others)
