"""A failure, and the story of how it came about."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Final, Protocol, TypeVar

from statekeel.core import FrozenMap, Rejected, Violation, fold
from statekeel.core.machine import C, E, Machine, S
from statekeel.core.values import ABSENT, differences, fields, identical, is_record
from statekeel.store.codec.layout import Unfit
from statekeel.store.codec.texts import TEXTS

C_contra = TypeVar("C_contra", contravariant=True)

OUTSIDE: Final = "(This run has a command that the model doesn't offer there.)"
_WIDTH: Final = 120


class Teller(Protocol[C_contra]):
    def story(self, commands: Sequence[C_contra]) -> Iterator[str]: ...


class Failure(AssertionError):
    """`commands`, from the initial state, break the rule called `name`. It prints as a story."""

    def __init__(
        self,
        machine: Machine[S, C, E] | Teller[C],
        name: str,
        statement: str,
        commands: Sequence[C],
    ) -> None:
        super().__init__(name)
        self.name, self.statement = name, statement
        self.commands: tuple[object, ...] = tuple(commands)
        # Most failures are candidates that shrinking throws away, so the story waits until asked.
        tell = partial(story, machine) if isinstance(machine, Machine) else machine.story
        self._steps = partial(tell, tuple(commands))

    def __str__(self) -> str:
        return "\n".join([f"{self.name}: {self.statement}", *self._steps()])


def diagnose(error: Exception) -> tuple[str, str]:
    """The name and statement of the rule that `error` shows to be broken."""
    if isinstance(error, Violation):
        return error.name, error.statement
    return f"no_{type(error).__name__}", f"Nothing raises, but this did: {error}"


def brief(value: object) -> str:
    """`value` on one line, without the fields that have their defaults."""
    text = _compact(value)
    return text if len(text) <= _WIDTH else text[: _WIDTH - 3] + "..."


def _compact(value: object) -> str:
    kind: type = type(value)
    match value:
        case tuple():
            return f"[{', '.join(map(_compact, value))}]"
        case type():
            return value.__name__
        case frozenset():
            return f"{{{', '.join(sorted(map(_compact, value)))}}}"
        case FrozenMap():
            return f"{{{', '.join(f'{_compact(k)}: {_compact(v)}' for k, v in value.items())}}}"
        case _ if kind in TEXTS and kind is not bytes:
            with suppress(Unfit):  # The story may be of this very value, which can't be stored.
                return TEXTS[kind].write(value)
        case _ if is_record(kind):
            given = ((field, getattr(value, field.name)) for field in fields(kind))
            shown = (
                f"{f.name}={_compact(each)}" for f, each in given if not identical(each, f.default)
            )
            return f"{kind.__name__}({', '.join(shown)})"
    return "(nothing)" if value is ABSENT else repr(value)


def story(machine: Machine[S, C, E], commands: Sequence[C]) -> Iterator[str]:
    """Each command, numbered, with what it changed."""
    state = machine.initial
    for number, command in enumerate(commands, 1):
        yield f"{number:>3}. {brief(command)}"
        # Not `step`, which would stop short of showing what the last command did.
        cell = machine.cells[state.phase].get(type(command))
        try:
            decision = cell.decide(state, command) if cell else Rejected("wrong_phase", "")
            if isinstance(decision, Rejected):
                yield f"       rejected: {decision.code}"
                continue
            before, state = state, fold(machine, state, decision)
            changes = [f"{at}: {brief(a)} -> {brief(b)}" for at, a, b in differences(before, state)]
        except Exception as error:
            yield f"       raised {error!r}"
            return
        yield from (f"       {line}" for line in changes or ["no change"])
