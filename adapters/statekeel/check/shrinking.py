"""From a long failing run to a short one that breaks the same rule."""

import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Final

from statekeel.check.failures import Failure
from statekeel.check.searching import Search
from statekeel.check.subject import Bench
from statekeel.core import Accepted, DefinitionError, step
from statekeel.core.machine import C, E, Machine, S

_SECONDS: Final = 20.0
_SEARCH_STEPS: Final = 100_000


def shrink(bench: Bench[S, C, E], commands: Sequence[C], failure: Failure) -> Failure:
    """`failure` is what `commands` met."""
    deadline = time.monotonic() + _SECONDS
    commands = list(commands)
    # Cutting finds a local minimum. A short search then looks for another road altogether.
    for candidates in (_cuts, _other_roads):
        improved = True
        while improved:
            improved = False
            for candidate in candidates(bench.machine, commands):
                found = bench.play(candidate)
                if found and found.name == failure.name:
                    failure, commands, improved = found, candidate[: len(found.commands)], True
                if improved or time.monotonic() > deadline:
                    break
    return failure


def _cuts(machine: Machine[S, C, E], commands: list[C]) -> Iterator[list[C]]:
    idle, choices = _survey(machine, commands)
    if idle:
        yield [command for index, command in enumerate(commands) if index not in idle]
    halves = {len(commands) >> shift for shift in range(1, 20)}
    for size in sorted((halves | {1, 2, 3, 4}) - {0}, reverse=True):
        for start in range(0, len(commands) - size, size if size > 4 else 1):
            yield commands[:start] + commands[start + size :]
            # A later command may name a token that the cut changed. The model knows the new one.
            yield _choose(machine, choices[:start] + choices[start + size :])


def offered_in(machine: Machine[S, C, E], state: S) -> list[C]:
    return list(machine.model.commands(state)) if machine.model else []


def _survey(machine: Machine[S, C, E], commands: list[C]) -> tuple[set[int], list[int]]:
    """Which commands change nothing, and where each stands in the model's list."""
    state, idle, choices = machine.initial, set(), []
    for index, command in enumerate(commands):
        choices.append(0)
        with suppress(Exception):
            choices[-1] = offered_in(machine, state).index(command)
        with suppress(Exception):
            outcome = step(machine, state, command)
            if isinstance(outcome, Accepted) and outcome.events:
                state = outcome.state
            else:
                idle.add(index)
    return idle - {len(commands) - 1}, choices


def _choose(machine: Machine[S, C, E], choices: list[int]) -> list[C]:
    state, commands = machine.initial, []
    with suppress(Exception):  # The failure itself, or an offer too short for the choice.
        for choice in choices:
            commands.append(offered_in(machine, state)[choice])
            if isinstance(outcome := step(machine, state, commands[-1]), Accepted):
                state = outcome.state
    return commands


def _other_roads(machine: Machine[S, C, E], commands: list[C]) -> Iterator[list[C]]:
    try:
        search = Search(machine)
    except DefinitionError:  # Hypothesis needs no model, but this does.
        return
    for trial in search.trials:
        path = search.path_to(trial)
        if len(path) + 1 >= len(commands) or search.report.steps > _SEARCH_STEPS:
            return
        yield from (road for road, _ in search.expand(trial))
