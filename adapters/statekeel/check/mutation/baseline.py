"""What the unchanged machine does: a stock of its steps, by the branches that each one runs."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from heapq import nlargest
from itertools import chain, zip_longest
from random import Random
from typing import Final, Generic, cast

from statekeel.check.failures import Failure
from statekeel.check.mutation.isolating import keep_alive
from statekeel.check.mutation.operators import Fault
from statekeel.check.search.exploring import Search
from statekeel.check.source.probes import probes_of
from statekeel.check.subjects.interface import C, N, Step, Subject
from statekeel.check.walk.adapting import offers_in
from statekeel.check.walk.corpus import Stride
from statekeel.check.walk.shrinking import shrink
from statekeel.check.walk.walker import Walker
from statekeel.core.values import fields
from statekeel.store import InvalidValue

_SEARCH_STEPS: Final = 1_000_000
_SEARCHED_STEPS: Final = 20_000
_SEARCHED_STATES: Final = 1_000
_STEPS_PER_BRANCH: Final = 500
_MIN_STEPS: Final = 1_000
_MAX_STEPS: Final = 120_000
_KEPT_PER_PATH: Final = 16
_LARGEST: Final = 2


class Baseline(Generic[N, C]):
    """Raises `Failure` if the machine fails without any mutant."""

    def __init__(
        self, subject: Subject[N, C], traces: Iterable[Sequence[C]], seed: int, effort: int
    ) -> None:
        self.subject, self.seed, self.effort = subject, seed, effort
        self._chance, search = Random(seed), Search(subject)
        report = search.run(lambda _, graph: graph.steps < _SEARCH_STEPS * effort, model_only=False)
        if report.failure:
            raise report.failure
        self.search_steps = report.steps
        self._firsts: dict[Hashable, Stride[N, C]] = {}
        """The first step with each of the model's commands, and with each kind of change."""
        self.walker = walker = Walker(subject, seed, outside=4, kept=_KEPT_PER_PATH)
        try:
            with walker.guided():
                for trace in traces:
                    walker.replayed(trace)
                graph = search.graph
                steps = [*filter(None, graph.arrivals), *(each.step for each in graph.merged)]
                self._stock(steps, graph.arrivals[: report.states])
                # A step that fills a cap runs no new branch, so the walk wouldn't keep it.
                largest = nlargest(_LARGEST, steps, key=lambda s: len(subject.state_json(s.node)))
                self._largest = [walker.stray(step.before, step.command) for step in largest]
        except Failure as failure:
            raise shrink(subject, cast("Sequence[C]", failure.commands), failure) from None
        walker.is_thorough = False
        self._groups = defaultdict[Hashable, list[list[Stride[N, C]]]](list)
        firsts = [(step.path, [step]) for step in self._firsts.values()]
        for path, group in (*firsts, *walker.corpus.groups()):
            for branch in path.branches:
                self._groups[branch].append(group)

    def _stock(self, steps: Sequence[Step[N, C]], arrivals: Sequence[Step[N, C] | None]) -> None:
        """The steps by which the search found its states, others from those, and then a walk."""
        subject, walker, sample = self.subject, self.walker, self._chance.sample
        for step in sample(steps, min(len(steps), _SEARCHED_STEPS)):
            self._note(walker.stray(step.before, step.command))
        self._stock_commands(arrivals[:_SEARCHED_STEPS])
        for arrival in sample(steps, min(len(steps), _SEARCHED_STATES)):
            for command in offers_in(subject, subject.node_after(arrival)):
                with suppress(InvalidValue):
                    self._note(walker.stray(arrival, command))
        branches = sum(len(probes_of(each)) for each in walker.probes.functions)
        budget = min(_MIN_STEPS + _STEPS_PER_BRANCH * branches, _MAX_STEPS) * self.effort
        while budget > 0:
            budget -= 1
            for stride in walker.run():
                self._note(stride)
                budget -= 1

    def _stock_commands(self, arrivals: Iterable[Step[N, C] | None]) -> None:
        """Each of the model's commands once, since one at a limit has no path of its own."""
        subject = self.subject
        for arrival in arrivals:
            for command in offers_in(subject, subject.node_after(arrival)):
                if (json := subject.json.encode(command)) not in self._firsts:
                    with suppress(InvalidValue):
                        step = self.walker.stray(arrival, command)
                        if step.path.result != "wrong_phase":
                            self._firsts[json] = step

    def _note(self, step: Stride[N, C]) -> None:
        """A lost assignment shows only in a step that changes that field, whatever its path."""
        if step.moved:
            subject = self.subject
            old, new = subject.state(subject.node_after(step.before)), subject.state(step.node)
            self._firsts.setdefault((step.path.kind, *_changed_fields(old, new)), step)

    def steps_through(self, probe: int) -> list[Stride[N, C]]:
        """The steps in which a probe fires, taken from each of their paths by turns."""
        return [*filter(None, chain.from_iterable(zip_longest(*self._groups.get(probe, ()))))]

    def more_steps_through(self, fault: Fault, budget: int) -> Iterator[list[Stride[N, C]]]:
        """New steps that run a fault's code, in batches, from about `budget` steps near the known.

        Most excursions vary a field that the changed code, or else its function, names.
        """
        walker, chance, probe = self.walker, self._chance, fault.probe
        known, aims = self.steps_through(probe), [fault.names, fault.definition.code.co_names, ()]
        paths = {step.path for step in known}
        yield [step for step in self._largest if probe in step.path.branches]
        while known and budget > 0:
            batch: list[Stride[N, C]] = []
            with walker.guided(), suppress(Failure):
                for step in walker.around(chance.choice(known), chance.choice(aims)):
                    keep_alive()
                    budget -= 1 + step.depth // 100
                    batch += [step] if probe in step.path.branches else []
            budget -= 1
            # The next excursions build on these, and above all on those that took a new path.
            fresh = {step.path: step for step in batch if step.path not in paths}
            paths.update(fresh)
            known += [*fresh.values()] * 8 + chance.sample(batch, min(len(batch), 2))
            yield batch


def _changed_fields(old: object, new: object, within: str = "") -> Iterator[str]:
    """The places at which two records differ. A list counts as one place."""
    kind: type = type(old)
    if old is new:
        return
    if kind is type(new) and (names := [field.name for field in fields(kind)]):
        for name in names:
            yield from _changed_fields(getattr(old, name), getattr(new, name), f"{within}.{name}")
    elif old != new:
        yield within
