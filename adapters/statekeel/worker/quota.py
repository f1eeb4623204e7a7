"""How many more attempts a round may start: in all, and of each kind under its limits."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Final

from statekeel.core.limits import LIMITS, Hold, Limit, Share, Usage, Use, stream_of
from statekeel.host import Batch
from statekeel.worker.settings import Settings

_NO_LIMIT: Final = Limit()


class Quota:
    """`running` has the worker's attempts of each kind that go on past this round."""

    def __init__(
        self, batch: Batch, settings: Settings, room: int, running: Mapping[type, int]
    ) -> None:
        self._batch, self._settings, self.room, self._running = batch, settings, room, running
        self._left: dict[type, int] = {}
        self._started = Counter[type]()
        self.closed: dict[type, int] = {}
        """The kinds that are at their limits, each with a time before which it stays so."""

    def hold(self, kind: type, until_ms: int) -> None:
        self._batch.execute(LIMITS, stream_of(kind), Hold(until_ms))

    def has_room(self, kind: type) -> bool:
        if not self.room or kind in self.closed:
            return False
        if self._left.get(kind):
            return True
        (usage, at_ms), limit = self._usage(kind), self._settings.limits.get(kind, _NO_LIMIT)
        if kind not in self._left:
            holder, running = self._settings.holder, self._running.get(kind, 0)
            self._left[kind] = usage.room(limit, holder, running, self.room, at_ms)
        if not self._left[kind]:
            self.closed[kind] = usage.closed_until(limit, at_ms)
        return kind not in self.closed

    def take(self, kind: type) -> None:
        self.room -= 1
        self._left[kind] -= 1
        self._started[kind] += 1

    def record(self, touched: Iterable[type]) -> None:
        """Tells the other workers what this one now has of each limited kind."""
        settings = self._settings
        for kind in dict.fromkeys((*touched, *self._started)) if settings.limits else ():
            limit, started = settings.limits.get(kind, _NO_LIMIT), self._started[kind]
            if limit.at_once or (limit.starts and started):
                at_ms = self._usage(kind)[1]
                running = self._running.get(kind, 0) + started if limit.at_once else 0
                share = Share(settings.holder, running, at_ms + settings.lease_ms)
                use = Use(share, started if limit.starts else 0, limit.per_ms, at_ms)
                self._batch.execute(LIMITS, stream_of(kind), use)

    def _usage(self, kind: type) -> tuple[Usage, int]:
        editor = self._batch._editor(LIMITS, stream_of(kind))
        return editor.draft.state, editor.at_ms
