"""The files that say what a machine is, to someone who doesn't read Python."""

import os
from collections.abc import Iterable
from typing import Final

import msgspec
from attrs import frozen

from statekeel.check.porting.queries import query_lines
from statekeel.check.porting.schemas import KINDS, schemas
from statekeel.check.porting.typescript import typescript
from statekeel.check.porting.vectors import Vectors
from statekeel.check.systems.alone import due_by_phase, has_work
from statekeel.core import SAME, Rejected
from statekeel.core.machine import C, E, Machine, S

VERSION: Final = 1
"""Of the encoding, the protocol and these files. A machine's rules have its own `revision`."""

FILES: Final = (
    "machine.json",
    *(f"{name}.schema.json" for name in KINDS),
    "types.ts",
    "vectors.jsonl",
    "queries.jsonl",
)


@frozen
class Spec:
    """A spec's files by name, with the number of its vectors and of their steps."""

    files: dict[str, bytes]
    vectors: int
    steps: int
    missed: list[str]
    """The rows and witnesses that no vector reaches."""


def spec(machine: Machine[S, C, E], *, traces: Iterable[str | os.PathLike[str]] = ()) -> Spec:
    """A machine's definition, schemas, types and vectors. Each of `traces` becomes a vector too."""
    vectors = Vectors(machine, traces)
    documents = (_definition(machine, vectors), *schemas(machine).values())
    contents = (*map(_pretty, documents), typescript(machine).encode(), b"".join(vectors.lines()))
    cases = [case for each in vectors.published.values() for case in each]
    states = dict.fromkeys([machine.initial, *(case.state for case in cases)])
    files = dict(zip(FILES, (*contents, b"".join(query_lines(machine, states))), strict=True))
    files = {name: content for name, content in files.items() if content}
    return Spec(files, len(vectors.published), len(cases), vectors.missed)


def _definition(machine: Machine[S, C, E], vectors: Vectors[S, C, E]) -> dict[str, object]:
    codes = {case.outcome.code for case in vectors if isinstance(case.outcome, Rejected)}
    past = {"upcasters": sorted(machine.upcasters), "renamed_phases": dict(machine.renamed_phases)}
    return {
        "spec": VERSION,
        "machine": machine.name,
        "revision": machine.revision,
        "phases": machine.phases,
        **{name: value for name, value in past.items() if value},
        "initial": vectors.reference.codec.state.embed(machine.initial),
        "table": [
            {
                "phases": row.phases,
                "command": row.command.__name__,
                "to": [None if phase == SAME else phase for phase in row.to],
            }
            for row in machine.table
        ],
        **({"due": due_by_phase(machine)} if has_work(machine) else {}),
        "rejections": sorted(codes),
        "invariants": {rule.name: rule.statement for rule in machine.invariants},
        "goals": {rule.name: rule.statement for rule in machine.goals},
        "witnesses": {rule.name: rule.statement for rule in machine.witnesses},
    }


def _pretty(value: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value)) + b"\n"
