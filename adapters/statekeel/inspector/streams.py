"""One stored stream, at one of its versions."""

from collections.abc import Callable, Iterator

import msgspec
from attrs import Factory, define, evolve

from statekeel.core import Send
from statekeel.core.agenda import AnyAgenda
from statekeel.core.attempts import JobState
from statekeel.core.machine import Phased
from statekeel.host import Pending
from statekeel.host.jobs import decode_jobs, has_command, why_set_aside
from statekeel.host.loader import is_stream_fault
from statekeel.host.metadata import read_metadata
from statekeel.host.operating import due_items, holds_in
from statekeel.host.redaction import describe
from statekeel.inspector.site import NotFound, Site
from statekeel.inspector.steps import Execution, TimelineStep, page_around
from statekeel.inspector.values import call
from statekeel.store import Damaged, Head, Record


@define
class Replayed:
    """What a replay tells of a version."""

    state: Phased | None = None
    due: list[Pending] = Factory(list)
    sends: dict[str, Send[object]] = Factory(dict)
    """Those that are due, by key."""
    answered: list[Send[object]] = Factory(list)
    """Those that this commit ended."""
    replayed: int | None = None
    """How far the replay has come, if it isn't there yet."""
    error: str = ""


def head_of(site: Site, machine: str, stream: str) -> Head | None:
    return site.store.heads_of(machine, [stream]).get(stream)


def pulse(head: Head | None) -> str:
    """Text that changes whenever the stream's page would."""
    return f"{head.version}-{head.stamp}-{head.wake.at_ms}" if head else "none"


def stream_page(site: Site, name: str, stream: str, at: int | None) -> dict[str, object]:
    """With no version to be `at`, it is at the latest."""
    head = head_of(site, name, stream)
    last = head.version if head else 0
    if at is not None and at > last:
        raise NotFound(f"The {name} stream {stream!r} has no version {at}: its latest is {last}.")
    version = last if at is None else at
    steps = {step.number: step for step in _timeline(site, name, stream, version, last)}
    if version not in steps:
        raise NotFound(f"The {name} stream {stream!r} has just been erased.")
    step, before = steps[version], steps.get(version - 1)
    return {
        "name": name,
        "machine": site.machines.get(name),
        "stream": stream,
        "steps": [*steps.values()],
        "step": step,
        "last": last,
        "is_live": at is None,
        "moved": (before.phase, step.phase) if before else None,
        "moment": _moment(site, name, head, step),
        "set_aside": why_set_aside(head.wake) if head else "",
        "pulse": pulse(head),
    }


def _timeline(
    site: Site, name: str, stream: str, version: int, last: int
) -> Iterator[TimelineStep]:
    versions = page_around(version, last)
    if (number := versions.start) == 0:
        phase = str(site.machines[name].initial.phase) if name in site.machines else ""
        yield TimelineStep(0, "Start", phase=phase, tone="quiet")
        number = 1
    limit = len(versions)
    while number in versions:
        try:
            page = site.store.read(name, stream, number - 1, min(limit, versions.stop - number))
        except Damaged as error:
            if limit == 1:
                yield TimelineStep(number, "Damaged", describe(error), tone="fault")
                number += 1
            limit = 1  # One damaged commit mustn't hide those around it.
            continue
        if not page.records:
            return
        yield from (_step(site, name, stream, record) for record in page.records)
        number += len(page.records)


def _step(site: Site, name: str, stream: str, record: Record) -> TimelineStep:
    replayer, machine = site.replayer(name), site.machines.get(name)
    phase = str(machine.renamed_phases.get(record.phase, record.phase)) if machine else record.phase
    step = TimelineStep(record.version, "", phase=phase, at_ms=record.at_ms)
    try:
        step.jobs = decode_jobs(record.work)
        if not has_command(record):
            step.title = ", ".join(job.key for job in step.jobs)
            step.summary = "; ".join(map(_news, step.jobs))
            step.tone = "warning" if any(map(_has_failed, step.jobs)) else "quiet"
            return step
        named = {"command id": record.command_id} if record.command_id else {}
        step.facts = {**named, **read_metadata(record.metadata)}
        # These stand if the machine is unknown, or its classes no longer fit.
        command, events = msgspec.json.decode(record.command), msgspec.json.decode(record.events)
        step.title, step.executions = command["type"], [Execution(name, stream, command, events)]
        if replayer:
            commit = replayer.loader.commit(stream, record)
            step.title, step.summary = call(commit.command)
            step.executions = [Execution(name, stream, commit.command, commit.events)]
    except Exception as error:
        step.title, step.summary, step.tone = "Unreadable", describe(error), "fault"
    return step


def _has_failed(job: JobState) -> bool:
    return bool(job.error) and job.status in ("waiting", "running", "exhausted")


def _news(job: JobState) -> str:
    if job.status == "running":
        return f"attempt {job.token} runs" + f", after {job.error}" * bool(job.error)
    return job.error if _has_failed(job) else job.status


def _moment(site: Site, name: str, head: Head | None, step: TimelineStep) -> Replayed:
    """It also gives the step's execution its states."""
    if (replayer := site.replayer(name)) is None:
        return Replayed()
    if head is None:
        return Replayed(replayer.loader.machine.initial)
    try:
        after = replayer.towards(head.stream, step.number)
        if after.version < step.number:
            return Replayed(replayed=after.version)
        before = replayer.towards(head.stream, max(step.number - 1, 0))
    except Exception as error:
        if not is_stream_fault(error):
            raise
        return Replayed(error=describe(error))
    assert site.db
    agenda = replayer.loader.agenda
    holds = holds_in(replayer.loader.store) if step.number >= head.version else lambda _: 0
    then = head._replace(at_ms=step.at_ms or 0)
    moment = _standing(agenda(after), then, site.db.now_ms(), holds)
    if step.number < head.version:  # Nothing is called overdue in the past.
        moment.due = [evolve(each, overdue=False) for each in moment.due]
    if before.version < step.number - 1:  # A snapshot gave this version, but not the one before.
        moment.replayed = before.version
        return moment
    for execution in step.executions:
        execution.before, execution.after = before.state, after.state
    sent = (item for item in agenda(before).due.values() if isinstance(item, Send))
    moment.answered = [send for send in sent if send.key not in moment.sends]
    return moment


def _standing(agenda: AnyAgenda, head: Head, now_ms: int, holds: Callable[[type], int]) -> Replayed:
    sends = {key: item for key, item in agenda.due.items() if isinstance(item, Send)}
    error = f"What is due is unknown: {describe(agenda.fault)}" if agenda.fault else ""
    return Replayed(agenda.state, [*due_items(agenda, head, now_ms, holds)], sends, error=error)
