"""Cycles that a fair run could go round for ever. Nothing here knows about machines."""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Final, NamedTuple, TypeAlias


class Duty(NamedTuple):
    """One assumption of fairness: a run mustn't neglect the moves that carry it."""

    name: Hashable
    is_strong: bool


EXIT: Final = Duty("exit", is_strong=True)
"""A move with this duty satisfies the goal by itself, whatever state it leads to."""


class Move(NamedTuple):
    target: int
    duties: frozenset[Duty]
    command: object


Moves: TypeAlias = Mapping[int, Sequence[Move]]


def fair_cycle(moves: Moves) -> tuple[int, list[Move]] | None:
    """A state, and a way back to it that neglects no duty. Only the keys of `moves` may be visited.

    A weak duty is neglected if it is possible all the way round and never done, and a strong one if
    it is possible anywhere. The state is the lowest that any such cycle has.
    """
    found, pending = [], list(_components(moves, moves.keys()))
    for component in pending:
        done = {d for n in component for m in moves[n] if m.target in component for d in m.duties}
        undone = {state: _possible(moves, state) - done for state in component}
        if any(not duty.is_strong for duty in frozenset.intersection(*undone.values())):
            continue
        # A strong duty that is neglected here doesn't rule out a smaller cycle, which avoids the
        # states where that duty is possible.
        safe = {state for state, duties in undone.items() if not any(d.is_strong for d in duties)}
        if safe == component:
            found.append(component)
        else:
            pending += _components(moves, safe)
    if not found:
        return None
    component = min(found, key=min)
    return min(component), _tour(moves, component)


def shortest_way(
    moves: Moves, starts: Iterable[int], within: Collection[int], is_last: Callable[[Move], bool]
) -> tuple[int, list[Move]] | None:
    """One of `starts`, and the fewest moves from it that end with one that `is_last`."""
    parents: dict[int, tuple[int, Move] | None] = dict.fromkeys(starts)
    queue = list(parents)
    for state in queue:
        for move in (move for move in moves[state] if move.target in within):
            if is_last(move):
                way = [move]
                while parent := parents[state]:
                    state = parent[0]
                    way.append(parent[1])
                return state, way[::-1]
            if move.target not in parents:
                parents[move.target] = (state, move)
                queue.append(move.target)
    return None


def _possible(moves: Moves, state: int) -> frozenset[Duty]:
    return frozenset[Duty]().union(*(move.duties for move in moves[state]))


def _tour(moves: Moves, component: set[int]) -> list[Move]:
    """A short cycle, with a detour for each duty that it would otherwise neglect."""
    home, tour = min(component), list[Move]()

    def way(start: int, is_last: Callable[[Move], bool]) -> list[Move]:
        found = shortest_way(moves, [start], component, is_last)
        assert found, "a fair component has a way to settle each duty"
        return found[1]

    def settles(duty: Duty) -> Callable[[Move], bool]:
        return lambda move: (
            duty in move.duties or not (duty.is_strong or duty in _possible(moves, move.target))
        )

    while True:
        here = tour[-1].target if tour else home
        is_home = tour and here == home
        cycle = tour if is_home else tour + way(here, lambda move: move.target == home)
        possible = (duty for move in cycle for duty in _possible(moves, move.target))
        neglected = [duty for duty in possible if not any(map(settles(duty), cycle))]
        if not neglected:
            return cycle
        tour += way(here, settles(min(neglected, key=repr)))


def _components(moves: Moves, within: Collection[int]) -> Iterator[set[int]]:
    """The strongly connected components that have a cycle, by Tarjan's algorithm."""
    order: dict[int, int] = {}
    low: dict[int, int] = {}  # Only for the states that aren't yet in a component.
    for root in within:
        path = [] if root in order else [(root, iter(moves[root]))]
        while path:
            state, untried = path[-1]
            if state not in order:
                order[state] = low[state] = len(order)
            for target, _, _ in untried:
                if target in low:
                    low[state] = min(low[state], order[target])
                elif target not in order and target in within:
                    path.append((target, iter(moves[target])))
                    break
            else:
                path.pop()
                if low[state] < order[state]:
                    parent = path[-1][0]
                    low[parent] = min(low[parent], low[state])
                    continue
                component = set[int]()
                while state not in component:
                    component.add(low.popitem()[0])
                if len(component) > 1 or any(move.target == state for move in moves[state]):
                    yield component
