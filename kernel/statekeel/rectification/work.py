"""The engine's work as a worker sees it: when it may be claimed, and the command for each move."""

from collections.abc import Iterator
from typing import Final

from attrs import define, evolve, frozen

from statekeel.core import Due, Retry
from statekeel.core.due import AT_ONCE, Claimable, Failed, Progress, Released
from statekeel.core.values import MAX_INT
from statekeel.rectification import commands as c
from statekeel.rectification.commands import Command
from statekeel.rectification.queries import Request, request
from statekeel.rectification.state import Attempt, State

BACKOFF: Final = Retry(first_ms=1_000, max_ms=30_000)
"""The waits between attempts at scoring. How many attempts there are is for the case's policy."""
REPORTING_MS: Final = 5_000
"""A lease outlasts the time-out by this much, to leave time to report."""


@frozen
class ScoreRequest:
    """Asks for an engine's `score`. A worker's `limits` can name this class."""

    request: Request


@frozen
class RefreshRequest:
    """Asks for an engine's `refresh`. A worker's `limits` can name this class."""

    request: Request


def engine_work(state: State, *, backs_off: bool = True) -> Iterator[Due[Command]]:
    """The machine's `due`. Work that was claimed before a pause stays due, so that it can end."""
    if state.phase in ("scoring", "refreshing") or state.attempt:
        yield EngineWork(state, backoff_ms(state) if backs_off else 0)


def backoff_ms(state: State) -> int:
    """How long after its last failure scoring waits. A lost lease has cost time enough.

    A refresh that fails is never tried again, so it has no backoff.
    """
    failure = state.failure
    if failure is None or failure.kind == "lease_lost" or state.work != "scoring":
        return 0
    return BACKOFF.wait_ms(state.consecutive_failures, str(failure.at_ms))


@define
class EngineWork(Claimable[Command]):
    """A handler's result is a `ReportScores` or a `ReportProbes`, with any token and time.

    The machine has no command that renews a lease, so a worker's `lease_ms` is the time-out.
    """

    state: State
    wait_ms: int
    """How long after the last failure it may be claimed."""

    @property
    def key(self) -> str:
        return "engine"

    @property
    def timeout_ms(self) -> int:
        return self._attempt.lease.expires_ms - self._attempt.at_ms - REPORTING_MS

    def progress(self) -> Progress:
        state, failure = self.state, self.state.failure
        kind = ScoreRequest if state.work == "scoring" else RefreshRequest
        lease = state.attempt.lease if state.attempt else None
        if lease:
            ready_ms = None if state.phase == "paused" else lease.expires_ms
        elif failure and self.wait_ms:
            ready_ms = min(failure.at_ms + self.wait_ms, MAX_INT)
        else:
            ready_ms = AT_ONCE
        error = failure.reason if failure else ""
        return Progress(kind, ready_ms, lease, state.consecutive_failures, error)

    def request(self) -> ScoreRequest | RefreshRequest:
        asked = request(self.state)
        assert asked is not None, "only claimed work has a request"
        return ScoreRequest(asked) if self.state.work == "scoring" else RefreshRequest(asked)

    def claim(self, holder: str, lease_ms: int, at_ms: int) -> Command:
        return c.Claim(holder, lease_ms + REPORTING_MS, at_ms)

    def renew(self, lease_ms: int, at_ms: int) -> None:
        return None

    def report(self, result: object, at_ms: int) -> Command:
        assert isinstance(result, c.ReportScores | c.ReportProbes), "the result must be a report"
        return evolve(result, token=self._attempt.lease.token, at_ms=at_ms)

    def fail(self, failed: Failed, at_ms: int) -> Command:
        return c.Fail(self._attempt.lease.token, failed.kind, failed.reason, at_ms)

    def release(self, released: Released, at_ms: int) -> Command:
        return c.Release(self._attempt.lease.token)

    def expire(self, at_ms: int) -> Command:
        return c.Expire(self._attempt.lease.token, at_ms)

    @property
    def _attempt(self) -> Attempt:
        assert self.state.attempt is not None, "this comes only after a claim"
        return self.state.attempt
