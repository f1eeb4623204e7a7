"""The worker's promises about jobs, checked against the calls that handlers really received.

The worker stores how each job stands. None of that is taken on trust: each stored change must be
explained by what a handler did, or by the clock.
"""

from asyncio import CancelledError
from collections.abc import Sequence
from typing import Final, Literal

from attrs import Factory, define

from statekeel.check.failures import brief
from statekeel.check.simulation.stage import Stage
from statekeel.check.simulation.story import RuleBroken, span_text
from statekeel.check.simulation.streams import DecodedCommit
from statekeel.core import Job, JobFailure
from statekeel.core.attempts import ENDED, JobState
from statekeel.store.records import Key
from statekeel.worker import Attempt, DontRetry, InDoubt, RateLimited
from statekeel.worker.settings import Settings

PROMPT_MS: Final = 5_000
"""How soon a worker that is in no trouble must act on what it can see in the store."""


@define(eq=False)
class Agent:
    """One run of a worker, as the monitor knows it."""

    name: str
    settings: Settings
    is_serving: bool
    is_driven: bool
    """Whether a driver says what is due, in place of the machine."""
    latest_ms: int = 0
    """The furthest that its clock has been."""
    is_stopping: bool = False
    """Whether it had been told to stop when its present turn began."""
    grace_until_ms: int = 0


@define(eq=False)
class HandlerCall:
    """One attempt, from when the worker starts it."""

    agent: Agent
    attempt: Attempt
    status: Literal["running", "returned", "raised", "killed"] = "running"
    outcome: object = None
    ended_ms: int = 0
    """By its worker's clock."""

    def raised(self, *kinds: type[BaseException]) -> bool:
        return self.status == "raised" and isinstance(self.outcome, kinds)

    @property
    def leaves_doubt(self) -> bool:
        return self.status != "raised" or self.raised(TimeoutError, InDoubt, CancelledError)


@define(eq=False)
class ObservedLease:
    """A claim that is in the store, and the call that was made under it."""

    key: Key
    job: Job[object]
    agent: Agent
    until_ms: int
    deadline_ms: int
    told: tuple[str, int, bool]
    """What its handler must be told: the idempotency key, the attempt's number and any doubt."""
    revision: int
    """That of the machine in the worker that holds it."""
    call: HandlerCall | None = None
    is_current: bool = True
    has_lapsed: bool = False


@define(eq=False)
class Occurrence:
    """A job, from when it becomes due until it stops being so."""

    id: str
    token: int = 0
    failures: int = 0
    lease: ObservedLease | None = None
    in_doubt: bool = False
    not_before_ms: int = 0
    must_give_up: bool = False
    may_give_up: bool = False


@define(eq=False)
class AttemptLog:
    stage: Stage
    jobs: dict[Key, dict[str, Occurrence]] = Factory(dict)
    holds: dict[str, int] = Factory(dict)
    """For each kind of request, until when a handler was told that it is rate limited."""
    claimed: list[ObservedLease] = Factory(list)
    """Since the monitor last took them."""
    _leases: dict[tuple[str, int], ObservedLease] = Factory(dict)
    _ids: set[str] = Factory(set)

    def committed(
        self,
        key: Key,
        step: DecodedCommit,
        changes: Sequence[JobState],
        agent: Agent | None,
        now_ms: int,
    ) -> JobState | None:
        """Checks one commit, and returns the job that its command ends, if any.

        `agent` is None unless a worker made it, and `now_ms` is by the committer's clock.
        """
        jobs, reported = self.jobs.setdefault(key, {}), None
        for change in changes:
            if change.status in ("done", "gave_up"):
                if agent:
                    self._check_end(key, jobs.get(change.key), change, step, agent)
                self._forget(jobs, reported := change)
        if step.after is not step.before:
            for name in list(jobs):
                if not _is_same_job(step.before.due.get(name), step.after.due.get(name)):
                    self._end_lease(jobs.pop(name))
        for change in changes:
            if change.status not in ENDED:
                self._change(key, change, step, agent, max(now_ms, step.record.at_ms))
            elif change.key in jobs and jobs[change.key].id == change.occurrence:
                raise RuleBroken(
                    "nothing_is_forgotten", f"The job {change.key!r} was dropped while due.", key
                )
        return reported

    def erased(self, key: Key) -> None:
        for job in self.jobs.pop(key, {}).values():
            self._end_lease(job)

    def is_of_a_job(self, occurrence: str) -> bool:
        """Whether it is an attempt at a `Job`, and not at work that a machine leases by itself."""
        return occurrence in self._ids

    def started(self, key: Key, token: int, request: object, call: HandlerCall) -> ObservedLease:
        """Checks a call of a job's handler against the claim that it was made under."""
        attempt = call.attempt
        lease = self._leases.pop((attempt.key, token), None)
        if lease is None or lease.agent is not call.agent or lease.job.request != request:
            statement = f"The handler of {attempt.job!r} was called with no claim of its own."
            raise RuleBroken("each_call_is_claimed", statement, key)
        if lease.told[2] and not attempt.in_doubt:
            statement = f"An attempt at {attempt.job!r} wasn't told that one before may have acted."
            raise RuleBroken("doubt_is_told", statement, key)
        if attempt.number != lease.told[1]:
            statement = f"Attempt {lease.told[1]} at {attempt.job!r} was numbered {attempt.number}."
            raise RuleBroken("retries_end", statement, key)
        lease.call = call
        if not lease.is_current:
            self._expect_cancel(lease)
        return lease

    def _change(
        self, key: Key, change: JobState, step: DecodedCommit, agent: Agent | None, now_ms: int
    ) -> None:
        jobs, due, name = self.jobs[key], step.after.due.get(change.key), change.key
        if not isinstance(due, Job):
            raise RuleBroken("only_what_is_due_is_done", f"The job {name!r} wasn't due.", key)
        if (job := jobs.get(name)) is None:
            if change.occurrence in self._ids:
                statement = f"A new job under {name!r} has the idempotency key of an earlier one."
                raise RuleBroken("keys_are_stable_and_unique", statement, key)
            job = jobs[name] = Occurrence(change.occurrence)
            self._ids.add(job.id)
        elif job.id != change.occurrence:
            statement = f"The idempotency key of the job {name!r} changed while it was due."
            raise RuleBroken("keys_are_stable_and_unique", statement, key)
        if agent is None:  # An operator may hurry any job.
            job.not_before_ms, job.must_give_up = 0, False
            if step.command is None and change.status == "waiting":
                self.holds.pop(type(due.request).__name__, None)
            return
        is_claim = change.token != job.token
        if job.lease and (is_claim or change.status != "running"):
            self._check_ending(job, job.lease, change, due, step.record.at_ms, agent, now_ms)
        elif change.failures != job.failures:
            raise RuleBroken("retries_end", f"The job {name!r} had a failure with no attempt.", key)
        if is_claim:
            self._check_claim(key, job, change.key, due, agent, now_ms)
            told = (job.id, job.failures + 1, job.in_doubt)
            deadline_ms, revision = step.record.at_ms + due.timeout_ms, step.record.revision
            lease = ObservedLease(key, due, agent, change.at_ms, deadline_ms, told, revision)
            job.token, job.lease, self._leases[job.id, change.token] = change.token, lease, lease
            job.not_before_ms = 0
            self.claimed.append(lease)
        elif job.lease:
            job.lease.has_lapsed |= job.lease.until_ms <= self.stage.now_ms()
            job.lease.until_ms = change.at_ms

    def _check_claim(
        self, key: Key, job: Occurrence, name: str, due: Job[object], agent: Agent, now: int
    ) -> None:
        kind = type(due.request)
        if job.must_give_up:
            raise RuleBroken(
                "retries_end", f"The job {name!r} was tried after its last attempt.", key
            )
        if (early_ms := job.not_before_ms - now) > 0:
            statement = f"The job {name!r} was tried again {span_text(early_ms)} too soon."
            raise RuleBroken("retries_back_off", statement, key)
        if now < self.holds.get(kind.__name__, 0):
            statement = f"{kind.__name__} was started while it was rate limited."
            raise RuleBroken("rate_limits_hold_back", statement)
        if agent.is_stopping:
            statement = f"{agent.name} claimed {name!r} after it was told to stop."
            raise RuleBroken("stopping_is_graceful", statement, key)

    def _check_ending(
        self,
        job: Occurrence,
        lease: ObservedLease,
        change: JobState,
        due: Job[object],
        at_ms: int,
        agent: Agent,
        now_ms: int,
    ) -> None:
        """An attempt has ended with no result. The commit was made from `at_ms` to `now_ms`."""
        name, key, call = change.key, lease.key, lease.call if lease.agent is agent else None
        is_expired = now_ms >= lease.until_ms
        is_late = lease.agent is agent and agent.latest_ms >= lease.deadline_ms
        is_limited = call is not None and call.raised(RateLimited)
        if change.failures == job.failures:
            if lease.agent is not agent or (call and not (is_limited or agent.is_stopping)):
                statement = f"An attempt at {name!r} ended, and wasn't counted as a failure."
                raise RuleBroken("retries_end", statement, key)
            if call and isinstance(error := call.outcome, RateLimited) and not agent.is_stopping:
                kind, until_ms = type(due.request).__name__, call.ended_ms + error.wait_ms
                until_ms = until_ms if error.until_ms is None else error.until_ms
                self.holds[kind] = max(self.holds.get(kind, 0), until_ms)
        else:
            is_stopped = call is not None and agent.is_stopping and call.raised(CancelledError)
            has_failed = call and call.status != "running" and not (is_limited or is_stopped)
            if change.failures != job.failures + 1 or not (is_expired or is_late or has_failed):
                statement = f"An attempt at {name!r} was counted as a failure, but hadn't failed."
                raise RuleBroken("only_failures_count", statement, key)
            job.failures, retry = change.failures, due.retry
            wait_ms = min(retry.first_ms << min(job.failures - 1, 64), retry.max_ms)
            is_final = call is not None and call.raised(DontRetry)
            job.not_before_ms = at_ms + wait_ms
            job.may_give_up = job.failures >= retry.attempts or is_final
            job.must_give_up = job.failures >= retry.attempts or (
                is_final and not (is_expired or is_late)
            )
        job.in_doubt |= lease.call is not None and lease.call.leaves_doubt
        self._end_lease(job)

    def _check_end(
        self, key: Key, job: Occurrence | None, change: JobState, step: DecodedCommit, agent: Agent
    ) -> None:
        name, due = change.key, step.before.due.get(change.key)
        if change.status == "done":
            lease = job.lease if job else None
            call = lease.call if lease and lease.agent is agent else None
            if not (call and call.status == "returned" and call.outcome == step.command):
                statement = (
                    f"{brief(step.command)} was recorded for the job {name!r}, but isn't what its"
                    " current attempt returned."
                )
                raise RuleBroken("only_the_current_attempt_reports", statement, key)
        elif not (job and job.may_give_up and isinstance(due, Job)):
            raise RuleBroken(
                "retries_end", f"The job {name!r} was given up with attempts left.", key
            )
        else:
            in_doubt = job.in_doubt or change.in_doubt
            why = JobFailure(change.error, in_doubt, job.failures, step.record.at_ms)
            if in_doubt != change.in_doubt or due.gave_up(why) != step.command:
                raise RuleBroken(
                    "doubt_is_told", f"The job {name!r} wasn't told {brief(why)}.", key
                )

    def _forget(self, jobs: dict[str, Occurrence], ended: JobState) -> None:
        if job := jobs.pop(ended.key, None):
            self._end_lease(job)

    def _end_lease(self, job: Occurrence) -> None:
        if lease := job.lease:
            job.lease, lease.is_current = None, False
            self._expect_cancel(lease)

    def _expect_cancel(self, lease: ObservedLease) -> None:
        call, stage = lease.call, self.stage
        if call is None or call.status != "running":
            return

        def check() -> None:
            if call.status != "running" or call.attempt.cancelled.is_set():
                return
            if (left_ms := stage.calm_ms + PROMPT_MS - stage.now_ms()) > 0:
                stage.loop.after(left_ms, check)
            else:
                statement = f"The handler of {lease.job.key!r} is unwanted, and wasn't cancelled."
                stage.fail(RuleBroken("unwanted_attempts_are_cancelled", statement, lease.key))

        stage.loop.after(PROMPT_MS, check)


def _is_same_job(was: object, now: object) -> bool:
    """Code that knows nothing of a job leaves it alone, since newer code may."""
    if isinstance(was, Job) and isinstance(now, Job):
        return type(was.request) is type(now.request) and was.request == now.request
    return not isinstance(was, Job) and not isinstance(now, Job)
