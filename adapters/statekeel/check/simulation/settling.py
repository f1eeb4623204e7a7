"""Waiting for a run to come to rest, and telling why if it doesn't."""

from collections.abc import Callable, Iterator
from typing import Final

from statekeel.check.simulation.monitor import Monitor
from statekeel.check.simulation.stage import Stage
from statekeel.check.simulation.story import RuleBroken, name_of
from statekeel.core import Job, Send, Timer
from statekeel.core.due import Due
from statekeel.store.records import Key

_STUCK_MS: Final = 40 * 86_400_000
"""No limit holds work back for longer, not even a monthly one."""
_OVERSTAY_MS: Final = 60_000
_LEAST_MOVES, _MOVES_A_DUE = 500, 50


class Settling:
    """Only the machines that workers serve count, and only timers up to `horizon_ms`."""

    def __init__(self, stage: Stage, monitor: Monitor, horizon_ms: int) -> None:
        self._stage, self._monitor, self._horizon_ms = stage, monitor, horizon_ms
        self._last: Key | None = None

    def usual_moves(self) -> int:
        return max(_LEAST_MOVES, _MOVES_A_DUE * sum(1 for _ in self._pending()))

    def wait(self, moves: int, is_done: Callable[[], bool]) -> RuleBroken | None:
        """Returns at rest, or with what is wrong. `is_done` says whether the clients are."""
        stage, monitor = self._stage, self._monitor
        most, seen, since_ms, timers = monitor.moves + moves, -1, 0, monitor.done["timers"]
        while True:
            now_ms = stage.now_ms()
            if monitor.moves != seen:
                seen, since_ms = monitor.moves, now_ms
            if found := self._first_pending():
                if seen > most:
                    return self._endless(moves, timers)
                until_ms = max(since_ms, stage.calm_ms, self._latest_ms(found[1], since_ms))
                if now_ms >= (until_ms := until_ms + _STUCK_MS):
                    return self._forgotten(*found)
            else:
                # A handler that is no longer wanted may still have its effect.
                calls = (each.attempt.deadline_ms + _OVERSTAY_MS for each in monitor.calls)
                until_ms = max(stage.calm_ms, max(calls, default=0))
                if now_ms >= until_ms and is_done():
                    return None
            stage.news.wait(until_ms - now_ms if until_ms > now_ms else None)

    def unserved(self) -> RuleBroken | None:
        """Work in a machine that no worker was given, which would otherwise pass for rest."""
        monitor = self._monitor
        for key, stream in monitor.streams.items():
            for item in () if key[0] in monitor.served else stream.view.due.values():
                is_missed = isinstance(item, Timer) and item.at_ms <= self._horizon_ms
                if isinstance(item, Job | Send) or (is_missed and monitor.served):
                    cause = f"no worker was given the machine {key[0]}"
                    statement = f"{item.key!r} is due in {name_of(key)}, and {cause}."
                    return RuleBroken("nothing_is_forgotten", statement, key)
        return None

    def _first_pending(self) -> tuple[Key, Due[object]] | None:
        """It looks where it found some last, so that each look costs little among many streams."""
        found = next(self._pending_in(self._last), None) if self._last else None
        if found := found or next(self._pending(), None):
            self._last = found[0]
        return found

    def _pending(self) -> Iterator[tuple[Key, Due[object]]]:
        for key in reversed(self._monitor.streams):
            yield from self._pending_in(key)

    def _pending_in(self, key: Key) -> Iterator[tuple[Key, Due[object]]]:
        stream, served = self._monitor.streams.get(key), self._monitor.served.get(key[0])
        for item in stream.seen_by(served[0]).due.values() if stream and served else ():
            if isinstance(item, Timer):
                is_pending = item.at_ms <= max(self._horizon_ms, self._stage.now_ms())
            else:
                is_pending = isinstance(item, Job | Send) or item.progress().ready_ms is not None
            if is_pending:
                yield key, item

    def _latest_ms(self, item: Due[object], since_ms: int) -> int:
        if isinstance(item, Timer):
            return item.at_ms
        if isinstance(item, Job):
            held_ms = self._monitor.attempts.holds.get(type(item.request).__name__, 0)
            return max(since_ms + item.timeout_ms + 2 * item.retry.max_ms, held_ms)
        return 0 if isinstance(item, Send) else item.progress().ready_ms or 0

    def _endless(self, moves: int, timers: int) -> RuleBroken:
        key, item = max(self._pending(), key=lambda it: len(self._monitor.streams[it[0]].records))
        # A timer that recurs may well be caught in the middle of a job that it has started.
        has_timers = isinstance(item, Timer) or self._monitor.done["timers"] > timers
        hint = f"give settle {'a horizon, such as days=2, or ' * has_timers}more moves"
        statement = (
            f"With no faults, {name_of(key)} still has {item.key!r} due after {moves:,} more"
            f" commands and attempts. If that is right, {hint}."
        )
        return RuleBroken("comes_to_rest", statement, key)

    def _forgotten(self, key: Key, item: Due[object]) -> RuleBroken:
        told = (p for p in self._monitor.problems if (p.machine, p.stream) == key)
        cause = next((f": {p.reason}" for p in told if p.kind != "failed"), "")
        statement = f"{item.key!r} is due in {name_of(key)}, and no worker does it{cause}."
        return RuleBroken("nothing_is_forgotten", statement, key)
