"""What a trace of moves did, in words and as a sequence diagram."""

from collections.abc import Iterable, Iterator
from typing import Final, NamedTuple

from statekeel.check.failures import brief
from statekeel.check.sequences import Arrow, SequenceNote
from statekeel.check.systems import moves
from statekeel.check.systems.moves import Move
from statekeel.check.systems.parts import Node
from statekeel.check.systems.turns import Executed, MoveMaker
from statekeel.check.systems.world import SystemRules
from statekeel.core import Rejected, Violation
from statekeel.core.values import differences

_CLIENT: Final = "(client)"
_WORKER: Final = "(worker)"


class _Scene(NamedTuple):
    number: int
    move: Move
    executed: list[Executed]
    remark: str


def describe(world: SystemRules, move: Move) -> str:
    """A move on one line, with the name of its stream."""
    return _what(move) if move.place == world.lone else f"{world.label(move.place)}: {_what(move)}"


def story(world: SystemRules, start: Node, made: Iterable[Move]) -> Iterator[str]:
    """Each move, numbered, with the commands that it executed and what they changed."""
    for number, move, executed, remark in _scenes(world, start, made):
        yield f"{number:>3}. {describe(world, move)}"
        for each in executed:
            is_named = isinstance(move, moves.Execute | moves.Finish)
            if not is_named:
                yield f"       {world.label(each.place)} gets {brief(each.command)}"
            yield from (f"{' ' * (7 if is_named else 9)}{line}" for line in _changes(each))
        if remark:
            yield f"       {remark}"


def sequence(
    world: SystemRules, start: Node, made: Iterable[Move]
) -> Iterator[Arrow | SequenceNote]:
    """The same story, as who sent what to whom."""
    for number, move, executed, remark in _scenes(world, start, made):
        home = world.label(move.place)
        is_call = isinstance(move, moves.Deliver | moves.Act | moves.ActLate)
        if is_call or not executed:
            yield SequenceNote(home, f"{number}. {_what(move)}")
        sender = home if is_call else _CLIENT if isinstance(move, moves.Execute) else _WORKER
        for index, each in enumerate(executed):
            receiver, text = world.label(each.place), brief(each.command)
            if isinstance(move, moves.Fire | moves.GiveUp):
                text = f"{number}. {_what(move)}, as {text}"
            elif not is_call:
                text = f"{number}. {_what(move)}"
            yield Arrow(sender, receiver, text, is_reply=index > 0)
            changes = [line for line in _changes(each) if line.startswith(("phase:", "rejected:"))]
            yield from (
                SequenceNote(receiver, line.replace("->", "to").replace(":", ""))
                for line in changes
            )
            sender = receiver
        if remark:
            yield SequenceNote(home, remark)


def _scenes(world: SystemRules, node: Node, made: Iterable[Move]) -> Iterator[_Scene]:
    for number, move in enumerate(made, 1):
        turn = MoveMaker(world, node)
        try:
            remark = "" if turn.make(move) else "not possible here"
            node = world.after(node, turn.changed, turn.receivers)
        except Exception as error:
            cause = f"raised {error!r}"
            if isinstance(error, Violation):
                culprit = "this" if error.command is None else brief(error.command)
                cause = f"{culprit} broke {error.name}"
            yield _Scene(number, move, turn.executed, cause)
            return
        yield _Scene(number, move, turn.executed, remark)


def _changes(executed: Executed) -> list[str]:
    if isinstance(executed.outcome, Rejected):
        return [f"rejected: {executed.outcome.code}"]
    found = differences(executed.before, executed.outcome.state)
    return [f"{at}: {brief(old)} -> {brief(new)}" for at, old, new in found] or ["no change"]


def _what(move: Move) -> str:
    if isinstance(move, moves.Execute):
        return brief(move.command)
    job = f"job {move.key!r}"
    match move:
        case moves.Fire():
            return f"timer {move.key!r} fires"
        case moves.Deliver():
            return f"send {move.key!r} is delivered"
        case moves.Claim():
            return f"{job} starts an attempt"
        case moves.Act():
            return f"{job} takes effect"
        case moves.ActLate():
            return f"{job} takes effect late, from an attempt that has ended"
        case moves.Finish():
            return f"{job} returns {brief(move.command)}"
        case moves.Fail():
            return f"{job} fails{' in doubt' * move.in_doubt} with {brief(move.reason)}"
        case moves.RateLimit():
            return f"{job} is rate limited"
        case moves.GiveUp():
            lost = " loses an attempt to a crash or a time-out, and" * move.in_doubt
            how = "on an error that is final" if move.final else "after its retries"
            return f"{job}{lost} is given up {how}{', just before the next timer' * move.late}"
    return f"{job} loses its attempt to a crash or a time-out, and starts another"
