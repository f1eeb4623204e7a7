"""Surviving `fork`, as prefork servers do it: connect first, and write in the children."""

import os
from collections.abc import Callable
from typing import Final, Generic, TypeVar
from weakref import WeakKeyDictionary, WeakMethod

from statekeel.store.interrupts import Mutex

T = TypeVar("T")

_mutexes: Final[WeakKeyDictionary[Mutex, WeakMethod[Callable[[], None]] | None]] = (
    WeakKeyDictionary()
)
_registry: Final = Mutex()
_held: Final[list[Mutex]] = []


def fork_safe_mutex(before_fork: Callable[[], None] | None = None) -> Mutex:
    """A mutex that no other thread holds at a fork. `before_fork`, a method, runs under it."""
    mutex = Mutex()
    _registry.run(_mutexes.__setitem__, mutex, WeakMethod(before_fork) if before_fork else None)
    return mutex


class PerProcess(Generic[T]):
    """Something with threads or connections of its own, which a child must make anew.

    `make` must start none of them, since it may be called in vain.
    """

    def __init__(self, make: Callable[[], T]) -> None:
        self._make = make
        # The parent's stays referenced in the child: collecting it could close what they share.
        self._made: dict[int, T] = {}

    def get(self) -> T:
        pid = os.getpid()
        if pid not in self._made:
            self._made.setdefault(pid, self._make())  # Of two threads' tries, the first stands.
        return self._made[pid]


def _before() -> None:
    _registry.lock.acquire()
    for mutex, method in list(_mutexes.items()):
        mutex.lock.acquire()
        _held.append(mutex)
        if method and (before_fork := method()):
            before_fork()


def _after() -> None:
    while _held:
        _held.pop().lock.release()
    _registry.lock.release()


os.register_at_fork(before=_before, after_in_parent=_after, after_in_child=_after)
