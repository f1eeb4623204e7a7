"""A machine's definition, checked and compiled when it is made."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Final, Generic, Protocol, TypeAlias, TypeVar, get_args

from attrs import field, frozen

from statekeel.core.due import Due
from statekeel.core.errors import DefinitionError
from statekeel.core.goals import Goal, WorkerMove
from statekeel.core.model import Model
from statekeel.core.outcome import Decision
from statekeel.core.properties import (
    Expectation,
    Invariant,
    StateInvariant,
    StepInvariant,
    Witness,
)
from statekeel.core.shapes import RecordShape, Shapes
from statekeel.core.table import SAME, Reducer, Row


class Phased(Protocol):
    @property
    def phase(self) -> str: ...


S = TypeVar("S", bound=Phased)
C = TypeVar("C")
E = TypeVar("E")

NAME: Final = r"[A-Za-z][A-Za-z0-9_.-]{0,63}"

Upcaster: TypeAlias = Callable[
    [dict[str, object]], Mapping[str, object] | Sequence[Mapping[str, object]]
]


@frozen
class Cell(Generic[S, E]):
    """All that `step` needs for one phase and one command."""

    decide: Callable[..., Decision[E]]
    to: frozenset[str]
    state_invariants: tuple[StateInvariant[S], ...]
    step_invariants: tuple[StepInvariant[S], ...]


@frozen(kw_only=True, eq=False, repr=False)
class Machine(Generic[S, C, E]):
    """A state machine. It holds no state of its own, so one object serves every stream.

    `commands` and `events` are unions of classes. The phases are those of the state's `phase`
    field, a `Literal` or a `StrEnum`. Every commit records `revision`, and code refuses the
    commits of a later one. `upcasters[n]` turns the JSON of a command or event of revision n into
    that of n + 1, or an event's into a list of any number. `renamed_phases` maps old names to
    today's. `due` gives the jobs, timers and sends that a state calls for.
    """

    name: str
    initial: S
    commands: object
    events: object
    table: Sequence[Row[S, C, E]]
    reducers: Sequence[Reducer[S, E]]
    invariants: Sequence[Invariant[S]] = ()
    witnesses: Sequence[Witness[S]] = ()
    goals: Sequence[Goal[S]] = ()
    due: Callable[[S], Iterable[Due[C]]] | None = None
    model: Model[S, C] | None = None
    revision: int = 1
    upcasters: Mapping[int, Upcaster] = field(factory=dict)
    renamed_phases: Mapping[str, str] = field(factory=dict)

    shapes: Shapes = field(init=False)
    cells: dict[str, dict[type, Cell[S, E]]] = field(init=False, factory=dict)
    reducer_of: dict[type, Callable[..., S]] = field(init=False, factory=dict)

    @shapes.default
    def _read_shapes(self) -> Shapes:
        return Shapes.of(type(self.initial), self.commands, self.events)

    @property
    def phases(self) -> tuple[str, ...]:
        """In the order of their declaration."""
        return tuple(self.cells)

    def invariants_on(self, command: type) -> list[Invariant[S]]:
        """The invariants that bear on a class of command."""
        return [rule for rule in self.invariants if issubclass(command, _ties(rule))]

    def __repr__(self) -> str:
        return f"<Machine {self.name}>"

    def __attrs_post_init__(self) -> None:
        if not re.fullmatch(NAME, self.name):
            raise DefinitionError(f"a machine's name is a short ASCII word, not {self.name!r}")
        commands, events = _classes(self.shapes.commands), _classes(self.shapes.events)
        state = type(self.initial)
        self.cells.update({phase: {} for phase in self.shapes.phases if isinstance(phase, str)})
        if self.initial.phase not in self.cells:
            raise DefinitionError(
                f"{state.__name__}.phase must be a Literal or a StrEnum that has the initial phase"
            )
        if not all(phase.isprintable() and len(phase) <= 64 for phase in self.cells):
            raise DefinitionError("a phase's name is at most 64 printable characters")
        _match(commands, [row.command for row in self.table], "command", "row")
        _match(events, [reducer.event for reducer in self.reducers], "event", "reducer")
        require_distinct((reducer.event.__name__ for reducer in self.reducers), "reducers for")
        self.reducer_of.update({reducer.event: reducer.reduce for reducer in self.reducers})
        for row in self.table:
            self._compile(row)
        self._check_reachable()
        self._check_properties(commands)
        self._check_past()

    def _compile(self, row: Row[S, C, E]) -> None:
        name = row.command.__name__
        for phase in (*row.phases, *(phase for phase in row.to if phase != SAME)):
            if phase not in self.cells:
                raise DefinitionError(f"a row for {name} names the unknown phase {phase!r}")
        rules = self.invariants_on(row.command)
        checks = (
            tuple(rule for rule in rules if isinstance(rule, StateInvariant) and not rule.costly),
            tuple(rule for rule in rules if isinstance(rule, StepInvariant) and not rule.costly),
        )
        for phase in row.phases:
            if row.command in self.cells[phase]:
                raise DefinitionError(f"there are two rows for {name} in phase {phase}")
            to = frozenset(phase if target == SAME else target for target in row.to)
            self.cells[phase][row.command] = Cell(row.decide, to, *checks)

    def _check_reachable(self) -> None:
        reached = [self.initial.phase]
        for phase in reached:
            reached += {to for cell in self.cells[phase].values() for to in cell.to} - {*reached}
        for phase in self.cells:
            if phase not in reached:
                raise DefinitionError(f"no path through the table leads to phase {phase}")

    def _check_properties(self, commands: Sequence[type]) -> None:
        for rules in (self.invariants, self.witnesses, self.goals):
            require_distinct((rule.name for rule in rules), "properties named")
        # A property tied to a command that never comes would pass without ever being tried.
        ties = [(rule.name, kind) for rule in self.invariants for kind in _ties(rule)]
        for goal in self.goals:
            ties += [(goal.name, each) for each in goal.named if each is not WorkerMove]
        for name, kind in ties:
            if not any(issubclass(command, kind) for command in commands):
                raise DefinitionError(f"{name} names {kind.__name__}, which is not a command")
        for rule in self.invariants:
            if isinstance(rule, StateInvariant) and not rule.holds(self.initial):
                raise DefinitionError(f"the initial state breaks {rule.name}: {rule.statement}")

    def _check_past(self) -> None:
        if self.revision < 1 or not all(1 <= old < self.revision for old in self.upcasters):
            raise DefinitionError("revisions count from 1, and an upcaster is for an earlier one")
        for old, new in self.renamed_phases.items():
            if old in self.cells or new not in self.cells:
                raise DefinitionError(f"{old!r} must be a former phase, and {new!r} a present one")


AnyMachine: TypeAlias = Machine[Any, Any, Any]
"""For a list of different machines, whose types can't be written down together."""


def _ties(rule: Invariant[S]) -> tuple[type, ...]:
    on = rule.on if isinstance(rule, StepInvariant | Expectation) else object
    return (on,) if isinstance(on, type) else get_args(on)


def _classes(records: Iterable[RecordShape]) -> list[type]:
    classes = [record.kind for record in records]
    require_distinct((member.__name__ for member in classes), "classes named")
    return classes


def _match(declared: Sequence[type], handled: Sequence[type], noun: str, handler: str) -> None:
    for kind in declared:
        if kind not in handled:
            raise DefinitionError(f"the {noun} {kind.__name__} has no {handler}")
    for kind in handled:
        if kind not in declared:
            raise DefinitionError(f"{kind.__name__} has a {handler}, but is not among the {noun}s")


def require_distinct(names: Iterable[str], what: str) -> None:
    """Raises `DefinitionError` if a name comes twice."""
    for name, count in Counter(names).items():
        if count > 1:
            raise DefinitionError(f"there are two {what} {name}")
