"""What the search, the walk, the shrinker and the mutation tester need of the thing under check."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from random import Random
from types import FunctionType
from typing import Any, Final, Generic, Protocol, TypeAlias, TypeVar

import msgspec
from attrs import define

from statekeel.check.failures import Failure, brief, diagnose
from statekeel.check.reports import Report
from statekeel.check.search.cycles import Duty
from statekeel.check.source.probes import Marks
from statekeel.check.source.reach import Reach
from statekeel.check.varying import Varier
from statekeel.core import Accepted, Rejected
from statekeel.core.goals import Goal
from statekeel.core.shapes import RecordShape

N = TypeVar("N")
C = TypeVar("C")
C_contra = TypeVar("C_contra", contravariant=True)

Outcome: TypeAlias = Accepted[object, object] | Rejected

_PROGRESS: Final = frozenset({Duty("progress", is_strong=False)})


@define(eq=False)
class Step(Generic[N, C]):
    """A command that was tried after the step `before` (none at the start), and where it led."""

    before: "Step[N, C] | None"
    command: C
    node: N
    outcome: Outcome

    def trace(self) -> "list[Step[N, C]]":
        """The steps from the start, up to and with this one."""
        steps = [self]
        while before := steps[-1].before:
            steps.append(before)
        return steps[::-1]

    @property
    def moved(self) -> bool:
        return isinstance(self.outcome, Accepted) and bool(self.outcome.events)


def commands_to(step: Step[N, C] | None) -> list[C]:
    return [each.command for each in step.trace()] if step else []


def result_of(outcome: Outcome) -> Hashable:
    """An outcome without its values: a rejection's code, or the classes of the events."""
    return outcome.code if isinstance(outcome, Rejected) else tuple(map(type, outcome.events))


class Lines(Protocol[C]):
    """Commands as the lines of a trace. Each method raises `InvalidValue`."""

    def encode(self, command: C, /) -> bytes: ...

    def embed(self, command: C, /) -> msgspec.Raw: ...

    def decode(self, data: bytes | str | msgspec.Raw, /) -> C: ...


class Mirror(Protocol[C_contra]):
    """A store that must agree with the pure subject."""

    def play(self, commands: Sequence[C_contra], *, disturb_every: int = 1) -> Failure | None:
        """Send `commands` to a new stream, now and then reopening it and repeating a command."""


class Subject(ABC, Generic[N, C]):
    """A machine, or a system of machines, as a graph whose edges are commands.

    A *node* is a state together with whatever else decides its future under test, such as what the
    history invariants remember. Only the subject looks inside one.
    """

    name: str
    goals: Sequence[Goal[Any]]
    """Their functions take `state(node)`."""
    rest: Goal[Any] | None = None
    """The one among `goals` that says that a worker comes to rest, if there is a worker."""
    is_closed = False
    """Whether the commands on offer are the only ones that may come."""
    rules: frozenset[str]
    """The names of its own properties."""
    bounds: Mapping[str, int]
    has_model: bool
    has_canonical_form: bool
    commands: Sequence[RecordShape]
    """The shapes of its commands."""
    kind: Callable[[C], Hashable]
    """The sort of command that one is. Commands that are symmetric have the same."""
    json: Lines[C]
    seen: Marks
    """What its steps have shown. It grows whenever one shows something new, and can be pickled."""

    @abstractmethod
    def start(self) -> N:
        """The initial node."""

    @abstractmethod
    def require_model(self) -> None:
        """Raise `DefinitionError` unless there is a model that can lead somewhere."""

    @abstractmethod
    def offers(self, node: N) -> list[C]:
        """The commands that the model finds worth trying."""

    @abstractmethod
    def at_bound(self, node: N) -> bool:
        """Whether a search goes no further."""

    @abstractmethod
    def step(self, node: N, command: C, check_state: bool = True) -> tuple[N, Outcome]:
        """The next node, which is `node` itself if nothing changed. Raises if a rule breaks.

        A search meets most states many times, so it calls `check_state` itself for the new ones.
        """

    @abstractmethod
    def check_state(self, node: N, before: N) -> None:
        """Raise if a state breaks an invariant, or can't be stored. `before` led to it."""

    @abstractmethod
    def lawful_step(self, node: N, command: C) -> tuple[N, Outcome]:
        """As `step`, with the laws checked too. It costs about ten steps."""

    @abstractmethod
    def outcome(self, node: N, command: C) -> Outcome:
        """What the user's code makes of a command, with no property checked."""

    @abstractmethod
    def for_mutants(self) -> "Subject[N, C]":
        """A new subject for the same thing, which doesn't look for a dependence on set order.

        That runs a variant of the original source, and so would blame every mutant.
        """

    @abstractmethod
    def state(self, node: N) -> object:
        """What the goals look at."""

    @abstractmethod
    def state_json(self, node: N) -> bytes:
        """The state, as the `varier` takes it."""

    @abstractmethod
    def key(self, node: N) -> Hashable:
        """Equal for two nodes only if no code could tell them apart."""

    @abstractmethod
    def canonical_key(self, node: N) -> Hashable:
        """Equal for the nodes that the model says behave alike."""

    @abstractmethod
    def behaviour(self) -> Reach:
        """The user's code that a step runs, apart from the properties."""

    @abstractmethod
    def varier(self, chance: Random, *, huge: bool = False) -> Varier:
        """A maker of commands that the model doesn't offer."""

    @abstractmethod
    def invariant_functions(self) -> Sequence[FunctionType]:
        """With probes in these, `report` tells which of their conditions were never evaluated."""

    @abstractmethod
    def report(self) -> Report:
        """What `seen` amounts to, and what is missing from it."""

    @abstractmethod
    def unreached(self) -> Failure | None:
        """After a whole search, the first command or witness that it should have seen."""

    @abstractmethod
    def story(self, commands: Sequence[C]) -> Iterator[str]:
        """Lines that tell a person what each command did."""

    @abstractmethod
    def mirror(self, url: str) -> AbstractContextManager[Mirror[C]]:
        """The store at `url`, which is left as it was found."""

    def remembering(self) -> AbstractContextManager[None]:
        """In this block a step needn't run the user's code again if it has been taken before."""
        return nullcontext()

    def skimming(self) -> AbstractContextManager[None]:
        """As `remembering`, for one of many short runs. What they remember in all is bounded."""
        return nullcontext()

    def members(self, node: N) -> Iterable[tuple[str, object]]:
        """The state of each stream in a node, with the name of its machine."""
        return [(self.name, self.state(node))]

    def describe(self, command: C) -> str:
        """A command on one line."""
        return brief(command)

    def duties(
        self, goal: Goal[Any], state: object, command: C, outcome: Outcome, changed: bool
    ) -> frozenset[Duty] | None:
        """The duties that a step does. None if the goal's paths don't take it."""
        if goal.fair is None:
            has_events = isinstance(outcome, Accepted) and outcome.events
            return _PROGRESS if has_events and goal.is_progress(state, command) else None
        if not changed:
            return None
        return frozenset(
            Duty((index, fair.each and fair.each(command)), fair.strong)
            for index, fair in enumerate(goal.fair)
            if fair.covers(state, command)
        )

    def node_after(self, step: Step[N, C] | None) -> N:
        return step.node if step else self.start()

    def take(self, before: Step[N, C] | None, command: C) -> Step[N, C]:
        return Step(before, command, *self.step(self.node_after(before), command))

    def failure(self, name: str, statement: str, commands: Iterable[C]) -> Failure:
        return Failure(self, name, statement, list(commands))

    def failure_of(self, error: Exception, commands: Iterable[C]) -> Failure:
        """The story of an `error` that was raised at the end of `commands`."""
        failure = self.failure(*diagnose(error), commands)
        failure.__cause__ = error
        return failure

    def play(self, commands: Sequence[C], *, laws: bool = True) -> Failure | None:
        """The first failure that `commands` meet."""
        node, step = self.start(), self.lawful_step if laws else self.step
        for count, command in enumerate(commands, 1):
            try:
                node, _ = step(node, command)
            except Exception as error:
                return self.failure_of(error, commands[:count])
        return None
