"""Vectors for a machine's queries: the pure functions of its state whose answers people see."""

import inspect
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import partial
from types import GenericAlias
from typing import Final, get_args, get_origin, get_type_hints

import msgspec

from statekeel.check.porting.protocol import as_line
from statekeel.check.source.probes import Marks, Probes
from statekeel.check.source.reach import Reach
from statekeel.core import DefinitionError
from statekeel.core.machine import C, E, Machine, S
from statekeel.core.shapes import records_in
from statekeel.store.codec import to_json

_ANSWERS_PER_PATH: Final = 3


def query_lines(machine: Machine[S, C, E], states: Iterable[S]) -> Iterator[bytes]:
    """A few of the model's queries in `states` for each path through their code."""
    queries = machine.model.queries if machine.model else None
    asked = [call for state in states for call in queries(state)] if queries else []
    calls = [call for call in asked if isinstance(call, partial)]
    if len(calls) < len(asked):
        raise DefinitionError("each of a model's queries must be a functools.partial")
    classes = [record.kind for record in records_in(machine.shapes.state)]
    probes = Probes(Reach([call.func for call in calls], classes).functions, Marks())
    paths, answers, chosen = Counter[Hashable](), set[Hashable](), []
    with probes.on():
        for call in calls:
            probes.marks.clear()
            answer = call()
            path = (call.func, frozenset(probes.marks))
            if paths[path] < _ANSWERS_PER_PATH and (path, answer) not in answers:
                paths[path] += 1
                answers.add((path, answer))
                chosen.append((call, answer))
    return (_line(call, answer) for call, answer in chosen)


def _line(call: partial[object], answer: object) -> bytes:
    hints = {name: _storable(hint) for name, hint in get_type_hints(call.func).items()}
    bound = inspect.signature(call.func).bind(*call.args, **call.keywords)
    bound.apply_defaults()
    line = {
        "query": call.func.__name__,
        "arguments": {name: to_json(v, hints.get(name)) for name, v in bound.arguments.items()},
        "answer": to_json(answer, hints.get("return")),
    }
    return as_line(msgspec.json.encode(line))


def _storable(hint: object) -> object:
    """A function may take any iterable, where a field must say that it holds a tuple."""
    is_open = get_origin(hint) in (Iterable, Sequence)
    return GenericAlias(tuple, (*get_args(hint), ...)) if is_open else hint
