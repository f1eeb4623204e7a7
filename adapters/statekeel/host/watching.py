"""One stream's commits as they land.

A watcher first reads for itself until it is up to date, and then joins the database's `Watchers`.
From then on one query serves all whose streams have changed, and puts the commits in their inboxes.
Whatever is unusual, such as a slow consumer or an error, sends that watcher back to reading alone.
"""

import math
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from typing import Final, Protocol, TypeVar

from statekeel.host.feeds import Feed
from statekeel.host.notifier import Notifier
from statekeel.store.errors import Busy, HistoryChanged
from statekeel.store.forking import PerProcess
from statekeel.store.interface import PAGE, PAGE_BYTES, size_of
from statekeel.store.interrupts import Mutex
from statekeel.store.records import Key, Page, Record

T = TypeVar("T")

_RETRY_SECONDS: Final = 0.05
_BYTES_A_RECORD: Final = 300


class Watching(Protocol):
    """What `Watchers` needs of a watcher."""

    key: Key
    version: int
    wake: Callable[[], object]
    joined: "Watchers | None"

    def offer(self, page: Page, size: int) -> bool: ...


class Watchers:
    """One process's watchers that are up to date. Its queries run on the notifier's thread."""

    def __init__(self, notifier: Notifier) -> None:
        self._notifier, self._mutex = notifier, Mutex()
        self._by_stream: dict[Key, set[Watching]] = {}

    def join(self, watcher: Watching) -> None:
        def join() -> None:
            watcher.joined = self
            self._by_stream.setdefault(watcher.key, set()).add(watcher)

        self._mutex.run(join)
        self._notifier.subscribe(self._serve)
        self._notifier.hint(watcher.key)  # A commit may have landed since its own read.

    def leave(self, watcher: Watching) -> None:
        def leave() -> None:
            watcher.joined = None
            (others := self._by_stream.get(watcher.key, set())).discard(watcher)
            if not others:
                self._by_stream.pop(watcher.key, None)
            if not self._by_stream:
                self._notifier.unsubscribe(self._serve)

        self._mutex.run(leave)

    def _serve(self, streams: Set[Key] | None) -> None:
        wanted = defaultdict[tuple[str, str, int], list[Watching]](list)
        for key in list(self._by_stream) if streams is None else streams:
            for watcher in list(self._by_stream.get(key, ())):
                wanted[(*key, watcher.version)].append(watcher)
        if self._notifier.is_closed:
            for watchers in wanted.values():
                for watcher in watchers:
                    watcher.wake()
        elif wanted:
            self._read_for(wanted)

    def _read_for(self, wanted: dict[tuple[str, str, int], list[Watching]]) -> None:
        try:
            pages = self._notifier.store.read_many(list(wanted), PAGE)
        except Exception as error:
            for (machine, stream, _), watchers in wanted.items():
                if isinstance(error, Busy):
                    self._notifier.hint((machine, stream))
                else:  # It may be one stream's fault. Its own watchers will meet it again.
                    self._send_back(watchers)
            return
        for ((machine, stream, after), watchers), page in zip(wanted.items(), pages, strict=True):
            if after + len(page.records) < page.version:
                if not page.records:  # The other streams used up the query's limit of bytes.
                    self._send_back(watchers)
                    continue
                self._notifier.hint((machine, stream))
            size = sum(map(size_of, page.records)) + _BYTES_A_RECORD * len(page.records)
            self._send_back([each for each in watchers if not each.offer(page, size)])

    def _send_back(self, watchers: Iterable[Watching]) -> None:
        for watcher in watchers:
            self.leave(watcher)
            watcher.wake()


class Watcher(Feed[T]):
    """It gives what `convert` makes of each commit past version `after`."""

    def __init__(
        self,
        notifier: Notifier,
        watchers: PerProcess[Watchers],
        key: Key,
        after: int,
        convert: Callable[[Record], Iterable[T]],
        timeout_ms: float | None,
    ) -> None:
        super().__init__(notifier, timeout_ms)
        self._watchers, self.key, self._convert = watchers, key, convert
        self.version = after
        """The last that it has read or been offered."""
        self._stamp: int | None = None
        self.joined: Watchers | None = None
        self._inbox = deque[tuple[Sequence[Record], int]]()
        # Two counts, so that each is changed by only one thread.
        self._offered_bytes = self._taken_bytes = 0
        self._is_closed = False

    @property
    def must_read(self) -> bool:
        return self.joined is not self._watchers.get()  # A forked child has to join its own.

    def offer(self, page: Page, size: int) -> bool:
        """Put the page in its inbox, unless that is full or the page is of another history."""
        if page.continues != self._stamp or self._offered_bytes - self._taken_bytes > PAGE_BYTES:
            return False
        if page.records:
            self.version, self._stamp = page.records[-1].version, page.records[-1].stamp
            self._offered_bytes += size
            self._inbox.append((page.records, size))
            self.wake()
        return True

    def close(self) -> None:
        self._is_closed = True
        self._watchers.get().leave(self)

    def _in_hand(self) -> Iterator[T]:
        for _ in range(len(self._inbox)):
            records, size = self._inbox.popleft()
            self._taken_bytes += size
            for record in records:
                yield from self._convert(record)

    def _read(self) -> Iterator[T]:
        while True:
            page = self.notifier.store.read(*self.key, self.version, PAGE)
            if page.continues is None or self._stamp not in (None, page.continues):
                raise HistoryChanged(
                    f"{self.key[0]} stream {self.key[1]!r} lacks the version {self.version} that "
                    "was seen, as after an erasure or a restore; watch it again from 0"
                )
            self._stamp = page.continues
            for record in page.records:
                self.version, self._stamp = record.version, record.stamp
                yield from self._convert(record)
            if self.version == page.version:
                break
        self._watchers.get().join(self)
        if self._is_closed:  # Its task was cancelled while this thread was reading.
            self.close()

    def _interval(self, now: float) -> float:
        return _RETRY_SECONDS if self.must_read else math.inf
