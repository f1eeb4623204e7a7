"""The third shell around the worker's engine. Its threads are fibers, and its waits are virtual."""

import asyncio
import threading
from collections import deque
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from inspect import isawaitable
from typing import Final

from statekeel.check.simulation.attempts import Agent, HandlerCall
from statekeel.check.simulation.loop import Killed, Loop, Signal, whole_ms
from statekeel.check.simulation.processes import Process
from statekeel.check.simulation.story import name_of, span_text
from statekeel.host.executor import Executor
from statekeel.worker import Problem, RateLimited
from statekeel.worker.claims import HeldClaim
from statekeel.worker.driving import DrivenEngine
from statekeel.worker.engine import POLL_MS, ShellActions, WorkerEngine
from statekeel.worker.handlers import Handler
from statekeel.worker.runners import Ended, Runners
from statekeel.worker.runtime import Runtime
from statekeel.worker.shell import Shell

_CALL_MS: Final = (0, 0, 0, 0, 1, 3, 20)
_MOST_LEASES_A_CALL: Final = 30
_BUGS: Final = (AssertionError, AttributeError, NameError, TypeError)
"""As mere failed attempts, these would let a run pass with its handler never tested."""


class ProcessRuntime(Runtime):
    """The clock of a simulated process, through which its workers find this shell."""

    def __init__(self, process: Process) -> None:
        self._process = process

    def __call__(self) -> int:
        return self._process.now_ms()

    def holder(self) -> str:
        return f"{self._process.name}.{next(self._process.cluster.numbers)}"

    def shell(
        self,
        engine: WorkerEngine,
        handlers: Mapping[type, Handler[object]],
        executor: Executor,
        notify: Callable[[Problem], object],
    ) -> Shell:
        return _Shell(self._process, engine, handlers, executor, notify)

    @contextmanager
    def on_sigterm(self, stop: Callable[[], None], *, then_exit: bool) -> Iterator[None]:
        process = self._process
        process.on_sigterm[stop] = None
        try:
            yield
        finally:
            del process.on_sigterm[stop]
        if process.is_terminated and then_exit:
            process.end()
            raise Killed


class _Shell(Shell):
    """The real shell's loop, `_drive`, runs unchanged."""

    def __init__(
        self,
        process: Process,
        engine: WorkerEngine,
        handlers: Mapping[type, Handler[object]],
        executor: Executor,
        notify: Callable[[Problem], object],
    ) -> None:
        super().__init__(engine, handlers, executor, notify)
        self._process, self._cluster, self._loop = process, process.cluster, process.stage.loop
        self._agent = Agent(
            process.name,
            engine.scheduler._settings,
            not engine.until_idle,
            isinstance(engine, DrivenEngine),
        )
        self._acts, self._bell = deque[Callable[[], None]](), Signal(self._loop)
        self._is_hinted, self._unhinted_ms = False, -1

    def stop(self, grace_ms: int) -> None:
        until_ms, agent = self._process.stage.now_ms() + grace_ms, self._agent
        agent.grace_until_ms = min(until_ms, agent.grace_until_ms or until_ms)
        super().stop(grace_ms)

    def run(self) -> None:
        process, agent, fiber = self._process, self._agent, self._loop.own_fiber()
        process.agents[fiber], process.lease_ms = agent, agent.settings.lease_ms
        self._cluster.watchers[self._changed] = None
        errors = process.store_errors
        try:
            self._drive(_Calls(process, agent, self._handlers, self._ended))
        finally:
            del process.agents[fiber], self._cluster.watchers[self._changed]
        if agent.is_stopping and process.store_errors == errors and not self._engine._errors:
            self._cluster.monitor.stopped(agent)

    async def run_async(self) -> None:
        done = self._loop.in_fiber(self.run, self._process.spawn)
        try:
            await asyncio.shield(done)
        finally:
            self.stop(0)
            await asyncio.wait([done])

    def _post(self, act: Callable[[], None]) -> None:
        self._acts.append(act)
        self._bell.ring()

    def _listen(self, seconds: float) -> None:
        if seconds and not self._acts:
            self._bell.wait(whole_ms(seconds))
        else:
            self._loop.block(0)
        self._process.go_on()
        for _ in range(len(self._acts)):
            self._acts.popleft()()

    def _turn(self) -> ShellActions:
        engine = self._engine
        self._agent.is_stopping = engine.scheduler.is_stopping
        turn, poll_ms = engine.turn(), self._poll_ms()
        self._agent.latest_ms = self._process.latest_ms
        if not turn.wait_ms or poll_ms == engine.poll_ms:
            return turn
        engine.poll_ms = poll_ms
        return turn._replace(wait_ms=engine._wait_ms())

    def _poll_ms(self) -> int:
        """A poll that could find nothing new is skipped, or a day would take 432,000 turns."""
        engine = self._engine
        if (quiet_ms := engine._polled_at - self._unhinted_ms) <= 0:
            return POLL_MS
        if engine.scheduler.waits_for_room:
            # A dead worker's share of a limit expires with no commit, so only polling finds that.
            return max(2 * (engine._polled_at - self._cluster.changed_ms), POLL_MS)
        return max(quiet_ms, POLL_MS) * 1_000_000

    def _changed(self, is_commit: bool) -> None:
        """Only a commit gives a hint. Any other change must be found by polling."""
        engine = self._engine
        if self._process.agents.get(self._loop.fiber) is self._agent:
            return
        if is_commit and not engine.until_idle:
            if not self._is_hinted:
                self._is_hinted = True
                self._loop.after(self._process.hint_ms, partial(self._post, self._nudge))
        else:
            self._unhinted_ms = self._loop.elapsed_ms
            if engine.poll_ms > POLL_MS:
                engine.poll_ms = POLL_MS
                self._post(lambda: None)

    def _nudge(self) -> None:
        self._is_hinted = False
        self._engine.nudge()

    def _tell(self, problem: Problem) -> None:
        self._cluster.monitor.told(problem)
        super()._tell(problem)


class _Cancellation(threading.Event):
    """An attempt's `cancelled`, for which a fiber can wait."""

    task: "asyncio.Future[object] | None" = None

    def __init__(self, loop: Loop) -> None:
        super().__init__()
        self._loop, self._signal = loop, Signal(loop)

    def set(self) -> None:
        super().set()
        self._signal.ring()
        if self.task:
            # As in a real worker, a task isn't cancelled until it has started.
            self._loop.call_soon(self.task.cancel)

    def wait(self, timeout: float | None = None) -> bool:
        if not self.is_set():
            self._signal.wait(None if timeout is None else whole_ms(timeout))
        return self.is_set()


class _Calls(Runners):
    """Calls each handler in a fiber of its own, with faults before it and after it."""

    def __init__(
        self, process: Process, agent: Agent, handlers: Mapping[type, Handler[object]], ended: Ended
    ) -> None:
        super().__init__(handlers, ended, None)
        self._process, self._agent, self._stage = process, agent, process.stage
        self._monitor, self._under_way = process.cluster.monitor, dict[HeldClaim, HandlerCall]()

    def start(self, claims: Iterable[HeldClaim]) -> None:
        claims = list(claims)
        # In a large round only a few calls are late, so that it stays one round.
        times = _CALL_MS + (0,) * (4 * max(len(claims) - 3, 0))
        for claim in claims:
            claim.attempt.cancelled = cancelled = _Cancellation(self._stage.loop)
            call = self._under_way[claim] = HandlerCall(self._agent, claim.attempt)
            self._monitor.started(claim, call)
            self._process.spawn(
                partial(self._run, claim, call, cancelled, times), partial(self._forget, claim)
            )

    def cancel(self, claims: list[HeldClaim]) -> None:
        for claim in claims:
            if (call := self._under_way.get(claim)) and not self._process.is_dead:
                self._monitor.cancelled(call)
                claim.attempt.cancelled.set()

    def _forget(self, claim: HeldClaim) -> None:
        call = self._under_way.pop(claim)
        call.status = "killed" if call.status == "running" else call.status
        self._monitor.ended(call)

    def _run(
        self, claim: HeldClaim, call: HandlerCall, cancelled: _Cancellation, times: Sequence[int]
    ) -> None:
        result, error = None, None
        try:
            result = self._amid_faults(claim, cancelled, times)
        except (Exception, asyncio.CancelledError) as raised:
            error = raised
        self._process.go_on()
        call.status, call.outcome = ("returned", result) if error is None else ("raised", error)
        call.ended_ms = self._process.now_ms()
        self._ended(claim, result, error)

    def _amid_faults(
        self, claim: HeldClaim, cancelled: _Cancellation, times: Sequence[int]
    ) -> object:
        process, stage, attempt = self._process, self._stage, claim.attempt
        key = (attempt.machine, attempt.stream)
        where, timeout_ms = f"{name_of(key)} {attempt.job}", attempt.deadline_ms - claim.started_ms
        long_ms = min(max(timeout_ms * 3 // 2, 20), _MOST_LEASES_A_CALL * process.lease_ms)
        if takes_ms := stage.choices.number(f"time to call: {where}", times):
            stage.loop.block(takes_ms)
        process.go_on()
        if fault := process.strike("before call", where, long_ms):
            if fault.what == "slow_handler":
                self._delay(claim, fault.amount, "the request of {} is held up for {}")
            elif fault.what == "rate_limit":
                stage.tell("fault", key, "{} is rate limited, and has no effect", attempt.job)
                raise RateLimited(wait_ms=fault.amount)
            else:
                stage.tell("fault", key, "{} fails, and has no effect", attempt.job)
                raise ConnectionRefusedError("a simulated failure")
        process.strike("in call", where)
        result = self._call_handler(claim, cancelled)
        if fault := process.strike("after call", where, long_ms):
            if fault.what == "slow_handler":
                self._delay(claim, fault.amount, "the reply to {} is held up for {}")
            else:
                stage.tell("fault", key, "the reply to {} is lost", attempt.job)
                raise TimeoutError("a simulated time-out")
        return result

    def _delay(self, claim: HeldClaim, ms: int, words: str) -> None:
        """A task can be cancelled meanwhile, but a thread goes on."""
        attempt, stage = claim.attempt, self._stage
        stage.tell("fault", (attempt.machine, attempt.stream), words, attempt.job, span_text(ms))
        if type(claim.request) not in self._async:
            stage.trouble(ms)
            stage.loop.block(ms)
        elif attempt.cancelled.wait(ms / 1000):
            raise asyncio.CancelledError
        self._process.go_on()

    def _call_handler(self, claim: HeldClaim, cancelled: _Cancellation) -> object:
        stage, attempt, handler = self._stage, claim.attempt, self._handlers[type(claim.request)]
        key, name = (attempt.machine, attempt.stream), _name_of(handler)
        stage.tell("call", key, "calls {} with {}, attempt {}", name, claim.request, attempt.number)
        try:
            result = handler(claim.request, attempt)
            if isawaitable(result):
                result = self._await_result(result, cancelled)
        except (Exception, asyncio.CancelledError) as error:
            told = f"{type(error).__name__}: {error}".partition("\n")[0].removesuffix(": ")
            stage.tell("error", key, "{} raises {}", name, told)
            if isinstance(error, _BUGS):
                stage.fail(error)
            raise
        stage.tell("return", key, "{} returns {}", name, result)
        return result

    def _await_result(self, work: Awaitable[object], cancelled: _Cancellation) -> object:
        loop = self._stage.loop
        cancelled.task = task = loop.start(work)
        if cancelled.is_set():
            loop.call_soon(task.cancel)
        return loop.wait_for(task)


def _name_of(handler: object) -> str:
    while isinstance(handler, partial):
        handler = handler.func
    name: str = getattr(handler, "__qualname__", type(handler).__name__)
    return name.rpartition("<locals>.")[2]
