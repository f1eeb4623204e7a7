"""Reading everything in a store, to find damage before a host does."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from types import MappingProxyType

from attrs import frozen

from statekeel.core import fold
from statekeel.core.machine import Machine, Phased
from statekeel.host.loader import Loader
from statekeel.store.errors import Damaged, WrongStore
from statekeel.store.interface import Head, Store, all_heads, all_records

AnyLoader = Loader[Phased, object, object]
Inspector = Callable[..., Iterable[str]]
"""Takes a state, its attachments' keys and a function that reads one, and tells how they differ.

A store's checksums show that it has what it was given. Only a driver knows what it should have.
"""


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
    """Check every commit and attachment.

    The streams of `machines` are replayed as well, and shown to the inspector of that name.
    """
    loaders = {machine.name: Loader(machine, store, 0) for machine in machines}
    try:
        for problem in store.check():
            yield Verified(None, None, problem=problem)
        for machine in store.machines():
            for head in all_heads(store, machine):
                try:
                    commits = _verify_stream(store, machine, head, loaders.get(machine))
                    if machine in loaders and machine in inspectors:
                        _inspect(loaders[machine], head.stream, inspectors[machine])
                    yield Verified(machine, head.stream, commits, machine in loaders)
                except (Damaged, WrongStore) as error:
                    yield Verified(machine, head.stream, problem=str(error))
    except Damaged as error:
        yield Verified(None, None, problem=str(error))


def _verify_stream(store: Store, machine: str, head: Head, loader: AnyLoader | None) -> int:
    state, commits, place = (
        loader.machine.initial if loader else None,
        0,
        f"{machine} stream {head.stream!r}",
    )
    for commits, record in enumerate(all_records(store, machine, head.stream), 1):
        if loader and state is not None:
            state = fold(loader.machine, state, loader.commit(head.stream, record).events)
        if commits != head.version:  # Later commits may arrive while we read.
            continue
        if record.phase != head.phase:
            raise Damaged(f"{place} is listed under {head.phase}, but is in {record.phase}")
        if (
            loader
            and state is not None
            and state.phase != loader.machine.renamed_phases.get(head.phase, head.phase)
        ):
            raise Damaged(f"{place} is listed under {head.phase}, but replays to {state.phase}")
    for key in store.attachment_keys(machine, head.stream):
        store.attachment(machine, head.stream, key)
    return commits


def _inspect(loader: AnyLoader, stream: str, inspector: Inspector) -> None:
    store, machine = loader.store, loader.machine.name
    read, view = partial(store.attachment, machine, stream), loader.load(stream)
    while problems := [*inspector(view.state, store.attachment_keys(machine, stream), read)]:
        inspected, view = view, loader.load(stream)
        if view.state == inspected.state:  # Or else a commit came meanwhile, and may explain them.
            raise Damaged(f"{machine} stream {stream!r}: {'; '.join(problems)}")
