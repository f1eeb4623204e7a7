"""What must always hold, what must be accepted or rejected, and what must sometimes happen.

Each decorator turns a function into a property that has the function's name and a one-sentence
statement. Functions that look at a step take `(before, command, after)`: the earlier state, the
command, and the `Accepted` outcome. Only `must_accept` and `must_reject` see rejections.
"""

from collections.abc import Awaitable, Callable, Collection, Hashable, Iterator
from types import UnionType
from typing import Generic, TypeAlias, TypeVar

from attrs import frozen

from statekeel.core.errors import DefinitionError
from statekeel.core.outcome import Accepted

S = TypeVar("S")
C = TypeVar("C")
E = TypeVar("E")
M = TypeVar("M", bound=Hashable)


@frozen
class StateInvariant(Generic[S]):
    name: str
    statement: str
    holds: Callable[[S], bool]
    costly: bool


@frozen
class StepInvariant(Generic[S]):
    name: str
    statement: str
    holds: Callable[..., bool]
    costly: bool
    on: type | UnionType


@frozen
class HistoryInvariant(Generic[S]):
    name: str
    statement: str
    remember: Callable[..., tuple[bool, Hashable]]
    start: Hashable
    canonical: Callable[..., object] | None = None


@frozen
class Expectation(Generic[S]):
    """Where it `applies`, a command must be accepted or, if not `accepts`, rejected."""

    name: str
    statement: str
    applies: Callable[..., bool]
    on: type | UnionType
    accepts: bool
    code: str | None = None


Invariant: TypeAlias = StateInvariant[S] | StepInvariant[S] | HistoryInvariant[S] | Expectation[S]


@frozen
class Witness(Generic[S]):
    name: str
    statement: str
    happens: Callable[..., bool]


def invariant(
    statement: str, *, costly: bool = False
) -> Callable[[Callable[[S], bool]], StateInvariant[S]]:
    """True of every state. `step` checks it, unless it is `costly`: then only a `Trial` does."""
    return lambda holds: StateInvariant(holds.__name__, statement, holds, costly)


def step_invariant(
    statement: str, *, on: type | UnionType = object, costly: bool = False
) -> Callable[[Callable[[S, C, Accepted[S, E]], bool]], StepInvariant[S]]:
    """True of every accepted step, or of those whose command is an `on`."""
    return lambda holds: StepInvariant(holds.__name__, statement, holds, costly, on)


def history_invariant(
    statement: str, *, start: Hashable, canonical: Callable[..., object] | None = None
) -> Callable[[Callable[[M, S, C, Accepted[S, E]], tuple[bool, M]]], HistoryInvariant[S]]:
    """True of every history, as told by a memory of its own. Only a `Trial` checks it.

    The function takes its memory (at first, `start`) and a step, and returns whether the step was
    allowed and what to remember. It needn't trust the state, which is where a fault would lie.

    If the model has a canonical form, and the memory holds the tokens or times that it leaves out,
    then `canonical(memory, state)` gives the memory's own. Raises `DefinitionError` if `start`
    isn't hashable.
    """
    if not isinstance(start, Hashable):
        raise DefinitionError(f"a memory must be hashable, which a {type(start).__name__} is not")
    return lambda rule: HistoryInvariant(rule.__name__, statement, rule, start, canonical)


def must_accept(
    statement: str, *, on: type | UnionType = object
) -> Callable[[Callable[[S, C], bool]], Expectation[S]]:
    """A command of class `on` must be accepted wherever the function of (state, command) is true.

    List it among the machine's invariants. Only a `Trial` checks it.
    """
    return lambda applies: Expectation(applies.__name__, statement, applies, on, accepts=True)


def must_reject(
    statement: str, *, on: type | UnionType = object, code: str | None = None
) -> Callable[[Callable[[S, C], bool]], Expectation[S]]:
    """A command of class `on` must be rejected wherever the function of (state, command) is true.

    With a `code`, the rejection must have that code, or that of another such rule which applies,
    or `wrong_phase`. List it among the machine's invariants. Only a `Trial` checks it.
    """
    return lambda applies: Expectation(applies.__name__, statement, applies, on, False, code)


def witness(statement: str) -> Callable[[Callable[[S, C, Accepted[S, E]], bool]], Witness[S]]:
    """A step that must be possible, so that a check which reaches nothing can't pass."""
    return lambda happens: Witness(happens.__name__, statement, happens)


def is_true(name: str, answer: object) -> bool:
    """What the property called `name` has answered, which must be a bool if it isn't false.

    Python takes a generator, a message or `(False, "why")` for true, so such a rule could never
    fail.
    """
    if answer and answer is not True:
        raise DefinitionError(f"{name} must return True or False, not a {type(answer).__name__}")
    return answer is True


def is_truthy(name: str, answer: object) -> bool:
    """As `is_true`, for production, where a rule such as `return state.text` is let through."""
    has_answers = isinstance(answer, Collection) and any(type(each) is bool for each in answer)
    if has_answers or callable(answer) or isinstance(answer, Iterator | Awaitable):
        return is_true(name, answer)
    return bool(answer)
