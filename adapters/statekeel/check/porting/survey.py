"""A quick survey of a model, which finds its rare steps without visiting every state.

A breadth-first search drowns in the ways to combine what it has already seen. This one always goes
on from the most unusual state that it knows: the one with a value that the fewest states before it
had, in that place and phase. A state whose canonical form it knows comes last, or else a counter
would always look new. Nothing in it depends on chance, the clock or hash order.
"""

import heapq
from collections import Counter
from collections.abc import Hashable, Iterator
from functools import cache, lru_cache
from typing import Final, Generic

from attrs import Factory, define

from statekeel.check.failures import Failure, diagnose
from statekeel.check.reports import model_of
from statekeel.check.subjects.keys import Numbering
from statekeel.core import Accepted, Rejected, step
from statekeel.core.machine import C, E, Machine, S
from statekeel.core.properties import Expectation
from statekeel.core.shapes import Choice, records_in, shapes_of
from statekeel.core.values import fields

# A definition needn't list all its rejection codes, so the survey can't know when it has them all.
# Once it has those of its rules, it stops when this many states in a row have shown nothing new.
_PATIENCE: Final = 1_000
_MAX_STATES: Final = 50_000


@define(eq=False)
class SurveyedState(Generic[S, C]):
    state: S
    exits: "dict[SurveyedState[S, C], C]" = Factory(dict)
    sights: dict[str, C] = Factory(dict)
    """Each thing that one step can show here, and a command that does."""


class Survey(Generic[S, C, E]):
    def __init__(self, machine: Machine[S, C, E]) -> None:
        self.machine, self._model = machine, model_of(machine)
        self.start = SurveyedState[S, C](machine.initial)
        self.sights: set[str] = set()
        self._places = {machine.initial: self.start}
        self._queue = [((False, 0), 0, 0, self.start)]
        self._forms, self._count_of_forms = Numbering(), 0
        self._seen = Counter[Hashable]()
        expected, last_news = set(promised(machine)), 0
        codes = {r.code for r in machine.invariants if isinstance(r, Expectation) and r.code}
        for count in range(_MAX_STATES):
            has_all = not codes and expected <= self.sights
            if not self._queue or (count > last_news + _PATIENCE and has_all):
                break
            _, depth, _, place = heapq.heappop(self._queue)
            self._visit(place, depth)
            if not self.sights.issuperset(place.sights):
                self.sights.update(place.sights)
                codes -= {s.split(" ", 2)[-1] for s in place.sights if s.startswith("rejection ")}
                last_news = count

    def roads(
        self, start: SurveyedState[S, C]
    ) -> Iterator[tuple[SurveyedState[S, C], tuple[C, ...]]]:
        """Each place that `start` leads to, nearest first, with the commands that lead there."""
        found: list[tuple[SurveyedState[S, C], tuple[C, ...]]] = [(start, ())]
        known = {start}
        for place, road in found:
            yield place, road
            for target, command in place.exits.items():
                if target not in known:
                    known.add(target)
                    found.append((target, (*road, command)))

    def _visit(self, place: SurveyedState[S, C], depth: int) -> None:
        machine, state, trying = self.machine, place.state, list[C]()
        try:
            for command in list(self._model.commands(state)):
                trying = [command]
                outcome = step(machine, state, command)
                if isinstance(outcome, Accepted) and outcome.events:
                    place.exits.setdefault(self._place(outcome.state, depth + 1), command)
                for sight in sights_of(machine, state, command, outcome):
                    place.sights.setdefault(sight, command)
        except Exception as error:
            road = next(road for each, road in self.roads(self.start) if each is place)
            raise Failure(machine, *diagnose(error), [*road, *trying]) from error

    def _place(self, state: S, depth: int) -> SurveyedState[S, C]:
        place = self._places.setdefault(state, new := SurveyedState[S, C](state))
        if place is new and not self._model.at_bound(state):
            facts: set[Hashable] = set()
            _gather(state, state.phase, facts)
            rarest = min(map(self._seen.__getitem__, facts))
            self._seen.update(facts)
            rank = (self._has_known_form(state), rarest)
            heapq.heappush(self._queue, (rank, depth, len(self._places), place))
        return place

    def _has_known_form(self, state: S) -> bool:
        if self._model.canonical is None:
            return False
        is_known = self._forms.number(self._model.canonical(state)) < self._count_of_forms
        self._count_of_forms += not is_known
        return is_known


@lru_cache(8)
def survey(machine: Machine[S, C, E]) -> Survey[S, C, E]:
    return Survey(machine)


def promised(machine: Machine[S, C, E]) -> list[str]:
    """The sights that the definition says there are."""
    cells = machine.cells.items()
    rows = [f"row {phase} {kind.__name__}" for phase, kinds in cells for kind in kinds]
    return rows + [f"witness {witness.name}" for witness in machine.witnesses]


def sights_of(
    machine: Machine[S, C, E], state: S, command: C, outcome: Accepted[S, E] | Rejected
) -> list[str]:
    """What a step shows of the machine."""
    kind = type(command).__name__
    if type(command) not in machine.cells[state.phase]:
        return ["rejection wrong_phase"]
    row = f"row {state.phase} {kind}"
    if isinstance(outcome, Rejected):
        return [row, f"rejection {kind} {outcome.code}"]
    sights = [row, f"move {kind} {outcome.state.phase}" if outcome.events else f"no-op {kind}"]
    for event in outcome.events:
        event_type: type = type(event)
        # Such as each cause that an event can name, since each has a rule of its own behind it.
        variant = (f"{name}={getattr(event, name)}" for name in _choice_fields(event_type))
        sights.append(" ".join(["event", event_type.__name__, *variant]))
    happened = (each for each in machine.witnesses if each.happens(state, command, outcome))
    return sights + [f"witness {witness.name}" for witness in happened]


def _gather(value: object, path: str, facts: set[Hashable]) -> None:
    kind: type = type(value)
    if isinstance(value, tuple):
        facts.add((path, "length", len(value)))
        for item in value:
            _gather(item, path, facts)
    elif named := _fields(kind, path):
        facts.add((path, kind.__name__))
        for name, inner in named:
            _gather(getattr(value, name), inner, facts)
    else:
        facts.add((path, value))


@cache
def _choice_fields(kind: type) -> list[str]:
    record = records_in(*shapes_of(kind))[0]
    return [name for name, shape in record.fields.items() if isinstance(shape, Choice)]


@cache
def _fields(kind: type, path: str) -> list[tuple[str, str]]:
    return [(f.name, f"{path}.{f.name}") for f in fields(kind)]
