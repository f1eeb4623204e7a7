"""One machine as a subject."""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import AbstractContextManager, closing
from copy import copy
from functools import cached_property
from random import Random
from types import FunctionType
from typing import Generic, TypeAlias

from statekeel.check.failures import Failure, brief, story
from statekeel.check.laws import Laws
from statekeel.check.reports import Report, model_of
from statekeel.check.source.probes import Marks, unevaluated
from statekeel.check.source.reach import Reach
from statekeel.check.subjects.interface import Mirror, Outcome, Subject
from statekeel.check.subjects.keys import Numbering, key_maker
from statekeel.check.subjects.storing import StoreMirror
from statekeel.check.varying import Varier
from statekeel.core import Accepted, Model, Rejected, Trial, Violation
from statekeel.core.machine import C, E, Machine, S
from statekeel.core.properties import (
    Expectation,
    HistoryInvariant,
    Invariant,
    StateInvariant,
    Witness,
    is_true,
)
from statekeel.core.shapes import records_in
from statekeel.core.stepping import transition, wrong_phase
from statekeel.core.trial import Memories, Rules
from statekeel.store import Codec

Node: TypeAlias = tuple[S, Memories]


class _Row(Generic[S, C, E]):
    """All that a step needs for one phase and one class of command, found in one look-up."""

    __slots__ = ("cell", "name", "phase", "refusal", "results", "rules", "unapplied")

    def __init__(self, machine: Machine[S, C, E], phase: str, kind: type, rules: Rules[S, C, E]):
        self.phase, self.name, self.rules = phase, kind.__name__, rules
        self.cell = machine.cells[phase].get(kind)
        self.refusal = wrong_phase(phase, kind.__name__)
        self.results: set[object] = set()
        # Where the table refuses a command, no decider is tested; unless that is what a rule says.
        self.unapplied = tuple(
            rule for rule in rules.expectations if self.cell or rule.code == self.refusal.code
        )


class MachineSubject(Subject[Node[S], C], Generic[S, C, E]):
    def __init__(self, machine: Machine[S, C, E], *, rewrites: bool = True) -> None:
        self._rewrites = rewrites
        self.machine, self.name, self.goals = machine, machine.name, machine.goals
        self._model = machine.model or Model[S, C](lambda state: ())
        self.bounds = {bound.name: bound.limit for bound in self._model.bounds}
        self.has_canonical_form = self._model.canonical is not None
        self.rules = frozenset(
            rule.name for rule in (*machine.invariants, *machine.witnesses, *machine.goals)
        )
        self._codec, self.seen = Codec(machine), Marks()
        self.json, self._key = self._codec.command, key_maker(self._codec.state)
        rules = {row.command: Rules(machine, row.command) for row in machine.table}
        self.commands, self.has_model = machine.shapes.commands, machine.model is not None
        self.kind = type
        self._rows: dict[str, dict[type, _Row[S, C, E]]] = {
            phase: {kind: _Row(machine, phase, kind, each) for kind, each in rules.items()}
            for phase in machine.phases
        }
        self._of_state = [each for each in machine.invariants if isinstance(each, StateInvariant)]
        self._histories = [
            each for each in machine.invariants if isinstance(each, HistoryInvariant)
        ]
        self._unwitnessed = list(machine.witnesses)
        self._numbering = Numbering()

    def start(self) -> Node[S]:
        # A copy, since a faulty command may alter the state that it is given.
        return copy(self.machine.initial), Trial.of(self.machine).memories

    def require_model(self) -> None:
        model_of(self.machine)

    def offers(self, node: Node[S]) -> list[C]:
        return list(self._model.commands(node[0]))

    def at_bound(self, node: Node[S]) -> bool:
        return bool(self.bounds) and self._model.at_bound(node[0])

    def step(self, node: Node[S], command: C, check_state: bool = True) -> tuple[Node[S], Outcome]:
        state, memories = node
        try:
            row = self._rows[state.phase][type(command)]
        except KeyError:
            raise TypeError(f"{brief(command)} is not a command of {self.name}") from None
        cell, rules = row.cell, row.rules
        outcome = transition(self.machine, cell, state, command) if cell else row.refusal
        if isinstance(outcome, Rejected):
            if outcome.code not in row.results:
                self._note(row, outcome.code, outcome.code)
            if rules.expectations:
                rules.check_rejection(state, command, outcome)
                if row.unapplied:
                    self._apply(row, state, command)
            return node, outcome
        events = outcome.events
        result = type(events[0]) if len(events) == 1 else tuple(map(type, events))
        if result not in row.results:
            self._note(row, result, tuple(type(event).__name__ for event in events))
        remembered = memories
        if check_state or rules.sees_steps:
            remembered = rules.check_acceptance(memories, state, command, outcome, check_state)
        for witness in self._unwitnessed:
            if answer := witness.happens(state, command, outcome):
                self._note_witness(witness, answer)
        if row.unapplied:
            self._apply(row, state, command)
        if not events and remembered == memories:
            return node, outcome
        return (outcome.state, remembered), outcome

    def _note(self, row: _Row[S, C, E], result: object, named: str | tuple[str, ...]) -> None:
        row.results.add(result)
        self.seen.add((row.phase, row.name, named))

    def _apply(self, row: _Row[S, C, E], state: S, command: C) -> None:
        row.unapplied = tuple(rule for rule in row.unapplied if (rule.name,) not in self.seen)
        self.seen.update((rule.name,) for rule in row.unapplied if rule.applies(state, command))

    def _note_witness(self, witness: Witness[S], answer: object) -> None:
        if is_true(witness.name, answer):
            self.seen.add(witness.name)
            self._unwitnessed = [each for each in self._unwitnessed if each is not witness]

    def check_state(self, node: Node[S], before: Node[S]) -> None:
        self._codec.state.check(node[0], before[0])
        for rule in self._of_state:
            answer = rule.holds(node[0])
            if answer is not True and not is_true(rule.name, answer):
                raise Violation(rule.name, rule.statement, node[0], None, ())

    def lawful_step(self, node: Node[S], command: C) -> tuple[Node[S], Outcome]:
        state = node[0]
        after, outcome = self._laws.around(state, command, lambda: self.step(node, command))
        if isinstance(outcome, Accepted):
            for witness in self.machine.witnesses:  # It mustn't raise, even after it has happened.
                is_true(witness.name, witness.happens(state, command, outcome))
        return after, outcome

    def outcome(self, node: Node[S], command: C) -> Outcome:
        row = self._rows[node[0].phase][type(command)]
        return transition(self.machine, row.cell, node[0], command) if row.cell else row.refusal

    def for_mutants(self) -> "MachineSubject[S, C, E]":
        subject = MachineSubject(self.machine, rewrites=False)
        subject._reach = self._reach
        return subject

    @cached_property
    def _laws(self) -> Laws[S, C, E]:
        return Laws(self.machine, self._codec, self._reach.functions if self._rewrites else ())

    def state(self, node: Node[S]) -> S:
        return node[0]

    def state_json(self, node: Node[S]) -> bytes:
        return self._codec.state.encode(node[0])

    def key(self, node: Node[S]) -> Hashable:
        state, memories = node
        if not memories:
            return self._key(state)
        return self._key(state), self._numbering.number(memories)

    def canonical_key(self, node: Node[S]) -> Hashable:
        state, memories = node
        if self._model.canonical is None:
            return self.key(node)
        if self.at_bound(node):  # Only goals are followed from here, and they read no memory.
            return self._numbering.number((self._model.canonical(state),))
        pairs = zip(self._histories, memories, strict=True)
        forms = [rule.canonical(each, state) if rule.canonical else each for rule, each in pairs]
        return self._numbering.number((self._model.canonical(state), *forms))

    def behaviour(self) -> Reach:
        return self._reach

    @cached_property
    def _reach(self) -> Reach:
        machine, shapes = self.machine, self.machine.shapes
        functions = [*(row.decide for row in machine.table), *machine.reducer_of.values()]
        records = records_in(shapes.state, *shapes.commands, *shapes.events)
        return Reach(functions, [record.kind for record in records])

    def varier(self, chance: Random, *, huge: bool = False) -> Varier:
        return Varier(self.machine, self._reach.constants, chance, huge=huge)

    def invariant_functions(self) -> Sequence[FunctionType]:
        return [each for rule in self.machine.invariants if (each := _function_of(rule))]

    def report(self) -> Report:
        machine, report = self.machine, Report(bounds=dict(self.bounds))
        table = [(phase, kind.__name__) for phase, row in machine.cells.items() for kind in row]
        accepted = {kind.__name__ for kind in self._model.retired}
        for sight in self.seen:
            match sight:
                case str(witness):
                    report.witnesses.add(witness)
                case str(phase), str(command), result:
                    report.rows |= {(phase, command)} & {*table}
                    if isinstance(result, str):
                        report.rejections.add(result)
                    else:
                        report.accepted.add(command)
        accepted |= report.accepted
        report.missed_rows = [row for row in table if row not in report.rows]
        report.missed_witnesses = [w.name for w in machine.witnesses if w.name not in self.seen]
        report.never_accepted = sorted({command for _, command in table} - accepted)
        for rule in machine.invariants:
            if function := _function_of(rule):
                parts = unevaluated(function, self.seen)
                report.untested += (f"{rule.name} never came to {part}" for part in parts)
            elif isinstance(rule, Expectation) and (rule.name,) not in self.seen:
                where = "" if rule.code == "wrong_phase" else " in a row of the table"
                report.untested.append(f"{rule.name} never applied{where}")
        report.invariants, report.goals = len(machine.invariants), len(machine.goals)
        return report

    def unreached(self) -> Failure | None:
        if never := self.report().never_accepted:
            statement = f"{', '.join(never)}: never accepted, so no invariant was tried on it."
            advice = "Offer one that is valid, or list the class in the model's `retired`."
            return self.failure("every_command_is_accepted", f"{statement} {advice}", ())
        for witness in self._unwitnessed:
            statement = f"{witness.statement} This never happens within the bounds."
            return self.failure(witness.name, statement, ())
        return None

    def story(self, commands: Sequence[C]) -> Iterator[str]:
        return story(self.machine, commands)

    def mirror(self, url: str) -> AbstractContextManager[Mirror[C]]:
        return closing(StoreMirror(self.machine, url))


def _function_of(rule: Invariant[S]) -> FunctionType | None:
    if isinstance(rule, Expectation):  # What matters of one is whether it ever applied.
        return None
    function = rule.remember if isinstance(rule, HistoryInvariant) else rule.holds
    return function if isinstance(function, FunctionType) else None
