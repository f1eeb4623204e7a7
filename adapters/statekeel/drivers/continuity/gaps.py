"""Gaps that the store was in no state to record, when it failed to store their messages.

Until a gap is recorded, other processes take the history for whole. So a thread tries again until
the store is back, and there is a last try when the database is closed or the process ends.
"""

import atexit
import os
import threading
from typing import Final

from statekeel import continuity, host
from statekeel.continuity import MACHINE, State
from statekeel.continuity.identity import Stem, message_of, record_ids
from statekeel.store import StoreError

_FIRST_WAIT_SECONDS: Final = 0.02
_LONGEST_WAIT_SECONDS: Final = 1.0


class Gaps:
    def __init__(self, db: host.Database) -> None:
        self._db, self._tasks = db, db.repository(MACHINE)
        self._owed: dict[tuple[str, str], list[Stem]] = {}  # By task and command id.
        self._recording, self._starting = threading.Lock(), threading.Lock()
        self._closing = threading.Event()
        self._retrying: threading.Thread | None = None
        self._has_last_try = False

    def leave(self, task: str, stems: list[Stem]) -> None:
        """Record that these messages were lost: now if the store allows, and otherwise soon."""
        self._owed[task, f"gap/{os.urandom(8).hex()}"] = stems
        try:
            self.record(task)
        except StoreError:
            self._keep_trying()

    def record(self, task: str) -> None:
        """Record what this task is owed. Raises `StoreError` if the store still fails."""
        for key, stems in self._owed.copy().items():
            if key[0] != task:
                continue
            with self._recording:
                # A task that has opted out takes no gap, so it stays owed until the task is back.
                if key in self._owed and (state := self._tasks.get(task)).consent != "opted_out":
                    self._tasks.execute(
                        task, _failure(state, stems), command_id=key[1], retryable=True
                    )
                    del self._owed[key]

    def forget(self, task: str) -> None:
        for key in self._owed.copy():
            if key[0] == task:
                with self._recording:
                    self._owed.pop(key, None)

    def _keep_trying(self) -> None:
        with self._starting:
            if not self._has_last_try:
                self._has_last_try = True
                self._db.before_close(self._last_try)
                atexit.register(self._last_try)
            if not (self._retrying and self._retrying.is_alive()):
                self._retrying = threading.Thread(target=self._retry, daemon=True)
                self._retrying.start()

    def _retry(self) -> None:
        wait = _FIRST_WAIT_SECONDS
        while not self._closing.wait(wait):
            tried = set(self._owed.copy())
            if self._record_all():
                with self._starting:
                    if tried.issuperset(self._owed.copy()):
                        self._retrying = None
                        return
            wait = min(2 * wait, _LONGEST_WAIT_SECONDS)

    def _last_try(self) -> None:
        atexit.unregister(self._last_try)
        self._closing.set()
        self._record_all()

    def _record_all(self) -> bool:
        """Tells whether the store took them. One task's damage mustn't hold up another's gap."""
        is_back = True
        for task in {task for task, _ in self._owed.copy()}:
            try:
                self.record(task)
            except StoreError:
                is_back = False
        return is_back


def _failure(state: State, stems: list[Stem]) -> continuity.FailCapture:
    """A note may cite a later part of a long message, which is lost with the first."""
    ids = record_ids(state.archive, stems)
    sources = (source for note in state.notes for source in note.sources)
    parts = [source for source in sources if source not in ids and message_of(source) in ids]
    return continuity.FailCapture((*ids, *parts))
