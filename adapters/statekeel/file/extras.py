"""The files beside the log. Attachments can be deleted and snapshots rebuilt, so neither is in it.

They are named by numbers alone, so users' text never becomes a path. The caller holds the lock.
"""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO
from zlib import crc32

from msgspec import Raw

from statekeel.file.lines import SNAPSHOT_FILE, Blob, SnapshotFile, parse, seal, unseal
from statekeel.store.disk import keep_owner, open_private, sync, sync_folder
from statekeel.store.index import Index
from statekeel.store.interface import NO_LIFE, Snapshot


class Extras:
    def __init__(self, folder: str) -> None:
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
        content = _read(self._attachments / blob.name)
        return content if content is not None and crc32(content) == blob.checksum else None

    def discard(self, blobs: Iterable[Blob]) -> None:
        for blob in blobs:
            with suppress(OSError):  # The commit stands, and a later sweep will get it.
                (self._attachments / blob.name).unlink()

    def snapshot(self, life: int) -> Snapshot | None:
        text = (_read(self._snapshots / str(life)) or b"").strip()
        saved = None if unseal(text, life) is None else parse(text, SNAPSHOT_FILE)
        if saved is None:
            return None
        return Snapshot(life, saved.version, saved.fingerprint, bytes(saved.state))

    def save_snapshot(self, snapshot: Snapshot) -> None:
        life, version, fingerprint, state = snapshot
        with _create(self._snapshots / str(life)) as file:
            file.write(seal(SnapshotFile(version, fingerprint, Raw(state)), life)[0])

    def sweep(self, index: Index[Blob]) -> None:
        """Delete what a crash or an erasure has left.

        A file's name starts with the position of a commit, so only streams that have files are
        looked at.
        """
        for folder in (self._attachments, self._snapshots):
            paths = list(folder.glob("[0-9]*"))
            starts = (re.findall("[0-9]+", path.name)[0] for path in paths)
            owners = {held.life: held for held in (index.stream_at(int(each)) for each in starts)}
            if folder == self._snapshots:
                wanted = {str(life) for life in owners if life != NO_LIFE}
            else:
                wanted = {
                    blob.name for held in owners.values() for blob in held.attachments.values()
                }
            doomed = [path for path in paths if path.name not in wanted]
            for path in doomed:
                path.unlink()
            if doomed:
                sync_folder(str(folder))


def _read(path: Path) -> bytes | None:
    return path.read_bytes() if path.exists() else None


def _create(path: Path) -> BinaryIO:
    if not path.parent.exists():
        path.parent.mkdir(0o700)
        keep_owner(str(path.parent))
    return open(path, "wb", opener=open_private)
