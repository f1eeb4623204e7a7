"""Making files that are private, and that a power cut can't take away."""

import fcntl
import os
from threading import Lock
from typing import Final

_creating: Final = Lock()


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
            with _creating:
                os.close(os.open(path, os.O_CREAT | os.O_EXCL, 0o600))
    except FileExistsError:
        return
    sync_folder(parent)
