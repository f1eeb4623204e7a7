"""Making one move. Each commit goes through the kernel's `Agenda`, as a real worker's does."""

from collections.abc import Callable, Hashable
from functools import partial
from operator import methodcaller
from typing import Any, Final, NamedTuple

from attrs import evolve

from statekeel.check.laws import broken
from statekeel.check.systems import moves
from statekeel.check.systems.giving_up import exhausted, time_of
from statekeel.check.systems.moves import Move, Place
from statekeel.check.systems.parts import EffectCall, Node, StreamPart, asked
from statekeel.check.systems.world import SystemRules, endings, fresh_key
from statekeel.core import Accepted, DefinitionError, FrozenMap, Job, Rejected, Send, Timer
from statekeel.core import step as decide
from statekeel.core.agenda import AnyAgenda
from statekeel.core.agenda import Move as Commit
from statekeel.core.attempts import JobState, Moment
from statekeel.core.due import Claimable, Failed, Released
from statekeel.worker.handlers import ending_of

_MOMENT: Final = Moment(0, "")
_HOLDER: Final = "worker"
_LEASE_MS: Final = 1


class Executed(NamedTuple):
    """A command that a move gave to a stream."""

    place: Place
    before: object
    command: object
    outcome: Accepted[object, object] | Rejected

    @property
    def events(self) -> tuple[object, ...]:
        return () if isinstance(self.outcome, Rejected) else self.outcome.events


def no_context(node: Node) -> None:
    """The context of a move that reads only its own stream."""


class MoveMaker:
    """One move from `node`. If `make` raises, this still has all that happened until then."""

    def __init__(self, world: SystemRules, node: Node) -> None:
        self._world, self._node = world, node
        self._agendas: dict[Place, AnyAgenda] = {}
        self.changed: dict[Place, StreamPart] = {}
        self.executed: list[Executed] = []
        self.ended: set[tuple[Place, str]] = set()
        """What was due, and is now done, dropped or different."""
        self.context: Callable[[Node], Hashable] = no_context
        """All that the move has read of a node, besides its own stream."""
        self.recurs = False
        """Whether it did something that is meant to come round again, such as a poll."""

    @property
    def receivers(self) -> tuple[Place, ...]:
        """The streams that the changed ones are to send to."""
        due = (item for part in self.changed.values() for item in part.due.values())
        return tuple(item.receiver for item in due if item.receiver)

    def part(self, place: Place) -> StreamPart:
        """A stream as the move has left it so far."""
        return self.changed.get(place) or self._node.get(place) or self._world.blank(place)

    def make(self, move: Move) -> bool:
        """False if the move isn't possible here."""
        place = move.place
        if place not in self._node:
            return False
        if isinstance(move, moves.Execute):
            self._execute(place, move.command)
            return True
        if isinstance(move, moves.ActLate):
            return self._act_late(move)
        item = self._agenda(place).due.get(move.key)
        if isinstance(item, Job):
            return self._at_job(move, item)
        if isinstance(item, Send) and isinstance(move, moves.Deliver):
            outcome = self._receive(item)
            self._record(place, self._agenda(place).reply(item, outcome, _MOMENT))
            return True
        return isinstance(item, Timer) and isinstance(move, moves.Fire) and self._fire(place, item)

    def _fire(self, place: Place, timer: Timer[object]) -> bool:
        if timer.at_ms != self.part(place).next_timer_ms:
            return False
        made = self._agenda(place).fire(timer, _MOMENT)
        self._record(place, made)
        again = made.agenda.due.get(timer.key)
        self.recurs |= isinstance(again, Timer) and again.at_ms > timer.at_ms
        return True

    def _at_job(self, move: moves.Work, job: Job[object]) -> bool:
        world, place, key = self._world, move.place, move.key
        part = self.part(place)
        call = part.call(key)
        may_call = world.has_effect(job) and world.may_call(part.jobs.get(key))
        match move:
            case moves.GiveUp() if move.in_doubt or not call:
                self._insist(place, exhausted(part, job, move))
                moment = Moment(time_of(part, move), "")
                self._record(place, self._agenda(place).lapse(self._work(place, key), moment))
            case moves.Finish() if not world.has_effect(job):
                self._claim(place, key)
                if not self._conclude(place, key, move.command):
                    self.changed.clear()  # A failed attempt is made only within `GiveUp`.
            case moves.Claim() if may_call and not call:
                self._call(place, job)
            case moves.Crash() if may_call and call:
                self._lose(place, job)
                self._call(place, job)
            case moves.Act() if call and call.answers is None:
                self._replace_call(place, call, call._replace(answers=self._act(place, call)))
            case _ if call and move in (ways := list(endings(place, call))):
                self._conclude(place, key, (call.answers or ())[ways.index(move)])
            case _:
                return False
        return True

    def _execute(self, place: Place, command: object) -> None:
        made = self._agenda(place).make(command, _MOMENT)
        if isinstance(made, Rejected) or not made.events:
            self._note_refusal(place, command)
        else:
            self._record(place, made)

    def _receive(self, send: Send[object]) -> Accepted[object, object] | Rejected:
        place = Place(send.machine.name, send.stream)
        self.context = methodcaller("get", place)
        made, outcome = self._agenda(place).receive(send, _MOMENT)
        if made.events:
            self._record(place, made)
        else:
            self._note_refusal(place, send.command)
        return outcome

    def _claim(self, place: Place, key: str) -> None:
        claim = self._work(place, key).claim(_HOLDER, _LEASE_MS, 0)
        self._record(place, self._agenda(place).insist(key, claim, _MOMENT))

    def _call(self, place: Place, job: Job[object]) -> None:
        before = self.part(place).jobs.get(job.key)
        self._claim(place, job.key)
        claimed = self._agenda(place).jobs[job.key]
        if before is None:
            # The real idempotency key is new for every job, which would make the states endless. So
            # the search reuses keys that nothing holds any more.
            self.context = partial(fresh_key, place, job.key)
            claimed = claimed._replace(occurrence=fresh_key(place, job.key, self._node))
            self._insist(place, claimed)
        call = EffectCall(job.key, claimed.occurrence, job.request)
        self._replace_call(place, None, call)

    def _act(self, place: Place, call: EffectCall) -> tuple[object, ...]:
        """Executes a call's effect, and gives the ways in which its attempt may end."""
        effect = self._world.effect(call.request, call.idempotency_key)
        send = Send(call.job, effect.machine, effect.stream, effect.command, replied=str)
        answers = tuple(map(_ending, effect.answers(self._receive(send))))
        if not answers:
            raise DefinitionError(f"the effect of {type(call.request).__name__} gave no answer")
        return answers

    def _act_late(self, move: moves.ActLate) -> bool:
        place, wanted = move.place, (move.key, move.idempotency_key, True)
        calls = self.part(place).calls
        call = next((c for c in calls if (c.job, c.idempotency_key, c.is_late) == wanted), None)
        if call is None:
            return False
        self._replace_call(place, call, None)
        self._act(place, call)  # Only the current attempt reports, so its answer is dropped.
        return True

    def _conclude(self, place: Place, key: str, ending: object) -> bool:
        """Whether the attempt ended with a result that was accepted."""
        made = self._agenda(place).conclude(self._work(place, key), ending, _MOMENT)
        if not (made.events or isinstance(ending, Failed | Released)):
            self._note_refusal(place, ending)
            self._require_row(place, key, ending)
        self._record(place, made)
        return bool(made.events)

    def _require_row(self, place: Place, key: str, result: object) -> None:
        """A worker only counts it as a failed attempt, so the job could never succeed here."""
        agenda = self._agenda(place)
        phase, kind = agenda.state.phase, type(result)
        if kind in agenda.machine.cells[phase]:
            return
        if self._world.is_foreseen(self.part(place), moves.Finish(place, key, result)):
            raise broken("results_fit_the_table", f"{kind.__name__} has none in {phase}.")

    def _lose(self, place: Place, job: Job[object]) -> None:
        if self.part(place).jobs[job.key].failures + 1 < job.retry.attempts:
            self._record(place, self._agenda(place).lapse(self._work(place, job.key), _MOMENT))
        else:  # A worker that is stopped costs no attempt, so even the last one can be repeated.
            self._conclude(place, job.key, Released("interrupted", in_doubt=True))

    def _insist(self, place: Place, job: JobState) -> None:
        self._record(place, self._agenda(place).insist(job.key, job, _MOMENT))

    def _record(self, place: Place, made: Commit[Any, Any, Any]) -> None:
        part, agenda = self.part(place), made.agenda
        self._agendas[place] = agenda
        if made.events:
            outcome = Accepted(agenda.state, made.events)
            self.executed.append(Executed(place, part.state, made.command, outcome))
            model = agenda.machine.model
            self.recurs |= model is not None and type(made.command) in model.recurring
        if agenda.fault:
            raise agenda.fault
        due = asked(agenda.due) if made.events else part.due
        self.ended.update((place, key) for key, was in part.due.items() if due.get(key) != was)
        jobs = FrozenMap((key, _timeless(job)) for key, job in agenda.jobs.items() if job.token)
        calls = self._calls_after(part, {job.key for job in made.changes})
        self.changed[place] = StreamPart(place, agenda.state, part.memories, due, jobs, calls)

    def _calls_after(self, part: StreamPart, changed_jobs: set[str]) -> tuple[EffectCall, ...]:
        """A call whose attempt has ended may yet reach the world, unless it has already."""
        calls = [call for call in part.calls if call.is_late or call.job not in changed_jobs]
        for call in part.calls:
            if call not in calls and call.answers is None:
                late = sum(each.job == call.job for each in calls)
                has_room = late < max(self._world.system.attempts - 1, 1)
                calls += [call._replace(is_late=True)] * has_room
        return tuple(calls)

    def _replace_call(self, place: Place, old: EffectCall | None, new: EffectCall | None) -> None:
        part = self.part(place)
        calls = [call for call in (*part.calls, new) if call and call is not old]
        self.changed[place] = evolve(part, calls=tuple(calls))

    def _note_refusal(self, place: Place, command: object) -> None:
        agenda = self._agenda(place)
        outcome = decide(agenda.machine, agenda.state, command)
        self.executed.append(Executed(place, agenda.state, command, outcome))

    def _agenda(self, place: Place) -> AnyAgenda:
        if place not in self._agendas:
            self._agendas[place] = self._world.agenda(self.part(place))
        return self._agendas[place]

    def _work(self, place: Place, key: str) -> Claimable[object]:
        work = self._agenda(place).work(key, _MOMENT)
        assert work, "a move is made only at a job that is due"
        return work


def _timeless(job: JobState) -> JobState:
    # An error matters only if it is the last, which `gave_up` is told.
    error = job.error if job.status == "exhausted" else ""
    return job._replace(since_ms=0, at_ms=0, error=error)


def _ending(answer: object) -> object:
    if not isinstance(answer, Exception):
        return answer
    ending = ending_of(answer, 0)
    return ending._replace(error=None) if isinstance(ending, Failed) else Released(ending.cause)
