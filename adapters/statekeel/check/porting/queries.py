"""Vectors for a machine's queries: the pure functions of its state whose answers people see."""

import inspect
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import partial
from types import GenericAlias
from typing import get_args, get_origin, get_type_hints

import msgspec

from statekeel.check.porting.protocol import as_line
from statekeel.check.source.comparisons import Comparisons
from statekeel.check.source.probes import Marks, Probes
from statekeel.check.source.reach import Reach
from statekeel.core import DefinitionError
from statekeel.core.machine import C, E, Machine, S
from statekeel.core.shapes import records_in
from statekeel.store.codec import to_json


def query_lines(machine: Machine[S, C, E], states: Iterable[S]) -> Iterator[bytes]:
    """The model's queries in `states`: each once for every phase and every way through its code.

    Two ways differ if they take other branches, or if some comparison comes out otherwise.
    """
    queries = (machine.model and machine.model.queries) or (lambda state: ())
    asked = [((s.phase, n), call) for s in states for n, call in enumerate(queries(s))]
    calls = [(place, call) for place, call in asked if isinstance(call, partial)]
    if len(calls) < len(asked):
        raise DefinitionError("each of a model's queries must be a functools.partial")
    classes = [record.kind for record in records_in(machine.shapes.state)]
    functions = Reach([call.func for _, call in calls], classes).functions
    probes, comparisons = Probes(functions, Marks()), Comparisons(functions)
    chosen: dict[Hashable, tuple[partial[object], object]] = {}
    for place, call in calls:
        probes.marks.clear()
        with probes.on():
            answer = call()
        signs = tuple((left > right) - (left < right) for left, right in comparisons.made_by(call))
        chosen.setdefault((place, call.func, frozenset(probes.marks), signs), (call, answer))
    return (_line(call, answer) for call, answer in chosen.values())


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
