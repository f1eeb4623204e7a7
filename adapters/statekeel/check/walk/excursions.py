"""The ways in which a walk leaves its model. Each starts from a step that the walk has kept."""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from itertools import chain, islice, repeat
from random import Random
from typing import Final, Generic, TypeAlias

from statekeel.check.source.comparisons import Comparisons
from statekeel.check.subjects.interface import C, N, Step, Subject, result_of
from statekeel.check.walk.adapting import adapted, offers_in
from statekeel.check.walk.corpus import Corpus, Stride
from statekeel.store import InvalidValue

_SEQUEL: Final = 16
_SWEEP_STEPS: Final = 80
_FILL_FIELDS: Final = 8
_SHORT_FILL: Final = 70
_LONG_FILL: Final = 5_000

Take: TypeAlias = Callable[[Step[N, C] | None, C], Stride[N, C]]
Strides: TypeAlias = Iterator[Stride[N, C]]


class Excursions(Generic[N, C]):
    """`take` takes one step, and `onward` follows the model from a step for a while."""

    def __init__(
        self,
        subject: Subject[N, C],
        corpus: Corpus[N, C],
        take: Take[N, C],
        onward: Callable[[Step[N, C]], Strides[N, C]],
        chance: Random,
        *,
        huge: bool,
    ) -> None:
        self._subject, self._corpus, self._take, self._chance = subject, corpus, take, chance
        self._onward = onward
        constants = subject.behaviour().constants
        self._varier = subject.varier(chance, huge=huge)
        self._caps = sorted({10, *(n for n in constants if type(n) is int and 2 < n <= _LONG_FILL)})
        self._comparisons = Comparisons(subject.behaviour().functions)
        self._swept = Counter[Hashable]()
        self._met: set[Hashable] = set()
        self._filled: set[Hashable] = set()
        self._ways = {
            self._sweep: 24,
            self._fill: 8,
            self._edit: 22,
            self._cross: 8,
            self._wander: 20,
            self._revise: 16,
            self._restart: 8,
            self._rename: 4,
            self._tie: 8,
            self._balance: 16,
            self._loop: 4,
            self._invent: 2,
        }

    def any(self) -> Strides[N, C]:
        """One excursion. A step that ran new code comes before all else, every other time."""
        corpus, chance = self._corpus, self._chance
        if corpus.fresh and chance.random() < 0.5:
            step = corpus.fresh.popleft()
            if step.moved and step.path.kind not in self._met:
                self._met.add(step.path.kind)
                return chain(self.fan_out(step), self._fill(step), self._restart(step))
            return self.fan_out(step)
        return self.around(corpus.draw())

    def around(self, step: Step[N, C]) -> Strides[N, C]:
        (way,) = self._chance.choices([*self._ways], [*self._ways.values()])
        return way(step)

    def fan_out(self, step: Step[N, C]) -> Strides[N, C]:
        """All that the model offers next, some other known commands, and the last few again."""
        if step.moved:
            kinds = self._corpus.kinds()
            kinds = self._chance.sample(kinds, min(len(kinds), 8))
            known = [*map(self._corpus.draw, kinds), *step.trace()[-2:]]
            moved = [self._adapted(each, step) for each in known]
            for command in offers_in(self._subject, step.node) + moved:
                yield self._take(step, command)
        for json in self._varier.switched(self._subject.json.encode(step.command)):
            yield from self._follow(self._decoded(step.before, json), ())
        yield from self._edit(step)

    def aimed(self, last: Step[N, C], names: Collection[str]) -> Strides[N, C]:
        """A sweep of a field that has one of `names`, in any of the commands that led to `last`."""
        trace, encode = last.trace()[-_SEQUEL:], self._subject.json.encode
        places = [
            (index, path)
            for index, step in enumerate(trace)
            for path in self._varier.fields(encode(step.command))
            if path.rstrip("[]").rpartition(".")[2] in names
        ]
        if not places:
            return self.around(last)
        index, path = self._chance.choice(places)
        return self._sweep_field(trace[index:], path, 4 * _SWEEP_STEPS)

    def _sweep(self, last: Step[N, C]) -> Strides[N, C]:
        steps = self._tail(last)
        command = steps[0].command
        purpose = ("sweep", self._subject.kind(command))
        if path := self._least_tried(purpose, self._subject.json.encode(command)):
            yield from self._sweep_field(steps, path, _SWEEP_STEPS)

    def _sweep_field(self, steps: Sequence[Step[N, C]], path: str, budget: int) -> Strides[N, C]:
        """Edge values in one field of the first command, each followed by the later steps.

        Once `budget` steps are taken, the remaining values are tried alone.
        """
        first, *rest = steps
        json, state = (
            self._subject.json.encode(first.command),
            self._subject.state_json(steps[-1].node),
        )
        edges = list(dict.fromkeys(self._varier.edges(json, path, state)))
        for edge in self._chance.sample(edges, len(edges)):
            for step in self._follow(self._decoded(first.before, edge), rest if budget > 0 else ()):
                budget -= 1
                yield step

    def _fill(self, step: Step[N, C]) -> Strides[N, C]:
        """One command again and again, as it is or with a new id each time, to pass some cap."""
        if not step.moved:
            return
        json, kind = self._subject.json.encode(step.command), self._subject.kind(step.command)
        yield from self._series(step, repeat(json), must_grow=self._chance.random() < 0.7)
        for number in range(_FILL_FIELDS):
            if path := self._least_tried(("fill", kind), json):
                yield from self._series(step, self._varier.series(json, path), must_grow=number > 0)

    def _series(
        self, last: Step[N, C], jsons: Iterable[bytes], *, must_grow: bool
    ) -> Strides[N, C]:
        subject, size, has_grown, count = self._subject, 0, False, 0
        for count, json in enumerate(islice(jsons, self._caps[-1] + 2), 1):
            if taken := self._decoded(last, json):
                yield taken
            if not (taken and taken.moved) or taken.node == last.node:
                break
            last = taken
            if count in (1, 4) or count % 16 == 0:
                was, size = size, len(subject.state_json(last.node))
                if count > 1 and size < was + 6 and (must_grow or has_grown):
                    break
                has_grown = count > 1 and size >= was + 6
            # Long series are costly. Each kind has one that grows the state, and one that doesn't.
            if count == _SHORT_FILL:
                if (filled := (subject.kind(last.command), has_grown)) in self._filled:
                    break
                self._filled.add(filled)
        if count > 4:
            yield from self.fan_out(last)

    def _edit(self, step: Step[N, C]) -> Strides[N, C]:
        """Random edits of a command, which build on those that keep its kind of outcome."""
        json = self._subject.json.encode(step.command)
        state = self._subject.state_json(self._subject.node_after(step.before))
        for _ in range(8):
            edited = self._varier.edit(json, state)
            if taken := self._decoded(step.before, edited):
                yield taken
                json = edited if result_of(taken.outcome) == result_of(step.outcome) else json

    def _cross(self, step: Step[N, C]) -> Strides[N, C]:
        """A command mixed with others of its kind. Two bad ones may then fail two guards."""
        subject = self._subject
        json, kind = subject.json.encode(step.command), subject.kind(step.command)
        offers = offers_in(subject, subject.node_after(step.before))
        others = [each for each in offers if subject.kind(each) == kind][:8]
        others += (self._adapted(self._corpus.draw(kind), step.before) for _ in range(4))
        for other in others:
            mixed = self._varier.cross(json, subject.json.encode(other))
            yield from self._follow(self._decoded(step.before, mixed), ())

    def _wander(self, step: Step[N, C]) -> Strides[N, C]:
        """Onward with what the model offers, and now and then with something else."""
        subject, chance = self._subject, self._chance
        last = step if step.moved else step.before
        offers = offers_in(subject, subject.node_after(last))
        state = subject.state_json(step.node)
        for _ in range(40):
            is_offered = offers and chance.random() < 0.85
            command = (
                chance.choice(offers) if is_offered else self._adapted(self._corpus.draw(), last)
            )
            if chance.random() < 0.15:
                taken = self._decoded(last, self._varier.edit(subject.json.encode(command), state))
            else:
                taken = self._take(last, command)
            if taken:
                yield taken
                if taken.moved:
                    last, offers = taken, offers_in(subject, taken.node)

    def _revise(self, last: Step[N, C]) -> Strides[N, C]:
        """The same last steps, after a random edit of an earlier one."""
        first, *rest = self._tail(last)
        json, state = self._subject.json.encode(first.command), self._subject.state_json(last.node)
        yield from self._follow(self._decoded(first.before, self._varier.edit(json, state)), rest)

    def _balance(self, last: Step[N, C]) -> Strides[N, C]:
        """The same last steps, with a number moved so that the sides of some comparison meet."""
        subject, chance, trace = self._subject, self._chance, last.trace()[-_SEQUEL:]
        node = subject.node_after(last.before)
        pairs = self._comparisons.made_by(lambda: subject.outcome(node, last.command))
        jsons = [subject.json.encode(step.command) for step in trace]
        # The last comparison is the one that decided the outcome.
        for pair in [*pairs[-1:], *chance.sample(pairs, min(len(pairs), 2))]:
            for given, wanted in (pair, pair[::-1]):
                # The number may have come straight from a command, or else from a sum in the last.
                found = [self._varier.shifted(json, wanted - given, given) for json in jsons]
                index = chance.choice(
                    [n for n, each in enumerate(found) if each] or [len(trace) - 1]
                )
                for json in found[index] or self._varier.shifted(jsons[index], wanted - given):
                    changed = self._decoded(trace[index].before, json)
                    yield from self._follow(changed, trace[index + 1 :])

    def _tie(self, last: Step[N, C]) -> Strides[N, C]:
        """The same last steps, after the lists in one of them were made of items that tie."""
        trace = last.trace()[-_SEQUEL:]
        for index in self._chance.sample(range(len(trace)), min(len(trace), 6)):
            json = self._subject.json.encode(trace[index].command)
            if (tied := self._varier.tied(json)) != json:
                yield from self._follow(
                    self._decoded(trace[index].before, tied), trace[index + 1 :]
                )

    def _restart(self, step: Step[N, C]) -> Strides[N, C]:
        """A whole run of the model, after an early command with a real-sized or edited policy."""
        subject, chance = self._subject, self._chance
        first = chance.choice(step.trace()[: chance.choice((1, 3, _SEQUEL))])
        json = subject.json.encode(first.command)
        varied = self._varier.defaulted(json)
        if varied == json or chance.random() < 0.3:
            varied = self._varier.edit(json, subject.state_json(step.node))
        if taken := self._decoded(first.before, varied):
            yield taken
            yield from self._onward(taken) if taken.moved else ()

    def _rename(self, step: Step[N, C]) -> Strides[N, C]:
        """The same trace, with names that languages sort differently."""
        trace = step.trace()[-_SHORT_FILL:]
        last = trace[0].before
        for json in self._varier.rename([self._subject.json.encode(e.command) for e in trace]):
            if taken := self._decoded(last, json):
                yield taken
            if not (taken and taken.moved):
                return
            last = taken

    def _loop(self, step: Step[N, C]) -> Strides[N, C]:
        """The last few steps, over and over."""
        cap = self._chance.choice([cap for cap in self._caps if cap < _SHORT_FILL])
        return self._follow(step, step.trace()[-self._chance.randint(1, 4) :] * (cap + 1))

    def _invent(self, step: Step[N, C]) -> Strides[N, C]:
        """Commands of any class, even one that the model never offers."""
        for _ in range(8):
            yield from self._follow(self._decoded(step, self._varier.invent()), ())

    def _tail(self, last: Step[N, C]) -> Sequence[Step[N, C]]:
        """Some last steps of a trace. The first often sets a policy, so it is favoured."""
        trace = last.trace()[-_SEQUEL:]
        return trace[
            -self._chance.choice((1, 2, len(trace), self._chance.randint(1, len(trace)))) :
        ]

    def _least_tried(self, purpose: Hashable, json: bytes) -> str | None:
        """A field of a command. Of those that have been tried as often, the outermost."""
        paths = self._varier.fields(json)
        self._chance.shuffle(paths)
        path = min(paths, key=lambda p: (self._swept[purpose, p], p.count(".")), default=None)
        self._swept[purpose, path] += 1
        return path

    def _follow(self, last: Step[N, C] | None, rest: Iterable[Step[N, C]]) -> Strides[N, C]:
        """`last`, and then the commands of `rest` for as long as they change the state."""
        if not isinstance(last, Stride):
            return
        yield last
        for old in rest:
            if not last.moved:
                return
            taken = self._take(last, old.command)
            if not taken.moved and (command := self._adapted(old, last)) != old.command:
                yield taken
                taken = self._take(last, command)
            yield (last := taken)

    def _adapted(self, old: Step[N, C], after: Step[N, C] | None) -> C:
        node_after = self._subject.node_after
        return adapted(self._subject, old.command, node_after(old.before), node_after(after))

    def _decoded(self, before: Step[N, C] | None, json: bytes) -> Stride[N, C] | None:
        try:
            command = self._subject.json.decode(json)
        except InvalidValue:  # The class's own validators refuse it.
            return None
        return self._take(before, command)
