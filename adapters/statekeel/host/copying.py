"""Copying one store into another. It only ever adds, so it is safe to stop and to run again."""

from collections.abc import Iterator
from typing import Final

from attrs import frozen

from statekeel.store.errors import Damaged
from statekeel.store.interface import PAGE, Append, Head, Record, Store, all_heads, all_records

_BATCH_BYTES: Final = 4 * 2**20


@frozen
class Copied:
    machine: str
    stream: str
    commits: int = 0
    """How many the target didn't have."""
    problem: str | None = None


def copy(source: Store, target: Store) -> Iterator[Copied]:
    """Each stream's result, once it is durable. One that can't be copied doesn't stop the rest."""
    batch: list[Append] = []
    results: list[Copied] = []
    size = 0
    for machine in source.machines():
        for head in all_heads(source, machine):
            try:
                last, commits = _all_but_the_end(source, target, machine, head)
            except Damaged as error:
                results.append(Copied(machine, head.stream, problem=str(error)))
                continue
            results.append(Copied(machine, head.stream, commits))
            if last:
                batch.append(last)
                size += sum(map(_size, last.records))
                size += sum(len(content or b"") for content in last.attachments.values())
            if size >= _BATCH_BYTES or len(results) >= PAGE:
                target.append(batch)
                yield from results
                batch, results, size = [], [], 0
    target.append(batch)
    yield from results


def _all_but_the_end(
    source: Store, target: Store, machine: str, head: Head
) -> tuple[Append | None, int]:
    """Copy a long stream's early commits. Returns the append that ends it, and the total count.

    The attachments travel with that last append, so a stream is never complete without them.
    """
    stream, place = head.stream, f"{machine} stream {head.stream!r}"
    life, had, _ = target.read(machine, stream, 0, 1)
    records = all_records(source, machine, stream)
    # The target may be ahead, if it has been in use since an earlier copy.
    for theirs, ours in zip(
        all_records(target, machine, stream) if had else (), records, strict=False
    ):
        if theirs != ours:
            raise Damaged(
                f"{place} differs in the target from commit {ours.version}; left as it is"
            )
    chunk: list[Record] = []
    size = 0
    while True:
        for record in records:
            if size >= _BATCH_BYTES:
                (life,) = target.append([Append(machine, stream, life, chunk)])
                chunk, size = [], 0
            chunk.append(record)
            size += _size(record)
        if not chunk:
            return None, 0
        attachments = dict.fromkeys(target.attachment_keys(machine, stream) if had else ())
        for key in source.attachment_keys(machine, stream):
            attachments[key] = source.attachment(machine, stream, key)
        # They belong to the last commit only if no other has come meanwhile.
        now = source.read(machine, stream, chunk[-1].version, 1)
        if now.life != head.life:
            raise Damaged(f"{place} was erased during the copy; erase it in the target too")
        if not (attachments and now.records):
            return Append(machine, stream, life, chunk, attachments), chunk[-1].version - had
        records = all_records(source, machine, stream, chunk[-1].version)


def _size(record: Record) -> int:
    return len(record.command) + len(record.events) + 100
