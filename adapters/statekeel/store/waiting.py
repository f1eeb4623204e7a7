"""Bounded waiting for other processes."""

import time
from collections.abc import Callable
from itertools import count

from statekeel.store.errors import Busy

BUSY_SECONDS = 30.0


class Patience:
    """Called after each failed try, from 0: sleeps, and tells whether to try again.

    It never sleeps long, or a writer that has waited would starve behind those that haven't.
    """

    def __call__(self, tries: int) -> bool:
        if tries == 0:
            self._deadline = time.monotonic() + BUSY_SECONDS
        # The clock's low digits keep rivals from retrying in step.
        time.sleep(min(tries + 1, 20) * (time.monotonic_ns() % 997) / 5e6)
        return time.monotonic() < self._deadline


def wait_until(attempt: Callable[[], bool], place: str) -> None:
    patience = Patience()
    for tries in count():
        if attempt():
            return
        if not patience(tries):
            raise busy(place)


def busy(place: str) -> Busy:
    return Busy(f"{place}: other writers held it for {BUSY_SECONDS:g} seconds")
