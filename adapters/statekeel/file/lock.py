"""The lock that keeps other processes out of a store's folder."""

import fcntl
import os

from statekeel.store.waiting import wait_until


class FolderLock:
    """For one thread at a time. The system frees it if the process dies."""

    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._handle: int | None = None

    def __enter__(self) -> None:
        if not self._try():
            wait_until(self._try, self._folder)

    def __exit__(self, *error: object) -> None:
        assert self._handle is not None
        fcntl.flock(self._handle, fcntl.LOCK_UN)

    def close(self) -> None:
        """It can be taken again afterwards."""
        if self._handle is not None:
            os.close(self._handle)
            self._handle = None

    def _try(self) -> bool:
        if self._handle is None:
            self._handle = os.open(self._folder, os.O_RDONLY | os.O_DIRECTORY)
        try:
            fcntl.flock(self._handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        return True
