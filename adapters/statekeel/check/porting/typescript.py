"""TypeScript types for the JSON that a machine writes, in which every field is present."""

import json
from collections.abc import Iterator, Set
from typing import Final

from statekeel.check.porting.schemas import names_of
from statekeel.check.systems.alone import has_work
from statekeel.core.machine import C, E, Machine, S
from statekeel.core.shapes import (
    AnyJson,
    Choice,
    Custom,
    Items,
    Map,
    OneOf,
    RecordShape,
    Scalar,
    Shape,
    Tuple,
    records_in,
    walk,
)
from statekeel.store import Codec
from statekeel.store.codec.layout import forms, json_type, written_order
from statekeel.store.codec.texts import TEXTS

_PROTOCOL: Final = """\
/** One line of the protocol. A null state is the initial one. */
export interface StepRequest {
  readonly state: State | null;
  readonly command: Command;
}

export type StepReply =
  | { readonly events: readonly Event[]; readonly state: State%s }
  | { readonly rejected: string; readonly message?: string }
  | { readonly error: "invalid_request" | "step_failed"; readonly message: string };"""

_DUE: Final = """\
export type DueByKey = { readonly [key: string]: Due };

export type Due =
  | { readonly kind: "timer"; readonly at_ms: number; readonly command: Command }
  | {
      readonly kind: "send";
      readonly machine: string;
      readonly stream: string;
      readonly command: unknown;
    }
  | {
      readonly kind: "job";
      readonly request: unknown;
      readonly retry: { readonly [key in "attempts" | "first_ms" | "max_ms"]: number };
      readonly timeout_ms: number;
      readonly gave_up: { readonly certain: Command; readonly in_doubt: Command };
    };"""

_JSON_VALUE: Final = """\
export type JsonValue =
  | null
  | boolean
  | number
  | string
  | readonly JsonValue[]
  | { readonly [key: string]: JsonValue };"""


def typescript(machine: Machine[S, C, E]) -> str:
    """A module of declarations that needs no other."""
    shapes = machine.shapes
    roots = {"State": shapes.state, "Command": shapes.command, "Event": shapes.event}
    records = records_in(*roots.values())
    # A record may have a root's name only if it is that root.
    same = {
        name
        for name, root in roots.items()
        if isinstance(root, RecordShape) and root.kind.__name__ == name
    }
    taken = {*roots, "Phase", "StepRequest", "StepReply", "JsonValue"} - same
    taken |= {"Due", "DueByKey"} if has_work(machine) else set()
    names = names_of(records, taken, spell=_capitalised)
    types = _Types(names, Codec(machine).state.tagged)
    aliases = {**roots, "Phase": shapes.state.fields["phase"]}
    parts = [
        f"// The {machine.name} machine, revision {machine.revision}. Written by `statekeel spec`.",
        *(types.alias(name, root) for name, root in aliases.items() if name not in same),
        _PROTOCOL % ("; readonly due: DueByKey" * has_work(machine)),
        *([_DUE] if has_work(machine) else []),
        *([_JSON_VALUE] if any(isinstance(s, AnyJson) for s in walk(*records)) else []),
        *("\n".join(types.interface(record)) for record in records),
    ]
    return "\n\n".join(parts) + "\n"


def _capitalised(name: str) -> str:
    """No word that TypeScript reserves begins with a capital."""
    return name[:1].upper() + name[1:]


class _Types:
    def __init__(self, names: dict[type, str], tagged: Set[type]) -> None:
        self._names, self._tagged = names, tagged

    def alias(self, name: str, shape: Shape) -> str:
        if isinstance(shape, OneOf):
            lines = "".join(f"\n  | {self._of(member)}" for member in shape.members)
            return f"export type {name} ={lines};"
        return f"export type {name} = {self._of(shape)};"

    def interface(self, record: RecordShape) -> Iterator[str]:
        kind = record.kind
        yield f"export interface {self._names[kind]} {{"
        if kind in self._tagged:
            yield f"  readonly type: {json.dumps(kind.__name__)};"
        elif not record.fields:  # An empty interface would allow any value at all.
            yield "  readonly [key: string]: never;"
        for field in written_order(kind):
            shape = record.fields[field.name]
            texts = (TEXTS.get(each.kind) for each in forms(shape) if isinstance(each, Scalar))
            if text := next(filter(None, texts), None):
                yield f'  /** A {text.name}, such as "{text.example}". */'
            yield f"  readonly {field.name}: {self._of(shape)};"
        yield "}"

    def _of(self, shape: Shape) -> str:
        match shape:
            case RecordShape(kind):
                return self._names[kind]
            case OneOf(several):
                return " | ".join(map(self._of, several))
            case Choice(_, values):
                return " | ".join(map(json.dumps, values))
            case Items(_, item):
                inner = self._of(item)
                return f"readonly {inner if inner.isidentifier() else f'({inner})'}[]"
            case Tuple(items):
                return f"readonly [{', '.join(map(self._of, items))}]"
            case Map(Choice() as key, item):
                return f"{{ readonly [key in {self._of(key)}]?: {self._of(item)} }}"
            case Map(key, item):
                return f"{{ readonly [key: {self._of(key)}]: {self._of(item)} }}"
            case Custom(_, form):
                return self._of(form)
            case AnyJson():
                return "JsonValue"
        return json_type(shape)
