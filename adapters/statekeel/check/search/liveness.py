"""Whether a goal is reached on every fair path.

A goal is *pending* from a state that calls for it until one that reaches it. It fails if a run can
stop while it is pending, with no duty left to do, or can go round a fair cycle of such states.
"""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Final, Generic, NamedTuple

from statekeel.check.failures import Failure
from statekeel.check.laws import broken
from statekeel.check.search.cycles import EXIT, Duty, Move, fair_cycle, shortest_way
from statekeel.check.search.graph import Edge, Graph
from statekeel.check.subjects.interface import C, N, Step, Subject, commands_to
from statekeel.core.goals import Goal
from statekeel.core.properties import is_true

# Progress alone makes few paths, so they are followed past the bounds: this many states in all, and
# this many steps on any one path.
_PAST_BOUNDS: Final = (500, 250)
_WORK_PAST_BOUNDS: Final = (5_000, 500)
_PATIENCE: Final = 25  # There, a path is unfair once it has put off a duty for this many steps.
_STEPS_SHOWN: Final = 12
_STEPS_ROUND: Final = 2_500
_MAX_REPLAY_STATES: Final = 100_000
_OUT: Final = -1
"""Where a move leads if it satisfies the goal by itself."""


class _Visit(NamedTuple):
    number: int
    gate: int
    """The state at which its path passed the bounds."""
    depth: int
    """The number of steps since then."""
    owed: dict[Duty, int]
    """For each duty that the path has put off, the depth at which it began to."""


def standing(goal: Goal[object], state: object) -> tuple[bool, bool]:
    """Whether `state` reaches the goal, and whether it calls for it."""
    is_called_for = goal.whenever is None or is_true(goal.name, goal.whenever(state))
    return is_true(goal.name, goal.reached(state)), is_called_for


class Liveness(Generic[N, C]):
    """One goal, on the first `size` states of a graph. Those that have no edges are cut off."""

    def __init__(
        self, graph: Graph[N, C], goal: Goal[object], size: int, *, is_whole: bool = False
    ) -> None:
        self._graph, self._subject, self._goal = graph, graph.subject, goal
        self._standings: dict[int, tuple[bool, bool]] = {}
        self._moves: dict[int, list[Move]] = {}
        self._runaway: _Visit | None = None
        budget, self._depth = _WORK_PAST_BOUNDS if self._is_of_work else _PAST_BOUNDS
        # A canonical form can bring many paths together, so it is worth following more of them.
        self._budget = max(budget, size if is_whole and self._subject.has_canonical_form else 0)
        self.cut_off = 0
        """The number of states at which the goal was still pending when the search had to stop."""
        self._sources = [n for n in range(size) if self._standing(n) == (False, True)]
        self._follow_pending()

    @property
    def _is_of_work(self) -> bool:
        return self._goal is self._subject.rest

    def failure(self) -> Failure | None:
        """The nearest dead end, or else the nearest cycle."""
        moves = self._moves
        if stops := [n for n, each in moves.items() if not any(move.duties for move in each)]:
            stop = "No fair command is possible at the end, so this may stop there."
            cause = "This ends in a dead end." if self._goal.fair is None else stop
            return self._failure(cause, self._arrive_at(min(stops)))
        if cycle := fair_cycle(moves):
            arrival = self._arrive_at(cycle[0])
            cause = f"From step {len(commands_to(arrival)) + 1}, this can go round for ever."
            last = self._retrace(arrival, cycle[1])
            if self._subject.has_canonical_form:
                # The form may leave out a field that would end the cycle, so go round it for real.
                self._retrace(last, cycle[1] * (_STEPS_ROUND // len(cycle[1])))
            advice = (
                " If a timer or a poll is meant to, list its command in the model's `recurring`."
            )
            return self._failure(cause + advice * self._is_of_work, last)
        return None

    def vacuity(self) -> Failure | None:
        """A goal that is never true, or never called for, has shown nothing."""
        standings = self._standings.values()
        if not any(reached for reached, _ in standings):
            return self._failure("It is true in no state that was found.", None)
        if not any(is_called_for for _, is_called_for in standings):
            return self._failure("Its `whenever` is true in no state that was found.", None)
        return None

    def runaway(self) -> Failure | None:
        """A path past the bounds that shows no sign of ending, though it never repeats a state."""
        if self._runaway is None:
            return None
        gate, end = (self._graph.arrivals[n] for n in (self._runaway.gate, self._runaway.number))
        if self._is_of_work and end:
            cause = (
                f"This is not proved: the worker can go on like this for {self._depth} moves. If "
                "a count or a time only grows, give the model a canonical form without it."
            )
            return self._failure(cause, end.trace()[: len(commands_to(gate)) + _STEPS_SHOWN][-1])
        cause = (
            f"This is not proved: from here, {self._depth} more steps don't reach it. Raise "
            "the bound, or give the model a canonical form, which would show a cycle."
        )
        return self._failure(cause, gate)

    def _standing(self, number: int) -> tuple[bool, bool]:
        if (known := self._standings.get(number)) is None:
            try:
                known = standing(self._goal, self._subject.state(self._graph.nodes[number]))
            except Exception as error:
                raise self._subject.failure_of(error, self._graph.path_to(number)) from error
            self._standings[number] = known
        return known

    def _follow_pending(self) -> None:
        edges, budget = self._graph.edges, self._budget if self._goal.fair is None else 0
        # Depth first, so that a path without end is met before the budget is spent.
        stack = [_Visit(number, number, 0, {}) for number in reversed(self._sources)]
        visited = set[int]()
        while stack:
            number, gate, depth, owed = visit = stack.pop()
            if number in visited:
                continue
            visited.add(number)
            if depth == self._depth:
                self._runaway, budget = visit, 0
            if is_inside := number in edges:
                found: list[Edge[C]] | None = edges[number]
            else:
                found, budget = self._past_bounds(number) if budget > 0 else None, budget - 1
            if found is None:
                self.cut_off += 1
                continue
            moves = self._moves[number] = self._moves_of(number, found)
            if not is_inside:
                owed = {duty: owed.get(duty, depth) for move in moves for duty in move.duties}
            for target, duties, _ in moves:
                if target in visited or self._standing(target)[0]:
                    continue
                if is_inside:
                    stack.append(_Visit(target, target, 0, {}))
                    continue
                left = {duty: since for duty, since in owed.items() if duty not in duties}
                if depth - min(left.values(), default=depth) < _PATIENCE:
                    stack.append(_Visit(target, gate, depth + 1, left))
                else:
                    self.cut_off += 1

    def _past_bounds(self, number: int) -> list[Edge[C]] | None:
        """None if the model has nothing to say of a state so far out."""
        node = self._graph.nodes[number]
        try:
            offers, state = self._subject.offers(node), self._subject.state(node)
            progress = [each for each in offers if self._goal.is_progress(state, each)]
        except Exception:
            return None
        return self._graph.follow(number, progress) if offers else None

    def _moves_of(self, number: int, edges: Iterable[Edge[C]]) -> list[Move]:
        goal, state = self._goal, self._subject.state(self._graph.nodes[number])
        moves, duties_of = [], self._subject.duties
        try:
            for command, target, outcome, changed in edges:
                if (duties := duties_of(goal, state, command, outcome, changed)) is not None:
                    if EXIT in duties:
                        target, self._standings[_OUT] = _OUT, (True, False)
                    moves.append(Move(target, duties, command))
        except Exception as error:
            raise self._subject.failure_of(error, self._graph.path_to(number)) from error
        return moves

    def _arrive_at(self, number: int) -> Step[N, C] | None:
        """A real trace that comes to a state with the goal pending."""
        if self._standing(number)[1]:
            return self._graph.arrivals[number]
        sources = (each for each in self._sources if each in self._moves)
        found = shortest_way(self._moves, sources, self._moves, lambda m: m.target == number)
        assert found, "a goal is pending only on a path from a state that calls for it"
        return self._retrace(self._graph.arrivals[found[0]], found[1])

    def _retrace(self, last: Step[N, C] | None, moves: Iterable[Move]) -> Step[N, C] | None:
        """Make `moves` for real. With a canonical form, their commands may need other tokens."""
        subject = self._subject
        for move in moves:
            node = subject.node_after(last)
            offers = sorted(subject.offers(node), key=lambda command: command != move.command)
            for command in offers:
                try:
                    step = subject.take(last, command)
                except Exception as error:
                    raise self._graph.failure(error, last, [command]) from error
                changed = subject.key(step.node) != subject.key(node)
                state = subject.state(node)
                duties = subject.duties(self._goal, state, command, step.outcome, changed)
                if duties == move.duties and self._graph.find(step.node) == move.target:
                    break
            else:
                cause = "This state lacks a move that another with its form has."
                law = broken("canonical_form_keeps_behaviour", cause)
                raise subject.failure_of(law, commands_to(last))
            last = step
        return last

    def _failure(self, cause: str, last: Step[N, C] | None) -> Failure:
        goal = self._goal
        return self._subject.failure(goal.name, f"{goal.statement} {cause}", commands_to(last))


def unrest(subject: Subject[N, C], last: Step[N, C] | None) -> Failure | None:
    """Work without end from the state after `last`, as far as a short look can show.

    The failure starts from as early in the trace as it can.
    """

    def look(root: Step[N, C] | None) -> Failure | None:
        assert subject.rest
        liveness = Liveness(Graph(subject, root), subject.rest, 1)
        return liveness.failure() or liveness.runaway()

    with subject.remembering():
        if not (subject.rest and (failure := look(last))):
            return None
        steps = last.trace() if last else []
        first = bisect_left(steps, True, key=lambda step: look(step) is not None)
        return look(steps[first]) if first < len(steps) else failure


def failure_after(
    subject: Subject[N, C], goal: Goal[object], commands: Sequence[C]
) -> Failure | None:
    """How a goal can fail from the last state of a trace that calls for it."""
    steps: list[Step[N, C] | None] = [None]
    for command in commands:
        steps.append(subject.take(steps[-1], command))
    if goal is subject.rest:
        return unrest(subject, steps[-1])
    states = ((step, subject.state(subject.node_after(step))) for step in reversed(steps))
    for root in (step for step, state in states if standing(goal, state) == (False, True)):
        graph = Graph(subject, root)
        for number, node in enumerate(graph.nodes):
            if number == _MAX_REPLAY_STATES:
                cause = f"From here, there is no end within {_MAX_REPLAY_STATES:,} states."
                return subject.failure(goal.name, f"{goal.statement} {cause}", commands_to(root))
            if not standing(goal, state := subject.state(node))[0]:
                graph.expand(number, partial(goal.is_progress, state))
        liveness = Liveness(graph, goal, 1)
        return liveness.failure() or liveness.runaway()
    return None
