"""Surviving `fork`, as prefork servers do it: connect first, and write in the children."""

import os
from collections.abc import Callable
from threading import Lock
from typing import Final, Generic, TypeVar
from weakref import WeakKeyDictionary, WeakMethod

T = TypeVar("T")

_locks: Final[WeakKeyDictionary[Lock, WeakMethod[Callable[[], None]]]] = WeakKeyDictionary()
_registry_lock: Final = Lock()
_held: Final[list[Lock]] = []


def fork_safe_lock(before_fork: Callable[[], None]) -> Lock:
    """A lock that no other thread holds at a fork. `before_fork`, a method, runs under it."""
    lock = Lock()
    with _registry_lock:
        _locks[lock] = WeakMethod(before_fork)
    return lock


class PerProcess(Generic[T]):
    """Something with threads of its own, which a child must make anew."""

    def __init__(self, make: Callable[[], T]) -> None:
        self._make = make
        # The parent's stays referenced in the child: collecting it could close what they share.
        self._made: dict[int, T] = {}

    def get(self) -> T:
        pid = os.getpid()
        if pid not in self._made:
            with _registry_lock:
                if pid not in self._made:
                    self._made[pid] = self._make()
        return self._made[pid]


def _before() -> None:
    _registry_lock.acquire()
    for lock, method in list(_locks.items()):
        lock.acquire()
        _held.append(lock)
        if before_fork := method():
            before_fork()


def _after() -> None:
    while _held:
        _held.pop().release()
    _registry_lock.release()


os.register_at_fork(before=_before, after_in_parent=_after, after_in_child=_after)
