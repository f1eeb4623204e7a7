"""Surviving `fork`, as prefork servers do it: connect first, and write in the children."""

import os
from collections.abc import Callable
from typing import Final, Generic, Protocol, TypeVar
from weakref import WeakKeyDictionary, ref

from statekeel.store.interrupts import Mutex

T = TypeVar("T")


class HasHandles(Protocol):
    def before_fork(self) -> None:
        """Close what a child mustn't share."""


_mutexes: Final = WeakKeyDictionary[Mutex, ref[HasHandles] | None]()
_registry: Final = Mutex()
_held: Final[list[Mutex]] = []


def fork_safe_mutex(owner: HasHandles | None = None) -> Mutex:
    """A mutex that no other thread holds at a fork. The owner's `before_fork` runs under it."""
    mutex = Mutex()
    _registry.run(_mutexes.__setitem__, mutex, ref(owner) if owner else None)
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
    for mutex, reference in list(_mutexes.items()):
        mutex.lock.acquire()
        _held.append(mutex)
        if reference and (owner := reference()):
            owner.before_fork()


def _after() -> None:
    while _held:
        _held.pop().lock.release()
    _registry.lock.release()


os.register_at_fork(before=_before, after_in_parent=_after, after_in_child=_after)
