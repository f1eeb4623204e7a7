"""Vectors: a few traces that together show all that a survey found, and the ones kept in files."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Final, Generic, cast

import msgspec

from statekeel.check.porting.protocol import Case, Reference, as_line
from statekeel.check.porting.survey import Survey, promised, sights_of, survey
from statekeel.check.subjects import system_of
from statekeel.check.subjects.machine import MachineSubject
from statekeel.check.systems.alone import has_work, with_worker_commands
from statekeel.check.traces import Trace
from statekeel.core.machine import C, E, Machine, S
from statekeel.inputs import InputError

REGRESSIONS: Final = Path(__file__).with_name("regressions")
"""A folder of traces for each built-in machine: its incidents, and corners outside its model."""

# A mutant's trace that fills a large cap would run to many megabytes. Only `conform` runs those.
_MAX_PUBLISHED_BYTES: Final = 2**19


class Vectors(Generic[S, C, E]):
    """Raises `Failure` if the machine itself fails on the way."""

    def __init__(self, machine: Machine[S, C, E], traces: Iterable[str | os.PathLike[str]]) -> None:
        whole: Machine[S, C, E] = with_worker_commands(machine)
        self.reference, self.survey = Reference(whole), survey(whole)
        self.cases: dict[str, list[Case[S, C, E]]] = {}
        self.reached: dict[str, Case[S, C, E]] = {}
        """The first case that shows each sight."""
        is_ours = type(machine.initial).__module__.startswith("statekeel.")
        known = sorted((REGRESSIONS / machine.name).glob("*.jsonl")) if is_ours else []
        paths, trees = (*known, *map(Path, traces)), []
        for index, path in enumerate(paths):
            if path.stem.startswith("tour-") or path.stem in (each.stem for each in paths[:index]):
                raise InputError(f"{path}: the name {path.stem!r} is taken; rename the file")
            commands, parents = _read(machine, Trace(str(path)))
            if parents == [*range(len(commands))]:
                self._add(path.stem, ((command, True) for command in commands))
            else:
                trees.append((path.stem, _unbranched(commands, parents)))
        for number, tour in enumerate(_tours(self.survey, set(self.reached)), 1):
            self._add(f"tour-{number}", tour)
        for name, vectors in trees:
            for number, steps in enumerate(vectors, 1):
                self._add(f"{name}/{number}", steps)
        self.published = {
            name: cases
            for name, cases in self.cases.items()
            if "/" not in name or sum(len(case.reply) for case in cases) < _MAX_PUBLISHED_BYTES
        }
        self.missed = [sight for sight in promised(machine) if sight not in self.reached]

    def __iter__(self) -> Iterator[Case[S, C, E]]:
        return (case for cases in self.cases.values() for case in cases)

    def lines(self) -> Iterator[bytes]:
        for name, cases in self.published.items():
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


def _read(machine: Machine[S, C, E], trace: Trace) -> tuple[list[C], list[int]]:
    """A trace's commands, and for each the number of the one that it follows.

    A worker's move stands for the command that it gave this machine. Any other is left out.
    """
    if not has_work(machine):
        return trace.commands(MachineSubject(machine)), trace.parents()
    subject, commands, parents = system_of(machine), list[C](), list[int]()
    nodes, numbers = [subject.start()], [0]
    for move, parent in zip(trace.commands(subject), trace.parents(), strict=True):
        node, given = subject.own_commands(nodes[parent], move)
        number = numbers[parent]
        for command in given:
            commands.append(cast("C", command))
            parents.append(number)
            number = len(commands)
        nodes.append(node)
        numbers.append(number)
    return commands, parents


def _unbranched(commands: list[C], parents: list[int]) -> Iterator[list[tuple[C, bool]]]:
    """A trace that branches, as few vectors. A command that nothing follows is tried in passing."""
    children = defaultdict[int, list[int]](list)
    for number, parent in enumerate(parents, 1):
        children[parent].append(number)
    inner = set(children)
    for end in sorted(number for number in inner if inner.isdisjoint(children[number])):
        way, steps = [end], list[tuple[C, bool]]()
        while way[-1]:
            way.append(parents[way[-1] - 1])
        for number in reversed(way):
            steps += [(commands[number - 1], True)] if number else []
            asides = (each for each in children.pop(number, ()) if each not in inner)
            steps += [(commands[each - 1], False) for each in asides]
        yield steps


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
