"""Vectors: a few traces that together show all that a survey found, and the ones kept in files."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Final, Generic

import msgspec

from statekeel.check.porting.protocol import Case, Reference, as_line
from statekeel.check.porting.survey import Survey, promised, sights_of, survey
from statekeel.check.traces import read
from statekeel.core.machine import C, E, Machine, S
from statekeel.store.inputs import InputError

KEPT: Final = Path(__file__).with_name("kept")
"""A folder of traces for each built-in machine: its incidents, and corners outside its model."""


class Vectors(Generic[S, C, E]):
    """Raises `Failure` if the machine itself fails on the way."""

    def __init__(self, machine: Machine[S, C, E], traces: Iterable[str | os.PathLike[str]]) -> None:
        self.reference, self.survey = Reference(machine), survey(machine)
        self.cases: dict[str, list[Case[S, C, E]]] = {}
        self.reached: dict[str, Case[S, C, E]] = {}
        """The first case that shows each sight."""
        is_ours = type(machine.initial).__module__.startswith("statekeel.")
        kept = sorted((KEPT / machine.name).glob("*.jsonl")) if is_ours else []
        for path in (*kept, *map(Path, traces)):
            if path.stem in self.cases or path.stem.startswith("tour-"):
                raise InputError(f"{path}: the name {path.stem!r} is taken; rename the file")
            self._add(path.stem, ((command, True) for command in read(machine, str(path))[1]))
        for number, tour in enumerate(_tours(self.survey, set(self.reached)), 1):
            self._add(f"tour-{number}", tour)
        self.missed = [sight for sight in promised(machine) if sight not in self.reached]

    def __iter__(self) -> Iterator[Case[S, C, E]]:
        return (case for cases in self.cases.values() for case in cases)

    def lines(self) -> Iterator[bytes]:
        for name, cases in self.cases.items():
            followed = {case.before for case in cases}
            for case in cases:
                line = {
                    "vector": name,
                    "shows": [sight for sight, first in self.reached.items() if first is case],
                    "advance": case in followed,
                    "command": msgspec.Raw(case.command_json),
                    "reply": msgspec.Raw(case.reply),
                }
                yield as_line(msgspec.json.encode(line))

    def _add(self, name: str, steps: Iterable[tuple[C, bool]]) -> None:
        """Each step is a command, and whether the next goes on from its state."""
        reference, cases = self.reference, self.cases.setdefault(name, [])
        last: Case[S, C, E] | None = None
        for command, advance in steps:
            try:
                case = reference.case(last, command)
                shown = sights_of(
                    reference.machine, reference.state_after(last), command, case.outcome
                )
            except Exception as error:
                raise reference.failure(last, command, error) from error
            for sight in shown:
                self.reached.setdefault(sight, case)
            cases.append(case)
            last = case if advance and case.moved else last


def _tours(found: Survey[S, C, E], shown: set[str]) -> Iterator[list[tuple[C, bool]]]:
    """Each tour goes on to the nearest place with a sight left, until it can reach none."""
    left = found.sights - shown
    while left:
        here, tour, asides = found.start, list[tuple[C, bool]](), list[C]()
        while way := next((w for w in found.roads(here) if not left.isdisjoint(w[0].sights)), None):
            here, road = way
            tour += [(command, False) for command in asides if command not in road[:1]]
            tour += [(command, True) for command in road]
            asides = [*dict.fromkeys(each for sight, each in here.sights.items() if sight in left)]
            left.difference_update(here.sights)
        yield tour + [(command, False) for command in asides]
