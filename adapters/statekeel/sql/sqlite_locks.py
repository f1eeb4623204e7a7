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
from functools import partial
from operator import attrgetter
from typing import Final
from weakref import ref

from statekeel.store.interrupts import Mutex
from statekeel.store.waiting import Locked

# The suffix, first byte and length of each, from SQLite's file format.
_IN_USE: Final = (("", 2**30 + 2, 510), ("-shm", 128, 1))


class InUse:
    """Held for as long as anything refers to it."""

    def __init__(self, path: str) -> None:
        self.handles: list[int] = []
        self._close = partial(list[None], map(os.close, self.handles))
        if sys.platform == "linux":
            for suffix, start, length in _IN_USE:
                self.handles.append(os.open(path + suffix, os.O_RDONLY))
                lock = struct.pack("hhqqi4x", fcntl.F_RDLCK, os.SEEK_SET, start, length, 0)
                try:
                    fcntl.fcntl(self.handles[-1], fcntl.F_OFD_SETLK, lock)
                except BlockingIOError:
                    raise Locked from None

    # It is made of built-ins alone, since an interrupt that landed in a method would be dropped.
    __del__ = property(attrgetter("_close"))


# A process's connections to one file share them, since closing these handles drops locks too.
# A weak dictionary would run a finalizer of its own.
_held: Final = dict[tuple[int, int], ref[InUse]]()
_mutex: Final = Mutex()


def mark_in_use(path: str) -> InUse:
    """For a database that a connection has open in WAL mode. Raises `Locked`."""
    status = os.stat(f"{path}-shm")
    return _mutex.run(_share, path, (status.st_dev, status.st_ino))


def _share(path: str, key: tuple[int, int]) -> InUse:
    for gone in [each for each, held in _held.items() if held() is None]:
        del _held[gone]
    in_use = (_held[key]() if key in _held else None) or InUse(path)
    _held[key] = ref(in_use)
    return in_use
