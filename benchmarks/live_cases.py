"""Watchers and followers."""

from benchmarks.case import Case, Contender, call
from benchmarks.target_cases import STORES

_WAITERS = {"watch": "watch", "watch, one of 1,000 in asyncio": "crowd", "follow": "follow"}


def _arrivals(store: str) -> Case:
    contenders = [
        Contender(name, call("live:arrivals", store=store, waiter=waiter), max_ms=10)
        for name, waiter in _WAITERS.items()
    ]
    title = f"{STORES[store]}, from a command to a watcher in another process"
    return Case(title, "commits", 40, contenders, rounds=3)


CASES = [_arrivals("sqlite"), _arrivals("postgres")]
