"""A saved trace, played once when the inspector starts."""

import os
from collections.abc import Mapping
from typing import NamedTuple

from statekeel.check.failures import Failure
from statekeel.check.subjects import Checkable
from statekeel.check.traces import Trace
from statekeel.inputs import InputError
from statekeel.inspector.steps import BrokenRule
from statekeel.inspector.systems import player_of
from statekeel.inspector.trees import Tree


class Counterexample(NamedTuple):
    file: str
    tree: Tree
    at: int
    """The step that broke the rule, or else the last."""
    broken: BrokenRule | None
    broke: str | None
    """The rule that it broke when it was saved."""


def read_counterexample(path: str, known: Mapping[str, Checkable]) -> Counterexample:
    trace = Trace(path)
    # A name in a file never causes an import.
    if (checked := known.get(trace.header.machine)) is None:
        name = trace.header.machine
        raise InputError(f"{path} is a trace of {name}: give that as --machine module:attribute")
    player = player_of(checked)
    tree = Tree.at(player, player.subject.start())
    for parent, command in zip(trace.parents(), trace.commands(player.subject), strict=True):
        tree.add(parent, command)
    at, broken = len(tree.taken) - 1, None
    try:
        trace.replay(checked, None)  # It also checks the laws and the goal, which no player does.
    except Failure as failure:
        at, broken = _end_of(tree, failure.commands), BrokenRule(failure.name, failure.statement)
        tree.taken[at].step.broken, tree.taken[at].step.tone = broken, "fault"
    return Counterexample(os.path.basename(path), tree, at, broken, trace.header.broke)


def _end_of(tree: Tree, commands: tuple[object, ...]) -> int:
    """The last step that lies along `commands`."""
    depths = {0: 0}
    for number, each in enumerate(tree.taken[1:], 1):
        depth = depths.get(each.parent, len(commands))
        if depth < len(commands) and each.command == commands[depth]:
            depths[number] = depth + 1
    return max(depths, key=depths.__getitem__)
