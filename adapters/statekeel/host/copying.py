"""Copying one store into another. It only ever adds, so it is safe to stop and to run again."""

from collections import defaultdict
from collections.abc import Iterator, Set
from itertools import islice
from typing import Final

from attrs import frozen

from statekeel.store.errors import Damaged
from statekeel.store.interface import (
    PAGE,
    Append,
    Reader,
    Store,
    all_heads,
    all_receipts,
    all_records,
    size_of,
)
from statekeel.store.records import NO_STAMP, Head, Receipt, Record

_BATCH_BYTES: Final = 4 * 2**20


@frozen
class Copied:
    machine: str | None
    stream: str | None
    commits: int = 0
    """How many the target didn't have."""
    problem: str | None = None


def copy(source: Store, target: Store) -> Iterator[Copied]:
    """Copy `source` as it is at one moment, so that the copy has each batch whole or not at all.

    Yields each stream's result, once it is durable. One that can't be copied doesn't stop the rest.
    """
    for problem in source.check():
        yield Copied(None, None, problem=problem)
    with source.frozen() as cut:
        for machine in cut.machines():
            heads, left_out = all_heads(cut, machine, wanted=PAGE), set[str | None]()
            while some := list(islice(heads, PAGE)):
                results = _copy_streams(cut, target, machine, some)
                left_out.update(each.stream for each in results if each.problem)
                yield from results
            try:
                _copy_receipts(cut, target, machine, left_out)
            except Damaged as error:
                yield Copied(machine, None, problem=str(error))


def _copy_streams(source: Reader, target: Store, machine: str, heads: list[Head]) -> list[Copied]:
    """Small streams share a batch."""
    theirs = target.heads_of(machine, [head.stream for head in heads])
    batch, size, results, rescheduled = list[Append](), 0, [], []
    for head in heads:
        had = theirs.get(head.stream)
        try:
            if had:
                _check_same_history(source, target, machine, head, had)
            if had and had.version >= head.version:  # It may have been in use since it was copied.
                rescheduled += [head] if had.wake != head.wake else []
                results.append(Copied(machine, head.stream))
                continue
            for append in _appends(source, target, machine, head, had):
                if size >= _BATCH_BYTES or (batch and batch[-1].stream == head.stream):
                    target.append(batch)
                    batch, size = [], 0
                batch.append(append)
                size += append.size
            results.append(Copied(machine, head.stream, head.version - (had.version if had else 0)))
        except Damaged as error:
            results.append(Copied(machine, head.stream, problem=str(error)))
    if batch:
        target.append(batch)
    if rescheduled:
        target.reschedule(machine, rescheduled)
    return results


def _check_same_history(source: Reader, target: Store, machine: str, ours: Head, had: Head) -> None:
    """Raises `Damaged` unless the shorter of the two is the start of the other."""
    shorter, longer = (had, source) if had.version < ours.version else (ours, target)
    if longer.read(machine, ours.stream, shorter.version, 0).continues != shorter.stamp:
        pairs = zip(*(all_records(s, machine, ours.stream) for s in (source, target)), strict=False)
        first = next((one.version for one, other in pairs if one != other), shorter.version)
        cause = f"differs in the target from commit {first}, and is left as it is"
        raise Damaged(f"{machine} stream {ours.stream!r} {cause}")


def _appends(
    source: Reader, target: Store, machine: str, head: Head, had: Head | None
) -> Iterator[Append]:
    """What the target lacks of one stream, in pieces of a bounded size.

    The last commit goes last, so a stream is never complete without its attachments.
    """
    stream, (version, stamp) = head.stream, (had.version, had.stamp) if had else (0, NO_STAMP)
    records, size = list[Record](), 0
    for record in all_records(source, machine, stream, version):
        if size >= _BATCH_BYTES:
            yield Append(machine, stream, version, stamp, records)
            version, stamp, records, size = records[-1].version, records[-1].stamp, [], 0
        records.append(record)
        size += size_of(record) + 200
    if not records or records[-1].version != head.version:
        raise Damaged(f"{machine} stream {stream!r} is listed with commits that it doesn't have")
    changes: dict[str, bytes | None] = {}
    keys = source.attachment_keys(machine, stream)
    for key in sorted({*keys, *(target.attachment_keys(machine, stream) if had else ())}):
        if size >= _BATCH_BYTES and changes:
            yield Append(machine, stream, version, stamp, (), changes)
            changes, size = {}, 0
        content = source.attachment(machine, stream, key)
        if not had or content != target.attachment(machine, stream, key):
            changes[key], size = content, size + len(content or b"")
    yield Append(machine, stream, version, stamp, records, changes, wake=head.wake)


def _copy_receipts(source: Reader, target: Store, machine: str, left_out: Set[str | None]) -> None:
    receipts = (each for each in all_receipts(source, machine) if each[0] not in left_out)
    while some := list(islice(receipts, PAGE)):
        spent = target.find([(machine, stream, receipt.command_id) for stream, receipt in some])
        new = defaultdict[str, list[Receipt]](list)
        for (stream, receipt), first in zip(some, spent, strict=True):
            if first is None:
                new[stream].append(receipt)
        pages = target.read_many([(machine, stream, 0) for stream in new], 0)
        batch = [
            Append(machine, stream, page.version, page.stamp, receipts=new[stream])
            for stream, page in zip(new, pages, strict=True)
        ]
        if batch:
            target.append(batch)
