"""Any machine as a Hypothesis state machine."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

import attrs
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, precondition, rule

from statekeel.check.failures import Failure
from statekeel.check.reports import model_of
from statekeel.check.shrinking import offered_in, shrink
from statekeel.check.strategies import Refused, make, values_of
from statekeel.check.subject import Bench, Subject
from statekeel.check.traces import save
from statekeel.core import DefinitionError, Rejected, step
from statekeel.core.machine import C, E, Machine, S
from statekeel.core.shapes import Custom, Record, Shape, walk
from statekeel.store.codec.layout import describe


def build(machine: Machine[S, C, E], url: str | None) -> type[RuleBasedStateMachine]:
    commands = machine.shapes.commands
    wide = {
        record.kind: {name: values_of(shape) for name, shape in record.fields.items()}
        for record in commands
    }
    if machine.model is not None:
        model_of(machine)
    elif guarded := [shape for shape in walk(*commands) if _has_validators(shape)]:
        raise DefinitionError(f"{describe(guarded[0])} may refuse arbitrary values: give a model")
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

        def send(self, command: C | Refused) -> None:
            if not isinstance(command, Refused):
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
            values = {name: getattr(command, name) for name in wide[kind]}
            if values:
                name = data.draw(st.sampled_from(list(values)))
                values[name] = data.draw(wide[kind][name])
            self.send(make(kind, values))

        @rule(data=st.data())
        def entirely_wide(self, data: st.DataObject) -> None:
            kind = data.draw(st.sampled_from([row.command for row in machine.table]))
            self.send(make(kind, data.draw(st.fixed_dictionaries(wide[kind]))))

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


def _has_validators(shape: Shape) -> bool:
    if not isinstance(shape, Record):
        return isinstance(shape, Custom)
    declared = attrs.fields(shape.kind) if attrs.has(shape.kind) else ()
    has_hook = any(hasattr(shape.kind, name) for name in ("__attrs_post_init__", "__post_init__"))
    return has_hook or any(field.validator for field in declared)


def _is_refused(machine: Machine[S, C, E], state: S, command: C) -> bool:
    try:
        outcome = step(machine, state, command)
    except Exception:
        return False
    return isinstance(outcome, Rejected) or not outcome.events
