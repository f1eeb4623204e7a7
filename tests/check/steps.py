"""A machine that goes to whichever phase it is told, so that a test need only say what is due."""

from typing import Literal, get_args

from attrs import frozen

from statekeel import core

Phase = Literal["a", "b", "c", "d"]


@frozen
class At:
    phase: Phase = "a"
    at_ms: int = 0


@frozen
class Go:
    phase: Phase
    at_ms: int = 0


@frozen
class Ask:
    about: frozenset[str] = frozenset({"x", "y"})


def go(state, command):
    return core.Rejected("over", "d is the end") if state.phase == "d" else [command]


def with_due(name="steps", *, invariants=(), goals=(), model=None, **due_by_phase):
    """Its one client takes it from a to b. Each of `due_by_phase` is a function of the state."""
    phases = get_args(Phase)
    return core.Machine(
        name=name,
        initial=At(),
        commands=Go,
        events=Go,
        table=[core.row(phases, Go, go, to=phases)],
        reducers=[core.on(Go, lambda state, event: At(event.phase, event.at_ms))],
        due=lambda state: due_by_phase.get(state.phase, lambda _: ())(state),
        invariants=invariants,
        goals=goals,
        model=core.Model(lambda state: [Go("b")] * (state.phase == "a"), **(model or {})),
    )


def never(phase):
    @core.invariant(f"It never comes to {phase}.")
    def never_there(state):
        return state.phase != phase

    return [never_there]
