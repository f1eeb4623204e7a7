"""A machine's work as plain commands, for a port or a diagram, which know of no other stream."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import suppress
from functools import lru_cache, partial
from typing import Final

from attrs import evolve

from statekeel.check.subjects.interface import result_of
from statekeel.check.systems.giving_up import command_of, ways_to_give_up
from statekeel.check.systems.moves import Place
from statekeel.check.systems.parts import StreamPart, asked
from statekeel.core import Accepted, Job, Rejected, Send, Timer, step
from statekeel.core.agenda import due_in
from statekeel.core.machine import AnyMachine, C, E, Machine, S

_STATES_A_KIND: Final = 100


def has_work(machine: AnyMachine) -> bool:
    """Whether the checkers stand in for its worker. Its model may do that itself."""
    return machine.due is not None and (machine.model is None or machine.model.worker)


@lru_cache(8)
def with_worker_commands(machine: AnyMachine) -> AnyMachine:
    """The same machine, with a model that also offers each command that a worker may execute."""
    if not (machine.model and has_work(machine)):
        return machine
    return evolve(machine, model=evolve(machine.model, commands=partial(_commands, machine)))


def due_by_phase(machine: Machine[S, C, E]) -> dict[str, list[str]]:
    """What is due in each phase, such as "timer Lapse", as far as the model leads."""
    if not has_work(machine):
        return {}
    found = {phase: dict[str, None]() for phase in machine.phases}
    for state in _sample(machine, partial(_commands, machine)):
        found[state.phase] |= dict.fromkeys(_labels(machine, state))
    return {phase: [*labels] for phase, labels in found.items() if labels}


def _commands(machine: AnyMachine, state: object) -> Iterator[object]:
    model, due = machine.model, due_in(machine, state)
    yield from model.commands(state) if model else ()
    part = StreamPart(Place(machine.name, ""), state, (), asked(due))
    for item in due.values():
        if isinstance(item, Timer):
            yield item.command
        elif isinstance(item, Send):
            yield from map(item.replied, _outcomes(item.machine, item.command))
        elif isinstance(item, Job):
            yield from model.answers(item.request) if model and model.answers else ()
            for move in ways_to_give_up(part, item, (False, True)):
                yield command_of(part, item, move)


@lru_cache(1_024)
def _outcomes(receiver: AnyMachine, command: object) -> list[Accepted[object, object] | Rejected]:
    """One of each kind that a send may have, after the receiver's other users and its repeats."""
    model, found = receiver.model, dict[Hashable, Accepted[object, object] | Rejected]()
    for state in _sample(
        receiver, lambda state: (command, *(model.commands(state) if model else ()))
    ):
        with suppress(Exception):
            outcome = step(receiver, state, command)
            found.setdefault(result_of(outcome), outcome)
    return [*found.values()]


def _sample(machine: Machine[S, C, E], commands: Callable[[S], Iterable[object]]) -> list[S]:
    """The nearest states of each phase. A faulty step is passed over, and left to the checkers."""
    states, known, counts = [machine.initial], {machine.initial}, Counter[Hashable]()
    untyped: AnyMachine = machine
    for state in states:
        offers = list[object]()
        with suppress(Exception):
            offers += commands(state)
        for command in offers:
            with suppress(Exception):
                outcome = step(untyped, state, command)
                if isinstance(outcome, Accepted) and outcome.state not in known:
                    known.add(after := outcome.state)
                    counts[kind := (after.phase, *_labels(machine, after))] += 1
                    states += [after] * (counts[kind] <= _STATES_A_KIND)
    return states


def _labels(machine: Machine[S, C, E], state: S) -> list[str]:
    """They name classes, since a key may differ from one state to the next."""
    labels = set[str]()
    with suppress(Exception):
        for item in asked(due_in(machine, state)).values():
            to = f" to {item.receiver.machine}" if item.receiver else ""
            labels.add(f"{item.kind.__name__.lower()} {type(item.value).__name__}{to}")
    return sorted(labels)
