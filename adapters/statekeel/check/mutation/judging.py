"""The trial of one mutant: first whether it behaves differently, and then whether a rule notices.

Everything here runs in the mutant's own process. What it returns is plain data.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import cycle, islice
from typing import Final, Generic, NamedTuple

from statekeel.check.failures import Failure, brief
from statekeel.check.mutation.baseline import Baseline
from statekeel.check.mutation.isolating import keep_alive
from statekeel.check.mutation.operators import Fault
from statekeel.check.search.exploring import Search
from statekeel.check.search.graph import Graph
from statekeel.check.source.purity import without_collecting
from statekeel.check.subjects.interface import C, N, Outcome, Step, Subject, commands_to
from statekeel.check.walk.shrinking import Shrinker
from statekeel.check.walk.walker import Walker
from statekeel.core import Rejected
from statekeel.core.values import differences
from statekeel.store import InvalidValue

_KNOWN_STEPS: Final = 4_000
_NEW_STEPS: Final = 8_000
_WALK_STEPS: Final = 2_500
_STEPS_PER_RUN: Final = 100
_SHRINK_STEPS: Final = 4_000
_DIFFERENCES: Final = 12
_SHOWN: Final = 3


class Judgement(NamedTuple):
    """`trace` has the JSON of any commands that were found to tell it from the original."""

    rule: str | None = None
    trace: tuple[bytes, ...] = ()
    story: tuple[str, ...] = ()


class Judge(Generic[N, C]):
    def __init__(self, baseline: Baseline[N, C], fault: Fault, effort: float) -> None:
        self._effort = effort
        self._baseline, self._fault, self._original = baseline, fault, baseline.subject
        self._subject: Subject[N, C] = baseline.subject.for_mutants()
        self._differing: list[Step[N, C]] = []

    def run(self, vectors: Sequence[Step[N, C]] | None = None) -> Judgement:
        """Known steps, then new ones near them, and then a walk from those that differ.

        A mutant that is killed gets a trace only if there are `vectors`, and none of them tells it.
        """
        baseline, probe, effort = self._baseline, self._fault.probe, self._effort
        rule = self._try(baseline.steps_through(probe)[: int(_KNOWN_STEPS * effort)])
        batches = baseline.more_steps_through(self._fault, int(_NEW_STEPS * effort))
        while not self._differing and (batch := next(batches, None)) is not None:
            rule = self._try(batch)
        if not self._differing:
            return Judgement()
        traces = sorted(map(commands_to, self._differing[: 8 * _DIFFERENCES]), key=len)
        rule = rule or self._walk(traces[:_DIFFERENCES], int(_WALK_STEPS * effort))
        if rule and (vectors is None or self._is_told(vectors)):
            return Judgement(rule)
        commands = self._shrunk(traces[0], _SHRINK_STEPS // 4 if rule else _SHRINK_STEPS)
        json = tuple(map(self._original.json.encode, commands))
        return Judgement(rule, json, tuple(self._story(commands)))

    def search(self, steps: int) -> Judgement:
        """Only a search can find a goal that fails, or a witness that is lost."""

        def may_go_on(done: int, graph: Graph[N, C]) -> bool:
            keep_alive()
            return graph.steps < steps

        with self._planted(), without_collecting():
            failure = Search(self._subject).run(may_go_on, model_only=True, audit=False).failure
        return Judgement(failure.name if failure else None)

    def tells(self, steps: Sequence[Step[N, C]]) -> set[int]:
        """The places of those among `steps` at which the mutant differs."""
        with self._planted():
            return {index for index, step in enumerate(steps) if self._differs(step)}

    def _is_told(self, steps: Iterable[Step[N, C]]) -> bool:
        with self._planted():
            return any(map(self._differs, steps))

    @contextmanager
    def _planted(self) -> Iterator[None]:
        clear_caches = self._subject.behaviour().clear_caches
        clear_caches()
        try:
            with self._fault.planted():
                yield
        finally:
            clear_caches()

    def _try(self, steps: Iterable[Step[N, C]]) -> str | None:
        subject = self._subject
        with self._planted():
            for step in filter(self._differs, steps):
                self._differing.append(step)
                take = subject.lawful_step if len(self._differing) < _SHOWN else subject.step
                try:
                    take(subject.node_after(step.before), step.command)
                except Exception:
                    # It counts only if the mutant can get there too, from the start.
                    if failure := subject.play(commands_to(step)):
                        return failure.name
        return None

    def _differs(self, step: Step[N, C]) -> bool:
        keep_alive()
        return not _is_same(self._outcome(step), step.outcome)

    def _outcome(self, step: Step[N, C]) -> Outcome | Exception:
        try:
            return self._subject.outcome(self._subject.node_after(step.before), step.command)
        except Exception as error:
            return error

    def _walk(self, traces: Sequence[Sequence[C]], budget: int) -> str | None:
        """The harm of a wrong state may show only some steps later."""
        walker = Walker(self._subject, self._baseline.seed, outside=1)
        with self._planted():
            try:
                starts = [step for trace in traces for step in walker.replayed(trace)[-1:]]
                for way in cycle((walker.fan_out, walker.onward, walker.around)):
                    for start in starts:
                        keep_alive()
                        budget -= 1 + sum(1 for _ in islice(way(start), _STEPS_PER_RUN))
                    if budget < 0 or not starts:
                        break
            except Failure as failure:
                return failure.name
            except InvalidValue:
                return "values_survive_the_codec"
        return None

    def _shrunk(self, commands: Sequence[C], budget: int) -> list[C]:
        def shows(candidate: Sequence[C]) -> int | None:
            nonlocal budget
            budget -= len(candidate)
            steps = self._played(candidate)
            with self._planted():
                return next((n for n, step in enumerate(steps, 1) if self._differs(step)), None)

        return Shrinker(self._subject, shows, lambda: budget > 0).shrink(
            commands[: shows(commands)]
        )

    def _played(self, commands: Sequence[C]) -> list[Step[N, C]]:
        """The original's steps, as far as it can take them."""
        steps: list[Step[N, C]] = []
        with suppress(Exception):
            for command in commands:
                step = self._subject.take(steps[-1] if steps else None, command)
                self._subject.state_json(step.node)
                steps.append(step)
        return steps

    def _story(self, commands: Sequence[C]) -> Iterator[str]:
        describe = self._original.describe
        numbered = [
            f"{number:>3}. {describe(command)}" for number, command in enumerate(commands, 1)
        ]
        yield from numbered if len(numbered) < 12 else [*numbered[:5], "     ...", *numbered[-5:]]
        for last in self._played(commands)[-1:]:
            with self._planted():
                ours, theirs = last.outcome, self._outcome(last)
            if isinstance(ours, Rejected) or type(ours) is not type(theirs):
                yield f"       {_told(ours)}, but the mutant: {_told(theirs)}"
                continue
            # The state says more than the events, if it differs at all.
            found = sorted(differences(ours, theirs), key=lambda each: each[0].startswith("events"))
            for place, right, wrong in found[:_SHOWN]:
                yield f"       {place} is {brief(right)}, but the mutant's is {brief(wrong)}"


def _is_same(first: Outcome | Exception, second: Outcome) -> bool:
    if isinstance(first, Rejected) and isinstance(second, Rejected):
        return first.code == second.code
    return first == second


def _told(outcome: Outcome | Exception) -> str:
    if isinstance(outcome, Exception):
        return f"raises {type(outcome).__name__}"
    return f"rejected as {outcome.code}" if isinstance(outcome, Rejected) else "accepted"
