"""What an operator can see of the work that is due, and do about it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import Final, Literal

from attrs import evolve

from statekeel.core import Send, Timer
from statekeel.core.agenda import NO_JOBS, Agenda, with_changes
from statekeel.core.attempts import Attempts, Moment
from statekeel.core.due import AT_ONCE, Progress
from statekeel.core.limits import LIMITS, Resume, stream_of
from statekeel.core.machine import C, E, Machine, S
from statekeel.core.values import MAX_INT
from statekeel.host.batch import Batch
from statekeel.host.executor import Executor
from statekeel.host.jobs import decode_jobs, wake_tag, why_set_aside
from statekeel.host.loader import Loader
from statekeel.host.redaction import describe, storable
from statekeel.host.results import Pending
from statekeel.store.errors import Damaged
from statekeel.store.interface import Reader, all_records, check_name
from statekeel.store.records import Head, Wake

BY_AN_OPERATOR: Final = "an operator gave it up"
_PAGE: Final = 256


def pending(
    loader: Loader[S, C, E], at_ms: int, stream: str | None, overdue: bool
) -> Iterator[Pending]:
    """As `Repository.due`."""
    if (machine := loader.machine).due is None:
        return
    tag = wake_tag(machine)
    for heads in _heads(loader.store, machine.name, tag, at_ms if overdue else MAX_INT, stream):
        yield from pending_at(loader, heads, at_ms, overdue)


def holds_in(store: Reader) -> Callable[[type], int]:
    """A function that tells until when a class of request is rate limited. It asks once a class."""
    limits = Loader(LIMITS, store, 0)
    return cache(lambda kind: limits.load(stream_of(kind)).state.held_until_ms)


def pending_at(
    loader: Loader[S, C, E], heads: Sequence[Head], at_ms: int, overdue: bool = False
) -> Iterator[Pending]:
    """As `pending`, for just these streams."""
    holds = holds_in(loader.store)
    for head, view in zip(heads, loader.each_at(heads), strict=True):
        if isinstance(view, Exception):
            found = [_unreadable(loader.machine.name, head, view)]
        elif fault := loader.agenda(view).fault:
            found = [_unreadable(loader.machine.name, head, fault)]
        else:
            found = list(due_items(loader.agenda(view), head, at_ms, holds))
        yield from _shown(found, head, overdue)


def stored_pending(
    store: Reader, at_ms: int, stream: str | None, overdue: bool
) -> Iterator[Pending]:
    """As `Database.due`."""
    for machine in store.machines():
        for heads in _heads(store, machine, None, at_ms if overdue else MAX_INT, stream):
            yield from stored_pending_at(store, machine, heads, at_ms, overdue)


def stored_pending_at(
    store: Reader, machine: str, heads: Sequence[Head], at_ms: int, overdue: bool = False
) -> Iterator[Pending]:
    """As `stored_pending`, for just these streams."""
    for head in heads:
        try:
            found = list(_stored_items(store, machine, head, at_ms))
        except (Damaged, ValueError) as error:
            found = [_unreadable(machine, head, error)]
        yield from _shown(found, head, overdue)


def retry(executor: Executor, machine: Machine[S, C, E], stream: str, key: str | None) -> bool:
    """As `Repository.retry`."""
    check_name(stream, "a stream's name")
    head = executor.store.heads_of(machine.name, [stream]).get(stream)
    was_set_aside = head is not None and head.wake.note is not None
    if head and was_set_aside:
        wake = Wake(AT_ONCE, True, wake_tag(machine))
        executor.store.reschedule(machine.name, [head._replace(wake=wake)])

    def hurry(batch: Batch) -> bool:
        editor, found = batch._editor(machine, stream), False
        for each in list(editor.agenda.due) if key is None else [key]:
            work = editor.agenda.work(each, moment := editor.moment())
            if isinstance(work, Attempts) and work.state.status != "running":
                editor.add(editor.agenda.insist(each, work.hurry(), moment))
                batch.execute(LIMITS, stream_of(type(work.request())), Resume())
                found = True
        return found

    return executor.run(hurry) or was_set_aside


def give_up(
    executor: Executor, machine: Machine[S, C, E], stream: str, key: str, reason: str
) -> bool:
    """As `Repository.give_up`."""

    def abandon(batch: Batch) -> bool:
        editor = batch._editor(machine, stream)
        work = editor.agenda.work(key, moment := editor.moment())
        if not isinstance(work, Attempts):
            return False
        exhausted = Attempts(work.job, work.abandon(storable(reason)))
        editor.add(editor.agenda.lapse(exhausted, moment))
        return True

    return executor.run(abandon)


def _heads(
    store: Reader, machine: str, tag: str | None, until_ms: int, stream: str | None
) -> Iterator[Sequence[Head]]:
    """The streams that may have something due by then, each once, with those set aside first.

    With the `tag` of today's code, that includes all whose waking times other code worked out.
    """

    def pages(tag: str | None, noted: bool) -> Iterator[Sequence[Head]]:
        last = ""
        while heads := store.heads(machine, None, last, _PAGE, tag=tag, noted=noted):
            last = heads[-1].stream
            yield heads

    if stream is not None:
        check_name(stream, "a stream's name")
        yield list(store.heads_of(machine, [stream]).values())
        return
    yield from pages(tag, noted=True)
    for busy in (True, False):
        after = None
        while heads := store.waking(machine, busy, until_ms, after, _PAGE).heads:
            after = (heads[-1].wake.at_ms or 0, heads[-1].stream)
            yield [head for head in heads if tag in (None, head.wake.tag) and not head.wake.note]
    for other in store.tags(machine):
        if tag not in (None, other):
            yield from pages(other, noted=False)


def _shown(found: Iterable[Pending], head: Head, overdue: bool) -> Iterator[Pending]:
    for each in found:
        if head.wake.note and (each.overdue or each.kind != "timer"):
            why, next_ms = why_set_aside(head.wake), head.wake.at_ms
            yield evolve(each, status="set_aside", error=why, next_ms=next_ms, overdue=True)
        elif each.overdue or not overdue:
            yield each


def _unreadable(machine: str, head: Head, error: Exception) -> Pending:
    whole = Pending(machine, head.stream, None, "stream", "waiting", since_ms=head.at_ms)
    return evolve(whole, error=storable(describe(error)), overdue=True)


def _stored_items(store: Reader, machine: str, head: Head, at_ms: int) -> Iterator[Pending]:
    place, wake = (machine, head.stream), head.wake
    records = all_records(store, *place) if wake.busy or wake.note else ()
    jobs = with_changes(NO_JOBS, [job for record in records for job in decode_jobs(record.work)])
    for job in jobs.values():
        yield _job(place, job.key, "", job.progress(object), head, at_ms)
    if wake.at_ms is not None and not jobs:
        kind: Literal["stream", "timer"] = "stream" if wake.busy or wake.note else "timer"
        since_ms = wake.at_ms if kind == "timer" else head.at_ms
        whole = Pending(*place, None, kind, "waiting", "", since_ms, wake.at_ms or since_ms)
        yield evolve(whole, overdue=wake.at_ms <= at_ms)


def due_items(
    agenda: Agenda[S, C, E], head: Head, at_ms: int, holds: Callable[[type], int]
) -> Iterator[Pending]:
    """What an agenda has, as it stands at `at_ms`."""
    place = (agenda.machine.name, head.stream)
    for key, item in agenda.due.items():
        if isinstance(item, Timer | Send):
            kind: Literal["timer", "send"] = "timer" if isinstance(item, Timer) else "send"
            since_ms = item.at_ms if isinstance(item, Timer) else head.at_ms
            what, overdue = type(item.command).__name__, kind == "send" or since_ms <= at_ms
            yield Pending(*place, key, kind, "waiting", what, since_ms, since_ms, overdue=overdue)
        elif work := agenda.work(key, Moment(head.at_ms, "")):
            progress = work.progress()
            job = _job(place, key, progress.kind.__name__, progress, head, at_ms)
            yield _held_back(job, holds(progress.kind), at_ms)


def _held_back(job: Pending, until_ms: int, at_ms: int) -> Pending:
    if until_ms <= at_ms or job.status not in ("waiting", "retrying"):
        return job
    why, next_ms = f"a handler of {job.what} raised RateLimited", max(until_ms, job.next_ms or 0)
    return evolve(job, status="rate_limited", next_ms=next_ms, error=why, overdue=False)


def _job(
    place: tuple[str, str], key: str, what: str, progress: Progress, head: Head, at_ms: int
) -> Pending:
    waiting: Literal["retrying", "waiting"] = "retrying" if progress.failures else "waiting"
    since_ms = head.at_ms if progress.since_ms is None else progress.since_ms
    return Pending(
        *place,
        key,
        "job",
        "exhausted" if progress.is_exhausted else "running" if progress.lease else waiting,
        what,
        since_ms,
        since_ms if progress.ready_ms == AT_ONCE else progress.ready_ms,
        progress.failures + (not progress.is_exhausted),
        progress.error,
        progress.ready_ms is not None and progress.ready_ms <= at_ms,
    )
