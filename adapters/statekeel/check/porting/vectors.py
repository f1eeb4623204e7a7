"""Vectors: a few traces that together show all that a survey found, and the ones kept in files."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Final, Generic

import msgspec

from statekeel.check.failures import Failure, diagnose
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
            self._add(path.stem, read(machine, str(path))[1])
        for number, tour in enumerate(_tours(self.survey, set(self.reached)), 1):
            self._add(f"tour-{number}", tour)
        self.missed = [sight for sight in promised(machine) if sight not in self.reached]

    def __iter__(self) -> Iterator[Case[S, C, E]]:
        return (case for cases in self.cases.values() for case in cases)

    def lines(self) -> Iterator[bytes]:
        for name, cases in self.cases.items():
            for case in cases:
                line = {
                    "vector": name,
                    "shows": [sight for sight, first in self.reached.items() if first is case],
                    "command": msgspec.Raw(case.command_json),
                    "reply": msgspec.Raw(case.reply),
                }
                yield as_line(msgspec.json.encode(line))

    def _add(self, name: str, commands: list[C]) -> None:
        reference, cases = self.reference, self.cases.setdefault(name, [])
        try:
            for case in reference.play(commands):
                state = reference.state_after(case.before)
                for sight in sights_of(reference.machine, state, case.command, case.outcome):
                    self.reached.setdefault(sight, case)
                cases.append(case)
        except Exception as error:
            failed = commands[: len(cases) + 1]
            raise Failure(reference.machine, *diagnose(error), failed) from error


def _tours(found: Survey[S, C, E], shown: set[str]) -> Iterator[list[C]]:
    """Each tour goes on to the nearest sight that is left, until none can be reached."""
    left = found.sights - shown
    while left:
        here, tour = found.start, list[C]()
        while way := next((w for w in found.roads(here) if not left.isdisjoint(w[0].sights)), None):
            place, road = way
            # Rejections come first, since they leave the tour where it is.
            steps = (step for sight, step in place.sights.items() if sight in left)
            command, here = min(steps, key=lambda step: step[1] is not place)
            tour += [*road, command]
            left -= {sight for sight, step in place.sights.items() if step[0] == command}
        yield tour
