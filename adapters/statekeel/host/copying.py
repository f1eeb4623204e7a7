"""Copying one store into another. It only ever adds, so it is safe to stop and to run again."""

from collections.abc import Iterator
from typing import Final

from attrs import frozen

from statekeel.store.errors import Damaged
from statekeel.store.interface import PAGE, Append, Head, Record, Store, all_heads, all_records

_BATCH_BYTES: Final = 4 * 2**20
_ATTACHMENT_BYTES: Final = 64 * 2**20


@frozen
class Copied:
    machine: str | None
    stream: str | None
    commits: int = 0
    """How many the target didn't have."""
    problem: str | None = None


def copy(source: Store, target: Store) -> Iterator[Copied]:
    """Each stream's result, once it is durable. One that can't be copied doesn't stop the rest."""
    batch: list[Append] = []
    results: list[Copied] = []
    size = 0
    for problem in source.check():
        yield Copied(None, None, problem=problem)
    for machine in source.machines():
        for head in all_heads(source, machine):
            try:
                last, commits = _all_but_the_end(source, target, machine, head)
            except Damaged as error:
                results.append(Copied(machine, head.stream, problem=str(error)))
                continue
            size += last.size() if last else 0
            if size >= _BATCH_BYTES or len(results) >= PAGE:
                target.append(batch)
                yield from results
                batch, results, size = [], [], last.size() if last else 0
            batch += [last] if last else []
            results.append(Copied(machine, head.stream, commits))
    target.append(batch)
    yield from results


def _all_but_the_end(
    source: Store, target: Store, machine: str, head: Head
) -> tuple[Append | None, int]:
    """Copy the bulk of a large stream. Returns the append that ends it, and the count of commits.

    Every attachment is there by that last append, so a stream is never complete without them.
    """
    stream = head.stream
    life, had, _ = target.read(machine, stream, 0, 1)
    records = all_records(source, machine, stream)
    # The target may be ahead, if it has been in use since an earlier copy.
    existing = all_records(target, machine, stream) if had else ()
    for theirs, ours in zip(existing, records, strict=False):
        if theirs != ours:
            cause = f"differs in the target from commit {ours.version}, and is left as it is"
            raise Damaged(f"{machine} stream {stream!r} {cause}")
    # An attachment can only travel with a commit, so some are held back to carry them.
    carriers = min(len(source.attachment_keys(machine, stream)), PAGE) + 1
    unsent: list[Record] = []

    def send(count: int, attachments: dict[str, bytes | None]) -> None:
        nonlocal life
        (life,) = target.append([Append(machine, stream, life, unsent[:count], attachments)])
        del unsent[:count]

    while True:
        size = 0
        for record in records:
            unsent.append(record)
            if len(unsent) > carriers:
                size += len(unsent[-1 - carriers].command) + len(unsent[-1 - carriers].events)
            if size >= _BATCH_BYTES:
                send(len(unsent) - carriers, {})
                size = 0
        if not unsent:
            return None, 0
        changes: dict[str, bytes | None] = {}
        keys = {*source.attachment_keys(machine, stream), *target.attachment_keys(machine, stream)}
        for key in sorted(keys):
            content = source.attachment(machine, stream, key)
            if content != target.attachment(machine, stream, key):
                changes[key], size = content, size + len(content or b"")
            if size >= _ATTACHMENT_BYTES and len(unsent) > 1:
                send(1, changes)
                changes, size = {}, 0
        # They are the last commit's attachments only if no other has come meanwhile.
        now = source.read(machine, stream, unsent[-1].version, 1)
        if now.life != head.life:
            raise Damaged(f"{machine} stream {stream!r} was erased meanwhile; erase the copy too")
        if not (keys and now.records):
            return Append(machine, stream, life, unsent, changes), unsent[-1].version - had
        records = all_records(source, machine, stream, unsent[-1].version)
