"""One thread and a virtual clock, for blocking code and for asyncio alike.

Blocking code runs in a *fiber*, which is a greenlet: it has a stack of its own, and gives way to
the others only when it waits. Async code runs in ordinary tasks. When neither has anything to do,
time jumps to the next moment at which something has.
"""

import asyncio
import heapq
import math
from collections import deque
from collections.abc import Awaitable, Callable, Mapping
from contextvars import Context, copy_context
from itertools import count
from threading import get_ident
from typing import Final, NoReturn, TypeAlias, TypeVar, TypeVarTuple

from greenlet import getcurrent, greenlet

from statekeel.inputs import InputError

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

_Action: TypeAlias = Callable[[], object]

_LAST_ROUNDS: Final = 10
"""How often a task is cancelled at the end of a run, in case it waits again as it cleans up."""


class Killed(BaseException):
    """Unwinds a fiber whose process has crashed, or whose run is over."""


class Fiber(greenlet):
    is_killed = False
    waits = 0
    """It rises as each wait ends, so that an alarm for an earlier wait is ignored."""


class Loop(asyncio.BaseEventLoop):
    """`failed` is given what a fiber or a callback raises, and `moved` each new time."""

    def __init__(
        self, failed: Callable[[BaseException], None], moved: Callable[[int], None]
    ) -> None:
        super().__init__()
        self._failed, self._moved = failed, moved
        self.set_exception_handler(lambda _, context: self._unhandled(context))
        self.elapsed_ms = self.steps = 0
        self.thread, self._hub = get_ident(), getcurrent()
        self.is_outside = False
        """While it is set, the real clock shows through, as a real store needs."""
        self._now = deque[_Action]()
        self._later: list[tuple[int, int, _Action]] = []
        self._numbers = count()
        self._fibers: dict[Fiber, None] = {}

    def step(self) -> bool:
        """Does the next thing, and tells whether there was any."""
        if not self._now:
            if not (later := self._later):
                return False
            self._move_to(later[0][0])
            while later and later[0][0] <= self.elapsed_ms:
                self._now.append(heapq.heappop(later)[2])
        self.steps += 1
        self._now.popleft()()
        return True

    def after(self, ms: int, action: _Action) -> None:
        """Has `action` called outside any fiber."""
        if ms > 0:
            heapq.heappush(self._later, (self.elapsed_ms + ms, next(self._numbers), action))
        else:
            self._now.append(action)

    def finish(self) -> None:
        """Unwinds every fiber and task, with time standing still."""
        for _ in range(_LAST_ROUNDS):
            if not (self._fibers or self._now or asyncio.all_tasks(self)):
                break
            for fiber in list(self._fibers):
                self.kill(fiber)
            for task in asyncio.all_tasks(self):
                task.cancel()
            for _ in range(len(self._now) * 4):
                if self._now:
                    self._now.popleft()()
        self.close()

    # Fibers.

    def spawn(self, work: _Action, then: _Action | None = None) -> Fiber:
        """A new fiber, with a copy of the caller's context. `then` is called however it ends."""

        def run() -> None:
            try:
                if not fiber.is_killed:
                    work()
            except Killed:
                pass
            except BaseException as error:
                self._failed(error)
            finally:
                del self._fibers[fiber]
                if then:
                    then()

        fiber = Fiber(run, self._hub)
        fiber.gr_context, self._fibers[fiber] = copy_context(), None
        self.wake(fiber)
        return fiber

    @property
    def fiber(self) -> Fiber | None:
        """The one that is running. None in async code, which can't wait except by `await`."""
        current = getcurrent()
        return current if type(current) is Fiber else None

    def own_fiber(self) -> Fiber:
        if (fiber := self.fiber) is None:
            raise InputError("async code can't block: await instead, or use a plain function")
        return fiber

    def block(self, ms: int | None) -> None:
        """The running fiber waits until it is woken, or that long at most."""
        fiber = self.own_fiber()
        if not fiber.is_killed:
            if ms is not None:
                self.wake(fiber, ms)
            self._hub.switch()
        if fiber.is_killed:
            raise Killed

    def sleep(self, ms: int) -> None:
        """In async code it holds up everything, as it would a real event loop."""
        if self.fiber is None:
            self._move_to(self.elapsed_ms + ms)
        else:
            self.block(ms)

    def wake(self, fiber: Fiber, after_ms: int = 0) -> None:
        waits = fiber.waits

        def resume() -> None:
            if fiber.waits == waits and not fiber.dead:
                fiber.waits += 1
                fiber.switch()

        self.after(after_ms, resume)

    def kill(self, fiber: Fiber) -> None:
        fiber.is_killed = True
        self.wake(fiber)

    def start(self, work: Awaitable[T]) -> "asyncio.Future[T]":
        return asyncio.ensure_future(work, loop=self)

    def wait_for(self, work: Awaitable[T]) -> T:
        """The running fiber waits for async code. If the fiber is killed, that is cancelled."""
        task, fiber = self.start(work), self.fiber
        try:
            if fiber:
                task.add_done_callback(lambda _: self.wake(fiber))
            while not task.done():
                self.block(None)
            return task.result()
        finally:
            task.cancel()

    def in_fiber(
        self, work: Callable[[], T], spawn: Callable[[_Action], object] | None = None
    ) -> "asyncio.Future[T]":
        """Async code waits for blocking code."""
        future: asyncio.Future[T] = self.create_future()

        def run() -> None:
            try:
                result = work()
                if not future.done():
                    future.set_result(result)
            except Exception as error:
                if not future.done():
                    future.set_exception(error)
            finally:
                future.cancel()

        (spawn or self.spawn)(run)
        return future

    # What asyncio asks of an event loop.

    def time(self) -> float:
        return self.elapsed_ms / 1000

    def call_soon(
        self,
        callback: Callable[[*Arguments], object],
        *args: *Arguments,
        context: Context | None = None,
    ) -> asyncio.Handle:
        handle = asyncio.Handle(callback, args, self, context)
        self._now.append(lambda: self._call(handle))
        return handle

    def call_at(
        self,
        when: float,
        callback: Callable[[*Arguments], object],
        *args: *Arguments,
        context: Context | None = None,
    ) -> asyncio.TimerHandle:
        handle = asyncio.TimerHandle(when, callback, args, self, context)
        if when < math.inf:
            self.after(whole_ms(when) - self.elapsed_ms, lambda: self._call(handle))
        return handle

    def call_soon_threadsafe(
        self,
        callback: Callable[[*Arguments], object],
        *args: *Arguments,
        context: Context | None = None,
    ) -> asyncio.Handle:
        if get_ident() != self.thread:
            self._failed(InputError("a simulation can't wait for a real thread"))
        return self.call_soon(callback, *args, context=context)

    def run_in_executor(
        self, executor: object, func: Callable[[*Arguments], T], *args: *Arguments
    ) -> "asyncio.Future[T]":
        return self.in_fiber(lambda: func(*args))

    def refuse_network(self, *args: object, **options: object) -> NoReturn:
        """It ends the run too, since a worker would take the error for a failed attempt."""
        self._failed(error := InputError("a simulation has no network: give the handler a fake"))
        raise error

    getaddrinfo = create_connection = create_unix_connection = sock_connect = refuse_network

    def _call(self, handle: asyncio.Handle) -> None:
        # Fibers stand for other threads, so only async code may find a running loop.
        if not handle.cancelled():
            asyncio._set_running_loop(self)
            try:
                handle._run()
            finally:
                asyncio._set_running_loop(None)

    def _unhandled(self, context: Mapping[str, object]) -> None:
        # An abandoned task's error comes when it is collected, which differs from run to run.
        if "handle" in context and isinstance(error := context.get("exception"), BaseException):
            self._failed(error)

    def _move_to(self, ms: int) -> None:
        if ms > self.elapsed_ms:
            self.elapsed_ms = ms
            self._moved(ms)


class Signal:
    """Something that fibers can wait for. A wait may also end for no reason."""

    def __init__(self, loop: Loop) -> None:
        self._loop, self._waiting = loop, dict[Fiber, None]()

    def wait(self, ms: int | None = None) -> None:
        if fiber := self._loop.fiber:
            self._waiting[fiber] = None
        try:
            self._loop.block(ms)
        finally:
            if fiber:
                self._waiting.pop(fiber, None)

    def ring(self) -> None:
        if self._waiting:
            for fiber in self._waiting:
                self._loop.wake(fiber)
            self._waiting.clear()


def whole_ms(seconds: float) -> int:
    """Rounded up, so that no wait is cut short, but not for a float's own error."""
    return math.ceil(round(seconds * 1000, 2))
