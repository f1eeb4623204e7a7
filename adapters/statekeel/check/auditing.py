"""Stored history, decided again by today's code."""

from collections.abc import Awaitable, Generator, Iterator
from typing import overload

from attrs import frozen

from statekeel.check.failures import diagnose
from statekeel.core import Accepted, Rejected, Trial, Violation
from statekeel.core.machine import C, E, Machine, S
from statekeel.core.values import differences
from statekeel.host import Database, aio
from statekeel.host.jobs import has_command
from statekeel.host.loader import Loader
from statekeel.host.newer import NewerData
from statekeel.store import Damaged
from statekeel.store.interface import all_heads, all_records


@frozen
class Audited:
    """A stream. If `name` is set, commit `version` is the first to break that rule."""

    stream: str
    version: int
    name: str | None = None
    statement: str | None = None

    def __bool__(self) -> bool:
        return self.name is None


@frozen(repr=False)
class Audit:
    """Every stream of a machine, which iterating gives too. It is true if it is `ok`."""

    streams: tuple[Audited, ...]

    @property
    def findings(self) -> list[Audited]:
        """The streams that break a rule."""
        return [each for each in self.streams if each.name]

    @property
    def ok(self) -> bool:
        """Whether there are streams, and no findings. The wrong store mustn't pass as clean."""
        return bool(self.streams) and all(self.streams)

    def __bool__(self) -> bool:
        return self.ok

    def __iter__(self) -> Iterator[Audited]:
        return iter(self.streams)

    def __repr__(self) -> str:
        found = self.findings
        first = f", the first {found[0]}" if found else ""
        return f"<Audit of {len(self.streams)} streams: {len(found)} findings{first}>"


@frozen
class _Unawaited:
    """A coroutine is true, so an assertion that forgot its `await` would pass."""

    _result: Awaitable[Audit]

    def __await__(self) -> Generator[object, None, Audit]:
        return self._result.__await__()

    def __bool__(self) -> bool:
        raise TypeError("the audit of an async database must be awaited")


@overload
def audit(machine: Machine[S, C, E], db: Database) -> Audit: ...
@overload
def audit(machine: Machine[S, C, E], db: aio.Database) -> Awaitable[Audit]: ...
def audit(machine: Machine[S, C, E], db: Database | aio.Database) -> Audit | Awaitable[Audit]:
    """Decide every stored command again, and return the findings. Await it if `db` is async.

    Every invariant is checked, the costly and historical ones too. Nothing is written. A statement
    names classes and fields but not their values, which are users' data.
    """
    if isinstance(db, aio.Database):
        return _Unawaited(_audit_on_a_thread(machine, db))
    return Audit(tuple(audit_each(machine, db)))


async def _audit_on_a_thread(machine: Machine[S, C, E], db: aio.Database) -> Audit:
    streams = db._threads.iterate(audit_each(machine, db.blocking))
    return Audit(tuple([each async for each in streams]))


def audit_each(machine: Machine[S, C, E], db: Database) -> Iterator[Audited]:
    """As `audit`, a stream at a time."""
    loader = Loader(machine, db._store, 0)
    for head in all_heads(db._store, machine.name):
        yield _audit_stream(loader, head.stream)


def _audit_stream(loader: Loader[S, C, E], stream: str) -> Audited:
    machine, trial, version = loader.machine, Trial.of(loader.machine), 0
    try:
        for record in filter(has_command, all_records(loader.store, machine.name, stream)):
            commit, version = loader.commit(stream, record), record.version
            try:
                trial, outcome = trial.step(commit.command)
            except Violation as violation:
                return Audited(stream, version, violation.name, violation.statement)
            except Exception as error:
                return Audited(stream, version, diagnose(error)[0], "Nothing raises.")
            phase = machine.renamed_phases.get(record.phase, record.phase)
            if change := _change(commit.events, phase, outcome):
                statement = f"{type(commit.command).__name__} {change}."
                return Audited(stream, version, "decided_alike", statement)
    except (Damaged, NewerData) as error:
        return Audited(stream, version + 1, "history_is_readable", str(error))
    return Audited(stream, version)


def _change(events: tuple[E, ...], phase: str, outcome: Accepted[S, E] | Rejected) -> str | None:
    if isinstance(outcome, Rejected):
        return f"is now rejected as {outcome.code}"
    was, now = (", ".join(type(e).__name__ for e in each) for each in (events, outcome.events))
    if was != now:
        return f"gave {was}, and now gives {now or 'no event'}"
    for old, new in zip(events, outcome.events, strict=True):
        # A path is cut at a map's key, which is a user's data.
        if fields := dict.fromkeys(path.partition("{")[0] for path, _, _ in differences(old, new)):
            return f"now gives {type(old).__name__} with another {', '.join(fields)}"
    if outcome.state.phase != phase:
        return f"led to {phase}, and now leads to {outcome.state.phase}"
    return None
