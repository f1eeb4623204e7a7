"""Watching a run: every commit that lands and every call of a handler comes through here."""

from collections import Counter, deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Final

from statekeel.check.failures import brief
from statekeel.check.simulation.attempts import (
    PROMPT_MS,
    Agent,
    AttemptLog,
    HandlerCall,
    ObservedLease,
)
from statekeel.check.simulation.sends import account_for, in_causal_order
from statekeel.check.simulation.stage import Stage
from statekeel.check.simulation.story import RuleBroken, name_of, span_text
from statekeel.check.simulation.streams import DecodedCommit, ObservedStream
from statekeel.check.systems.world import SystemRules
from statekeel.core import Send, States, System, Timer
from statekeel.core.attempts import JobState
from statekeel.core.due import Claimable
from statekeel.core.limits import LIMITS
from statekeel.core.machine import AnyMachine, Phased
from statekeel.host.jobs import decode_jobs
from statekeel.store.interface import Append
from statekeel.store.records import Key
from statekeel.worker import Problem
from statekeel.worker.claims import HeldClaim

_ROUND_MS: Final = 100
"""A round reads the clock more than once, and its readings differ by less than this."""


class Monitor:
    """It never raises. When a rule breaks, it ends the run through the stage."""

    def __init__(self, stage: Stage) -> None:
        self._stage, self.attempts = stage, AttemptLog(stage)
        self.streams: dict[Key, ObservedStream] = {}
        self._systems: list[tuple[System, Mapping[str, AnyMachine]]] = []
        self.excused: set[Key] = set()
        """The streams that a test of the worker has made bad on purpose."""
        self.calls: dict[HandlerCall, ObservedLease | None] = {}
        """Those under way. Work that a machine leases by itself has no lease here."""
        self.served: dict[str, tuple[AnyMachine, int]] = {}
        """For each machine's name, its latest version that workers serve, and since when."""
        self.moves = 0
        """The commands and claims so far. A renewal is none."""
        self.done = Counter[str]()
        self.phases: dict[AnyMachine, set[str]] = {}
        self.problems: list[Problem] = []
        self._starts: dict[str, deque[int]] = {}

    def landed(
        self,
        batch: Sequence[Append],
        machines: Mapping[str, AnyMachine],
        agent: Agent | None,
        now_ms: int,
    ) -> None:
        """`agent` is None unless a worker made the batch. `now_ms` is by its maker's clock."""
        steps: dict[Key, list[DecodedCommit]] = {}
        try:
            for append in batch:
                if append.records and append.machine != LIMITS.name:
                    key, machine = (append.machine, append.stream), machines[append.machine]
                    if key not in self.excused:
                        if (stream := self.streams.get(key)) is None:
                            stream = self.streams[key] = ObservedStream(key, machine)
                        steps[key] = stream.add(machine, append.records)
            self._check_batch(steps, agent, now_ms)
        except Exception as error:
            self._stage.fail(error)

    def erased(self, key: Key) -> None:
        self.streams.pop(key, None)
        self.attempts.erased(key)
        self._stage.tell("note", key, "is erased")

    def started(self, claim: HeldClaim, call: HandlerCall) -> None:
        key, self.calls[call] = (claim.place[0].name, claim.place[1]), None
        if key not in self.excused and self.attempts.is_of_a_job(claim.occurrence):
            with self._checking():
                self.calls[call] = lease = self.attempts.started(
                    key, claim.token, claim.request, call
                )
                self._check_at_once(lease)

    def ended(self, call: HandlerCall) -> None:
        if (lease := self.calls.pop(call)) and lease.is_current and call.status == "returned":
            self._check_result(lease, call.outcome)
        self._stage.news.ring()

    def cancelled(self, call: HandlerCall) -> None:
        """Handlers get their grace, unless they have timed out or are no longer wanted."""
        agent, lease = call.agent, self.calls.get(call)
        is_in_grace = agent.is_stopping and self._stage.now_ms() < agent.grace_until_ms
        if (
            is_in_grace
            and lease
            and lease.is_current
            and agent.latest_ms < call.attempt.deadline_ms
        ):
            statement = f"{agent.name} cancelled {lease.job.key!r} before its grace was over."
            if self.streams[lease.key].machine.revision <= lease.revision:
                self._stage.fail(RuleBroken("stopping_is_graceful", statement, lease.key))

    def stopped(self, agent: Agent) -> None:
        """A worker that was told to stop has done so, and its store never failed meanwhile."""
        for key, jobs in self.attempts.jobs.items():
            for name, job in jobs.items():
                lease = job.lease
                is_ours = lease and lease.agent is agent
                if lease and is_ours and self.streams[key].machine.revision <= lease.revision:
                    statement = f"{agent.name} stopped, and left the job {name!r} claimed."
                    self._stage.fail(RuleBroken("stopping_is_graceful", statement, key))

    def told(self, problem: Problem) -> None:
        self.problems.append(problem)
        key = (problem.machine, problem.stream)
        if problem.kind == "set_aside" and key not in self.excused:
            self._stage.tell("note", key, "is set aside")
            self._stage.fail(RuleBroken.of(problem.error or Exception(problem.reason), key))

    def state(self, machine: AnyMachine, name: str) -> Phased:
        stream = self.streams.get((machine.name, name))
        state: Phased = stream.seen_by(machine).state if stream else machine.initial
        return state

    def hold_to(self, system: System) -> None:
        """From now on. As in a search, it takes in the machines that sends and effects name."""
        self._systems.append(held := (system, SystemRules(system).machines))
        self._check_system(*held)

    def _check_system(self, system: System, machines: Mapping[str, AnyMachine]) -> None:
        listed = [(each.machine.name, each.name) for each in system.streams]
        keys = dict.fromkeys((*listed, *(key for key in self.streams if key[0] in machines)))
        states: dict[str, dict[str, Phased]] = {name: {} for name in machines}
        for name, stream in keys:
            states[name][stream] = self.state(machines[name], stream)
        try:
            system.check(States(states))
        except Exception as error:
            self._stage.fail(RuleBroken.of(error, *keys))

    def _check_batch(
        self, steps: Mapping[Key, list[DecodedCommit]], agent: Agent | None, now: int
    ) -> None:
        # The whole batch is told before anything is raised, so that the story ends with it.
        flat = [(key, step, decode_jobs(step.record.work)) for key in steps for step in steps[key]]
        is_worker = agent and not agent.is_driven
        unexplained = [n for n, each in enumerate(flat) if is_worker and self._needs_reason(*each)]
        reasons: dict[int, object] = {}
        deliveries: dict[int, int] = {}
        try:
            if unexplained:
                made = [flat[number][:2] for number in unexplained]
                found = account_for(made, lambda send: self._states(send, steps))
                reasons = {id(made[index][1]): reason for index, reason in found.reasons.items()}
                deliveries = {unexplained[a]: unexplained[b] for a, b in found.deliveries.items()}
        finally:
            for number in in_causal_order([key for key, _, _ in flat], deliveries):
                key, step, changes = flat[number]
                self._tell(key, step, changes, reasons.get(id(step)))
        for key, step, changes in flat:
            if step.error:
                raise RuleBroken.of(step.error, key)
            self.attempts.committed(key, step, changes, agent, now)
            if step.command is not None:
                stream = self.streams[key]
                if isinstance(timer := reasons.get(id(step)), Timer) and agent and agent.is_serving:
                    self._check_prompt(stream, timer)
                self.moves, stream.changed_ms = self.moves + 1, self._stage.now_ms()
                self.phases.setdefault(stream.machine, set()).add(step.after.state.phase)
        self._check_starts(now)
        for system, machines in self._systems:
            if any(name in machines for name, _ in steps):
                self._check_system(system, machines)

    def _check_result(self, lease: ObservedLease, result: object) -> None:
        """The worker only counts it as a failed attempt, so the run would pass untested."""
        stream = self.streams[lease.key]
        phase = stream.view.state.phase
        # By name, since after a deploy two versions of a machine have classes of their own.
        if type(result).__name__ not in (kind.__name__ for kind in stream.machine.cells[phase]):
            cause = f"The handler of {lease.job.key!r} returned {brief(result)}"
            statement = f"{cause}, for which the table has no row in {phase}."
            self._stage.fail(RuleBroken("results_fit_the_table", statement, lease.key))

    def _needs_reason(self, key: Key, step: DecodedCommit, changes: Sequence[JobState]) -> bool:
        """A machine that keeps its own lease has commands of its own for a worker's moves."""
        if step.command is None or any(each.status in ("done", "gave_up") for each in changes):
            return False
        return not any(isinstance(each, Claimable) for each in step.before.due.values())

    def _states(self, send: Send[object], steps: Mapping[Key, list[DecodedCommit]]) -> list[Phased]:
        earlier = [step.before.state for step in steps.get((send.machine.name, send.stream), ())]
        return [*earlier, self.state(send.machine, send.stream)]

    def _tell(
        self, key: Key, step: DecodedCommit, changes: Sequence[JobState], reason: object
    ) -> None:
        tell, done = self._stage.tell, self.done
        if step.command is not None:
            words, about = "executes {}", list[object]()
            for change in changes:
                if change.status == "done":
                    words, done["jobs"] = "records {}", done["jobs"] + 1
                elif change.status == "gave_up":
                    words, about = "gives up {1}, and executes {0}", [change.key]
            if isinstance(reason, Timer):
                words, about, done["timers"] = (
                    "timer {1} fires {0}",
                    [reason.key],
                    done["timers"] + 1,
                )
            elif isinstance(reason, Send):
                words, about, done["sends"] = (
                    "send {1} gets the reply {0}",
                    [reason.key],
                    done["sends"] + 1,
                )
            elif isinstance(reason, tuple):
                words, about = "receives {} from {}", [name_of(reason)]
            tell(
                "commit",
                key,
                words,
                step.command,
                *about,
                states=(step.before.state, step.after.state),
            )
        known = self.attempts.jobs.get(key, {})
        for change in changes:
            if (job := known.get(change.key)) and job.id == change.occurrence:
                if change.failures > job.failures and change.status != "gave_up":
                    words = "attempt {} at {} has failed" + (
                        ", in doubt: {}" if change.in_doubt else ": {}"
                    )
                    tell("attempt", key, words, change.failures, change.key, change.error)
                elif change.status == "dropped" and job.lease:
                    tell("attempt", key, "the running job {} is no longer due", change.key)

    def _check_prompt(self, stream: ObservedStream, timer: Timer[object]) -> None:
        stage = self._stage
        if served := self.served.get(stream.key[0]):
            since_ms = max(timer.at_ms, stream.changed_ms, stage.calm_ms, served[1])
            if (late_ms := stage.now_ms() - since_ms) > PROMPT_MS + 2 * stage.skew_ms:
                statement = (
                    f"The timer {timer.key!r} fired {span_text(late_ms)} late, for no cause."
                )
                raise RuleBroken("timers_are_prompt", statement, stream.key)

    def _check_starts(self, now_ms: int) -> None:
        """Limits rest on clocks that agree, so they aren't checked once any has been skewed."""
        claimed, self.attempts.claimed = self.attempts.claimed, []
        self.moves += len(claimed)
        for lease in () if self._stage.skew_ms else claimed:
            limit = lease.agent.settings.limits.get(kind := type(lease.job.request))
            if limit and limit.starts:
                starts = self._starts.setdefault(kind.__name__, deque(maxlen=limit.starts))
                if len(starts) == limit.starts and now_ms - starts[0] < limit.per_ms - _ROUND_MS:
                    statement = f"{kind.__name__} was started more often than {limit} allows."
                    raise RuleBroken("limits_hold", statement)
                starts.append(now_ms)

    def _check_at_once(self, started: ObservedLease) -> None:
        limit = started.agent.settings.limits.get(kind := type(started.job.request))
        if limit and limit.at_once and not self._stage.skew_ms:
            now_ms = self._stage.now_ms() + _ROUND_MS
            leases = (each for each in self.calls.values() if each and each.is_current)
            held = (each for each in leases if now_ms < each.until_ms and not each.has_lapsed)
            if (
                sum(type(each.job.request).__name__ == kind.__name__ for each in held)
                > limit.at_once
            ):
                raise RuleBroken(
                    "limits_hold", f"More {kind.__name__} ran at once than {limit} allows."
                )

    @contextmanager
    def _checking(self) -> Iterator[None]:
        try:
            yield
        except RuleBroken as broken:
            self._stage.fail(broken)
