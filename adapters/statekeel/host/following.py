"""Every commit of a store, in the store's order."""

import time
from collections.abc import Iterator, Set
from typing import Final

from statekeel.host.feeds import Feed
from statekeel.host.jobs import has_command
from statekeel.host.notifier import Notifier
from statekeel.host.results import Followed
from statekeel.store.interface import PAGE, Reader
from statekeel.store.records import Key

_SOONEST_SECONDS, _LATEST_SECONDS = 0.004, 1.0
_INTERNAL: Final = "statekeel."


class Follower:
    """A position, which also moves past the commits that aren't wanted."""

    def __init__(self, store: Reader, after: str, machine: str | None) -> None:
        self._store, self._after, self._machine = store, after or "", machine

    def wants(self, machine: str) -> bool:
        return machine == self._machine if self._machine else not machine.startswith(_INTERNAL)

    def read(self) -> Iterator[Followed]:
        while entries := self._store.follow(self._after, PAGE):
            self._after = entries[-1].position
            for entry in entries:
                if has_command(entry.record) and self.wants(entry.machine):
                    yield Followed(*entry)


class FollowerFeed(Feed[Followed]):
    """A follower that waits for more."""

    def __init__(self, notifier: Notifier, follower: Follower, timeout_ms: float | None) -> None:
        super().__init__(notifier, timeout_ms)
        self._follower, self._told_at, self._growth = follower, time.monotonic(), 1.0
        self._is_closed = False

    def close(self) -> None:
        self._is_closed = True
        self.notifier.unsubscribe(self._tell)

    def _read(self) -> Iterator[Followed]:
        self.notifier.subscribe(self._tell)
        if self._is_closed:  # Its task was cancelled just as this thread began.
            self.close()
        for followed in self._follower.read():
            self._growth = 8.0
            yield followed

    def _tell(self, streams: Set[Key] | None) -> None:
        if streams is None or any(self._follower.wants(machine) for machine, _ in streams):
            self._told_at, self._growth = time.monotonic(), 1.0
            self.wake()

    def _interval(self, now: float) -> float:
        # PostgreSQL holds a commit back until older transactions end, and gives no hint of that.
        return min(max((now - self._told_at) * self._growth, _SOONEST_SECONDS), _LATEST_SECONDS)
