"""The attempts at a `Job`, which are kept beside the machine's own state.

               claim               report
    waiting ----------> running ----------> done
       ^                   |
       +-------------------+  release; or fail or expire, with attempts left
                           |
                           +----------> exhausted ----------> gave_up
                    fail or expire, with none left      give up

A job that stops being due is `dropped`, whatever its status. A commit stores each `JobState` that
it changed, whole, with its times already worked out. So reading them back needs no rule at all,
and a changed retry policy can't alter the past.
"""

from hashlib import blake2b
from typing import Final, Generic, Literal, NamedTuple, TypeVar

from attrs import define

from statekeel.core.due import AT_ONCE, Claimable, Failed, Job, JobFailure, Progress, Released
from statekeel.core.lease import Lease
from statekeel.core.values import MAX_INT

C = TypeVar("C")

ENDED: Final = frozenset({"done", "gave_up", "dropped"})
MAX_REASON: Final = 500

LEASE_LOST: Final = Failed("timeout", "the worker lost its lease", in_doubt=True)


class JobState(NamedTuple):
    """One occurrence of a job: from when it becomes due until it stops being so."""

    key: str
    status: Literal["waiting", "running", "exhausted", "done", "gave_up", "dropped"]
    occurrence: str
    """The idempotency key, which all its attempts share and no other job has."""
    since_ms: int
    at_ms: int
    """When it may next be acted on: for one that is running, when its lease expires."""
    token: int = 0
    """How many attempts have started."""
    holder: str = ""
    failures: int = 0
    in_doubt: bool = False
    error: str = ""
    trace: str = ""
    """The trace context of the command that made it due."""

    def progress(self, kind: type) -> Progress:
        _, status, key, since_ms, at_ms, token, holder, failures, doubt, error, trace = self
        lease = Lease(holder, token, at_ms) if status == "running" else None
        spent = status == "exhausted"
        return Progress(kind, at_ms, lease, failures, error, since_ms, key, doubt, trace, spent)


class Moment(NamedTuple):
    """What a host knows of the commit that it is about to make."""

    at_ms: int
    origin: str
    """Text that no other commit has: not in this stream, another, or another life of this one."""
    trace: str = ""


class Reported(NamedTuple):
    """A job's last move: the command that it ends in, and the job's state after that."""

    command: object
    job: JobState


def begin(key: str, moment: Moment, wait_ms: int = 0) -> JobState:
    """The state of a job that has just become due."""
    occurrence = blake2b(f"{moment.origin}\0{key}".encode(), digest_size=16).hexdigest()
    ready_ms = _later(moment.at_ms, wait_ms) if wait_ms else AT_ONCE
    return JobState(key, "waiting", occurrence, moment.at_ms, ready_ms, trace=moment.trace)


@define
class Attempts(Claimable[JobState | Reported], Generic[C]):
    """The moves that can be made at a job in a given state."""

    job: Job[C]
    state: JobState

    @property
    def key(self) -> str:
        return self.job.key

    @property
    def timeout_ms(self) -> int:
        return self.job.timeout_ms

    def progress(self) -> Progress:
        return self.state.progress(type(self.job.request))

    def request(self) -> object:
        return self.job.request

    def claim(self, holder: str, lease_ms: int, at_ms: int) -> JobState:
        token, until_ms = self.state.token + 1, _later(at_ms, lease_ms)
        return self.state._replace(status="running", at_ms=until_ms, token=token, holder=holder)

    def renew(self, lease_ms: int, at_ms: int) -> JobState:
        return self.state._replace(at_ms=max(self.state.at_ms, _later(at_ms, lease_ms)))

    def report(self, result: object, at_ms: int) -> Reported:
        return Reported(result, self.state._replace(status="done"))

    def fail(self, failed: Failed, at_ms: int) -> JobState:
        state, retry = self.state, self.job.retry
        state = state._replace(
            failures=state.failures + 1,
            in_doubt=state.in_doubt or failed.in_doubt,
            error=failed.reason[:MAX_REASON],
        )
        if failed.final or state.failures >= retry.attempts:
            return state._replace(status="exhausted", at_ms=AT_ONCE)
        wait_ms = retry.wait_ms(state.failures, state.occurrence)
        return state._replace(status="waiting", at_ms=_later(at_ms, wait_ms))

    def release(self, released: Released, at_ms: int) -> JobState:
        return self.state._replace(
            status="waiting",
            at_ms=min(released.until_ms, MAX_INT),
            in_doubt=self.state.in_doubt or released.in_doubt,
        )

    def expire(self, at_ms: int) -> JobState:
        return self.fail(LEASE_LOST, at_ms)

    def give_up(self, at_ms: int) -> Reported:
        """Ends an exhausted job, with the command that the machine named for that."""
        state = self.state
        why = JobFailure(state.error, state.in_doubt, state.failures, at_ms)
        return Reported(self.job.gave_up(why), state._replace(status="gave_up"))

    def hurry(self) -> JobState:
        """An operator's move: the next attempt may start now, even if there was none left."""
        return self.state._replace(status="waiting", at_ms=AT_ONCE)

    def abandon(self, reason: str) -> JobState:
        """An operator's move: no more attempts. One that is running may yet take effect."""
        in_doubt = self.state.in_doubt or self.state.status == "running"
        return self.state._replace(
            status="exhausted", at_ms=AT_ONCE, in_doubt=in_doubt, error=reason[:MAX_REASON]
        )


def _later(at_ms: int, by_ms: int) -> int:
    return min(at_ms + by_ms, MAX_INT)
