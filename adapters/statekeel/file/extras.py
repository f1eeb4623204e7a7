"""The files beside the log. Attachments can be deleted and snapshots rebuilt, so neither is in it.

They are named by numbers alone, so users' text never becomes a path. A stream's snapshots share one
file, named for the position of its first commit. The caller holds the lock.
"""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO
from zlib import crc32

from msgspec import Raw

from statekeel.file.lines import SNAPSHOT_LINE, Blob, SnapshotLine, parse, seal, unseal
from statekeel.store.disk import keep_owner, open_private, sync, sync_folder
from statekeel.store.errors import Damaged
from statekeel.store.index import Index, IndexedStream
from statekeel.store.interface import SNAPSHOTS_KEPT
from statekeel.store.interrupts import Ignoring
from statekeel.store.records import Snapshot


class Extras:
    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._attachments, self._snapshots = Path(folder, "attachments"), Path(folder, "snapshots")

    def put(self, position: int, number: int, content: bytes) -> Blob:
        """Durable once `settle` has been called."""
        blob = Blob(position, number, crc32(content))
        with _create(self._attachments / blob.name) as file:
            file.write(content)
            file.flush()
            sync(file.fileno())
        return blob

    def settle(self) -> None:
        for folder in (self._attachments, self._attachments.parent):
            sync_folder(str(folder))

    def get(self, blob: Blob) -> bytes | None:
        """None if it is lost or altered."""
        content = _read(f"{self._attachments}/{blob.name}")
        return content if content is not None and crc32(content) == blob.checksum else None

    def lost(self, machine: str, stream: str, key: str, blob: Blob) -> Damaged:
        place = f"{self._folder}: {machine} stream {stream!r}"
        return Damaged(f"{place}: attachment {key!r} ({blob.name}) is lost or altered")

    def discard(self, blobs: Iterable[Blob]) -> None:
        for blob in blobs:
            with Ignoring(OSError):  # The commit stands, and a later sweep will get it.
                (self._attachments / blob.name).unlink()

    def snapshot(self, held: IndexedStream[Blob], fingerprint: str) -> Snapshot | None:
        for saved in self._snapshots_at(held.positions[0]) if held.records else ():
            if saved.fingerprint == fingerprint:
                state = bytes(saved.state)
                return Snapshot(held.life, saved.version, saved.stamp, fingerprint, state)
        return None

    def save_snapshot(self, held: IndexedStream[Blob], snapshot: Snapshot) -> None:
        _, version, stamp, fingerprint, state = snapshot
        first = held.positions[0]
        others = [each for each in self._snapshots_at(first) if each.fingerprint != fingerprint]
        kept = [SnapshotLine(version, fingerprint, Raw(state), stamp), *others][:SNAPSHOTS_KEPT]
        with _create(self._snapshots / str(first)) as file:
            file.writelines([seal(each, first)[0] for each in kept])

    def check_log_is_whole(self, index: Index[Blob]) -> None:
        """A log that has lost its end looks sound by itself, but later files may give it away."""
        lost = f"{self._folder}: log.jsonl has lost its end"
        for name in filter(str.isdecimal, _numbered(self._snapshots)):
            if self._is_of_a_later_commit(int(name), index):
                raise Damaged(
                    f"{lost}, since snapshots/{name} is of a later commit. Restore a backup, or if "
                    "this log is the one that you want, delete the folder snapshots"
                )
        # A crash can leave attachments of a commit that never was, but those it replaced stay too.
        present = _numbered(self._attachments)
        later = [name for name in present if _position_in(name) >= len(index.log)]
        if later and not present.issuperset(_attachment_names(index)):
            raise Damaged(
                f"{lost}, since attachments/{min(later)} is of a later commit, and one that it "
                "needs is gone. Restore a backup of the whole folder"
            )

    def sweep(self, index: Index[Blob]) -> None:
        """Delete what a crash or an erasure has left."""
        streams = index.streams.values()
        _keep_only(self._attachments, _attachment_names(index))
        _keep_only(self._snapshots, (str(s.positions[0]) for s in streams if s.records))

    def _is_of_a_later_commit(self, first: int, index: Index[Blob]) -> bool:
        if first >= len(index.log):
            commits = 0
        elif isinstance(slot := index.log[first], tuple):
            commits = len(index.stream(slot[0], slot[1]).records)
        else:
            return False  # Its stream was erased, and a crash came before the sweep.
        return any(saved.version > commits for saved in self._snapshots_at(first))

    def _snapshots_at(self, first: int) -> list[SnapshotLine]:
        lines = map(bytes.strip, (_read(f"{self._snapshots}/{first}") or b"").splitlines())
        found = [parse(line, SNAPSHOT_LINE) for line in lines if unseal(line, first) is not None]
        return [each for each in found if each]


def _attachment_names(index: Index[Blob]) -> Iterable[str]:
    return (blob.name for held in index.streams.values() for blob in held.attachments.values())


def _position_in(name: str) -> int:
    position = name.partition("-")[0]
    return int(position) if position.isdecimal() else 0


def _keep_only(folder: Path, wanted: Iterable[str]) -> None:
    present = _numbered(folder)
    if doomed := present and present.difference(wanted):
        for name in doomed:
            (folder / name).unlink()
        sync_folder(str(folder))


def _numbered(folder: Path) -> set[str]:
    try:
        return {name for name in os.listdir(folder) if name[0].isdecimal()}
    except FileNotFoundError:
        return set()


def _read(path: str) -> bytes | None:
    try:
        with open(path, "rb", 0) as file:
            return file.read()
    except FileNotFoundError:
        return None


def _create(path: Path) -> BinaryIO:
    if not os.access(path.parent, os.F_OK):
        path.parent.mkdir(0o700)
        keep_owner(str(path.parent))
    return open(path, "wb", opener=open_private)
