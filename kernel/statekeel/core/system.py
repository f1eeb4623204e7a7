"""A few streams that work together, with rules over all their states.

A system is only a description. The checkers supply the clients, the worker and the faults.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Generic, TypeVar

from attrs import field, frozen

from statekeel.core.errors import DefinitionError, Violation
from statekeel.core.goals import Goal, WorkerMove
from statekeel.core.machine import NAME, AnyMachine, C, E, Machine, S, require_distinct
from statekeel.core.outcome import Accepted, Rejected
from statekeel.core.properties import StateInvariant, is_true

C_co = TypeVar("C_co", covariant=True)


class States:
    """The state of every stream in a system: `states[MACHINE]` maps each name to its state."""

    __slots__ = ("_by_machine",)

    def __init__(self, by_machine: Mapping[str, Mapping[str, Any]]) -> None:
        self._by_machine = by_machine

    def __getitem__(self, machine: Machine[S, C, E]) -> Mapping[str, S]:
        try:
            return self._by_machine[machine.name]
        except KeyError:
            raise DefinitionError(f"the system has no stream of {machine.name}") from None


@frozen(init=False)
class Stream:
    """One member of a system: the stream of `machine` that is called `name`.

    The commands in `given` are executed before anything else happens. `commands` has those that
    clients may send at any time, as a list or as a function of the state. By default they are the
    ones that the machine's model offers.
    """

    machine: AnyMachine
    name: str
    given: tuple[object, ...]
    commands: Callable[..., Iterable[object]] | tuple[object, ...] | None

    # Written out so that mypy checks the commands against the machine.
    def __init__(
        self,
        machine: Machine[S, C, E],
        name: str,
        *,
        given: Iterable[C] = (),
        commands: Callable[[S], Iterable[C]] | Iterable[C] | None = None,
    ) -> None:
        offered = commands if commands is None or callable(commands) else tuple(commands)
        self.__attrs_init__(machine, name, tuple(given), offered)


@frozen(init=False)
class Effect(Generic[C_co]):
    """What an attempt at a job does to the outside world: it executes `command` on that stream.

    `answers` takes the outcome, an `Accepted` or a `Rejected`, and gives each thing that the
    handler may then do: a command that it returns, or an exception that it raises.
    """

    machine: AnyMachine
    stream: str
    command: object
    answers: Callable[..., Iterable[C_co | Exception]]

    def __init__(
        self,
        machine: Machine[S, C, E],
        stream: str,
        command: C,
        *,
        answers: Callable[[Accepted[S, E] | Rejected], Iterable[C_co | Exception]],
    ) -> None:
        self.__attrs_init__(machine, stream, command, answers)


@frozen(kw_only=True, eq=False, repr=False)
class System:
    """Streams that are checked together. Its invariants and goals take their `States`.

    `effects` has a function for each class of request that acts on the outside world. It takes the
    request and the attempt's idempotency key, and returns an `Effect`. Up to `attempts` attempts at
    one such job are tried. Each group in `symmetric` has names of streams that are interchangeable.

    Raises `DefinitionError` if the definition contradicts itself.
    """

    name: str
    streams: Sequence[Stream] = field(converter=tuple[Stream, ...])
    effects: Mapping[type, Callable[..., Effect[object]]] = field(factory=dict)
    invariants: Sequence[StateInvariant[States]] = ()
    goals: Sequence[Goal[States]] = ()
    symmetric: Sequence[Sequence[str]] = ()
    attempts: int = 2

    @property
    def machines(self) -> list[AnyMachine]:
        """The machines of its streams, each once."""
        return list(dict.fromkeys(stream.machine for stream in self.streams))

    def check(self, states: States) -> None:
        """Raises `Violation` if `states` break one of the system's own invariants."""
        for rule in self.invariants:
            answer = rule.holds(states)
            if answer is not True and not is_true(rule.name, answer):
                raise Violation(rule.name, rule.statement, states, None, ())

    def __repr__(self) -> str:
        return f"<System {self.name}>"

    def __attrs_post_init__(self) -> None:
        if not re.fullmatch(NAME, self.name):
            raise DefinitionError(f"a system's name is a short ASCII word, not {self.name!r}")
        if not self.streams or not all(isinstance(each, Stream) for each in self.streams):
            raise DefinitionError("a system's streams are one or more of Stream(machine, name)")
        if type(self.attempts) is not int or self.attempts < 1:
            raise DefinitionError("a system's attempts must be a whole number, from 1")
        if not all(isinstance(kind, type) and callable(f) for kind, f in self.effects.items()):
            raise DefinitionError("effects maps the class of a request to a function")
        self._check_streams()
        self._check_properties()
        self._check_symmetry()

    def _check_streams(self) -> None:
        require_distinct((machine.name for machine in self.machines), "machines named")
        for stream in self.streams:
            name, listed = stream.name, stream.commands
            if not (isinstance(name, str) and name and name.isprintable()):
                raise DefinitionError(f"a stream's name is printable text, not {name!r}")
            for command in (*stream.given, *(listed if isinstance(listed, tuple) else ())):
                if not any(type(command) is row.command for row in stream.machine.table):
                    raise DefinitionError(f"{command!r} is not a command of the stream {name}")
        require_distinct((f"{s.machine.name} {s.name}" for s in self.streams), "streams of")

    def _check_properties(self) -> None:
        if not all(isinstance(rule, StateInvariant) for rule in self.invariants):
            raise DefinitionError(
                "a system's invariants are made with @invariant; give a rule on steps to a machine"
            )
        for rules in (self.invariants, self.goals):
            require_distinct((rule.name for rule in rules), "properties named")
        commands: list[type] = [row.command for each in self.machines for row in each.table]
        for goal in self.goals:
            for kind in goal.named:
                if not any(issubclass(command, kind) for command in (WorkerMove, *commands)):
                    cause = f"{goal.name} names {kind.__name__}, which is not a command"
                    raise DefinitionError(cause)

    def _check_symmetry(self) -> None:
        if any(isinstance(group, str) for group in self.symmetric):
            raise DefinitionError('symmetric is a list of groups, such as [["run-a", "run-b"]]')
        require_distinct((name for group in self.symmetric for name in group), "symmetric names")
        for group in self.symmetric:
            owners = {frozenset(s.machine for s in self.streams if s.name == n) for n in group}
            if len(owners) > 1 or not all(owners):
                raise DefinitionError(f"the symmetric {group} must be streams of the same machines")
