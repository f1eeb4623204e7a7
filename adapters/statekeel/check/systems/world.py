"""The members of a system, and the moves that are on offer in each.

Two facts keep a search small, and neither hides an order of events.

Time needs no clock. A worker may be down for any while, so a stream's earliest timer can fire at
any moment, and any job can take any time.

Nothing but a job's own future depends on its claims, its failures and its rate limits, and they
only ever leave it fewer ways to end. So they needn't be interleaved with other moves: they are
made at the last moment, within the move that ends the job. An attempt that has an effect on the
world is different: its claim, its effect and its ending are separate moves. Even there a crash
shows only in what follows it, so it is one move with the next claim, or with giving up.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import count

from attrs import evolve

from statekeel.check.source.reach import Reach
from statekeel.check.systems import moves
from statekeel.check.systems.giving_up import ways_to_give_up
from statekeel.check.systems.moves import Move, Place
from statekeel.check.systems.parts import EffectCall, Node, StreamPart
from statekeel.core import DefinitionError, Effect, Job, Send, States, Stream, System, Trial, step
from statekeel.core.agenda import Agenda, AnyAgenda
from statekeel.core.attempts import JobState
from statekeel.core.due import Failed, Released
from statekeel.core.machine import AnyMachine


class SystemRules:
    """`checked` is a system, or else a machine, which is a system of one stream.

    A stream that isn't named joins once something is to be sent to it.
    """

    def __init__(self, checked: System | AnyMachine) -> None:
        self.lone: Place | None = None
        """The stream of a machine that is checked alone."""
        if not isinstance(checked, System):
            self.lone = Place(checked.name, checked.name)
            checked = System(name=checked.name, streams=[Stream(checked, checked.name)])
        self.system = checked
        self.streams = {Place(each.machine.name, each.name): each for each in checked.streams}
        self.outside = _named_by(checked.effects.values(), checked.machines[0])
        """The machines that stand for the outside world."""
        found = [*checked.machines, *self.outside]
        self.machines: dict[str, AnyMachine] = {}
        for machine in found:
            if machine.name not in self.machines:
                self.machines[machine.name] = machine
                found += _named_by([machine.due], machine)
        # The checkers hold each command to its machine's properties themselves.
        self._bare = {name: evolve(each, invariants=()) for name, each in self.machines.items()}

    def blank(self, place: Place) -> StreamPart:
        """A stream with no commit."""
        if (machine := self.machines.get(place.machine)) is None:
            cause = f"the code doesn't name the receiver {place.machine}"
            raise DefinitionError(f"{cause}; check a System that has a stream of it")
        return StreamPart(place, machine.initial, Trial.of(machine).memories, {})

    def agenda(self, part: StreamPart) -> AnyAgenda:
        machine = self._bare[part.place.machine]
        if not part.due:
            return Agenda(machine, part.state, part.jobs, {})
        return Agenda.of(machine, part.state, part.jobs)

    def states(self, parts: Iterable[StreamPart]) -> States:
        by_machine: dict[str, dict[str, object]] = {name: {} for name in self.machines}
        for part in parts:
            by_machine[part.place.machine][part.place.stream] = part.state
        return States(by_machine)

    def after(
        self, node: Node, changed: Mapping[Place, StreamPart], wanted: Iterable[Place]
    ) -> Node:
        """`node` with some parts changed, and with each of the `wanted` streams."""
        after = {**node, **changed}
        for place in wanted:
            if place not in after:
                after[place] = self.blank(place)
        if len(after) == len(node):
            return after
        return {place: after[place] for place in (*self.streams, *sorted(after))}

    def label(self, place: Place) -> str:
        """What a story calls a stream."""
        rivals = [each for each in self.streams if each.stream == place.stream]
        return place.stream if rivals == [place] else f"{place.machine} {place.stream}"

    def commands(self, part: StreamPart) -> Iterable[object]:
        """What clients may send."""
        place, model = part.place, self.machines[part.place.machine].model
        if stream := self.streams.get(place):
            if stream.commands is not None:
                return stream.commands(part.state) if callable(stream.commands) else stream.commands
        elif not self.lone or self.lone.machine == place.machine:
            return ()
        # A lone machine's receivers have other users too, for whom their own models stand.
        return model.commands(part.state) if model else ()

    def answers(self, place: Place, request: object) -> Iterable[object]:
        """The results of a job that has no effect."""
        model = self.machines[place.machine].model
        answers = model.answers(request) if model and model.answers else ()
        if not isinstance(answers, Iterable):
            raise DefinitionError(f"`answers` gave one {type(answers).__name__}, and not a list")
        return answers

    def has_effect(self, job: Job[object]) -> bool:
        return type(job.request) in self.system.effects

    def effect(self, request: object, idempotency_key: str) -> Effect[object]:
        effect = self.system.effects[type(request)](request, idempotency_key)
        if not isinstance(effect, Effect):
            raise DefinitionError(f"the effect of {type(request).__name__} is not an Effect")
        return effect

    def prospects(self, node: Node, move: moves.Work) -> Iterable[object]:
        """What a handler might do, if its call reached the world as that now stands."""
        part = node[move.place]
        job = part.jobs.get(move.key)
        key = job.occurrence if job else fresh_key(move.place, move.key, node)
        effect = self.effect(part.due[move.key].value, key)
        place = Place(effect.machine.name, effect.stream)
        state = (node.get(place) or self.blank(place)).state
        return effect.answers(step(self._bare[place.machine], state, effect.command))

    def offers(self, part: StreamPart) -> Iterator[Move]:
        """The moves at one stream. They depend on no other."""
        place = part.place
        yield from (moves.Execute(place, command) for command in self.commands(part))
        late = (moves.ActLate(place, c.job, c.idempotency_key) for c in part.calls if c.is_late)
        yield from dict.fromkeys(late)
        due, next_ms = self.agenda(part).due, part.next_timer_ms
        for key, item in part.due.items():
            if isinstance(job := due.get(key), Job):
                yield from self._at_job(part, job)
            elif item.kind is Send:
                yield moves.Deliver(place, key)
            elif item.at_ms == next_ms:
                yield moves.Fire(place, key)

    def is_foreseen(self, part: StreamPart, move: Move) -> bool:
        """Whether any command in the move is one that clients may send, or its job may return."""
        if isinstance(move, moves.Execute):
            return move.command in self.commands(part)
        if not isinstance(move, moves.Finish):
            return True
        if (job := part.due.get(move.key)) is None or job.kind is not Job:
            return False
        is_answered = type(job.value) in self.system.effects
        return is_answered or move.command in self.answers(part.place, job.value)

    def may_call(self, job: JobState | None) -> bool:
        """Whether one more attempt at a job may reach the world."""
        return job is None or (job.status != "exhausted" and job.token < self.system.attempts)

    def _at_job(self, part: StreamPart, job: Job[object]) -> Iterator[Move]:
        place, key, call = part.place, job.key, part.call(job.key)
        if not self.has_effect(job):
            yield from (moves.Finish(place, key, each) for each in self.answers(place, job.request))
            yield from ways_to_give_up(part, job, (False, True))
            return
        if call:
            yield from endings(place, call) if call.answers is not None else [moves.Act(place, key)]
        if self.may_call(part.jobs.get(key)):
            yield moves.Crash(place, key) if call else moves.Claim(place, key)
        yield from ways_to_give_up(part, job, [call is not None])


def endings(place: Place, call: EffectCall) -> Iterator[Move]:
    """The ways in which a handler may end, now that its call has been answered."""
    for answer in call.answers or ():
        if isinstance(answer, Failed):
            yield moves.Fail(place, call.job, answer.reason, answer.in_doubt, answer.final)
        elif isinstance(answer, Released):
            yield moves.RateLimit(place, call.job)
        else:
            yield moves.Finish(place, call.job, answer)


def fresh_key(place: Place, job: str, node: Node) -> str:
    """An idempotency key that nothing holds. One that is forgotten is as good as a new one."""
    for number in count(1):
        key = f"{place.stream}/{job}/n{number}"
        if not any(key in part.text for part in node.values()):
            break
    return key


def _named_by(
    functions: Iterable[Callable[..., object] | None], home: AnyMachine
) -> list[AnyMachine]:
    return Reach(functions, [type(home.initial)]).machines
