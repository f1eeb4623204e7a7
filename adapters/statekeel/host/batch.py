"""Deciding commands, to be committed together."""

import time
from collections.abc import Callable, Coroutine, Iterable, Mapping, Set
from contextvars import Context
from types import AsyncGeneratorType, CoroutineType, GeneratorType
from typing import TYPE_CHECKING, Any, Generic, TypeAlias, TypeVar

from statekeel.core import Rejected, step
from statekeel.core.machine import C, E, Machine, S
from statekeel.host.drafts import Draft, Savepoint
from statekeel.host.editor import Editor
from statekeel.host.metadata import NO_METADATA, Stored, stored
from statekeel.host.passes import Pass
from statekeel.host.results import Committed
from statekeel.store.errors import Busy, InvalidValue, StoreError
from statekeel.store.interface import check_name
from statekeel.store.interrupts import is_interrupt
from statekeel.store.records import Key

if TYPE_CHECKING:
    from statekeel.host.otel import CommandSpans

T = TypeVar("T")


class Call(Generic[T]):
    """A caller's function, from its first pass to its outcome. It may share a pass with others."""

    result: T
    error: BaseException | None = None
    context: Context | None = None
    """The caller's, if the function runs on a thread other than the caller's."""
    conflicts = 0
    current: Pass
    _is_running = False

    def __init__(self, work: Callable[["Batch"], T], spans: "CommandSpans | None") -> None:
        self._work, self.spans, self.began = work, spans, time.perf_counter()
        self.outcomes: list[tuple[str, str, str]] = []
        """The machine, class and outcome of each command, for metrics."""
        self._savepoints: dict[Key, Savepoint[Any] | None] = {}
        """For each stream that it used. None, if it was the first to."""

    def run(self, current: Pass) -> None:
        """Call the function afresh. If it raises, keep the error and undo what it executed."""
        self.current, self.outcomes, self._savepoints, self.error = current, [], {}, None
        try:
            self._is_running, batch, context = True, Batch(self), self.context
            self.result = self._work(batch) if context is None else context.run(self._work, batch)
            if isinstance(self.result, (CoroutineType, AsyncGeneratorType, GeneratorType)):
                self._refuse_unstarted(self.result)
        except BaseException as error:
            # Any other error may come of a stale read, and so waits until the reads are confirmed.
            if isinstance(error, Busy) or (self.context is None and is_interrupt(error)):
                raise
            self.error, current.has_failed_call = error, True
            for key, savepoint in self._savepoints.items():
                current.drafts[key].roll_back(savepoint)
        finally:
            self._is_running = False

    @property
    def streams(self) -> Set[Key]:
        """Those that it used in its last pass."""
        return self._savepoints.keys()

    def outcome(self) -> T:
        """Once it is settled, return the function's result or raise its error."""
        if self.error is not None:
            raise self.error
        return self.result

    def draft(self, machine: Machine[S, C, E], stream: str, fresh: bool) -> Draft[S, C, E]:
        """As `Pass.add_draft`, unless the stream has a draft already."""
        if not self._is_running:
            raise StoreError("a batch can't be used after its function has returned")
        key = (machine.name, stream)
        if (draft := self.current.drafts.get(key)) is None:
            draft = self.current.add_draft(machine, stream, fresh)
            self._savepoints[key] = None
        elif key not in self._savepoints:
            self._savepoints[key] = draft.savepoint()
        return draft

    def begin(self, machine: str, command: str, metadata: Mapping[str, str] | None) -> Stored:
        """Begin the next command's span, if there are spans, and return what its commit stores."""
        given = NO_METADATA if metadata is None else stored(metadata)
        trace = self.spans and self.spans.begin(len(self.outcomes), machine, command, given.trace)
        return stored(metadata, trace) if trace and not given.trace else given

    def committed(self, machine: str, command: str, trace: str) -> None:
        """Note a command that a worker has executed."""
        if self.spans:
            self.spans.begin(len(self.outcomes), machine, command, trace)
        self.outcomes.append((machine, command, "committed"))

    def _refuse_unstarted(self, result: object) -> None:
        """Calling an async function or a generator function runs none of its body."""
        if isinstance(result, Coroutine):
            result.close()  # Or Python would warn that it was never awaited.
        elif self._savepoints:
            return  # A plain function that has done its work may well return a generator.
        raise TypeError(
            "a batch's function must be a plain function, and not async or a generator: "
            "await what it needs beforehand"
        )


AnyCall: TypeAlias = Call[Any]


class Batch:
    """Commands on any streams of any machines. Each sees those before it, and all land or none.

    They land only if no stream that the batch has read or written has changed meanwhile.
    """

    def __init__(self, call: Call[T]) -> None:
        self._call = call

    def execute(
        self,
        machine: Machine[S, C, E],
        stream: str,
        command: C,
        *,
        command_id: str | None = None,
        attachments: Mapping[str, bytes | None] | None = None,
        retryable: bool = False,
        metadata: Mapping[str, str] | None = None,
    ) -> Committed[S, E] | Rejected:
        """As `Repository.execute`. A rejection doesn't stop the batch: raise, if it should."""
        call, label, about = self._call, "error", NO_METADATA
        try:
            if metadata is not None or call.spans:
                about = call.begin(machine.name, type(command).__name__, metadata)
            draft = call.draft(machine, stream, fresh=False)
            outcome = self._execute(draft, command, command_id, retryable, about)
            if isinstance(outcome, Rejected):
                label = outcome.code
            elif outcome.repeated or not outcome.events:
                label = "repeated" if outcome.repeated else "no_op"
            else:
                if attachments:
                    draft.attachments.update(attachments)
                label = "committed"
            return outcome
        finally:
            call.outcomes.append((machine.name, type(command).__name__, label))

    def get(self, machine: Machine[S, C, E], stream: str) -> S:
        """The stream's state, with this batch's commands so far."""
        return self._call.draft(machine, stream, fresh=True).state

    def prefetch(self, machine: Machine[S, C, E], streams: Iterable[str]) -> None:
        """Load many streams in a few queries, where using each in turn would take one or more."""
        loader = self._call.current.setting.loader(machine)
        self._call.current.prefetch((loader, stream) for stream in streams)

    def attach(
        self, machine: Machine[S, C, E], stream: str, key: str, content: bytes | None
    ) -> None:
        """Put an attachment, or with None delete it, along with this batch's commit to `stream`."""
        draft = self._call.draft(machine, stream, fresh=False)
        if not draft.records:
            raise InvalidValue("an attachment changes only together with a commit to its stream")
        draft.attachments[key] = content

    def _editor(self, machine: Machine[S, C, E], stream: str) -> Editor[S, C, E]:
        call = self._call
        draft, current = call.draft(machine, stream, fresh=False), call.current
        return Editor(draft, current.setting.clock(), current.stamp, call.committed)

    def _execute(
        self, draft: Draft[S, C, E], command: C, id_: str | None, retryable: bool, about: Stored
    ) -> Committed[S, E] | Rejected:
        current, encoded = self._call.current, draft.loader.codec.command.encode(command)
        if id_ is not None:
            check_name(id_, "a command id")
            if first := draft.by_id.get(id_) or current.before_deciding(draft, id_):
                return draft.repeat(first, command, encoded)
        try:
            outcome = step(draft.loader.machine, draft.state, command)
            if not isinstance(outcome, Rejected) and outcome.events:
                at_ms = current.setting.clock()
                return draft.add_commit(id_, command, encoded, outcome, at_ms, current.stamp, about)
        except Exception as error:
            if id_ and not is_interrupt(error) and (first := current.unless_committing(draft, id_)):
                return draft.repeat(first, command, encoded)
            raise
        rejected = outcome if isinstance(outcome, Rejected) else None
        if id_ is not None:
            if first := current.unless_committing(draft, id_):
                return draft.repeat(first, command, encoded)
            if not retryable:
                draft.add_receipt(id_, command, encoded, rejected)
        return rejected or Committed(draft.state, (), draft.version)
