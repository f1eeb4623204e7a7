"""Smaller traces that may go wrong as a given one does. The port is the judge."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from random import Random
from typing import Final, Generic

from statekeel.check.porting.protocol import Case
from statekeel.check.porting.vectors import Vectors
from statekeel.check.subjects.machine import MachineSubject
from statekeel.check.walk.adapting import adapted, offers_in
from statekeel.core.machine import C, E, S
from statekeel.store import InvalidValue

_ROADS: Final = 300


class CaseShrinker(Generic[S, C, E]):
    def __init__(self, vectors: Vectors[S, C, E]) -> None:
        self._reference, self._survey = vectors.reference, vectors.survey
        self._subject = MachineSubject(self._reference.machine)
        self._varier = self._subject.varier(Random(0))

    def candidates(self, failed: Case[S, C, E]) -> Iterator[Case[S, C, E]]:
        """The last case of each smaller trace, the boldest first."""
        trace = failed.trace()
        for attempt in (self._cuts, self._other_roads, self._plainer):
            for case in attempt(trace):
                if case and _size(case) < _size(failed):
                    yield case

    def _cuts(self, trace: list[Case[S, C, E]]) -> Iterator[Case[S, C, E] | None]:
        halves = {len(trace) >> shift for shift in range(1, 8)}
        for size in sorted((halves | {1, 2, 3, 4}) - {0}, reverse=True):
            for start in range(0, len(trace) - size, max(size // 2, 1)):
                for adapt in (False, True):
                    yield self._continue(trace[start].before, trace[start + size :], adapt=adapt)

    def _other_roads(self, trace: list[Case[S, C, E]]) -> Iterator[Case[S, C, E] | None]:
        """The trace's last few commands, after a shorter way to the phase that they began in."""
        for kept in (1, 2, 3)[: len(trace) - 1]:
            phase = self._reference.state_after(trace[-kept].before).phase
            ways = self._survey.roads(self._survey.start)
            for road in islice((road for to, road in ways if to.state.phase == phase), _ROADS):
                if len(road) + kept >= len(trace):
                    break
                last = [None, *self._reference.play(road)][-1]
                yield self._continue(last, trace[-kept:], adapt=True)

    def _plainer(self, trace: list[Case[S, C, E]]) -> Iterator[Case[S, C, E] | None]:
        for index, case in reversed([*enumerate(trace)]):
            for json in self._plainer_commands(case):
                with suppress(Exception):
                    command = self._reference.codec.command.decode(json)
                    changed = self._reference.case(case.before, command)
                    yield self._continue(changed, trace[index + 1 :], adapt=True)

    def _plainer_commands(self, case: Case[S, C, E]) -> Iterator[bytes]:
        reference = self._reference
        for offer in offers_in(self._subject, (reference.state_after(case.before), ())):
            if type(offer) is type(case.command):
                with suppress(InvalidValue):
                    yield reference.codec.command.encode(offer)
        yield from self._varier.plainer(case.command_json)

    def _continue(
        self, last: Case[S, C, E] | None, rest: Sequence[Case[S, C, E]], *, adapt: bool = False
    ) -> Case[S, C, E] | None:
        reference = self._reference
        try:
            for case in rest:
                old, new = reference.state_after(case.before), reference.state_after(last)
                command = (
                    adapted(self._subject, case.command, (old, ()), (new, ()))
                    if adapt
                    else case.command
                )
                last = reference.case(last, command)
        except Exception:  # The machine itself fails on it, so it shows nothing about the port.
            return None
        return last


def _size(case: Case[S, C, E]) -> tuple[int, int]:
    return case.depth, sum(len(each.command_json) for each in case.trace())
