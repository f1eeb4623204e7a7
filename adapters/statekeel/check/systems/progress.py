"""Goals in a system: which moves count as progress, and what a fair run owes.

A worker is taken to be fair: nothing stays due for ever while it does other things. So each thing
that is due is a duty, which is done by any move that acts on it, ends it or changes it.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Any, Final

from statekeel.check.laws import LAWS
from statekeel.check.search.cycles import EXIT, Duty
from statekeel.check.systems import moves
from statekeel.check.systems.moves import Move, Place
from statekeel.check.systems.parts import Node
from statekeel.check.systems.symmetry import Symmetry, role_of
from statekeel.check.systems.turns import Executed, MoveMaker
from statekeel.check.systems.world import SystemRules
from statekeel.core import Accepted, FrozenMap, WorkerMove
from statekeel.core.goals import Goal
from statekeel.core.properties import is_true

Duties = frozenset[Duty] | None
_Covered = Callable[[tuple[type, ...], Callable[..., bool] | None], list[object]]

REST: Final = Goal[Node](
    "work_comes_to_rest",
    LAWS["work_comes_to_rest"],
    lambda node: not any(part.due for part in node.values()),
    (WorkerMove,),
    None,
)


class Made(Accepted[object, object]):
    """The outcome of a move that was accepted. `state` has the streams that it changed.

    The rest are not fields, so that two outcomes compare, and differ, as any `Accepted` do.
    """

    def __init__(
        self, world: SystemRules, turn: MoveMaker, move: Move, served: frozenset[Duty]
    ) -> None:
        self.move = move
        self.done = [each for each in turn.executed if each.events]
        """The commands that had events."""
        self.served = served
        """The worker's duties that it did."""
        self.recurs = turn.recurs
        self.duties: dict[int, Duties] = {}
        views = FrozenMap((world.label(place), part.view) for place, part in turn.changed.items())
        events = tuple(event for each in self.done for event in each.events)
        # A move that changes something with no command, such as a claim, is its own event.
        super().__init__(views, events or (move,) * bool(views))


class Goals:
    """The system's goals and its members', each as a goal over nodes."""

    def __init__(self, world: SystemRules, symmetry: Symmetry) -> None:
        self._world, self._symmetry = world, symmetry
        self._sources: dict[int, tuple[Goal[Any], str | None]] = {}
        """For each of `all`, the goal as it was written, and the name of its machine."""
        self.all: list[Goal[Node]] = []
        self.skipped: dict[str, None] = {}
        if any(machine.due for machine in world.machines.values()):
            self._add(REST, REST, None)
        for goal in world.system.goals:
            self._add(self._of_system(goal), goal, None)
        for place, stream in world.streams.items():
            for goal in stream.machine.goals:
                if stream.commands == () and not stream.machine.due:
                    self.skipped[f"{goal.name}, since {world.label(place)} has no clients"] = None
                elif places := self._stands_for(place, goal):
                    self._add(self._of_member(goal, places), goal, place.machine)

    def served(self, ended: Iterable[tuple[Place, str]]) -> frozenset[Duty]:
        symmetry = self._symmetry
        return frozenset(Duty((role_of(symmetry, at), symmetry.role(k)), True) for at, k in ended)

    def duties(self, lifted: Goal[Node], node: Node, made: Made) -> Duties:
        """The duties that a move does. None if the goal's paths don't take it."""
        if id(lifted) in made.duties:
            return made.duties[id(lifted)]
        goal, machine = self._sources[id(lifted)]
        reads_states = False

        def is_left_out(unless: Callable[..., bool] | None, each: Executed) -> bool:
            nonlocal reads_states
            if unless is None or machine not in (None, each.place.machine):
                return False
            reads_states |= machine is None
            return unless(
                each.before if machine else self._world.states(node.values()), each.command
            )

        def covered(kinds: tuple[type, ...], unless: Callable[..., bool] | None) -> list[object]:
            """The commands of the move, and the move itself, for which it counts among `kinds`."""
            nonlocal reads_states
            move = made.move
            is_counted = isinstance(move, WorkerMove) and _has_worker(kinds)
            done = [each for each in made.done if is_counted or isinstance(each.command, kinds)]
            if any(is_left_out(unless, each) for each in done):
                return []
            if isinstance(move, moves.ActLate):
                # A late call may never arrive, so no assumption of fairness may rely on it.
                return [move] * is_counted
            if isinstance(move, moves.Claim | moves.Act) and not is_counted:
                # These are the way to a job's result, so they count if that result would.
                reads_states = True
                is_counted = any(isinstance(r, kinds) for r in self._world.prospects(node, move))
            return [*[move] * is_counted, *(each.command for each in done)]

        duties = self._progress if goal.fair is None else self._fairness
        found = duties(goal, made, covered)
        if not reads_states:
            made.duties[id(lifted)] = found
        return found

    def _progress(self, goal: Goal[Any], made: Made, covered: _Covered) -> Duties:
        if goal is REST and made.recurs:
            return made.served | {EXIT}
        if not covered(goal.by, goal.unless):
            return None
        if isinstance(made.move, moves.Execute):
            return made.served | {Duty(role_of(self._symmetry, made.move.place), False)}
        return made.served

    def _fairness(self, goal: Goal[Any], made: Made, covered: _Covered) -> Duties:
        duties, role = set[Duty](), role_of(self._symmetry, made.move.place)
        for index, fair in enumerate(goal.fair or ()):
            commands = covered(fair.commands, fair.unless)
            if _has_worker(fair.commands) and (commands or isinstance(made.move, moves.Execute)):
                duties |= made.served
            for command in commands:
                if isinstance(command, moves.Claim | moves.Act):
                    # Each is a duty of its own, or attempts would excuse the lack of a result.
                    way = type(command).__name__, self._symmetry.role(command.key)
                    duties.add(Duty((index, role, *way), fair.strong))
                elif isinstance(command, fair.commands) and not isinstance(command, WorkerMove):
                    group: Hashable = fair.each and fair.each(command)
                    duties.add(Duty((index, role, group), fair.strong))
        return frozenset(duties)

    def _add(self, lifted: Goal[Node], goal: Goal[Any], machine: str | None) -> None:
        self.all.append(lifted)
        self._sources[id(lifted)] = goal, machine

    def _stands_for(self, place: Place, goal: Goal[Any]) -> list[Place]:
        """A search can't tell symmetric streams apart, so the first takes the goal for them all."""
        if place.stream not in self._symmetry.names:
            return [place]
        alike = [each for each in self._world.streams if role_of(self._symmetry, each) == place]
        return [] if _singles_out(goal) else alike

    def _of_system(self, goal: Goal[Any]) -> Goal[Node]:
        def lift(function: Callable[..., bool]) -> Callable[[Node], bool]:
            return lambda node: function(self._world.states(node.values()))

        return _lifted(goal, lift, goal.statement)

    def _of_member(self, goal: Goal[Any], places: list[Place]) -> Goal[Node]:
        def lift(function: Callable[..., bool]) -> Callable[[Node], bool]:
            return lambda node: all(is_true(goal.name, function(node[at].state)) for at in places)

        names = f" (In {', '.join(map(self._world.label, places))}.)" * (not self._world.lone)
        return _lifted(goal, lift, goal.statement + names)


def singled_out(world: SystemRules) -> Iterator[str]:
    """The symmetric names that must keep their identity, for a goal that follows one stream."""
    for group in world.system.symmetric:
        for stream in world.streams.values():
            if stream.name in group[:1] and any(map(_singles_out, stream.machine.goals)):
                yield stream.name


def _singles_out(goal: Goal[Any]) -> bool:
    """Whether a goal has to follow one stream by name.

    A plain goal needn't: if all the symmetric streams reach it together, each of them has.
    """
    return goal.whenever is not None or goal.fair is not None


def _lifted(
    goal: Goal[Any], lift: Callable[[Callable[..., bool]], Callable[[Node], bool]], statement: str
) -> Goal[Node]:
    def is_no_progress(node: Node, move: object) -> bool:
        """As far as can be told before the move is made."""
        command = move.command if isinstance(move, moves.Execute) else move
        return not isinstance(command, (WorkerMove, *goal.by))

    whenever = goal.whenever and lift(goal.whenever)
    reached = lift(goal.reached)
    return Goal(goal.name, statement, reached, (object,), is_no_progress, whenever, goal.fair)


def _has_worker(kinds: tuple[type, ...]) -> bool:
    return issubclass(WorkerMove, kinds)
