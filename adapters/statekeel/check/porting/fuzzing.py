"""An endless supply of cases, bred from the vectors.

Most edits make a command invalid, and would test only the first guard. So cases are kept in a niche
for each kind of outcome, and every niche breeds as often as another: a command that is still
accepted after an edit is edited again, and drifts far from the model while staying valid.
"""

from collections.abc import Hashable, Iterator
from contextlib import suppress
from random import Random
from typing import Final, Generic

import attrs

from statekeel.check.porting.protocol import Case
from statekeel.check.porting.varying import Varier
from statekeel.check.porting.vectors import Vectors
from statekeel.check.shrinking import offered_in
from statekeel.core import Rejected
from statekeel.core.machine import C, E, Machine, S
from statekeel.store import InvalidValue

_NICHE: Final = 24
_MAX_DEPTH: Final = 120
_MAX_BYTES: Final = 16_384


class Breeder(Generic[S, C, E]):
    def __init__(self, vectors: Vectors[S, C, E], seed: int) -> None:
        self._reference, self._machine = vectors.reference, vectors.reference.machine
        self._chance = Random(seed)
        self._varier = Varier(self._machine, self._chance)
        self._founders = [case for case in vectors if case.moved] or list(vectors)
        self._niches: dict[Hashable, list[Case[S, C, E]]] = {}
        self.skipped = 0
        """Commands on which the machine itself failed, so that no reply is the right one."""
        for case in vectors:
            self._keep(case)

    def brood(self) -> Iterator[Case[S, C, E]]:
        """Some cases. Each follows an earlier one of these, of another brood or of the vectors."""
        chance = self._chance
        if chance.random() < 0.4:
            parent = chance.choice(self._founders)
        else:
            parent = chance.choice(chance.choice([*self._niches.values()]))
        ways = (self._siblings, self._wander, self._renamed, self._repeated)
        for case in chance.choices(ways, (60, 30, 7, 3))[0](parent):
            self._keep(case)
            yield case

    def _siblings(self, parent: Case[S, C, E]) -> Iterator[Case[S, C, E]]:
        for _ in range(8):
            if case := self._edited(parent.before, parent.command_json):
                yield case
                parent = case if _niche(case) == _niche(parent) else parent

    def _wander(self, last: Case[S, C, E]) -> Iterator[Case[S, C, E]]:
        chance, offered = self._chance, offers(self._machine, last.state)
        for _ in range(20):
            command, case = chance.choice(offered or [last.command]), None
            if chance.random() < 0.2:
                donor = chance.choice(self._founders)
                origin = self._reference.state_after(donor.before)
                command = adapted(self._machine, donor.command, origin, last.state)
            if chance.random() < 0.7:
                case = self._case(last, command)
            else:
                with suppress(InvalidValue):
                    case = self._edited(last, self._reference.codec.command.encode(command))
            if case:
                yield case
                if case.moved:
                    last, offered = case, offers(self._machine, case.state)

    def _renamed(self, parent: Case[S, C, E]) -> Iterator[Case[S, C, E]]:
        case = None
        for json in self._varier.rename([each.command_json for each in parent.trace()]):
            if not (case := self._decoded(case, json)):
                return
            yield case

    def _repeated(self, parent: Case[S, C, E]) -> Iterator[Case[S, C, E]]:
        last = parent.before
        for json in self._varier.series(parent.command_json):
            if case := self._decoded(last, json):
                yield case
            if not (case and case.moved):
                return
            last = case

    def _edited(self, before: Case[S, C, E] | None, json: bytes) -> Case[S, C, E] | None:
        return self._decoded(
            before, self._varier.edit(json, before.state_json if before else b"{}")
        )

    def _decoded(self, before: Case[S, C, E] | None, json: bytes) -> Case[S, C, E] | None:
        try:
            return self._case(before, self._reference.codec.command.decode(json))
        except InvalidValue:  # The class's own validators refuse it.
            return None

    def _case(self, before: Case[S, C, E] | None, command: C) -> Case[S, C, E] | None:
        try:
            return self._reference.case(before, command)
        except InvalidValue:  # A count has passed the largest integer, which is no fault.
            return None
        except Exception:
            self.skipped += 1
            return None

    def _keep(self, case: Case[S, C, E]) -> None:
        niche = self._niches.setdefault(_niche(case), [])
        if len(niche) < _NICHE:
            niche.append(case)
        elif case.depth < _MAX_DEPTH and len(case.request) < _MAX_BYTES:
            # Of two at random, the deeper one goes, or else traces would only ever grow.
            pair = self._chance.sample(range(_NICHE), 2)
            index = max(pair, key=lambda index: niche[index].depth)
            if case.depth <= niche[index].depth + 2:
                niche[index] = case


def _niche(case: Case[S, C, E]) -> Hashable:
    outcome = case.outcome
    result = outcome.code if isinstance(outcome, Rejected) else frozenset(map(type, outcome.events))
    return result if result == "wrong_phase" else (type(case.command).__name__, result)


def offers(machine: Machine[S, C, E], state: S) -> list[C]:
    with suppress(Exception):  # A model needn't make sense of a state outside its small world.
        return offered_in(machine, state)
    return []


def adapted(machine: Machine[S, C, E], command: C, old: S, new: S) -> C:
    """`command`, moved from one state to another, with the tokens that are current there.

    The model knows them. Where the command agrees with its nearest offer in the old state, it takes
    the values of the same offer in the new.
    """
    kind: type = type(command)
    was, now = ([c for c in offers(machine, state) if type(c) is kind] for state in (old, new))
    if not (was and now):
        return command
    fields = attrs.fields(kind)
    shared = [[f for f in fields if getattr(c, f.name) == getattr(command, f.name)] for c in was]
    index = max(range(len(was)), key=lambda index: len(shared[index]))
    twin = now[min(index, len(now) - 1)]
    with suppress(ValueError, TypeError):  # Its validators may refuse the mixture.
        values = {f.alias: getattr(twin if f in shared[index] else command, f.name) for f in fields}
        return type(command)(**values)
    return command
