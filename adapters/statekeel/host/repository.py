"""The streams of one machine."""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping
from heapq import merge
from itertools import islice
from typing import Final, Generic, TypeVar

from statekeel.core import Rejected
from statekeel.core.machine import C, E, Machine, S
from statekeel.core.values import MAX_INT
from statekeel.host.command_queue import CommandQueue
from statekeel.host.executor import Executor
from statekeel.host.feeds import Feed, waiting_on
from statekeel.host.jobs import has_command
from statekeel.host.operating import BY_AN_OPERATOR, give_up, pending, retry
from statekeel.host.results import Commit, Committed, Followed, JobChange, Pending
from statekeel.host.watching import Watcher
from statekeel.store.errors import Damaged, InvalidValue
from statekeel.store.forking import PerProcess
from statekeel.store.interface import all_heads, all_records, check_name
from statekeel.store.records import Head, Record

T = TypeVar("T")

_STATES_AT_ONCE: Final = 32  # Few, since a state may be large.
_logger: Final = logging.getLogger("statekeel")


class Repository(Generic[S, C, E]):
    """The streams of one machine. Get one from `Database.repository`."""

    def __init__(
        self, machine: Machine[S, C, E], executor: Executor, queue: PerProcess[CommandQueue] | None
    ) -> None:
        self._machine, self._executor, self._store = machine, executor, executor.store
        self._loader, self._queue = executor.loader(machine), queue

    def execute(
        self,
        stream: str,
        command: C,
        *,
        command_id: str | None = None,
        attachments: Mapping[str, bytes | None] | None = None,
        retryable: bool = False,
        metadata: Mapping[str, str] | None = None,
    ) -> Committed[S, E] | Rejected:
        """Decide `command` on the stream's latest state, and commit its events durably.

        The first outcome under a `command_id` stands: a repeat of the same command, its `at_ms`
        aside, gets that outcome and writes nothing. With `retryable`, a rejection or a no-op leaves
        the id unspent. `attachments` are put, or with None deleted, only with a commit.
        `metadata` is a few strings to store with the commit, and a repeat needn't have the same.

        Raises a `StoreError`, or what the machine raises.
        """
        return (self._queue.get() if self._queue else self._executor).run(
            lambda batch: batch.execute(
                self._machine,
                stream,
                command,
                command_id=command_id,
                attachments=attachments,
                retryable=retryable,
                metadata=metadata,
            )
        )

    def get(self, stream: str, *, version: int | None = None) -> S:
        """The state now or at `version`. A stream with no commit has the initial one."""
        view = self._loader.load(stream, None if version is None else max(version, 0))
        if version not in (None, view.version):
            raise InvalidValue(f"{self._machine.name} stream {stream!r} has no version {version}")
        return view.state

    def load(self, stream: str) -> tuple[S, int]:
        """The stream's latest state, and its version: 0, if it has no commit."""
        view = self._loader.load(stream)
        return view.state, view.version

    def history(self, stream: str, *, after: int = 0) -> Iterator[Commit[C, E]]:
        """The commits past version `after`, oldest first. The iterator holds no lock.

        Those that only record an attempt at a job are left out: see `attempts`.
        """
        for record in filter(has_command, self._records(stream, after)):
            yield self._loader.commit(stream, record)

    def watch(
        self, stream: str, *, after: int = 0, timeout_ms: float | None = None
    ) -> Iterator[Commit[C, E]]:
        """As `history`, and then each commit that any process makes, as it lands.

        It ends when the database is closed, or once none has come for `timeout_ms`. Raises
        `HistoryChanged` if the stream lacks version `after`, or loses a commit that was given out.
        """
        return waiting_on(self._commit_watcher(stream, after, timeout_ms))

    def attempts(self, stream: str, *, after: int = 0) -> Iterator[JobChange]:
        """Each change to the stream's jobs past version `after`, such as a claim or a failure."""
        for record in self._records(stream, after):
            for job in self._loader.job_changes(stream, record):
                yield JobChange(record.version, record.at_ms, job)

    def due(self, stream: str | None = None, *, overdue: bool = False) -> Iterator[Pending]:
        """Each job, timer and send that is due, in one stream or in all that have any.

        With `overdue`, only what a worker should have dealt with by now, or has set aside.
        """
        return pending(self._loader, self._executor.clock(), stream, overdue)

    def retry(self, stream: str, key: str | None = None) -> bool:
        """Let a job's next attempt start now, or with no `key` that of every job in the stream.

        That ends any pause that `RateLimited` put on the job's class of request. A stream that was
        set aside is tried again too. Returns whether anything was waiting.
        """
        return retry(self._executor, self._machine, stream, key)

    def give_up(self, stream: str, key: str, reason: str = BY_AN_OPERATOR) -> bool:
        """End a job's attempts, and execute its `gave_up` command. Returns whether it was due.

        Raises `Violation`, and changes nothing, if the machine rejects that command.
        """
        return give_up(self._executor, self._machine, stream, key, reason)

    def streams(
        self, phase: str | None = None, *, after: str = "", limit: int | None = None
    ) -> Iterator[tuple[str, str]]:
        """Each name and phase, in code point order. For the next page, pass the last name."""
        return ((head.stream, head.phase) for head in self._heads(phase, after, limit))

    def states(self, phase: str | None = None) -> Iterator[tuple[str, S]]:
        """Each stream's name and state, in code point order. It is quicker than `get` for each.

        A stream that only newer code can read is left out, and a warning is logged.
        """
        heads, has_warned = self._heads(phase), False
        while some := list(islice(heads, _STATES_AT_ONCE)):
            readable = list(self._loader.at(some))
            if len(readable) < len(some) and not has_warned:
                has_warned = True
                _logger.warning(
                    "%s: a listing left out streams from newer code", self._machine.name
                )
            for stream, view in readable:
                # It may just have been erased, or have left the phase.
                if view.version and phase in (None, view.state.phase):
                    yield stream, view.state

    def spent(self, stream: str, command_id: str) -> bool:
        """Whether a command under that id has had an outcome in the stream."""
        check_name(stream, "a stream's name")
        check_name(command_id, "a command id")
        return self._store.find([(self._machine.name, stream, command_id)]) != [None]

    def save_snapshot(self, stream: str) -> None:
        """Save one now, so that a stream that was written in bulk loads with nothing to replay."""
        self._loader.remember(stream, self._loader.load(stream), snapshot=True)

    def attachment(self, stream: str, key: str) -> bytes | None:
        """The bytes that the stream holds under `key`, or None if it holds none."""
        check_name(stream, "a stream's name")
        check_name(key, "an attachment's key")
        return self._store.attachment(self._machine.name, stream, key)

    def attachment_keys(self, stream: str) -> list[str]:
        """The keys of the stream's attachments."""
        check_name(stream, "a stream's name")
        return self._store.attachment_keys(self._machine.name, stream)

    def decode(self, followed: Followed) -> Commit[C, E]:
        """One of this machine's commits, from `Database.follow`."""
        if followed.machine != self._machine.name:
            raise InvalidValue(f"that commit is {followed.machine}'s, not {self._machine.name}'s")
        return self._loader.commit(followed.stream, followed.record)

    def erase(self, stream: str) -> bool:
        """Delete a stream for good, and tell whether it existed. Its name can be used again."""
        check_name(stream, "a stream's name")
        self._loader.cache.pop(stream, None)
        return self._store.erase(self._machine.name, stream)

    def _heads(
        self, phase: str | None, after: str = "", limit: int | None = None
    ) -> Iterator[Head]:
        """As `streams`, with today's names for the phases."""
        machine, renamed = self._machine, self._machine.renamed_phases
        if phase is not None and phase not in machine.phases:
            known = ", ".join(machine.phases)
            raise InvalidValue(f"{machine.name} has no phase {phase!r}, only {known}")
        if limit is not None and limit < 0:
            raise InvalidValue("a limit can't be negative")
        if after:
            check_name(after, "a stream's name")
        # Streams filed under a name that the code has lost would be left out without a word.
        unknown = set(self._store.phases(machine.name)) - {*machine.phases, *renamed}
        if lost := [each for each in unknown if not self._is_newer_phase(each)]:
            cause = f"some streams are in phase {min(lost)!r}; add it to renamed_phases"
            raise Damaged(f"{machine.name}: {cause}")
        filed = [
            phase and str.__str__(phase),
            *(old for old, new in renamed.items() if new == phase),
        ]
        listings = [all_heads(self._store, machine.name, each, after, limit) for each in filed]
        for head in islice(merge(*listings) if len(listings) > 1 else listings[0], limit):
            yield head._replace(phase=renamed[head.phase]) if head.phase in renamed else head

    def _is_newer_phase(self, phase: str) -> bool:
        """Whether it was newer code that put streams in that phase, to judge by the first."""
        name = self._machine.name
        return all(
            self._loader.is_newer(record)
            for head in all_heads(self._store, name, phase, "", 1)
            for record in self._store.read(name, head.stream, head.version - 1, 1).records
        )

    def _commit_watcher(
        self, stream: str, after: int, timeout_ms: float | None
    ) -> Feed[Commit[C, E]]:
        def convert(record: Record) -> list[Commit[C, E]]:
            return [self._loader.commit(stream, record)] if has_command(record) else []

        return self._watcher(stream, after, convert, timeout_ms)

    def _watcher(
        self,
        stream: str,
        after: int,
        convert: Callable[[Record], Iterable[T]],
        timeout_ms: float | None,
    ) -> Feed[T]:
        check_name(stream, "a stream's name")
        executor, key, after = self._executor, (self._machine.name, stream), _bounded(after)
        return Watcher(executor.notifier, executor.watchers, key, after, convert, timeout_ms)

    def _records(self, stream: str, after: int) -> Iterator[Record]:
        check_name(stream, "a stream's name")
        return all_records(self._store, self._machine.name, stream, _bounded(after))


def _bounded(version: int) -> int:
    if not isinstance(version, int):  # Such as an HTTP header, passed on as it came.
        raise InvalidValue(f"a version is an int, not {type(version).__name__}")
    return min(max(version, 0), MAX_INT)
