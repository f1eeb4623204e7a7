"""Moving a command from one state to another, where other tokens and times are current."""

from contextlib import suppress
from typing import TypeVar

from statekeel.check.subjects.interface import C, N, Subject
from statekeel.core.values import fields

T = TypeVar("T")


def offers_in(subject: Subject[N, C], node: N) -> list[C]:
    with suppress(Exception):  # A model needn't make sense of a state outside its small world.
        return subject.offers(node)
    return []


def adapted(subject: Subject[N, C], command: C, old: N, new: N) -> C:
    """`command`, which was given in `old`, as it would be given in `new`.

    The model knows the tokens. Where the command agrees with its nearest offer in the old state, it
    takes the values of the same offer in the new.
    """
    kind = subject.kind(command)
    was, now = (
        [each for each in offers_in(subject, node) if subject.kind(each) == kind]
        for node in (old, new)
    )
    if not (was and now) or was == now:
        return command
    index = max(range(len(was)), key=lambda index: _likeness(was[index], command))
    with suppress(ValueError, TypeError):  # Its validators may refuse the mixture.
        return _merged(command, was[index], now[min(index, len(now) - 1)])
    return command


def _likeness(first: object, second: object) -> int:
    return sum(getattr(first, f.name) == getattr(second, f.name) for f in fields(type(first)))


def _merged(value: T, was: T, now: T) -> T:
    kind = type(value)
    if value == was:
        return now
    if not (fields(kind) and kind is type(was) is type(now)):
        return value
    parts = {f.keyword: [getattr(each, f.name) for each in (value, was, now)] for f in fields(kind)}
    return kind(**{keyword: _merged(*three) for keyword, three in parts.items()})
