"""What an operator can see of the work that is due, and do about it."""

from collections.abc import Iterator, Sequence
from typing import Final, Literal

from attrs import evolve

from statekeel.core import Send, Timer
from statekeel.core.agenda import Agenda
from statekeel.core.attempts import Attempts, Moment
from statekeel.core.due import AT_ONCE, Claimable
from statekeel.core.machine import C, E, Machine, S
from statekeel.core.values import MAX_INT
from statekeel.host.batch import Batch
from statekeel.host.executor import Executor
from statekeel.host.jobs import wake_tag, why_set_aside
from statekeel.host.loader import Loader
from statekeel.host.redaction import describe, storable
from statekeel.host.results import Pending
from statekeel.store.interface import check_name
from statekeel.store.records import Head, Wake

BY_AN_OPERATOR: Final = "an operator gave it up"
_PAGE: Final = 256


def pending(
    loader: Loader[S, C, E], at_ms: int, stream: str | None, overdue: bool
) -> Iterator[Pending]:
    """As `Repository.due`."""
    name = loader.machine.name
    for heads in _heads(loader, at_ms if overdue else MAX_INT, stream):
        for head, view in zip(heads, loader.each_at(heads), strict=True):
            agenda = None if isinstance(view, Exception) else loader.agenda(view)
            found = list(_items(agenda, head, at_ms)) if agenda else []
            fault = agenda.fault if agenda else view
            if isinstance(fault, Exception):
                error = storable(describe(fault))
                whole = Pending(name, head.stream, None, "stream", "waiting", "", head.at_ms)
                found = [evolve(whole, error=error, overdue=True)]
            for each in found:
                if head.wake.note and (each.overdue or each.kind == "job"):
                    why, next_ms = why_set_aside(head.wake), head.wake.at_ms
                    yield evolve(each, status="set_aside", error=why, next_ms=next_ms, overdue=True)
                elif each.overdue or not overdue:
                    yield each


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


def _heads(loader: Loader[S, C, E], until_ms: int, stream: str | None) -> Iterator[Sequence[Head]]:
    """The streams that may have something due by then, each once."""
    store, name = loader.store, loader.machine.name
    if stream is not None:
        check_name(stream, "a stream's name")
        yield list(store.heads_of(name, [stream]).values())
        return
    if loader.machine.due is None:
        return
    tag, last = wake_tag(loader.machine), ""
    while heads := store.heads(name, None, last, _PAGE, tag=tag, noted=True):
        last = heads[-1].stream
        yield heads
    for busy in (True, False):
        after = None
        while heads := list(store.waking(name, busy, until_ms, after, _PAGE).heads):
            after = (heads[-1].wake.at_ms or 0, heads[-1].stream)
            yield [head for head in heads if head.wake.tag == tag and not head.wake.note]
    # Other code worked out when these wake, and no worker has done so again yet.
    for other in store.tags(name):
        last = ""
        while other != tag and (heads := store.heads(name, None, last, _PAGE, tag=other)):
            last = heads[-1].stream
            yield heads


def _items(agenda: Agenda[S, C, E], head: Head, at_ms: int) -> Iterator[Pending]:
    place = (agenda.machine.name, head.stream)
    for key, item in agenda.due.items():
        if isinstance(item, Timer | Send):
            kind: Literal["timer", "send"] = "timer" if isinstance(item, Timer) else "send"
            since_ms = item.at_ms if isinstance(item, Timer) else head.at_ms
            what, overdue = type(item.command).__name__, kind == "send" or since_ms <= at_ms
            yield Pending(*place, key, kind, "waiting", what, since_ms, since_ms, overdue=overdue)
        elif work := agenda.work(key, Moment(head.at_ms, "")):
            yield _job(place, work, head, at_ms)


def _job(place: tuple[str, str], work: Claimable[object], head: Head, at_ms: int) -> Pending:
    progress = work.progress()
    exhausted = isinstance(work, Attempts) and work.state.status == "exhausted"
    waiting: Literal["retrying", "waiting"] = "retrying" if progress.failures else "waiting"
    since_ms = head.at_ms if progress.since_ms is None else progress.since_ms
    return Pending(
        *place,
        work.key,
        "job",
        "exhausted" if exhausted else "running" if progress.lease else waiting,
        progress.kind.__name__,
        since_ms,
        since_ms if progress.ready_ms == AT_ONCE else progress.ready_ms,
        progress.failures + (not exhausted),
        progress.error,
        progress.ready_ms is not None and progress.ready_ms <= at_ms,
    )
