"""Locks that outlast the closing of some other handle on a SQLite file.

SQLite uses POSIX locks, and a process loses all of those on a file when it closes *any* handle on
it, as `shutil.copytree` does. Another process then believes that it is alone, and deletes or resets
the write-ahead log under this one. So the two locks that say "in use" are taken a second time, as
open file description locks, which belong to their own handle. Only Linux has these.
"""

import fcntl
import os
import struct
import sys
from typing import Final
from weakref import WeakValueDictionary

from statekeel.store.interrupts import Mutex
from statekeel.store.waiting import Locked

# The suffix, first byte and length of each, from SQLite's file format.
_IN_USE: Final = (("", 2**30 + 2, 510), ("-shm", 128, 1))


class InUse:
    """Held for as long as anything refers to it."""

    def __init__(self, path: str) -> None:
        self.handles: list[int] = []
        if sys.platform == "linux":
            for suffix, start, length in _IN_USE:
                self.handles.append(os.open(path + suffix, os.O_RDONLY))
                lock = struct.pack("hhqqi4x", fcntl.F_RDLCK, os.SEEK_SET, start, length, 0)
                try:
                    fcntl.fcntl(self.handles[-1], fcntl.F_OFD_SETLK, lock)
                except BlockingIOError:
                    raise Locked from None

    def __del__(self) -> None:
        for handle in self.handles:
            os.close(handle)


# A process's connections to one file share them, since closing these handles drops locks too.
_held: Final = WeakValueDictionary[tuple[int, int], InUse]()
_mutex: Final = Mutex()


def mark_in_use(path: str) -> InUse:
    """For a database that a connection has open in WAL mode. Raises `Locked`."""
    status = os.stat(f"{path}-shm")
    key = (status.st_dev, status.st_ino)
    return _mutex.run(lambda: _held.get(key) or _held.setdefault(key, InUse(path)))
