"""Any machine as a Hypothesis state machine."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from enum import Enum
from types import NoneType
from typing import NewType, get_args, get_origin

import attrs
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, precondition, rule

from statekeel.check.failures import Failure
from statekeel.check.reports import model_of
from statekeel.check.shrinking import offered_in, shrink
from statekeel.check.subject import Bench, Subject
from statekeel.check.traces import save
from statekeel.core import DefinitionError, Rejected, step
from statekeel.core.machine import C, E, Machine, S
from statekeel.core.values import MAX_INT, alternatives, choices, records

Strategy = st.SearchStrategy[object]


class _Refused:
    """Stands for a value that its class's own validators refused. Its command is skipped."""


def build(machine: Machine[S, C, E], url: str | None) -> type[RuleBasedStateMachine]:
    hints = records(*(row.command for row in machine.table))
    fields = {
        kind: {name: _wide(hint, hints) for name, hint in each.items()}
        for kind, each in hints.items()
    }
    if machine.model is not None:
        model_of(machine)
    elif guarded := [kind for kind in hints if _has_validators(kind)]:
        raise DefinitionError(f"{guarded[0].__name__} may refuse arbitrary values: give a model")
    shrunk: dict[str, Failure] = {}
    pure = None if url else Bench(machine)

    class Check(RuleBasedStateMachine):
        def __init__(self) -> None:
            super().__init__()
            self._stack = ExitStack()
            bench = pure or self._stack.enter_context(Bench(machine, url))
            self.subject = self._stack.enter_context(Subject(bench))

        def teardown(self) -> None:
            self._stack.close()

        def offered(self) -> list[C]:
            return offered_in(machine, self.subject.trial.state)

        def has_offer(self) -> bool:
            return bool(self.offered())

        def send(self, command: C | _Refused) -> None:
            if not isinstance(command, _Refused):
                with _telling(self.subject, shrunk):
                    self.subject.send(command)

        @precondition(has_offer)
        @rule(data=st.data())
        def any_of_the_model_s(self, data: st.DataObject) -> None:
            self.send(data.draw(st.sampled_from(self.offered())))

        @precondition(has_offer)
        @rule(picks=st.lists(st.integers(0, 999), min_size=3, max_size=10))
        def several_that_are_accepted(self, picks: list[int]) -> None:
            # Most of a good model is refused in any one state, and an example is short. Each kind
            # of command is as likely as another, however many of it the model offers.
            for pick in picks:
                by_kind = defaultdict[type, list[C]](list)
                for command in self.offered():
                    if not _is_refused(machine, self.subject.trial.state, command):
                        by_kind[type(command)].append(command)
                if by_kind:
                    which, kind = divmod(pick, len(by_kind))
                    commands = list(by_kind.values())[kind]
                    self.send(commands[which % len(commands)])

        @precondition(has_offer)
        @rule(data=st.data())
        def with_one_wide_field(self, data: st.DataObject) -> None:
            command = data.draw(st.sampled_from(self.offered()))
            kind = type(command)
            values = {name: getattr(command, name) for name in fields[kind]}
            if values:
                name = data.draw(st.sampled_from(list(values)))
                values[name] = data.draw(fields[kind][name])
            self.send(_make(kind, values))

        @rule(data=st.data())
        def entirely_wide(self, data: st.DataObject) -> None:
            kind = data.draw(st.sampled_from([row.command for row in machine.table]))
            self.send(_make(kind, data.draw(st.fixed_dictionaries(fields[kind]))))

        @precondition(lambda self: url is not None)
        @rule(age=st.none() | st.integers(0, 9))
        def reopen_or_repeat(self, age: int | None) -> None:
            with _telling(self.subject, shrunk):
                self.subject.reopen() if age is None else self.subject.repeat(age)

    Check.__name__ = Check.__qualname__ = re.sub(r"\W", "_", machine.name)
    # Hypothesis shrinks its draws, whose meaning changes with the state: that takes minutes, and
    # gets less far than shrinking the commands does.
    Check.TestCase.settings = settings(
        phases=[phase for phase in settings().phases if phase not in (Phase.shrink, Phase.explain)],
        deadline=None,
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
    )
    return Check


@contextmanager
def _telling(subject: Subject[S, C, E], shrunk: dict[str, Failure]) -> Iterator[None]:
    """Turn a failure into a short story and a trace. Hypothesis will meet it more than once."""
    try:
        yield
    except Failure as failure:
        if failure.name not in shrunk:
            short = shrunk[failure.name] = shrink(subject.bench, subject.sent, failure)
            with suppress(OSError):
                if path := save(subject.bench.machine, short.commands, short.name):
                    short.add_note(f"The trace is in {path}")
        raise shrunk[failure.name].with_traceback(None) from failure.__cause__


def _has_validators(kind: type) -> bool:
    return hasattr(kind, "__attrs_post_init__") or any(f.validator for f in attrs.fields(kind))


def _is_refused(machine: Machine[S, C, E], state: S, command: C) -> bool:
    try:
        outcome = step(machine, state, command)
    except Exception:
        return False
    return isinstance(outcome, Rejected) or not outcome.events


def _make(kind: type[C], values: dict[str, object]) -> C | _Refused:
    if any(isinstance(value, _Refused) for value in values.values()):
        return _Refused()
    record: type = kind
    keywords = {field.alias or field.name: values[field.name] for field in attrs.fields(record)}
    try:
        return kind(**keywords)
    except (ValueError, TypeError):
        return _Refused()


def _without_refused(values: Sequence[object]) -> object:
    return tuple(value for value in values if not isinstance(value, _Refused))


def _unless_refused(values: Sequence[object]) -> object:
    return values if _without_refused(values) == values else _Refused()


def _wide(hint: object, hints: dict[type, dict[str, object]]) -> Strategy:
    """Any value that the codec takes for `hint`."""
    if isinstance(hint, NewType):
        return _wide(hint.__supertype__, hints)
    if len(members := alternatives(hint)) > 1:
        return st.one_of([_wide(member, hints) for member in members])
    if get_origin(hint) is tuple:
        parts = get_args(hint)
        if parts[1:] == (...,):
            return st.lists(_wide(parts[0], hints), max_size=4).map(_without_refused)
        return st.tuples(*(_wide(part, hints) for part in parts)).map(_unless_refused)
    if isinstance(hint, type) and hint in hints:
        fields = {name: _wide(each, hints) for name, each in hints[hint].items()}
        return st.fixed_dictionaries(fields).map(lambda values: _make(hint, values))
    if isinstance(hint, type) and issubclass(hint, Enum):
        return st.sampled_from(hint)
    scalars: dict[object, Strategy] = {
        int: st.integers(-3, 9) | st.integers(-MAX_INT, MAX_INT),
        str: st.text(max_size=12),
        bool: st.booleans(),
        NoneType: st.none(),
    }
    return scalars[hint] if hint in scalars else st.sampled_from(choices(hint))
