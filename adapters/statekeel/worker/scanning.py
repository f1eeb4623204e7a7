"""Finding the streams that may have something due, from the store's index of waking times.

The index is only a hint. The worker always asks the machine, so an early entry does no harm.

Scans are paced by `ticks`, milliseconds that only ever go forward, since the store's clock may
jump, or in a test stand still.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Final

from attrs import define

from statekeel.core.machine import AnyMachine
from statekeel.host.jobs import is_newer, wake_tag
from statekeel.store.interface import Store
from statekeel.store.records import Head
from statekeel.worker.claims import Place

_PAGE: Final = 256
_KNOWN_HEADS_A_MS: Final = 20
"""After a pass, a scan pauses 1 ms for this many streams that it read and knew already."""
_DEPLOY_PAUSE_MS: Final = 1_000


@define(eq=False)
class Scan(ABC):
    """Goes through some of one machine's streams, a page at a time, again and again."""

    store: Store
    machine: AnyMachine
    next_ms: int | None = None
    """The earliest waking time that was still to come, at the last pass."""
    has_jobs_to_come: bool = False
    quiet_passes: int = 0
    """How many passes in a row have found nothing new."""
    _is_wanted: bool = True
    _in_pass: bool = False
    _rest_until: int = 0
    _seen: int = 0
    _news: int = 0

    def ask(self) -> None:
        """Something may have changed, so it is to make another pass."""
        self._is_wanted = True

    def wait_ms(self, at_ms: int, ticks: int) -> int | None:
        """How long until it has a page to read, unless it is asked first."""
        if self._in_pass:
            return 0
        due_ms = at_ms if self._is_wanted else self.next_ms
        return None if due_ms is None else max(due_ms - at_ms, self._rest_until - ticks, 0)

    def read(self, at_ms: int, ticks: int, is_news: Callable[[Place, int], bool]) -> list[Head]:
        """The streams in the next page that need looking at."""
        if not self._in_pass:
            self._is_wanted, self._in_pass, self._seen, self._news = False, True, 0, 0
        heads, is_last = self._page(at_ms)
        news = [head for head in heads if is_news((self.machine, head.stream), head.stamp)]
        self._seen, self._news = self._seen + len(heads), self._news + len(news)
        if is_last:
            self._in_pass, self._rest_until = False, ticks + self._rest_ms()
            self.quiet_passes = 0 if self._news else self.quiet_passes + 1
        return news

    @property
    def is_quiet(self) -> bool:
        """Whether two passes in a row have found nothing.

        One isn't enough, since a commit can move a stream to a part that the pass has already read.
        """
        return self.quiet_passes >= 2 and not self._in_pass

    def _rest_ms(self) -> int:
        return (self._seen - self._news) // _KNOWN_HEADS_A_MS

    @abstractmethod
    def _page(self, at_ms: int) -> tuple[Sequence[Head], bool]:
        """The next heads, and whether they are the last of a pass."""


@define(eq=False, kw_only=True)
class WakingScan(Scan):
    """The streams whose time has come: those with jobs if `busy`, or else those with timers."""

    busy: bool
    _after: tuple[int, str] | None = None

    def _page(self, at_ms: int) -> tuple[Sequence[Head], bool]:
        heads, next_ms = self.store.waking(self.machine.name, self.busy, at_ms, self._after, _PAGE)
        is_last = len(heads) < _PAGE
        self._after = None if is_last else (heads[-1].wake.at_ms or 0, heads[-1].stream)
        self.next_ms, self.has_jobs_to_come = next_ms, self.busy and next_ms is not None
        return heads, is_last


@define(eq=False)
class DeployScan(Scan):
    """The streams whose waking times other code worked out. This code may want them earlier."""

    _tags: list[str] | None = None
    _after: str = ""
    _passes: int = 0
    _passes_with_news: int = 0

    @property
    def is_quiet(self) -> bool:
        # Old hosts may go on writing, so no pass may ever be empty. One whole pass is enough.
        return self._passes > 0

    def _page(self, at_ms: int) -> tuple[Sequence[Head], bool]:
        machine, own = self.machine, wake_tag(self.machine)
        if self._tags is None:
            tags = self.store.tags(machine.name)
            self._tags = [tag for tag in tags if tag != own and not is_newer(tag, machine)]
        heads: Sequence[Head] = []
        if self._tags:
            heads = self.store.heads(machine.name, None, self._after, _PAGE, tag=self._tags[-1])
            self._after = heads[-1].stream if len(heads) == _PAGE else ""
            if not self._after:
                self._tags.pop()
        if self._tags:
            return heads, False
        self._tags, self._passes = None, self._passes + 1
        return heads, True

    def _rest_ms(self) -> int:
        # While two versions run side by side, each rewrites the waking times that the other has
        # stored. So that they still get work done, the pause grows with each pass that finds some.
        self._passes_with_news = self._passes_with_news + 1 if self._seen else 0
        return _DEPLOY_PAUSE_MS + self._seen * min(max(self._passes_with_news - 1, 0), 10) // 4


@define(eq=False, kw_only=True)
class NamedScan(Scan):
    """The given streams alone."""

    names: Sequence[str]
    _start: int = 0

    def _page(self, at_ms: int) -> tuple[Sequence[Head], bool]:
        names, tag = self.names[self._start : self._start + _PAGE], wake_tag(self.machine)
        found = self.store.heads_of(self.machine.name, names)
        if self._start == 0:
            self.next_ms, self.has_jobs_to_come = None, False
        due = []
        for head in (found[name] for name in names if name in found):
            wake_ms = head.wake.at_ms
            if head.wake.tag != tag or (wake_ms is not None and wake_ms <= at_ms):
                due.append(head)
            elif wake_ms is not None:
                self.next_ms = min(wake_ms, self.next_ms or wake_ms)
                self.has_jobs_to_come = self.has_jobs_to_come or head.wake.busy
        self._start = self._start + _PAGE if self._start + _PAGE < len(self.names) else 0
        return due, self._start == 0
