"""Limits on a kind of request, which hold across every worker that shares a store.

They are kept by a machine like any other, with a stream for each kind. A worker tells it what it
starts in the transaction that claims the jobs, so two workers can't both take the last place.
"""

from typing import Final, Literal

from attrs import evolve, frozen

from statekeel.core.errors import DefinitionError
from statekeel.core.machine import Machine
from statekeel.core.outcome import Decision
from statekeel.core.table import on, row

_TICKS_A_PERIOD: Final = 100


@frozen(kw_only=True)
class Limit:
    """At most `at_once` attempts are under way, and at most `starts` begin in any `per_ms`.

    Either part may be left out. Raises `DefinitionError` if a number is below 1.
    """

    at_once: int | None = None
    starts: int | None = None
    per_ms: int = 60_000

    def __attrs_post_init__(self) -> None:
        numbers = [number for number in (self.at_once, self.starts) if number is not None]
        if not all(type(number) is int and number >= 1 for number in (*numbers, self.per_ms)):
            raise DefinitionError(f"{self} needs whole numbers, from 1")


@frozen
class Share:
    """A worker's attempts under way. They lapse with its leases, in case it has died."""

    holder: str
    count: int
    until_ms: int


@frozen
class Starts:
    """Attempts that began at about the same time, and count towards the rate until `until_ms`."""

    count: int
    until_ms: int


@frozen
class Usage:
    phase: Literal["open"] = "open"
    shares: tuple[Share, ...] = ()
    starts: tuple[Starts, ...] = ()
    held_until_ms: int = 0

    def room(self, limit: Limit, holder: str, running: int, wanted: int, at_ms: int) -> int:
        """How many of `wanted` attempts `holder` may start, beside the `running` that it has."""
        if at_ms < self.held_until_ms:
            return 0
        if limit.at_once is not None:
            others = (s.count for s in self.shares if s.holder != holder and at_ms < s.until_ms)
            wanted = min(wanted, limit.at_once - running - sum(others))
        if limit.starts is not None:
            recent = (each.count for each in self.starts if at_ms < each.until_ms)
            wanted = min(wanted, limit.starts - sum(recent))
        return max(wanted, 0)

    def closed_until(self, limit: Limit, at_ms: int) -> int:
        """A time before which there can be no room, whatever the other workers do."""
        recent = [each for each in self.starts if at_ms < each.until_ms]
        if limit.starts is not None and sum(each.count for each in recent) >= limit.starts:
            return max(self.held_until_ms, min(each.until_ms for each in recent))
        return self.held_until_ms


@frozen
class Use:
    """A worker now has `share`, and `started` of those attempts are new."""

    share: Share
    started: int
    per_ms: int
    at_ms: int


@frozen
class Hold:
    """A handler was told to slow down, so no attempt of this kind starts before `until_ms`."""

    until_ms: int


@frozen
class Resume:
    """An operator ends any hold."""


@frozen
class Used:
    share: Share
    starts: Starts
    at_ms: int


@frozen
class Held:
    until_ms: int


def _use(usage: Usage, command: Use) -> Decision[Used | Held]:
    # Times are rounded up to a tick, which keeps the state small however high the rate is. One
    # more tick covers the moment between a claim and the start of its handler.
    tick_ms = command.per_ms // _TICKS_A_PERIOD + 1
    until_ms = ((command.at_ms + command.per_ms) // tick_ms + 2) * tick_ms
    return [Used(command.share, Starts(command.started, until_ms), command.at_ms)]


def _hold(usage: Usage, command: Hold) -> Decision[Used | Held]:
    return [Held(command.until_ms)] if command.until_ms > usage.held_until_ms else []


def _resume(usage: Usage, command: Resume) -> Decision[Used | Held]:
    return [Held(0)] if usage.held_until_ms else []


def stream_of(kind: type) -> str:
    """The stream of `LIMITS` for a class of request."""
    # The module is left out, since one file is `__main__` in one process and imported in another.
    return kind.__name__


def _used(usage: Usage, event: Used) -> Usage:
    others = (share for share in usage.shares if share.holder != event.share.holder)
    shares = (s for s in (*others, event.share) if s.count and event.at_ms < s.until_ms)
    counts: dict[int, int] = {}
    for each in (*usage.starts, event.starts):
        if each.count and event.at_ms < each.until_ms:
            counts[each.until_ms] = counts.get(each.until_ms, 0) + each.count
    starts = (Starts(count, until_ms) for until_ms, count in counts.items())
    return Usage("open", tuple(shares), tuple(starts), usage.held_until_ms)


LIMITS: Final = Machine[Usage, Use | Hold | Resume, Used | Held](
    name="statekeel.limits",
    initial=Usage(),
    commands=Use | Hold | Resume,
    events=Used | Held,
    table=[row("open", Use, _use), row("open", Hold, _hold), row("open", Resume, _resume)],
    reducers=[
        on(Used, _used),
        on(Held, lambda usage, event: evolve(usage, held_until_ms=event.until_ms)),
    ],
)
