"""A system as a subject. A machine that has `due` is a system of one stream."""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import cached_property
from itertools import chain
from random import Random
from types import FunctionType
from typing import Any, Final

from statekeel.check.failures import Failure, diagnose
from statekeel.check.laws import broken
from statekeel.check.reports import Report
from statekeel.check.search.cycles import Duty
from statekeel.check.sequences import Arrow, SequenceNote
from statekeel.check.source.probes import Marks
from statekeel.check.source.purity import Elsewhere
from statekeel.check.source.reach import Reach
from statekeel.check.subjects.interface import Mirror, Outcome, Subject
from statekeel.check.subjects.keys import Numbering
from statekeel.check.systems import moves, stories
from statekeel.check.systems.lines import MoveJson, MoveVarier
from statekeel.check.systems.members import Members
from statekeel.check.systems.memo import Computed, KnownMove, Memo
from statekeel.check.systems.mirroring import mirrored
from statekeel.check.systems.moves import Execute, Move, Work
from statekeel.check.systems.parts import Node, StreamPart
from statekeel.check.systems.progress import REST, Goals, Made, singled_out
from statekeel.check.systems.symmetry import Symmetry
from statekeel.check.systems.turns import MoveMaker, no_context
from statekeel.check.systems.world import SystemRules
from statekeel.check.varying import Varier
from statekeel.core import DefinitionError, Rejected, Violation
from statekeel.core.goals import Goal
from statekeel.core.shapes import records_in

_NOT_POSSIBLE: Final = Rejected("not_possible", "that move isn't possible here")
_MAX_SKIMMED: Final = 20_000


class SystemSubject(Subject[Node, object]):
    """Its commands are moves, but those of a machine that is checked alone stand for themselves."""

    def __init__(self, world: SystemRules, *, rewrites: bool = True) -> None:
        self._world, self._system, self._rewrites = world, world.system, rewrites
        self.name, self.seen, self.json = world.system.name, Marks(), MoveJson(world)
        self.machines = world.machines
        self._members = members = Members(world, self.seen, rewrites=rewrites)
        self._home = members[world.system.streams[0].machine.name]
        self.is_closed = world.lone is None
        self.commands = () if self.is_closed else self._home.commands
        self.has_model = self.is_closed or self._home.has_model
        self.bounds, self.rules, self.kind = members.bounds, members.rules, _kind

        self._work, self._numbers = Numbering(), dict[Hashable, int]()
        self._number = Computed(self._number_of)
        self._symmetry = Symmetry(world.system.symmetric, {*singled_out(world)}, self._form)
        self.has_canonical_form = bool(self._symmetry.names) or members.have_canonical_forms
        self._compared: set[Hashable] = set()
        self._goals = Goals(world, self._symmetry)
        self.goals = self._goals.all
        self.rest = REST if REST in self.goals else None
        self._memo: Memo | None = None
        self._skimmed = self._new_memo()
        self._sound: set[StreamPart] = set()
        self._start = self._given()

    def _given(self) -> Node:
        world = self._world
        node = {place: world.blank(place) for place in world.streams}
        try:
            for place, stream in world.streams.items():
                for command in stream.given:
                    made = self._checked(self._turn(node, move := Execute(place, command)), move)
                    if isinstance(made.outcome, Rejected):
                        cause = f"is rejected as {made.outcome.code}"
                        raise DefinitionError(f"the given {self.describe(move)} {cause}")
                    node = world.after(node, made.changed, made.receivers)
            self._check_system(node)
        except Violation as error:
            raise DefinitionError(f"the start breaks {': '.join(diagnose(error))}") from error
        return node

    def start(self) -> Node:
        return self._start

    def require_model(self) -> None:
        if not self.is_closed:
            self._home.require_model()
        elif not self.offers(self._start):
            raise DefinitionError(f"nothing can happen in {self.name}: give a stream `commands`")

    def remembering(self) -> AbstractContextManager[None]:
        return self._using(self._memo or self._new_memo())

    def skimming(self) -> AbstractContextManager[None]:
        return self._using(self._skimmed if self._skimmed.size < _MAX_SKIMMED else None)

    def _new_memo(self) -> Memo:
        return Memo(self._offers, self._transition, self._number.__getitem__)

    @contextmanager
    def _using(self, memo: Memo | None) -> Iterator[None]:
        before, self._memo = self._memo, memo
        try:
            yield
        finally:
            self._memo = before

    def offers(self, node: Node) -> list[object]:
        offers = self._memo.offers.__getitem__ if self._memo else self._offers
        return [*chain.from_iterable(map(offers, node.values()))]

    def _offers(self, part: StreamPart) -> list[object]:
        offers, is_lone = [*self._world.offers(part)], part.place == self._world.lone
        self._members.note_offers(part, offers)
        return [each.command if is_lone and isinstance(each, Execute) else each for each in offers]

    def at_bound(self, node: Node) -> bool:
        return self._members.at_bound(node)

    def step(self, node: Node, command: object, check_state: bool = True) -> tuple[Node, Outcome]:
        if self._memo:
            place = command.place if isinstance(command, _MOVES) else self._move(command).place
            changed, receivers, outcome, _ = self._memo.transition(node, place, command)
        else:
            changed, receivers, outcome, _ = self._transition(node, command)
        if not changed:
            return node, outcome
        after = self._world.after(node, changed, receivers)
        if check_state:
            self._check_system(after)
        return after, outcome

    def _transition(self, node: Node, command: object, *, lawful: bool = False) -> KnownMove:
        move = self._move(command)
        return self._checked(self._allowed(node, move), move, lawful=lawful)

    def _allowed(self, node: Node, move: Move) -> MoveMaker | None:
        """What a system's clients send, and what its jobs return, are its assumptions."""
        part = node.get(move.place)
        if self.is_closed and not (part and self._world.is_foreseen(part, move)):
            return None
        return self._turn(node, move)

    def _turn(self, node: Node, move: Move) -> MoveMaker | None:
        turn = MoveMaker(self._world, node)
        return turn if turn.make(move) else None

    def _checked(self, turn: MoveMaker | None, move: Move, *, lawful: bool = False) -> KnownMove:
        if turn is None:
            return KnownMove({}, (), _NOT_POSSIBLE, no_context)
        outcome = self._outcome_of(turn, move)
        self._members.check(turn, lawful=lawful)
        return KnownMove(turn.changed, turn.receivers, outcome, turn.context)

    def _outcome_of(self, turn: MoveMaker | None, move: Move) -> Outcome:
        if turn is None:
            return _NOT_POSSIBLE
        if not turn.changed and isinstance(refusal := turn.executed[-1].outcome, Rejected):
            return refusal
        ended = set(turn.ended)
        if isinstance(move, Work) and not isinstance(move, moves.ActLate):
            ended.add((move.place, move.key))
        return Made(self._world, turn, move, self._goals.served(ended))

    def outcome(self, node: Node, command: object) -> Outcome:
        move = self._move(command)
        return self._outcome_of(self._allowed(node, move), move)

    def lawful_step(self, node: Node, command: object) -> tuple[Node, Outcome]:
        changed, receivers, outcome, _ = self._transition(node, command, lawful=True)
        again, used = self._elsewhere.call(lambda: self.outcome(node, command))
        if used or (isinstance(outcome, Made) and again != outcome):
            cause = f"uses {used}" if used else "depends on the order of a set, or on a hash"
            raise broken("deciding_is_deterministic", f"What is due {cause}.")
        if not changed:
            return node, outcome
        self._check_system(after := self._world.after(node, changed, receivers))
        return after, outcome

    @cached_property
    def _elsewhere(self) -> Elsewhere:
        return Elsewhere(self._reach.functions if self._rewrites else ())

    def check_state(self, node: Node, before: Node) -> None:
        for place, part in node.items():
            if part not in self._sound:
                self._members.check_state(part, before.get(place) or self._world.blank(place))
                self._sound.add(part)
        self._check_system(node)

    def _check_system(self, node: Node) -> None:
        if self._system.invariants:
            self._system.check(self._world.states(node.values()))

    def duties(
        self, goal: Goal[Any], state: object, command: object, outcome: Outcome, changed: bool
    ) -> frozenset[Duty] | None:
        assert isinstance(state, dict)
        if not (isinstance(outcome, Made) and outcome.events and (changed or goal.fair is None)):
            return None
        return self._goals.duties(goal, state, outcome)

    def for_mutants(self) -> "SystemSubject":
        subject = SystemSubject(self._world, rewrites=False)
        subject._reach = self._reach
        return subject

    def state(self, node: Node) -> Node:
        return node

    def members(self, node: Node) -> list[tuple[str, object]]:
        return [(place.machine, part.state) for place, part in node.items()]

    def state_json(self, node: Node) -> bytes:
        first, *_ = (self._members.state_json(part) for part in node.values())
        return first

    def key(self, node: Node) -> Hashable:
        return tuple(map(self._number.__getitem__, node.values()))

    def _number_of(self, part: StreamPart) -> int:
        state = self._members[part.place.machine].key((part.state, part.memories))
        key = part.place, state, self._work.number(part.work)
        return self._numbers.setdefault(key, len(self._numbers))

    def _form(self, part: StreamPart) -> Hashable:
        state = self._members[part.place.machine].canonical_key((part.state, part.memories))
        return part.place, state, self._work.number(part.work)

    def canonical_key(self, node: Node) -> Hashable:
        key = self._symmetry.key(node)
        if self._symmetry.names and self._system.invariants and key not in self._compared:
            self._compared.add(key)
            self._check_images(node)
        return key

    def _check_images(self, node: Node) -> None:
        """The search will never visit these, so an invariant that favours a stream must show."""
        try:
            for parts in self._symmetry.images(node):
                self._system.check(self._world.states(parts))
        except Violation as error:
            cause = f"With the symmetric streams exchanged, this state breaks {error.name}."
            raise broken("canonical_form_keeps_behaviour", cause) from error

    def behaviour(self) -> Reach:
        return self._reach

    @cached_property
    def _reach(self) -> Reach:
        # The outside world and a lone machine's receivers are not the code under test.
        ours = [each for each in self._system.machines if each not in self._world.outside]
        ours = ours or self._system.machines
        functions = [
            function
            for each in ours
            for function in (*(r.decide for r in each.table), *each.reducer_of.values(), each.due)
        ]
        shapes = (s for m in ours for s in (m.shapes.state, *m.shapes.commands, *m.shapes.events))
        return Reach(functions, [record.kind for record in records_in(*shapes)])

    def varier(self, chance: Random, *, huge: bool = False) -> Varier:
        return MoveVarier(self._home.machine, self._reach.constants, chance, huge=huge)

    def invariant_functions(self) -> Sequence[FunctionType]:
        return self._members.invariant_functions()

    def report(self) -> Report:
        report = self._members.report()
        report.untested += self._goals.skipped
        report.goals = len({goal.name for goal in self.goals if goal is not REST})
        return report

    def unreached(self) -> Failure | None:
        failure = self._members.unreached()
        return failure and self.failure(failure.name, failure.statement, ())

    def describe(self, command: object) -> str:
        return stories.describe(self._world, self._move(command))

    def story(self, commands: Sequence[object]) -> Iterator[str]:
        return stories.story(self._world, self._start, map(self._move, commands))

    def sequence(self, commands: Sequence[object]) -> list[Arrow | SequenceNote]:
        """The story, for a sequence diagram."""
        return [*stories.sequence(self._world, self._start, map(self._move, commands))]

    def own_commands(self, node: Node, command: object) -> tuple[Node, list[object]]:
        """The next node, and the commands that a move gives to a machine that is checked alone."""
        turn = MoveMaker(self._world, node)
        with suppress(Exception):  # Whoever runs the commands will meet the same error.
            turn.make(self._move(command))
            node = self._world.after(node, turn.changed, turn.receivers)
        return node, [each.command for each in turn.executed if each.place == self._world.lone]

    def mirror(self, url: str) -> AbstractContextManager[Mirror[object]]:
        return mirrored(self._world, self, url)

    def _move(self, command: object) -> Move:
        if isinstance(command, _MOVES):
            return command
        if self._world.lone is None:
            raise TypeError(f"{type(command).__name__} is not a move of {self.name}")
        return Execute(self._world.lone, command)


_MOVES: Final = (Execute, Work)


def _kind(move: object) -> Hashable:
    if not isinstance(move, _MOVES):
        return type(move).__name__
    command = move.command if isinstance(move, Execute | moves.Finish) else None
    return move.place.machine, type(move).__name__, type(command).__name__
