"""Moves by hand in a system, or in a machine with its worker, just as the checkers make them."""

from contextlib import suppress
from typing import cast

from statekeel.check.failures import diagnose
from statekeel.check.subjects import AnySubject, Checkable, subject_of
from statekeel.check.subjects.system import SystemSubject
from statekeel.check.systems import stories
from statekeel.check.systems.moves import Execute, Move, Work
from statekeel.check.systems.parts import Node
from statekeel.check.systems.turns import Executed, MoveMaker
from statekeel.check.systems.world import SystemRules
from statekeel.core import Rejected, System
from statekeel.core.machine import Phased
from statekeel.inspector.players import MachinePlayer, Member, Player
from statekeel.inspector.steps import BrokenRule, Execution, TimelineStep
from statekeel.inspector.values import call


def player_of(checked: Checkable) -> Player:
    if isinstance(checked, System) or isinstance(subject_of(checked), SystemSubject):
        return SystemPlayer(SystemRules(checked))
    return MachinePlayer(checked)


class SystemPlayer:
    def __init__(self, world: SystemRules) -> None:
        self._world, self.is_system = world, world.lone is None
        self.subject: AnySubject = SystemSubject(world)

    def offers(self, node: Node) -> list[object]:
        return self.subject.offers(node)

    def name(self, command: object) -> tuple[str, str]:
        if not isinstance(command, Execute | Work):
            return call(command)
        named = command.command if isinstance(command, Execute) else command
        return type(named).__name__, self.subject.describe(command)

    def play(self, node: Node, command: object, number: int) -> tuple[object, TimelineStep]:
        world, move = self._world, self._move(command)
        step, turn = TimelineStep(number, *self.name(command)), MoveMaker(world, node)
        # A move that breaks a rule is refused, so what it would have done is worked out first.
        with suppress(Exception):
            turn.make(move)
        step.executions = [*map(_execution, turn.executed)]
        marks = stories.sequence(world, node, [move])
        step.marks = [mark._replace(text=mark.text.removeprefix("1. ")) for mark in marks]
        try:
            node, outcome = self.subject.step(node, command)
        except Exception as error:
            node = world.after(node, turn.changed, ())
            step.broken, step.tone = BrokenRule(*diagnose(error)), "fault"
        else:
            if isinstance(outcome, Rejected):
                step.tone = "warning"
                if outcome.code == "not_possible":  # A system takes only the moves that it offers.
                    step.executions, step.marks = [Execution(*move.place, None, (), outcome)], ()
        if part := node.get(world.lone or move.place):
            step.phase = str(cast("Phased", part.state).phase)
        return node, step

    def members(self, node: Node) -> list[Member]:
        return [Member(*place, cast("Phased", part.state)) for place, part in node.items()]

    def _move(self, command: object) -> Move:
        if isinstance(command, Execute | Work):
            return command
        assert self._world.lone, "only a machine that is alone takes bare commands"
        return Execute(self._world.lone, command)


def _execution(each: Executed) -> Execution:
    if isinstance(each.outcome, Rejected):
        return Execution(*each.place, each.command, rejected=each.outcome)
    before, after = cast("tuple[Phased, Phased]", (each.before, each.outcome.state))
    return Execution(*each.place, each.command, each.events, None, before, after)
