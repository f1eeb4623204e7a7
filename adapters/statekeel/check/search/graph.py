"""The states that a model reaches, numbered in the order in which they are found."""

from collections.abc import Callable, Hashable, Iterable
from typing import Final, Generic, NamedTuple, TypeAlias

from statekeel.check.failures import Failure
from statekeel.check.laws import broken
from statekeel.check.subjects.interface import C, N, Outcome, Step, Subject, commands_to
from statekeel.store import InvalidValue

# The laws cost about ten steps. They are checked on the first steps, on every step that runs new
# code or has a new kind of outcome, and on a regular sample of the rest.
_LAWS_AT_FIRST: Final = 100
_LAWS_EVERY: Final = 509

Edge: TypeAlias = tuple[C, int, Outcome, bool]
"""A command, the number of the state that it leads to, its outcome, and whether that differs."""


class Merged(NamedTuple, Generic[N, C]):
    """A step to a state that isn't in the graph, since the state `number` stands for it."""

    number: int
    step: Step[N, C]


class Graph(Generic[N, C]):
    """State 0 is the one after `root`. Methods that take steps raise `Failure`.

    With a canonical form, each number stands for many states. The graph keeps the first that it
    met, which is a real one, so the path to any number is a real trace.
    """

    def __init__(self, subject: Subject[N, C], root: Step[N, C] | None = None) -> None:
        self.subject, self.steps = subject, 0
        self.arrivals: list[Step[N, C] | None] = []
        self.nodes: list[N] = []
        self.edges: dict[int, list[Edge[C]]] = {}
        """The edges from each state that was expanded. They are kept only if a check needs them."""
        self.merged: list[Merged[N, C]] = []
        self._keys: list[Hashable] = []
        self._numbers: dict[Hashable, int] = {}
        self._classes: dict[Hashable, int] = {}
        self._keeps_edges = bool(subject.goals) or subject.has_canonical_form
        self._seen, self._laws_at = 0, 0
        node = subject.node_after(root)
        self._add(root, node, subject.key(node))

    def __len__(self) -> int:
        return len(self.nodes)

    def path_to(self, number: int) -> list[C]:
        return commands_to(self.arrivals[number])

    def has(self, key: Hashable) -> bool:
        return key in self._numbers

    def find(self, node: N) -> int | None:
        """The number that stands for `node`, if the graph has one."""
        number = self._numbers.get(self.subject.key(node))
        if number is None and self.subject.has_canonical_form:
            return self._classes.get(self.subject.canonical_key(node))
        return number

    def expand(self, number: int, only: Callable[[C], bool] | None = None) -> bool:
        """Try what the model offers in a state. False if the state is at a bound."""
        subject, node = self.subject, self.nodes[number]
        try:
            if subject.at_bound(node):
                return False
            offers = [*filter(only, subject.offers(node))] if only else subject.offers(node)
        except Exception as error:
            raise self.failure(error, self.arrivals[number]) from error
        edges = self.follow(number, offers)
        if self._keeps_edges:
            self.edges[number] = edges
        return True

    def follow(self, number: int, commands: list[C]) -> list[Edge[C]]:
        """The edges that `commands` make from a state. New states that they reach are added."""
        subject, node, arrival = self.subject, self.nodes[number], self.arrivals[number]
        step, key_of, numbers, seen = subject.step, subject.key, self._numbers, subject.seen
        own_key, count, known, laws_at = self._keys[number], self.steps, self._seen, self._laws_at
        edges: list[Edge[C]] = []
        try:
            for command in commands:
                count += 1
                after, outcome = step(node, command, False)
                if count >= laws_at or len(seen) != known:
                    subject.lawful_step(node, command)
                    known = len(seen)
                    laws_at = count + (1 if count < _LAWS_AT_FIRST else _LAWS_EVERY)
                if after is not node:
                    key = key_of(after)
                    target = numbers.get(key)
                    if target is None:
                        subject.check_state(after, node)
                        target = self._add(Step(arrival, command, after, outcome), after, key)
                    edges.append((command, target, outcome, key != own_key))
            if key_of(node) != own_key:
                raise broken("a_step_leaves_its_state_alone")
        except Exception as error:
            raise self.failure(error, arrival, commands[: count - self.steps]) from error
        finally:
            self.steps, self._seen, self._laws_at = count, known, laws_at
        return edges

    def failure(
        self, error: Exception, arrival: Step[N, C] | None, tried: Iterable[C] = ()
    ) -> Failure:
        """The failure behind an `error` that came of one of the commands `tried` after `arrival`.

        It is found again from the start with every check on, so that a replay gives the same.
        """
        path, tried = commands_to(arrival), list(tried)
        for command in reversed(tried):
            if failure := self.subject.play([*path, command]):
                return failure
        if isinstance(error, InvalidValue):
            error = broken("values_survive_the_codec", f"({error})")
        return self.subject.failure_of(error, [*path, *tried[-1:]])

    def _add(self, arrival: Step[N, C] | None, node: N, key: Hashable) -> int:
        number = new = len(self.nodes)
        if self.subject.has_canonical_form:
            number = self._classes.setdefault(self.subject.canonical_key(node), new)
        self._numbers[key] = number
        if number == new:
            self.arrivals.append(arrival)
            self.nodes.append(node)
            self._keys.append(key)
        elif arrival:
            self.merged.append(Merged(number, arrival))
        return number
