"""Files that are private, that a power cut can't take away, and that processes lock."""

import fcntl
import os
from typing import Final

from statekeel.store.interrupts import Ignoring, Mutex
from statekeel.store.waiting import Locked

_creating: Final = Mutex()


class FileLock:
    """Keeps other processes out, for one thread at a time. The system frees it at a death."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._handle: int | None = None

    def take(self) -> None:
        """Raises `Locked` at once if another has it."""
        if self._handle is None:
            self._handle = os.open(self._path, os.O_RDONLY)
        try:
            fcntl.flock(self._handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise Locked from None

    def is_in_place(self) -> bool:
        """Whether the file that was locked still has the path."""
        return self._handle is not None and os.path.samestat(
            os.fstat(self._handle), os.stat(self._path)
        )

    def release(self) -> None:
        """It does nothing unless the lock is held."""
        if self._handle is not None:
            fcntl.flock(self._handle, fcntl.LOCK_UN)

    def close(self) -> None:
        """Release it. When it is next taken, that is on whichever file has the path by then."""
        self.release()
        handle, self._handle = self._handle, None
        if handle is not None:
            os.close(handle)


def sync(handle: int) -> None:
    if hasattr(fcntl, "F_FULLFSYNC"):  # On macOS a plain fsync doesn't reach the disk.
        fcntl.fcntl(handle, fcntl.F_FULLFSYNC)
    else:
        os.fsync(handle)


def sync_folder(path: str) -> None:
    handle = os.open(path, os.O_RDONLY)
    try:
        sync(handle)
    finally:
        os.close(handle)


def open_private(path: str, flags: int) -> int:
    """An `opener` for new files."""
    handle = os.open(path, flags | os.O_NOFOLLOW, 0o600)
    keep_owner(path)
    return handle


def keep_owner(path: str) -> None:
    """What root adds to a service's folder must stay the service's, or it is locked out."""
    if os.geteuid() == 0:
        folder = os.stat(os.path.dirname(path))
        os.chown(path, folder.st_uid, folder.st_gid, follow_symlinks=False)


def create_private(path: str, *, folder: bool = False) -> None:
    """Make an empty file or folder, and the folders above it, unless it exists."""
    parent = os.path.dirname(path)
    if not os.path.exists(parent):
        create_private(parent, folder=True)
    try:
        if folder:
            os.mkdir(path, 0o700)
        else:
            # Closing any handle on a database drops the process's locks on it. So this never opens
            # one that exists, and no other thread is told that it does until the handle is closed.
            _creating.run(lambda: os.close(os.open(path, os.O_CREAT | os.O_EXCL, 0o600)))
    except FileExistsError:
        return
    sync_folder(parent)


def make_private(path: str) -> None:
    """Take a file that anyone may use back to its owner. One that is a group's stays so."""
    with Ignoring(OSError):  # It may be absent, or another user's.
        if os.stat(path).st_mode & 0o007:
            os.chmod(path, 0o600)
