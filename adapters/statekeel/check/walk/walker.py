"""An endless supply of steps, in runs. The same seed gives the same steps.

A run either follows the model from the start, past its bounds, or is an excursion from a step that
was kept. Probes in the machine's code tell which steps are worth keeping.
"""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator
from contextlib import AbstractContextManager, suppress
from random import Random
from typing import Final, Generic

from statekeel.check.source.probes import Marks, Probes
from statekeel.check.subjects.interface import C, N, Step, Subject, commands_to, result_of
from statekeel.check.walk.adapting import offers_in
from statekeel.check.walk.corpus import Corpus, Path, Stride
from statekeel.check.walk.excursions import Excursions
from statekeel.core import Violation
from statekeel.store import InvalidValue

_LENGTHS: Final = (10, 20, 50, 150)  # In steps that change the state.
# Each run all but shuts out some kinds of command. With an even mix, those that start over would
# keep it from ever getting deep.
_WEIGHTS: Final = (0.0, 0.03, 0.3, 1.0, 1.0)
# A run that is stuck draws new weights, since it may have shut out its only way on. After a few
# tries it ends, since there may be none.
_DRAWS_PER_OFFER: Final = 2
_TRIES: Final = 3
# The laws cost about ten steps. They are checked on each step that takes a new path, and throughout
# one run in this many.
_LAWS_EVERY: Final = 64
_BYTES_PER_STEP: Final = 2_000  # A state of this size makes a step cost about twice as much.


class Walker(Generic[N, C]):
    """`outside` is how many steps to take outside the model for each one within it.

    `huge` allows integers at which other languages overflow, and `kept` is the number of steps to
    keep for each path through the code.
    """

    def __init__(
        self,
        subject: Subject[N, C],
        seed: object,
        *,
        outside: float,
        huge: bool = False,
        kept: int = 6,
    ) -> None:
        self._subject, self._chance, self._outside = subject, Random(str(seed)), outside
        self.probes = Probes(subject.behaviour().functions, Marks())
        self._clear_caches = subject.behaviour().clear_caches
        self.corpus = Corpus[N, C](self._chance, kept)
        self._excursions = Excursions(
            subject, self.corpus, self.stray, self._follow_model, self._chance, huge=huge
        )
        self._weights = defaultdict[Hashable, float](lambda: self._chance.choice(_WEIGHTS))
        self._runs, self._credit = 0, 0.0
        self.steps = self.steps_outside = 0
        self.is_thorough = True
        """If not, an excursion leaves out the laws and the invariants of a state, to go faster."""

    def guided(self) -> AbstractContextManager[None]:
        """Only in this block can the walker tell steps apart by the code that they run."""
        return self.probes.on()

    def run(self) -> Iterator[Stride[N, C]]:
        """The steps of the next run. Raises `Failure`."""
        if self._credit > 0 and self.corpus:
            return self._excursion(self._excursions.any())
        return self._follow_model()

    def around(self, step: Step[N, C], names: Collection[str] = ()) -> Iterator[Stride[N, C]]:
        """An excursion from `step`, aimed at a field among `names`, if any. Raises `Failure`."""
        excursions = self._excursions
        with suppress(InvalidValue):
            yield from excursions.aimed(step, names) if names else excursions.around(step)

    def fan_out(self, step: Step[N, C]) -> Iterator[Stride[N, C]]:
        """Each command that might come after `step`. Raises `Failure`."""
        with suppress(InvalidValue):
            yield from self._excursions.fan_out(step)

    def onward(self, step: Step[N, C]) -> Iterator[Stride[N, C]]:
        """A run of the model from `step`. Raises `Failure`."""
        with suppress(InvalidValue):
            yield from self._follow_model(step)

    def replayed(self, commands: Iterable[C]) -> list[Stride[N, C]]:
        """The steps of a trace, which later runs may go on from. Raises as `stray` does."""
        steps: list[Stride[N, C]] = []
        for command in commands:
            steps.append(self.stray(steps[-1] if steps else None, command))
        return steps

    def stray(self, before: Step[N, C] | None, command: C) -> Stride[N, C]:
        """A step that the model may not offer. Raises `InvalidValue` if no store would take it."""
        self.steps_outside += 1
        return self._take(
            before, self._subject.node_after(before), command, is_outside=True, is_lawful=False
        )

    def _excursion(self, steps: Iterator[Stride[N, C]]) -> Iterator[Stride[N, C]]:
        began, size, last = self.steps_outside, 0, None
        # A value that the codec refuses, such as a sum past the largest integer, is no fault here.
        with suppress(InvalidValue):
            for last in steps:
                yield last
            size = len(self._subject.state_json(last.node)) if last else 0
        self._credit -= (1 + self.steps_outside - began) * (1 + size / _BYTES_PER_STEP)

    def skim(self) -> None:
        """A run within the model that keeps nothing, and so goes faster. Raises `Failure`."""
        subject, sent = self._subject, list[C]()
        node, step = subject.start(), subject.step
        try:
            for _ in range(self._chance.choice(_LENGTHS)):
                for command in self._draws(subject.offers(node), is_first=not sent):
                    sent.append(command)
                    after, _ = step(node, command)
                    if after is not node:
                        node = after
                        break
                else:
                    break
        except Exception as error:
            raise subject.failure_of(error, sent) from error
        finally:
            self.steps += len(sent)

    def _follow_model(self, start: Step[N, C] | None = None) -> Iterator[Stride[N, C]]:
        subject, last = self._subject, start
        is_lawful, self._runs = self._runs % _LAWS_EVERY == 0, self._runs + 1
        node = subject.node_after(start)
        for _ in range(self._chance.choice(_LENGTHS)):
            try:
                offers = offers_in(subject, node) if start else subject.offers(node)
            except Exception as error:
                raise subject.failure_of(error, commands_to(last)) from error
            for command in self._draws(offers, is_first=last is start):
                if start:
                    yield (step := self.stray(last, command))
                else:
                    self.steps, self._credit = self.steps + 1, self._credit + self._outside
                    yield (step := self._take(last, node, command, False, is_lawful))
                if step.node is not node:
                    last, node = step, step.node
                    break
            else:
                return

    def _draws(self, offers: list[C], *, is_first: bool) -> Iterator[C]:
        """Commands to try in one state, until it seems that none leads on."""
        random, weights, kind_of = self._chance.random, self._weights, self._subject.kind
        count = len(offers)
        for attempt in range(_TRIES):
            if attempt or is_first:
                weights.clear()
            for _ in range(_DRAWS_PER_OFFER * count):
                command = offers[int(random() * count)]
                if random() < weights[kind_of(command)]:
                    yield command

    def _take(
        self, before: Step[N, C] | None, node: N, command: C, is_outside: bool, is_lawful: bool
    ) -> Stride[N, C]:
        subject, branches = self._subject, self.probes.marks
        depth = before.depth + 1 if isinstance(before, Stride) else 1
        try:
            branches.clear()
            self._clear_caches()
            if is_lawful:
                after, outcome = subject.lawful_step(node, command)
            else:
                after, outcome = subject.step(node, command, self.is_thorough)
            path = Path(subject.kind(command), result_of(outcome), frozenset(branches))
            step = Stride(before, command, after, outcome, depth, is_outside, path)
            if self.corpus.add(step) and self.is_thorough and not is_lawful:
                subject.lawful_step(node, command)
        except Exception as error:
            if is_outside:
                subject.state_json(node)
                if isinstance(error, Violation) and isinstance(error.__cause__, InvalidValue):
                    raise error.__cause__ from None
            raise subject.failure_of(error, [*commands_to(before), command]) from error
        return step
