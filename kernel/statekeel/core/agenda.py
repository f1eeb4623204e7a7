"""What is due in one stream, and how each move of a worker changes that.

The worker and the checkers both act through an `Agenda`, so what is searched is what runs.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Final, Generic, TypeAlias, TypeGuard

from attrs import define

from statekeel.core import attempts
from statekeel.core.attempts import ENDED, LEASE_LOST, Attempts, JobState, Moment, Reported
from statekeel.core.due import AT_ONCE, Claimable, Due, Failed, Job, Released, Retry, Send, Timer
from statekeel.core.errors import DefinitionError, Violation
from statekeel.core.lease import LEASE_EXPIRED
from statekeel.core.machine import C, E, Machine, S
from statekeel.core.outcome import Accepted, Rejected
from statekeel.core.stepping import step
from statekeel.core.values import MAX_INT

MAX_DUE: Final = 10_000
MAX_KEY: Final = 256

Jobs = Mapping[str, JobState]
NO_JOBS: Final[Jobs] = {}


def due_in(machine: Machine[S, C, E], state: S) -> dict[str, Due[C]]:
    """What is due in `state`, by key. Raises `DefinitionError` if `due` gives something amiss."""
    found: dict[str, Due[C]] = {}
    for item in machine.due(state) if machine.due else ():
        if problem := _problem(item):
            raise DefinitionError(problem)
        if item.key in found:
            raise DefinitionError(f"two things are due under the key {item.key!r}")
        if len(found) == MAX_DUE:
            raise DefinitionError(f"over {MAX_DUE:,} things are due in one stream")
        found[item.key] = item
    return found


def with_changes(jobs: Jobs, changes: Sequence[JobState]) -> Jobs:
    """`jobs` after some stored changes. A job that has ended is forgotten."""
    if not changes:
        return jobs
    changed = dict(jobs)
    for job in changes:
        if job.status in ENDED:
            changed.pop(job.key, None)
        else:
            changed[job.key] = job
    return changed


@define
class Move(Generic[S, C, E]):
    """All that one commit holds, and the agenda after it. A claim, say, has no command."""

    agenda: "Agenda[S, C, E]"
    changes: list[JobState]
    command: C | None = None
    events: tuple[E, ...] = ()
    failed: Failed | None = None
    """Why, if it records a failed attempt."""


@define
class Outlook(Generic[C]):
    """What can be done in a stream at some moment, and what must wait."""

    next: Timer[C] | Send[C] | Claimable[object] | None
    """The first thing to do that needs no handler: the earliest timer whose time has come, or else
    a send, or work that is exhausted or whose lease has expired."""
    ready: list[tuple[Claimable[object], type]]
    """The work that can be claimed, with the class of each one's request."""
    later_ms: int | None
    """When the next of the rest is due."""
    unfinished: bool
    """Whether any of the rest is work that is running, or waiting for a retry."""


@define
class Agenda(Generic[S, C, E]):
    """A stream's state, what is due in it, and how its jobs stand. It is never changed in place.

    If the machine's `due` raised, that is the `fault`, and nothing is due. A command that leads to
    such a state still commits, so that nothing is lost while the code is mended.
    """

    machine: Machine[S, C, E]
    state: S
    jobs: Jobs
    due: Mapping[str, Due[C]]
    fault: Exception | None = None

    @staticmethod
    def of(machine: Machine[S, C, E], state: S, jobs: Jobs) -> "Agenda[S, C, E]":
        try:
            return Agenda(machine, state, jobs, due_in(machine, state))
        except Exception as fault:
            return Agenda(machine, state, jobs, {}, fault)

    @staticmethod
    def given(machine: Machine[S, C, E], state: S, due: Iterable[Due[C]]) -> "Agenda[S, C, E]":
        """An agenda of timers and claimable work that someone other than the machine has chosen."""
        return Agenda(machine, state, NO_JOBS, {item.key: item for item in due})

    def wake(self) -> tuple[int | None, bool]:
        """When a worker must next look, if ever, and whether there is more to do than timers."""
        if self.fault:
            return AT_ONCE, True
        earliest, busy = None, False
        for key, item in self.due.items():
            if isinstance(item, Job):
                ready_ms: int | None = self.jobs[key].at_ms if key in self.jobs else AT_ONCE
            elif isinstance(item, Timer):
                ready_ms = item.at_ms
            else:
                ready_ms = AT_ONCE if isinstance(item, Send) else item.progress().ready_ms
            if ready_ms is not None:
                earliest = ready_ms if earliest is None else min(earliest, ready_ms)
                busy = busy or not isinstance(item, Timer)
        return earliest, busy

    def outlook(self, moment: Moment) -> Outlook[C]:
        """What can be done at the time of `moment`."""
        outlook: Outlook[C] = Outlook(None, [], None, False)
        first_ms = None
        for item in self.due.values():
            if isinstance(item, Timer):
                ready_ms: int | None = item.at_ms
                if item.at_ms <= moment.at_ms and (first_ms is None or item.at_ms < first_ms):
                    outlook.next, first_ms = item, item.at_ms
            elif isinstance(item, Send):
                outlook.next, ready_ms = outlook.next or item, None
            else:
                work = self._claimable(item, moment)
                progress = work.progress()
                ready_ms = progress.ready_ms
                if ready_ms is None or ready_ms > moment.at_ms:
                    outlook.unfinished = outlook.unfinished or ready_ms is not None
                elif progress.lease or progress.is_exhausted:
                    outlook.next = outlook.next or work
                else:
                    outlook.ready.append((work, progress.kind))
            if ready_ms is not None and ready_ms > moment.at_ms:
                outlook.later_ms = min(ready_ms, outlook.later_ms or ready_ms)
        return outlook

    def work(self, key: str, moment: Moment) -> Claimable[object] | None:
        """The claimable work under `key`, if there is any."""
        item = self.due.get(key)
        return self._claimable(item, moment) if isinstance(item, (Job, Claimable)) else None

    def after(self, command: C, outcome: Accepted[S, E], moment: Moment) -> Move[S, C, E]:
        """The move of a command that was accepted: it drops jobs that it ends, and begins others.

        A job is dropped only if this code sees the command change it. One that it knows nothing
        about may belong to newer code, and must keep its idempotency key.
        """
        after, changes = Agenda.of(self.machine, outcome.state, self.jobs), list[JobState]()
        for key, job in () if after.fault else self.jobs.items():
            was, now = self.due.get(key), after.due.get(key)
            if not (isinstance(now, Job) if self.fault else _asks_the_same(was, now)):
                changes.append(job._replace(status="dropped"))
        kept = with_changes(self.jobs, changes)
        for key, item in after.due.items():
            if isinstance(item, Job) and key not in kept:
                # A job that has just ended and is due again is polling, and mustn't spin.
                again = key not in self.jobs and _asks_the_same(self.due.get(key), item)
                changes.append(attempts.begin(key, moment, item.retry.first_ms if again else 0))
        after.jobs = with_changes(self.jobs, changes)
        return Move(after, changes, command, outcome.events)

    def make(self, move: object, moment: Moment) -> Move[S, C, E] | Rejected:
        """Makes a move that a `Claimable` returned, or executes a command."""
        if isinstance(move, JobState):
            return Move(self._with(move), [move])
        command, ended = move if isinstance(move, Reported) else (move, None)
        if not self._is_command(command):
            name = type(command).__name__
            return Rejected("not_a_command", f"{name} is not a command of {self.machine.name}")
        outcome = step(self.machine, self.state, command)
        if isinstance(outcome, Rejected):
            return outcome
        if not outcome.events:
            nothing = Rejected("no_effect", f"{type(command).__name__} changed nothing")
            return nothing if ended else Move(self, [], command)
        if ended is None:
            return self.after(command, outcome, moment)
        made = self._with(ended).after(command, outcome, moment)
        made.changes.insert(0, ended)
        return made

    def insist(self, key: str, move: object, moment: Moment) -> Move[S, C, E]:
        """`make`, for a move that the machine asked for itself. Raises `Violation` if refused."""
        return self._accepted(key, move, self.make(move, moment))

    def renew(self, work: Claimable[object], lease_ms: int, moment: Moment) -> Move[S, C, E]:
        """Extends the lease on some work, if it needs that and it isn't too late."""
        renewal = work.renew(lease_ms, moment.at_ms)
        return Move(self, []) if renewal is None else self._as_holder(work.key, renewal, moment)

    def conclude(
        self,
        work: Claimable[object],
        ending: object,
        moment: Moment,
        clean: Callable[[str], str] = str,
    ) -> Move[S, C, E]:
        """Records how an attempt ended: `Failed`, `Released`, or with the handler's result.

        A result that the machine refuses is a failure, though the handler may have done its work.
        `clean` makes the reason for that fit to be stored.
        """
        if isinstance(ending, Released):
            return self.insist(work.key, work.release(ending, moment.at_ms), moment)
        if not isinstance(ending, Failed):
            made = self.make(work.report(ending, moment.at_ms), moment)
            if not isinstance(made, Rejected):
                return made
            reason = f"the result was rejected as {made.code}: {made.message}"
            ending = Failed("invalid_output", clean(reason), in_doubt=True)
        move = self._as_holder(work.key, work.fail(ending, moment.at_ms), moment)
        move.failed = move.failed or ending
        return move

    def lapse(self, work: Claimable[object], moment: Moment) -> Move[S, C, E]:
        """Expires a lease, or gives up a job that is exhausted.

        Raises `Violation` if the job would only begin all over again.
        """
        if not (isinstance(work, Attempts) and work.state.status == "exhausted"):
            return self.insist(work.key, work.expire(moment.at_ms), moment)
        made = self.insist(work.key, work.give_up(moment.at_ms), moment)
        if _asks_the_same(work.job, made.agenda.due.get(work.key)):
            raise self._still_due(work.key, made)
        return made

    def fire(self, timer: Timer[C], moment: Moment) -> Move[S, C, E]:
        """Executes a timer's command. Raises `Violation` if the timer would fire again."""
        made = self.insist(timer.key, timer.command, moment)
        again = made.agenda.due.get(timer.key)
        if (
            isinstance(again, Timer)
            and again.at_ms <= timer.at_ms
            and again.command == timer.command
        ):
            raise self._still_due(timer.key, made)
        return made

    def receive(
        self, send: Send[object], moment: Moment
    ) -> tuple[Move[S, C, E], Accepted[S, E] | Rejected]:
        """Executes another stream's send, and gives the outcome for its reply."""
        if not self._is_command(send.command):
            name = type(send.command).__name__
            raise DefinitionError(f"{send.key!r} sends {name}, which isn't {self.machine.name}'s")
        made = self.make(send.command, moment)
        if isinstance(made, Rejected):
            return Move(self, []), made
        return made, Accepted(made.agenda.state, made.events)

    def reply(self, send: Send[C], outcome: object, moment: Moment) -> Move[S, C, E]:
        """Executes the reply to a send. Raises `Violation` if it would be sent again."""
        made = self.insist(send.key, send.replied(outcome), moment)
        again = made.agenda.due.get(send.key)
        if isinstance(again, Send) and _address(again) == _address(send):
            raise self._still_due(send.key, made)
        return made

    def _as_holder(self, key: str, move: object, moment: Moment) -> Move[S, C, E]:
        """A machine that keeps its own lease may refuse a late move. The lease then just lapses."""
        made = self.make(move, moment)
        if made is LEASE_EXPIRED:
            return Move(self, [], failed=LEASE_LOST)
        return self._accepted(key, move, made)

    def _accepted(self, key: str, move: object, made: Move[S, C, E] | Rejected) -> Move[S, C, E]:
        if isinstance(made, Rejected):
            statement = f"What is due under {key!r} was rejected as {made.code}."
            command = move.command if isinstance(move, Reported) else move
            raise Violation("due_is_accepted", statement, self.state, command, ())
        return made

    def _claimable(self, item: Job[C] | Claimable[C], moment: Moment) -> Claimable[object]:
        if isinstance(item, Job):
            # A job has no state yet if a deploy made it due, and not a commit.
            return Attempts(item, self.jobs.get(item.key) or attempts.begin(item.key, moment))
        return item

    def _with(self, job: JobState) -> "Agenda[S, C, E]":
        return Agenda(self.machine, self.state, with_changes(self.jobs, [job]), self.due)

    def _is_command(self, value: object) -> TypeGuard[C]:
        kind = type(value)
        return kind in self.machine.cells[self.state.phase] or any(
            row.command is kind for row in self.machine.table
        )

    def _still_due(self, key: str, made: Move[S, C, E]) -> Violation:
        statement = f"What was due under {key!r} is still due after its own command."
        return Violation("due_ends", statement, self.state, made.command, made.events)


AnyAgenda: TypeAlias = Agenda[Any, Any, Any]


def _asks_the_same(one: object, other: object) -> bool:
    """Whether both are jobs with equal requests, or neither is a job."""
    if isinstance(one, Job) and isinstance(other, Job):
        return type(one.request) is type(other.request) and one.request == other.request
    return not isinstance(one, Job) and not isinstance(other, Job)


def _address(send: Send[C]) -> tuple[str, str, object]:
    return send.machine.name, send.stream, send.command


def _problem(item: object) -> str | None:
    if not isinstance(item, (Job, Timer, Send, Claimable)):
        return f"due gave {type(item).__name__}, and not a Job, a Timer or a Send"
    key = item.key
    if not (isinstance(key, str) and 0 < len(key) <= MAX_KEY and key.isprintable()):
        return f"the key of what is due is 1 to {MAX_KEY} printable characters, not {key!r:.80}"
    if isinstance(item, Job):
        if type(item.request).__eq__ is object.__eq__:
            return f"the request of job {key!r} must compare by value, as a frozen class does"
        if type(item.timeout_ms) is not int or item.timeout_ms < 1:
            return f"the timeout_ms of job {key!r} must be a whole number, from 1"
        if not (isinstance(item.retry, Retry) and callable(item.gave_up)):
            return f"job {key!r} needs a Retry as its retry, and a function as its gave_up"
    elif isinstance(item, Timer) and not (type(item.at_ms) is int and abs(item.at_ms) <= MAX_INT):
        return f"the time of timer {key!r} must be whole UTC milliseconds"
    return None
