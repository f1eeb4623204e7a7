"""Any machine or system as a Hypothesis state machine."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress

import attrs
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, precondition, rule

from statekeel.check.failures import Failure
from statekeel.check.strategies import Refused, make, values_of
from statekeel.check.subjects.interface import C, N, Subject
from statekeel.check.traces import write
from statekeel.check.walk.shrinking import shrink
from statekeel.core import Accepted, DefinitionError
from statekeel.core.shapes import Custom, RecordShape, Shape, walk
from statekeel.store.codec.layout import describe


def build(subject: Subject[N, C], url: str | None) -> type[RuleBasedStateMachine]:
    wide = {
        record.kind: {name: values_of(shape) for name, shape in record.fields.items()}
        for record in subject.commands
    }
    if subject.has_model:
        subject.require_model()
    elif guarded := [shape for shape in walk(*subject.commands) if _has_validators(shape)]:
        raise DefinitionError(f"{describe(guarded[0])} may refuse arbitrary values: give a model")
    shrunk: dict[str, Failure] = {}

    class Check(RuleBasedStateMachine):
        def __init__(self) -> None:
            super().__init__()
            self.node, self.sent, self.has_failed = subject.start(), list[C](), False

        def teardown(self) -> None:
            if url and not self.has_failed:
                with subject.mirror(url) as mirror:
                    if failure := mirror.play(self.sent, disturb_every=20):
                        raise _told(subject, self.sent, failure, shrunk, mirror.play)

        def offered(self) -> list[C]:
            return subject.offers(self.node)

        def has_offer(self) -> bool:
            return bool(self.offered())

        def send(self, command: C | Refused) -> None:
            if not isinstance(command, Refused):
                self.sent.append(command)
                try:
                    self.node, _ = subject.lawful_step(self.node, command)
                except Exception as error:
                    self.has_failed, failure = True, subject.failure_of(error, self.sent)
                    raise _told(subject, self.sent, failure, shrunk) from error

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
                by_kind = defaultdict[Hashable, list[C]](list)
                for command in self.offered():
                    if not _is_refused(subject, self.node, command):
                        by_kind[subject.kind(command)].append(command)
                if by_kind:
                    which, kind = divmod(pick, len(by_kind))
                    commands = list(by_kind.values())[kind]
                    self.send(commands[which % len(commands)])

        def editable(self) -> list[C]:
            """The offers that are plain commands, and not a worker's moves."""
            return [each for each in self.offered() if type(each) in wide]

        @precondition(lambda self: bool(self.editable()))
        @rule(data=st.data())
        def with_one_wide_field(self, data: st.DataObject) -> None:
            command = data.draw(st.sampled_from(self.editable()))
            kind = type(command)
            values = {name: getattr(command, name) for name in wide[kind]}
            if values:
                name = data.draw(st.sampled_from(list(values)))
                values[name] = data.draw(wide[kind][name])
            self.send(make(kind, values))

        @rule(data=st.data())
        def entirely_wide(self, data: st.DataObject) -> None:
            # A system has no such commands, but Hypothesis needs one rule that is always enabled.
            if wide:
                kind = data.draw(st.sampled_from(list(wide)))
                self.send(make(kind, data.draw(st.fixed_dictionaries(wide[kind]))))

    Check.__name__ = Check.__qualname__ = re.sub(r"\W", "_", subject.name)
    # Hypothesis shrinks its draws, whose meaning changes with the state: that takes minutes, and
    # gets less far than shrinking the commands does.
    Check.TestCase.settings = settings(
        phases=[phase for phase in settings().phases if phase not in (Phase.shrink, Phase.explain)],
        deadline=None,
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
    )
    return Check


def _told(
    subject: Subject[N, C],
    commands: Sequence[C],
    failure: Failure,
    shrunk: dict[str, Failure],
    play: Callable[[Sequence[C]], Failure | None] | None = None,
) -> Failure:
    """A failure as a short story, with its trace saved. Hypothesis will meet it more than once."""
    if failure.name not in shrunk:
        short = shrunk[failure.name] = shrink(subject, commands, failure, play)
        with suppress(OSError):
            if path := write(subject, short.commands, short.name):
                short.add_note(f"The trace is in {path}")
                see = f"statekeel inspect --machine MODULE:ATTRIBUTE --trace {path}"
                short.add_note(f"To step through it: {see}")
    return shrunk[failure.name].with_traceback(None)


def _has_validators(shape: Shape) -> bool:
    if not isinstance(shape, RecordShape):
        return isinstance(shape, Custom)
    declared = attrs.fields(shape.kind) if attrs.has(shape.kind) else ()
    has_hook = any(hasattr(shape.kind, name) for name in ("__attrs_post_init__", "__post_init__"))
    return has_hook or any(field.validator for field in declared)


def _is_refused(subject: Subject[N, C], node: N, command: C) -> bool:
    try:
        _, outcome = subject.step(node, command, False)
    except Exception:
        return False
    return not (isinstance(outcome, Accepted) and outcome.events)
