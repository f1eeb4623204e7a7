"""Where two JSON documents differ, once what the encoding leaves free is set aside."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import Final

import msgspec
from attrs import frozen

from statekeel.check.porting.due import due_shape
from statekeel.core.machine import C, E, Machine, S
from statekeel.core.shapes import Items, Map, RecordShape, Scalar, Shape, Tuple
from statekeel.core.values import ABSENT, MAX_INT
from statekeel.store import Codec
from statekeel.store.codec.layout import forms, member_of

_sorted_json: Final = msgspec.json.Encoder(order="sorted").encode


@frozen
class Difference:
    """What each side has at one place in a reply, as JSON; none if it has nothing there."""

    field: str
    kernel: str | None
    port: str | None


def compare_replies(
    machine: Machine[S, C, E], kernel: bytes, port: bytes
) -> tuple[Difference, ...]:
    """Raises `MsgspecError`, `UnicodeError` or `RecursionError` if `port` isn't a JSON object."""
    if kernel == port:
        return ()
    ours, theirs = (msgspec.json.decode(each, type=dict[str, object]) for each in (kernel, port))
    for reply in (ours, theirs):
        if "events" not in reply:
            reply.pop("message", None)
    if _sorted_json(ours) == _sorted_json(theirs):
        return ()
    shapes: dict[str, Shape] = {"state": machine.shapes.state}
    shapes["events"] = Items(tuple, machine.shapes.event)
    if "due" in ours:
        state = Codec(machine).state.decode(msgspec.json.encode(ours["state"]))
        shapes["due"] = due_shape(machine, state)
    parts = RecordShape(object, shapes)
    found = json_differences(_normal(ours, parts), _normal(theirs, parts))
    return tuple(Difference(path or "reply", _text(a), _text(b)) for path, a, b in found)


def json_differences(
    old: object, new: object, path: str = ""
) -> Iterator[tuple[str, object, object]]:
    """Each innermost place where parsed JSON differs. A side that lacks it has `ABSENT`."""
    # By their text, since to Python 1, 1.0 and true are equal.
    if old is not ABSENT and new is not ABSENT and _sorted_json(old) == _sorted_json(new):
        return
    if isinstance(old, dict) and isinstance(new, dict) and not _are_other_classes(old, new):
        for key in old | new:
            inner = f"{path}.{key}" if path else key
            yield from json_differences(old.get(key, ABSENT), new.get(key, ABSENT), inner)
    elif isinstance(old, list) and isinstance(new, list):
        for index, (was, now) in enumerate(zip_longest(old, new, fillvalue=ABSENT)):
            yield from json_differences(was, now, f"{path}[{index}]")
    else:
        yield path, old, new


def shown(json: object) -> str:
    """Parsed JSON on one short line."""
    return shortened(_text(json))


def shortened(json: str | None) -> str:
    return "(nothing)" if json is None else json[:200] + "..." * (len(json) > 200)


def _are_other_classes(old: dict[str, object], new: dict[str, object]) -> bool:
    return "type" in old and "type" in new and old["type"] != new["type"]


def _text(json: object) -> str | None:
    return None if json is ABSENT else msgspec.json.encode(json).decode()


def _normal(json: object, declared: Shape) -> object:
    """`json` with its sets in order, and each float spelt one way, as JavaScript does."""
    match member_of(declared, json), json:
        case RecordShape(_, shapes), dict():
            return {k: _normal(v, shapes[k]) if k in shapes else v for k, v in json.items()}
        case Map(_, item), dict():
            return {key: _normal(each, item) for key, each in json.items()}
        case Items(kind, item), list():
            items = [_normal(each, item) for each in json]
            return sorted(items, key=_sorted_json) if kind is frozenset else items
        case Tuple(shapes_of_items), list() if len(json) == len(shapes_of_items):
            return [*map(_normal, json, shapes_of_items)]
        case Scalar(kind), int() | float() if kind in (int, float) and not isinstance(json, bool):
            return json if Scalar(int) in forms(declared) else _number(json)
    return json


def _number(number: float) -> float:
    if abs(number) > MAX_INT:
        return float(number) if abs(number) < 1e308 else number
    return int(number) if number == int(number) and str(number) != "-0.0" else number
