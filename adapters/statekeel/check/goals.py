"""Whether every path of progress ends at a goal's target."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import Final, Generic, TypeVar

from statekeel.check.failures import Failure, diagnose
from statekeel.check.reports import model_of
from statekeel.core import Accepted, step
from statekeel.core.goals import Goal
from statekeel.core.machine import C, E, Machine, S

N = TypeVar("N")

_MAX_NEW_STATES: Final = 100_000  # Only a replay meets new ones: a search starts from them all.


def path_to(parents: Mapping[N, tuple[N, C] | None], node: N) -> list[C]:
    commands = []
    while parent := parents[node]:
        node, command = parent
        commands.append(command)
    return commands[::-1]


class Progress(Generic[S, C, E]):
    """The moves towards one goal, from every state that can be reached from `starts` by them.

    A state at a bound counts as an end, since the search chose to stop there.
    """

    def __init__(self, machine: Machine[S, C, E], goal: Goal[S], starts: Iterable[S]) -> None:
        self._machine, self._goal, self._model = machine, goal, model_of(machine)
        self._moves: dict[S, dict[S, C]] = {}
        self._parents: dict[S, tuple[S, C] | None] = dict.fromkeys(starts)
        self._fault: tuple[S, tuple[str, str]] | None = None
        states = list(self._parents)
        limit = len(states) + _MAX_NEW_STATES
        for state in states:
            try:
                self._expand(state, states)
            except Exception as error:
                self._fault = (state, diagnose(error))
                return
            if len(states) > limit:
                cause = f"From here, there is no end within {_MAX_NEW_STATES:,} states."
                self._fault = (states[0], (goal.name, f"{goal.statement} {cause}"))
                return

    def _expand(self, state: S, states: list[S]) -> None:
        if self._goal.reached(state) or self._model.at_bound(state):
            return
        moves = self._moves[state] = {}
        for command in self._model.commands(state):
            if self._goal.is_progress(state, command):
                outcome = step(self._machine, state, command)
                if isinstance(outcome, Accepted) and outcome.events:
                    moves.setdefault(outcome.state, command)
        for target, command in moves.items():
            if target not in self._parents:
                self._parents[target] = (state, command)
                states.append(target)

    def path_to(self, state: S) -> list[C]:
        return path_to(self._parents, state)

    def failure(self, route: Callable[[S], list[C]]) -> Failure | None:
        """The first dead end, or else the first cycle, in the order of `starts`."""
        if self._fault:
            return Failure(self._machine, *self._fault[1], route(self._fault[0]))
        for state, moves in self._moves.items():
            if not moves:
                return self._failure("This ends in a dead end.", route(state))
        endless = self._endless()
        if not endless:
            return None
        state = next(iter(endless))
        commands, met = route(state), dict[S, int]()
        while state not in met:
            met[state] = len(commands)
            state, command = next(move for move in self._moves[state].items() if move[0] in endless)
            commands.append(command)
        return self._failure(f"From step {met[state] + 1}, this can go round for ever.", commands)

    def _endless(self) -> dict[S, int]:
        """The states with a path that never ends: what is left after peeling off the others."""
        sources = defaultdict[S, list[S]](list)
        open_moves = dict.fromkeys(self._moves, 0)
        for state, moves in self._moves.items():
            for target in filter(self._moves.__contains__, moves):
                sources[target].append(state)
                open_moves[state] += 1
        ended = [state for state, count in open_moves.items() if not count]
        for target in ended:
            for state in sources[target]:
                open_moves[state] -= 1
                if not open_moves[state]:
                    ended.append(state)
        return {state: count for state, count in open_moves.items() if count}

    def _failure(self, cause: str, commands: list[C]) -> Failure:
        return Failure(self._machine, self._goal.name, f"{self._goal.statement} {cause}", commands)
