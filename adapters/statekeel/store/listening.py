"""Hearing that a store may have changed, without asking it again and again.

A store that can give such hints has a method `listen() -> Listener`. One that hasn't is polled.
"""

import os
import sys
from contextlib import suppress
from typing import Final, Protocol

# From inotify(7): the file is written to, loses a link, is deleted or is moved.
_EVENTS: Final = 0x2 | 0x4 | 0x400 | 0x800


class Listener(Protocol):
    """A source of hints, for one thread. No method raises.

    A hint may come before its commit can be read, or for no commit at all, and it may be lost.
    """

    def arm(self) -> int | None:
        """Ask for hints. Returns a descriptor that one makes readable, or None if none can come."""

    def disarm(self) -> None:
        """Spare writers the cost of hints, until `arm` is called again."""

    def drain(self) -> None:
        """Discard the hints that have come."""

    def close(self) -> None:
        """Let go of what it holds."""


class FileListener:
    """Hears of writes to a file, from Linux's inotify. It asks nothing of the writers."""

    def __init__(self, path: str) -> None:
        self._path, self._handle = os.fsencode(path), -1
        with suppress(ImportError):  # Python can be built without ctypes.
            if sys.platform == "linux":
                from ctypes import CDLL  # It is slow to import.

                self._libc = CDLL(None)
                # This fails if the user has too many already, and the store is then polled.
                self._handle = self._libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)

    def arm(self) -> int | None:
        if self._handle < 0:
            return None
        # It is added each time, since another file may have taken the path.
        watch = self._libc.inotify_add_watch(self._handle, self._path, _EVENTS)
        return self._handle if watch >= 0 else None

    def disarm(self) -> None:
        pass  # The system merges the hints that nobody has read into one.

    def drain(self) -> None:
        with suppress(BlockingIOError):
            os.read(self._handle, 65_536)

    def close(self) -> None:
        if self._handle >= 0:
            os.close(self._handle)
