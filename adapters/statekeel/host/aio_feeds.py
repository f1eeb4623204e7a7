"""Waiting on a feed in asyncio. A feed that has nothing to read takes no thread."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Final, TypeVar
from weakref import WeakKeyDictionary

from statekeel.host.feeds import Feed

T = TypeVar("T")


class _Waker:
    """Sets one loop's events from other threads, and wakes the loop once for many of them."""

    def __init__(self) -> None:
        self._events, self._is_scheduled = set[asyncio.Event](), False

    def wake(self, loop: asyncio.AbstractEventLoop, event: asyncio.Event) -> None:
        self._events.add(event)
        if not self._is_scheduled:
            self._is_scheduled = True
            with suppress(RuntimeError):  # The loop is closed.
                loop.call_soon_threadsafe(self._set_all)

    def _set_all(self) -> None:
        self._is_scheduled = False
        for _ in range(len(self._events)):
            self._events.pop().set()


_wakers: Final = WeakKeyDictionary[asyncio.AbstractEventLoop, _Waker]()


async def waiting_on(
    feed: Feed[T], on_a_thread: Callable[[Iterator[T]], AsyncIterator[T] | None]
) -> AsyncIterator[T]:
    """The feed's items. `on_a_thread` gives None once the database is closing."""
    loop, woken = asyncio.get_running_loop(), asyncio.Event()
    feed.wake = partial(_wakers.setdefault(loop, _Waker()).wake, loop, woken)
    try:
        while True:
            must_read = feed.must_read
            for item in feed.take():
                yield item
            if must_read:
                if (items := on_a_thread(feed.read())) is None:
                    return
                async for item in items:
                    yield item
            if (seconds := feed.wait_seconds()) is None:
                return
            alarm = loop.call_later(seconds, woken.set)
            try:
                await woken.wait()
            finally:
                alarm.cancel()
            woken.clear()
    finally:
        feed.close()
