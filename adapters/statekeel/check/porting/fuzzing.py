"""An endless supply of cases for a port: the steps of a walk that starts from the vectors."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from typing import Final, Generic
from weakref import WeakKeyDictionary

from statekeel.check.failures import Failure
from statekeel.check.porting.protocol import Case
from statekeel.check.porting.vectors import Vectors
from statekeel.check.subjects.interface import Step
from statekeel.check.subjects.machine import MachineSubject, Node
from statekeel.check.walk.walker import Walker
from statekeel.core.machine import C, E, S
from statekeel.store import InvalidValue

_OUTSIDE: Final = 20  # The vectors have already covered the model.
_BYTES_A_STEP: Final = 8_000
"""Of states ten times this size, one in ten is sent, so that they don't take all the time."""


class Breeder(Generic[S, C, E]):
    def __init__(self, vectors: Vectors[S, C, E], seed: int) -> None:
        self._vectors, self._seed = vectors, seed
        self._cases = WeakKeyDictionary[Step[Node[S], C], Case[S, C, E]]()
        self.skipped = 0
        """Commands on which the machine itself failed, so that no reply is the right one."""
        self.fault: Failure | None = None
        """The first of those."""

    def __iter__(self) -> Iterator[Case[S, C, E]]:
        subject = MachineSubject(self._vectors.reference.machine)
        walker = Walker(subject, self._seed, outside=_OUTSIDE, huge=True)
        with walker.guided():
            steps: dict[Case[S, C, E] | None, Step[Node[S], C] | None] = {None: None}
            # The others have huge states, and each step from there would cost as much as hundreds.
            for case in chain.from_iterable(self._vectors.published.values()):
                with suppress(Failure, InvalidValue, KeyError):  # Such a trace just breeds no more.
                    step = steps[case] = walker.stray(steps[case.before], case.command)
                    self._cases[step] = case
            allowance = 0
            while True:
                try:
                    # A count that has passed the largest integer is no fault.
                    with suppress(InvalidValue):
                        for step in walker.run():
                            allowance += _BYTES_A_STEP
                            is_cheap = len(subject.state_json(step.node)) <= allowance
                            if is_cheap and step not in self._cases:
                                allowance = 0
                                yield self._case(step)
                except Failure as failure:
                    self.skipped += 1
                    self.fault = self.fault or failure

    def _case(self, step: Step[Node[S], C]) -> Case[S, C, E]:
        if (case := self._cases.get(step)) is None:
            before = self._case(step.before) if step.before else None
            reference = self._vectors.reference
            try:
                case = self._cases[step] = reference.case(before, step.command)
            except InvalidValue:
                raise
            except Exception as error:  # The walk has taken the step, but not asked what is due.
                raise reference.failure(before, step.command, error) from error
        return case
