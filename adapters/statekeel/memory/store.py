from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from threading import Lock

from statekeel.store.index import Index, IndexedReads
from statekeel.store.interface import NO_LIFE, Append, Snapshot, new_identity


class MemoryStore(IndexedReads[bytes]):
    """See `Store`. It keeps every promise but durability and sharing between processes."""

    created = False

    def __init__(self) -> None:
        self.identity = new_identity()
        self._lock = Lock()
        self._index = Index[bytes]()
        self._snapshots: dict[int, Snapshot] = {}

    @contextmanager
    def _current(self) -> Iterator[Index[bytes]]:
        with self._lock:
            yield self._index

    def append(self, batch: Sequence[Append]) -> list[int]:
        with self._lock:
            self._index.admit(batch)
            return [self._index.add(a.machine, a.stream, a.records, a.attachments) for a in batch]

    def attachment(self, machine: str, stream: str, key: str) -> bytes | None:
        with self._lock:
            return self._index.stream(machine, stream).attachments.get(key)

    def snapshots(self, machine: str, streams: Sequence[str]) -> dict[str, Snapshot]:
        with self._lock:
            lives = {stream: self._index.stream(machine, stream).life for stream in streams}
            return {s: saved for s, life in lives.items() if (saved := self._snapshots.get(life))}

    def save_snapshot(self, machine: str, stream: str, snapshot: Snapshot) -> None:
        with self._lock:
            if self._index.stream(machine, stream).life == snapshot.life:
                self._snapshots[snapshot.life] = snapshot

    def erase(self, machine: str, stream: str) -> bool:
        with self._lock:
            life = self._index.stream(machine, stream).life
            if life != NO_LIFE:
                self._index.remove(machine, stream)
                self._snapshots.pop(life, None)
            return life != NO_LIFE

    def check(self) -> list[str]:
        return []

    def close(self) -> None:
        pass
