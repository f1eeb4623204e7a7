"""Values as outlines that fold, cut to a size that a page can hold."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sized
from itertools import groupby, islice
from typing import Final, NamedTuple

from statekeel.check.failures import brief
from statekeel.core.values import ABSENT, differences, fields, identical, is_record

MAX_ITEMS: Final = 100
_MAX_LINES: Final = 1_000
_MAX_TEXT: Final = 2_000
_CHANGES_A_FIELD: Final = 8
_ONE_LINE: Final = 72


class Outline(NamedTuple):
    text: str
    parts: tuple[tuple[str, "Outline"], ...] = ()
    left_out: int = 0


class Change(NamedTuple):
    """An addition has no `old`, and a removal no `new`."""

    path: str
    old: Outline | None
    new: Outline | None
    more: int = 0
    """With neither, how many changes to the field were left out."""


def outline(value: object, *, unfolded: bool = False) -> Outline:
    """A short value is one line with no parts, unless it is `unfolded`."""
    return _outline(value, iter(range(_MAX_LINES)), unfolded)


def changes(before: object, after: object) -> list[Change]:
    """The first `MAX_ITEMS` places that differ, and one more if there are more.

    A list or a map that changed all over is cut short, so that it hides no other field.
    """
    places = (each for place in differences(before, after) for each in _itemized(*place))
    room, found = iter(range(_MAX_LINES)), list[Change]()
    for field, within in groupby(places, lambda place: re.split(r"[\[{]", place[0])[0]):
        for path, *both in islice(within, _CHANGES_A_FIELD):
            old, new = (None if each is ABSENT else _outline(each, room) for each in both)
            found.append(Change(path, old, new))
        if more := sum(1 for _ in within):
            found.append(Change(field, None, None, more))
    return found[: MAX_ITEMS + 1]


def contrast(first: object, other: object) -> str:
    """What tells two long values of one class apart."""
    places = (each for place in differences(first, other) for each in _itemized(*place))
    return ", ".join(f"{path}={brief(new)}" for path, _, new in islice(places, _CHANGES_A_FIELD))


def call(value: object) -> tuple[str, str]:
    """A record's class, and the start of what follows that in its brief form."""
    name = type(value).__name__
    return name, brief(value).removeprefix(f"{name}(").removesuffix(")")


def _outline(value: object, room: Iterator[int], unfolded: bool = False) -> Outline:
    """`room` runs out when the page has had enough lines."""
    if isinstance(value, str) and len(value) > _ONE_LINE:
        more = len(value) - _MAX_TEXT
        return Outline(repr(value[:_MAX_TEXT]) + f" and {more:,} more characters" * (more > 0))
    named: Iterable[tuple[object, object]]
    if is_record(kind := type(value)):
        named = [(field.name, getattr(value, field.name)) for field in fields(kind)]
        size, title = len(named), kind.__name__
    elif isinstance(value, Mapping | tuple | list | frozenset):
        items = sorted(value, key=repr) if isinstance(value, frozenset) else value
        named = items.items() if isinstance(items, Mapping) else enumerate(items)
        size, title = len(value), _counted(value)
    else:
        return Outline(brief(value))
    # An outline that is unfolded shows all its own parts, even once those before took the room.
    turns = range(MAX_ITEMS) if unfolded else islice(room, MAX_ITEMS)
    parts = tuple(
        (str(name), _outline(item, room)) for (name, item), _ in zip(named, turns, strict=False)
    )
    is_flat = len(parts) == size and not any(each.parts or each.left_out for _, each in parts)
    if is_flat and not unfolded and len(line := brief(value)) <= _ONE_LINE:
        return Outline(line)
    return Outline(title, parts, size - len(parts))


def _counted(items: Sized) -> str:
    return f"{len(items):,} item{'s' * (len(items) != 1)}"


def _itemized(path: str, old: object, new: object) -> Iterator[tuple[str, object, object]]:
    """Of a list that grew or shrank, only the items that came and went."""
    if not (isinstance(old, tuple) and isinstance(new, tuple)):
        yield path, old, new
        return
    shared, start, end = min(len(old), len(new)), 0, 0
    while start < shared and (old[start] is new[start] or identical(old[start], new[start])):
        start += 1
    while end < shared - start and identical(old[-1 - end], new[-1 - end]):
        end += 1
    yield from ((f"{path}[{at}]", old[at], ABSENT) for at in range(start, len(old) - end))
    yield from ((f"{path}[{at}]", ABSENT, new[at]) for at in range(start, len(new) - end))
