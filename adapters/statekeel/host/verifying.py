"""Reading everything in a store, to find damage before a host does."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from types import MappingProxyType
from typing import Final

from attrs import frozen

from statekeel.core import fold
from statekeel.core.agenda import NO_JOBS, with_changes
from statekeel.core.machine import Machine, Phased
from statekeel.core.properties import StateInvariant
from statekeel.core.values import identical
from statekeel.host.jobs import has_command
from statekeel.host.loader import AnyLoader, Loader, View
from statekeel.store.errors import Damaged, StoreError, WrongStore
from statekeel.store.interface import Reader, Store, all_heads, all_receipts, all_records
from statekeel.store.interrupts import is_interrupt
from statekeel.store.records import Head, Record

Inspector = Callable[..., Iterable[str]]
"""Takes a state, its attachments' keys and a function that reads one, and tells how they differ.

A store's checksums show that it has what it was given. Only a driver knows what it should have.
"""

_STREAMS_AT_ONCE: Final = 32  # Few, since a snapshot may be large.


@frozen
class Verified:
    """One stream, or with no `stream`, a fault in the store's own structure."""

    machine: str | None
    stream: str | None
    commits: int = 0
    replayed: bool = False
    problem: str | None = None


def verify(
    store: Store,
    machines: Sequence[Machine[Phased, object, object]],
    inspectors: Mapping[str, Inspector] = MappingProxyType({}),
) -> Iterator[Verified]:
    """Check every commit, attachment and receipt, as they all are at one moment.

    The streams of `machines` are replayed as well. Their states must keep the state invariants and
    match their snapshots, and the last is shown to the inspector of that machine's name.
    """
    definitions = {machine.name: machine for machine in machines}
    try:
        for problem in store.check():
            yield Verified(None, None, problem=problem)
        with store.frozen() as cut:
            for name in cut.machines():
                loader = Loader(definitions[name], cut, 0) if name in definitions else None
                yield from _verify_machine(cut, name, loader, inspectors.get(name))
    except Damaged as error:
        yield Verified(None, None, problem=str(error))


def _verify_machine(
    store: Reader, machine: str, loader: AnyLoader | None, inspector: Inspector | None
) -> Iterator[Verified]:
    heads = all_heads(store, machine)
    while some := list(islice(heads, _STREAMS_AT_ONCE)):
        snapshots = loader.snapshots([head.stream for head in some]) if loader else {}
        for head in some:
            try:
                records = _records(store, machine, head)
                if loader:
                    _replay(loader, head, records, snapshots.get(head.stream), inspector)
                for _ in records:
                    pass
                for key in store.attachment_keys(machine, head.stream):
                    store.attachment(machine, head.stream, key)
                yield Verified(machine, head.stream, head.version, loader is not None)
            except (Damaged, WrongStore) as error:
                yield Verified(machine, head.stream, problem=str(error))
    try:
        for _ in all_receipts(store, machine):
            pass
    except Damaged as error:
        yield Verified(machine, None, problem=str(error))


def _records(store: Reader, machine: str, head: Head) -> Iterator[Record]:
    """The stream's commits. Raises `Damaged` if they aren't those that its head speaks of."""
    place, last = f"{machine} stream {head.stream!r}", None
    for last in all_records(store, machine, head.stream):
        if last.version == 1 and last.stamp != head.life:
            raise Damaged(f"{place} is listed under another life than its first commit's")
        yield last
    if last is None or (last.version, last.at_ms) != (head.version, head.at_ms):
        raise Damaged(f"{place} is listed with another last commit than it has")
    if last.phase != head.phase:
        raise Damaged(f"{place} is listed under {head.phase}, but is in {last.phase}")


def _replay(
    loader: AnyLoader,
    head: Head,
    records: Iterable[Record],
    snapshot: View[Phased] | None,
    inspector: Inspector | None,
) -> None:
    machine, stream, state = loader.machine, head.stream, loader.machine.initial
    place = f"{machine.name} stream {stream!r}"
    rules = [rule for rule in machine.invariants if isinstance(rule, StateInvariant)]
    cheap_rules = [rule for rule in rules if not rule.costly]
    jobs = NO_JOBS
    for record in records:
        events = loader.commit(stream, record).events if has_command(record) else ()
        at, jobs = record.version, with_changes(jobs, loader.job_changes(stream, record))
        try:
            state = fold(machine, state, events)
            broken = [
                r for r in (rules if at == head.version else cheap_rules) if not r.holds(state)
            ]
        except Exception as error:
            if isinstance(error, StoreError) or is_interrupt(error):
                raise
            raise Damaged(
                f"{place}: replaying commit {at} raises {type(error).__name__}"
            ) from error
        if broken:
            raise Damaged(f"{place} breaks {broken[0].name} at commit {at}: {broken[0].statement}")
        saved = snapshot if snapshot and snapshot.is_at(record) else None
        if saved and not (identical(saved.state, state) and saved.jobs == jobs):
            raise Damaged(f"{place} has a snapshot at commit {at} that differs from a replay")
    if state.phase != machine.renamed_phases.get(head.phase, head.phase):
        raise Damaged(f"{place} is listed under {head.phase}, but replays to {state.phase}")
    if inspector:
        keys = loader.store.attachment_keys(machine.name, stream)
        if problems := [
            *inspector(state, keys, partial(loader.store.attachment, machine.name, stream))
        ]:
            raise Damaged(f"{place}: {'; '.join(problems)}")
