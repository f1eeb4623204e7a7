"""An endless supply of cases, bred from the vectors in two ways by turns.

The *sweep* puts edge values in one field at a time, of every command, and plays the next few steps
to see what comes of each. The *drift* edits at random. Most such edits make a command invalid, and
would test only the first guard, so cases are kept in a niche for each kind of outcome and every
niche breeds as often as another: a command can then move far from the model while staying valid.
"""

import sys
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from random import Random
from typing import Final, Generic

from statekeel.check.failures import Failure
from statekeel.check.porting.protocol import Case
from statekeel.check.porting.vectors import Vectors
from statekeel.check.shrinking import offered_in
from statekeel.check.varying import Varier
from statekeel.core import Rejected, values
from statekeel.core.machine import C, E, Machine, S
from statekeel.store import InvalidValue

_NICHE: Final = 24
_SEQUEL: Final = 6
_LOOPS: Final = 10
_MAX_DEPTH: Final = 120
_MAX_BYTES: Final = 16_384


class Breeder(Generic[S, C, E]):
    def __init__(self, vectors: Vectors[S, C, E], seed: int) -> None:
        self._reference, self._machine = vectors.reference, vectors.reference.machine
        self._chance = Random(seed)
        self._varier = Varier(self._machine, _constants(self._machine), self._chance, huge=True)
        self._niches: dict[Hashable, list[Case[S, C, E]]] = {}
        self._sequels = {case: list[list[Case[S, C, E]]]() for case in vectors}
        for case in vectors:
            self._keep(case)
            trace = case.trace()[-_SEQUEL - 1 :] if case.moved else []
            for index, earlier in enumerate(trace):
                self._sequels[earlier].append(trace[index + 1 :])
        self._founders = [case for case in vectors if case.moved] or list(vectors)
        self.skipped = 0
        """Commands on which the machine itself failed, so that no reply is the right one."""
        self.fault: Failure | None = None
        """The first of those."""

    def __iter__(self) -> Iterator[Case[S, C, E]]:
        for turn in zip(self._sweep(), self._drift(), strict=False):
            for case in turn:
                self._keep(case)
                yield case

    def _sweep(self) -> Iterator[Case[S, C, E]]:
        holders = defaultdict[tuple[type, str], list[Case[S, C, E]]](list)
        for case in self._sequels:
            for path in self._varier.fields(case.command_json):
                holders[type(case.command), path].append(case)
        while True:
            yield self._chance.choice(self._founders)  # So that it never spins in vain.
            for (_, path), cases in self._chance.sample([*holders.items()], len(holders)):
                # A change tells most where many steps follow from it.
                weights = [len(self._sequels[case]) + 0.01 for case in cases]
                yield from self._vary(self._chance.choices(cases, weights)[0], path)

    def _vary(self, parent: Case[S, C, E], path: str) -> Iterator[Case[S, C, E]]:
        varier, sequels = self._varier, self._sequels[parent] or [[]]
        for json in varier.edges(parent.command_json, path, _state_before(parent)):
            sequel = max(self._chance.choices(sequels, k=2), key=len)
            yield from self._follow(self._decoded(parent.before, json), sequel)
        yield from self._chain(parent.before, islice(varier.series(parent.command_json, path), 70))

    def _drift(self) -> Iterator[Case[S, C, E]]:
        chance = self._chance
        ways = (self._siblings, self._wander, self._revised, self._renamed, self._looped)
        while True:
            niche = chance.choice([*self._niches.values()])
            kin = self._founders if chance.random() < 0.3 else niche
            yield from chance.choices(ways, (40, 17, 28, 5, 10))[0](chance.choice(kin))

    def _siblings(self, parent: Case[S, C, E]) -> Iterator[Case[S, C, E]]:
        for _ in range(8):
            json = self._varier.edit(parent.command_json, _state_before(parent))
            if case := self._decoded(parent.before, json):
                yield case
                parent = case if _niche(case) == _niche(parent) else parent

    def _wander(self, last: Case[S, C, E]) -> Iterator[Case[S, C, E]]:
        chance, offered = self._chance, offers(self._machine, last.state)
        for _ in range(20):
            command = chance.choice(offered or [last.command])
            if chance.random() < 0.2:
                command = self._moved(chance.choice(self._founders), last)
            case = self._case(last, command)
            if case and chance.random() < 0.3:
                case = self._decoded(last, self._varier.edit(case.command_json, last.state_json))
            if case:
                yield case
                if case.moved:
                    last, offered = case, offers(self._machine, case.state)

    def _revised(self, parent: Case[S, C, E]) -> Iterator[Case[S, C, E]]:
        """The same last steps, after a change in an earlier one."""
        first, *rest = parent.trace()[-self._chance.randint(2, 8) :]
        json = self._varier.edit(first.command_json, parent.state_json)
        return self._follow(self._decoded(first.before, json), rest)

    def _renamed(self, parent: Case[S, C, E]) -> Iterator[Case[S, C, E]]:
        jsons = [case.command_json for case in parent.trace()]
        return self._chain(None, self._varier.rename(jsons))

    def _looped(self, parent: Case[S, C, E]) -> Iterator[Case[S, C, E]]:
        """The last few steps, over and over."""
        return self._follow(parent, parent.trace()[-self._chance.randint(1, 4) :] * _LOOPS)

    def _follow(
        self, case: Case[S, C, E] | None, rest: Iterable[Case[S, C, E]]
    ) -> Iterator[Case[S, C, E]]:
        """`case`, and then the commands of `rest` for as long as they move the machine."""
        later = iter(rest)
        while case:
            yield case
            old = next(later, None) if case.moved else None
            case = old and self._case(case, self._moved(old, case))

    def _chain(self, last: Case[S, C, E] | None, jsons: Iterable[bytes]) -> Iterator[Case[S, C, E]]:
        for json in jsons:
            if last := self._decoded(last, json):
                yield last
            if not (last and last.moved):
                return

    def _moved(self, case: Case[S, C, E], after: Case[S, C, E]) -> C:
        origin = self._reference.state_after(case.before)
        return adapted(self._machine, case.command, origin, after.state)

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
        except Exception as error:
            self.skipped += 1
            self.fault = self.fault or self._reference.failure(before, command, error)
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


def _state_before(case: Case[S, C, E]) -> bytes:
    return case.before.state_json if case.before else b"{}"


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
    fields = values.fields(kind)
    shared = [[f for f in fields if getattr(c, f.name) == getattr(command, f.name)] for c in was]
    index = max(range(len(was)), key=lambda index: len(shared[index]))
    offer = now[min(index, len(now) - 1)]
    with suppress(ValueError, TypeError):  # Its validators may refuse the mixture.
        mixed = {
            f.keyword: getattr(offer if f in shared[index] else command, f.name) for f in fields
        }
        return type(command)(**mixed)
    return command


def _constants(machine: Machine[S, C, E]) -> set[int]:
    """The integers that a machine's package names, since its limits are likely among them."""
    module = type(machine.initial).__module__
    package = module.rpartition(".")[0] or module
    modules = [each for name, each in sys.modules.items() if f"{name}.".startswith(f"{package}.")]
    return {value for each in modules for value in vars(each).values() if type(value) is int}
