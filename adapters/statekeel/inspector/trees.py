"""Steps that may branch: a trace, or what someone has tried."""

from itertools import pairwise
from typing import NamedTuple, Self

from attrs import define, evolve

from statekeel.inspector.players import Player
from statekeel.inspector.steps import TimelineStep


class Taken(NamedTuple):
    parent: int
    command: object
    node: object
    step: TimelineStep


@define
class Tree:
    """Steps are numbered by their place in `taken`, where the start is 0."""

    player: Player
    taken: list[Taken]

    @classmethod
    def at(cls, player: Player, node: object, title: str = "Start") -> Self:
        phase = "" if player.is_system else str(player.members(node)[0].state.phase)
        return cls(
            player, [Taken(0, None, node, TimelineStep(0, title, phase=phase, tone="quiet"))]
        )

    def copy(self) -> Self:
        return evolve(self, taken=[*self.taken])

    def add(self, parent: int, command: object) -> None:
        node, step = self.player.play(self.taken[parent].node, command, len(self.taken))
        self.taken.append(Taken(parent, command, node, step))

    def path_to(self, number: int) -> list[int]:
        """From the start, up to and with that step."""
        path = [number]
        while path[-1]:
            path.append(self.taken[path[-1]].parent)
        return path[::-1]

    def line_through(self, number: int) -> list[int]:
        """The path to a step, and on from it by the latest branch at each fork."""
        latest = {each.parent: child for child, each in enumerate(self.taken) if child}
        line = self.path_to(number)
        while line[-1] in latest:
            line.append(latest[line[-1]])
        return line

    def forks(self, line: list[int]) -> dict[int, list[TimelineStep]]:
        """For each step of `line` that has any, the steps that were tried in its place."""
        follows, forks = dict(pairwise(line)), dict[int, list[TimelineStep]]()
        for number, each in enumerate(self.taken):
            if number and follows.get(each.parent, number) != number:
                forks.setdefault(follows[each.parent], []).append(each.step)
        return forks
