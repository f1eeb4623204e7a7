"""How one stream stands under check: its state, its jobs, and its calls to the world.

A part holds nothing that can't affect what happens next. It has no clock, no lease time, no wait
before a retry and no name of a worker, so two histories that differ only in those give one part.
"""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import NamedTuple, TypeAlias

from attrs import field, frozen

from statekeel.check.systems.moves import Place
from statekeel.core import Due, FrozenMap, Job, Send, Timer
from statekeel.core.attempts import JobState
from statekeel.core.trial import Memories
from statekeel.core.values import fields, is_record


class EffectCall(NamedTuple):
    """One attempt's call to the world."""

    job: str
    idempotency_key: str
    request: object
    is_late: bool = False
    """Whether its attempt has stopped being the current one."""
    answers: tuple[object, ...] | None = None
    """Once it has reached the world, each way in which the attempt may end."""


@frozen
class DueValue:
    """Something that is due, without its functions, so that it can be compared."""

    kind: type
    value: object
    """A job's request, or the command of a timer or a send."""
    at_ms: int | None = None
    receiver: Place | None = None


@frozen
class StreamView:
    """What can be seen of a stream from outside."""

    state: object
    due: FrozenMap[str, DueValue]


def _in_order(calls: tuple[EffectCall, ...]) -> tuple[EffectCall, ...]:
    return tuple(sorted(calls, key=lambda call: (call.job, call.idempotency_key, call.is_late)))


@frozen(eq=False)
class StreamPart:
    place: Place
    state: object
    memories: Memories
    due: Mapping[str, DueValue]
    """Nothing is due in a stream with no commit, whatever its state."""
    jobs: FrozenMap[str, JobState] = FrozenMap()
    """Only those at which an attempt has begun."""
    calls: tuple[EffectCall, ...] = field(default=(), converter=_in_order)

    def call(self, job: str) -> EffectCall | None:
        """That of the current attempt at a job."""
        return next((each for each in self.calls if each.job == job and not each.is_late), None)

    @property
    def next_timer_ms(self) -> int | None:
        times = (each.at_ms for each in self.due.values() if each.at_ms is not None)
        return min(times, default=None)

    @cached_property
    def latest_ms(self) -> int:
        """The latest time that the state holds, short of the next timer."""
        next_ms = self.next_timer_ms
        times = (n for name, n in leaves(self.state) if name.endswith("_ms") and type(n) is int)
        return max((n for n in times if next_ms is None or n < next_ms), default=0)

    @property
    def view(self) -> StreamView:
        return StreamView(self.state, FrozenMap(self.due))

    @property
    def work(self) -> tuple[object, ...]:
        """All that tells it from another part with the same state and memories."""
        return bool(self.due), tuple(self.jobs.values()), self.calls

    @cached_property
    def text(self) -> str:
        """Every text that it holds."""
        found = leaves((self.state, self.memories, self.work))
        return "\0".join(str(leaf) for _, leaf in found if not isinstance(leaf, int))


Node: TypeAlias = dict[Place, StreamPart]
"""How a whole system stands. It is never changed in place."""


def asked(due: Mapping[str, Due[object]]) -> dict[str, DueValue]:
    """A machine that keeps its own claims has commands for them, so those are left out."""
    found = {}
    for key, item in due.items():
        if isinstance(item, Job):
            found[key] = DueValue(Job, item.request)
        elif isinstance(item, Timer):
            found[key] = DueValue(Timer, item.command, item.at_ms)
        elif isinstance(item, Send):
            found[key] = DueValue(Send, item.command, None, Place(item.machine.name, item.stream))
    return found


def leaves(value: object, name: str = "") -> Iterator[tuple[str, object]]:
    """Each innermost value, with the name of the field that it lies in."""
    kind: type = type(value)
    if isinstance(value, tuple | list | frozenset | Mapping):
        for item in value.items() if isinstance(value, Mapping) else value:
            yield from leaves(item, name)
    elif is_record(kind):
        for each in fields(kind):
            yield from leaves(getattr(value, each.name), each.name)
    else:
        yield name, value
