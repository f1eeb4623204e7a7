"""Staying sound when Ctrl-C, or a time limit that a signal raises, lands in the middle of a call.

Python may run a signal's handler at any call, return or loop, and the handler's exception starts
from there. So the stores and the host keep four rules:

- A lock is a `Mutex`. A context manager that is written in Python won't do, since an exception can
  come after its `__enter__` has taken the lock and before the `with` block has begun.
- Cleaning up is safe to repeat, and is done again in an `except BaseException`.
- A clause that catches `Exception` or `OSError` lets an interrupt through. Time limits often raise
  `TimeoutError`, which is both.
- A connection has no finalizer that is written in Python, since an exception in one is dropped.
"""

from collections.abc import Callable
from threading import RLock
from types import FrameType, TracebackType
from typing import TypeVar, TypeVarTuple

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")


def is_interrupt(error: BaseException) -> bool:
    """Whether `error` came from outside the code that it was raised in."""
    if not isinstance(error, Exception):
        return True
    traceback = error.__traceback__
    while traceback:
        if _is_signal_handler(traceback.tb_frame):
            return True
        traceback = traceback.tb_next
    return False


def _is_signal_handler(frame: FrameType) -> bool:
    """Python gives a handler the frame that it interrupts, which is then the handler's caller."""
    code, values = frame.f_code, frame.f_locals
    for name in code.co_varnames[: code.co_argcount + code.co_kwonlyargcount + 1]:
        value = values.get(name)
        for argument in value[-3:] if type(value) is tuple else (value,):  # It may take `*args`.
            if argument is not None and argument is frame.f_back:
                return True
    return False


class Ignoring:
    """As `contextlib.suppress`, but an interrupt goes through."""

    def __init__(self, kind: type[Exception]) -> None:
        self._kind = kind

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, at: TracebackType | None) -> bool:
        return isinstance(error, self._kind) and not is_interrupt(error)


class Mutex:
    """A lock that an interrupt never leaves held. A thread that holds it mustn't take it again."""

    def __init__(self) -> None:
        self.lock = RLock()  # Only because it knows which thread holds it.

    def run(self, work: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        """Call `work` with the lock held."""
        try:
            with self.lock:
                return work(*arguments)
        except BaseException:
            # In Python 3.14 even a lock's own `with` can be interrupted just after it is taken.
            try:  # noqa: SIM105
                self.lock.release()
            except RuntimeError:
                pass
            raise
