"""How many streams are in each phase.

A store keeps no counts, since that would slow every commit, so counting takes longer as it grows.
A page waits for it only a moment, and if that isn't enough, the next page collects the result.
"""

import time
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Final, TypeAlias

from statekeel.store import Reader, StoreError

Counts: TypeAlias = dict[str, dict[str, int] | StoreError]
"""By machine, and then by phase."""

_SECONDS_A_PAGE: Final = 0.12
_FRESH_SECONDS: Final = 10


class Census:
    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "statekeel-inspector")
        self._latest: Future[tuple[Counts, float]] | None = None

    def take(self, store: Reader, machines: list[str]) -> Counts | None:
        """None if it is still counting."""
        latest = self._latest
        if latest is None or (latest.done() and _is_stale(latest)):
            latest = self._latest = self._thread.submit(_count, store, machines)
        if not wait([latest], _SECONDS_A_PAGE).done:
            return None
        self._latest = None
        return latest.result()[0]


def _is_stale(done: Future[tuple[Counts, float]]) -> bool:
    return done.exception() is not None or time.monotonic() > done.result()[1] + _FRESH_SECONDS


def _count(store: Reader, machines: list[str]) -> tuple[Counts, float]:
    counts: Counts = {}
    for machine in machines:
        try:
            counts[machine] = store.counts(machine)
        except StoreError as error:
            counts[machine] = error
    return counts, time.monotonic()
