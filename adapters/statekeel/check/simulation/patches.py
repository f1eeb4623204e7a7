"""Giving a scenario's code the run's clock and randomness in place of the real ones.

Each stand-in does the real thing on any other thread, and once the simulation is over.
"""

import asyncio
import gc
import logging
import os
import random
import signal
import socket
import sys
import threading
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import wraps
from types import ModuleType
from typing import Final

import time_machine

from statekeel.check.clock import START_MS
from statekeel.check.simulation.loop import Loop, whole_ms
from statekeel.inputs import InputError

BLOCKED_SECONDS = 10.0
_OBJECTS_A_COLLECTION: Final = 100_000

_only_one: Final = threading.Lock()


class Blocked(BaseException):
    """Raised in code that has held the simulation's one thread for too long."""


class Patches:
    """It is entered once for many runs, and `begin` is called before each."""

    def __init__(self) -> None:
        self._loop: Loop | None = None
        self._entropy, self._stack = random.Random(), ExitStack()
        self._progress: object = None

    def __enter__(self) -> "Patches":
        if asyncio._get_running_loop() is not None:
            raise InputError("a simulation has an event loop of its own: call it from plain code")
        if not _only_one.acquire(blocking=False):
            raise InputError("a process can run only one simulation at a time")
        with ExitStack() as stack:
            stack.callback(_only_one.release)
            # A run keeps most of what it makes until it ends, so collecting often finds nothing.
            stack.callback(gc.set_threshold, *gc.get_threshold())
            gc.set_threshold(_OBJECTS_A_COLLECTION)
            stack.callback(random.setstate, random.getstate())
            self._traveller = stack.enter_context(time_machine.travel(0, tick=False))
            self._replace(stack, time, "sleep", lambda loop, seconds: loop.sleep(_ms(seconds)))
            for name in ("monotonic", "perf_counter"):
                self._replace(stack, time, name, Loop.time)
                self._replace(stack, time, f"{name}_ns", lambda loop: loop.elapsed_ms * 10**6)
            self._replace(stack, os, "urandom", lambda _, size: self._entropy.randbytes(size))
            # It is behind `secrets` and `SystemRandom`.
            self._replace(stack, random, "_urandom", lambda _, size: self._entropy.randbytes(size))
            self._replace(stack, asyncio, "run", _run)
            # A real client that was left in by mistake would act on the world in every run.
            self._replace(stack, socket, "getaddrinfo", Loop.refuse_network)
            for name in ("connect", "connect_ex"):
                stand_in = self._stand_in(getattr(socket.socket, name), Loop.refuse_network)
                setattr(socket.socket, name, stand_in)
                stack.callback(delattr, socket.socket, name)
            # The worker would log each fault that it is dealt.
            logger = logging.getLogger("statekeel.worker")
            stack.callback(setattr, logger, "disabled", logger.disabled)
            logger.disabled = True
            stack.enter_context(self._watching())
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *error: object) -> None:
        self._loop = None
        self._stack.close()

    def begin(self, loop: Loop, seed: int) -> None:
        self._loop = loop
        random.seed(seed * 3 + 1)
        self._entropy.seed(seed * 3 + 2)
        self.move_to(0)

    def end(self) -> None:
        self._loop = None

    def move_to(self, elapsed_ms: int) -> None:
        # The extra microsecond keeps `int(time.time() * 1000)` from rounding down.
        self._traveller.move_to((START_MS + elapsed_ms + 0.001) / 1000)

    def _stand_in(
        self, real: Callable[..., object], simulated: Callable[..., object]
    ) -> Callable[..., object]:
        @wraps(real)
        def stand_in(*args: object, **options: object) -> object:
            loop = self._loop
            if loop is None or loop.is_outside or loop.thread != threading.get_ident():
                return real(*args, **options)
            return simulated(loop, *args, **options)

        return stand_in

    def _replace(
        self, stack: ExitStack, home: ModuleType, name: str, simulated: Callable[..., object]
    ) -> None:
        """Also in each module that has said `from time import sleep`, or the like."""
        stand_in = self._stand_in(real := getattr(home, name), simulated)
        for title, module in list(sys.modules.items()):
            is_standard = title.partition(".")[0] in sys.stdlib_module_names
            is_plain = type(module) is ModuleType and not is_standard
            if module is home or (is_plain and vars(module).get(name) is real):
                stack.callback(setattr, module, name, real)
                setattr(module, name, stand_in)

    @contextmanager
    def _watching(self) -> Iterator[None]:
        """Interrupts code that waits on a real lock or socket, unless the alarm is someone's."""
        is_main = threading.current_thread() is threading.main_thread()
        if not is_main or signal.getsignal(signal.SIGALRM) is not signal.SIG_DFL:
            yield
            return
        signal.signal(signal.SIGALRM, self._check_progress)
        signal.setitimer(signal.ITIMER_REAL, BLOCKED_SECONDS, BLOCKED_SECONDS)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.signal(signal.SIGALRM, signal.SIG_DFL)

    def _check_progress(self, *_: object) -> None:
        before, loop = self._progress, self._loop
        self._progress = loop and not loop.is_outside and (loop, loop.steps)
        if before and before == self._progress and not sys.gettrace():
            # A run that is being traced is left alone, since a debugger may have paused it.
            raise Blocked


def _ms(seconds: float) -> int:
    if seconds < 0:
        raise ValueError("sleep length must be non-negative")
    return max(whole_ms(seconds), seconds > 0)


def _run(loop: Loop, main: Awaitable[object], **options: object) -> object:
    if loop.fiber is None:
        raise RuntimeError("asyncio.run() cannot be called from a running event loop")
    return loop.wait_for(main)
