"""Each machine's own properties and coverage, kept up while it is checked within a system."""

from collections.abc import Hashable, Iterator
from types import FunctionType
from typing import Any

from attrs import evolve

from statekeel.check.failures import Failure
from statekeel.check.reports import Report
from statekeel.check.source.probes import Marks, unevaluated
from statekeel.check.subjects.machine import MachineSubject
from statekeel.check.systems.moves import Finish, Move, Place
from statekeel.check.systems.parts import Node, StreamPart
from statekeel.check.systems.turns import MoveMaker
from statekeel.check.systems.world import SystemRules
from statekeel.core import Job

Member = MachineSubject[Any, Any, Any]

# These own the marks that belong to no machine, so none is a name that a machine could have.
_UNANSWERED, _JOINED, _SENT_BACK = "(unanswered)", "(joined)", "(sent back)"


class Members:
    """What the members have seen is added to `seen`, each mark with the name of its machine."""

    def __init__(self, world: SystemRules, seen: Marks, *, rewrites: bool) -> None:
        self._world, self._seen, system = world, seen, world.system
        self._members = {n: Member(m, rewrites=rewrites) for n, m in world.machines.items()}
        self._counts = dict.fromkeys(self._members, 0)
        members = self._members.values()
        self._bounded = {each.name for each in members if each.bounds}
        self.bounds = {
            self._prefix(each.name) + name: limit
            for each in members
            for name, limit in each.bounds.items()
        }
        if system.effects:
            self.bounds["attempts"] = system.attempts + 1
        own = [rule.name for rules in (system.invariants, system.goals) for rule in rules]
        self.rules = frozenset(own).union(*(each.rules for each in members))
        self.have_canonical_forms = any(each.has_canonical_form for each in members)

    def __getitem__(self, machine: str) -> Member:
        return self._members[machine]

    def check(self, turn: MoveMaker, *, lawful: bool) -> None:
        """Holds each command of a turn to its machine's rules, and updates their memories."""
        for place, before, command, _ in turn.executed:
            member, part = self._members[place.machine], turn.part(place)
            step = member.lawful_step if lawful else member.step
            (_, memories), _ = step((before, part.memories), command)
            if memories != part.memories:
                turn.changed[place] = evolve(part, memories=memories)
            if len(member.seen) != self._counts[member.name]:
                self._counts[member.name] = len(member.seen)
                self._seen.update((member.name, mark) for mark in member.seen)

    def note_offers(self, part: StreamPart, offers: list[Move]) -> None:
        """Notes a stream that has joined, and any job that can only fail, for want of answers."""
        if part.place not in self._world.streams:
            self._seen.add((_JOINED, part.place))
        if (lone := self._world.lone) and part.place.machine != lone.machine:
            for receiver in filter(None, (item.receiver for item in part.due.values())):
                if receiver.machine == lone.machine:
                    self._seen.add((_SENT_BACK, receiver == lone))
        answered = {move.key for move in offers if isinstance(move, Finish)}
        for key, item in part.due.items():
            kind = type(item.value)
            if item.kind is Job and key not in answered and kind not in self._world.system.effects:
                self._seen.add((_UNANSWERED, kind.__name__))

    def check_state(self, part: StreamPart, before: StreamPart) -> None:
        member = self._members[part.place.machine]
        member.check_state((part.state, part.memories), (before.state, before.memories))

    def at_bound(self, node: Node) -> bool:
        return bool(self._bounded) and any(
            self._members[place.machine].at_bound((part.state, part.memories))
            for place, part in node.items()
            if place.machine in self._bounded
        )

    def state_json(self, part: StreamPart) -> bytes:
        return self._members[part.place.machine].state_json((part.state, part.memories))

    def invariant_functions(self) -> list[FunctionType]:
        theirs = (f for member in self._members.values() for f in member.invariant_functions())
        return [*(function for _, function in self._own_functions()), *theirs]

    def report(self) -> Report:
        """The members' reports as one. Each name has its machine's before it."""
        system, marks = self._world.system, dict[Hashable, set[Hashable]]()
        for mark in self._seen:
            # A mark that names no machine comes from a branch of the code, and counts for them all.
            owner, own = mark if isinstance(mark, tuple) else ("", mark)
            marks.setdefault(owner, set()).add(own)
        whole = Report(bounds=dict(self.bounds), invariants=len(system.invariants))
        for name, member in self._members.items():
            if name in marks or member.machine in system.machines:
                member.seen.update(marks.get(name, ()), marks.get("", ()))
                _add(whole, member.report(), self._prefix(name))
        for name, function in self._own_functions():
            parts = unevaluated(function, self._seen)
            whole.untested += (f"{name} never came to {part}" for part in parts)
        unanswered = sorted(map(str, marks.get(_UNANSWERED, ())))
        whole.untested += (f"any result of {each}, which has no `answers`" for each in unanswered)
        whole.untested += self._of_unlisted(marks)
        return whole

    def _of_unlisted(self, marks: dict[Hashable, set[Hashable]]) -> Iterator[str]:
        joined = sorted(each for each in marks.get(_JOINED, ()) if isinstance(each, Place))
        listed = {place.machine for place in self._world.streams}
        # Beside listed streams of its machine, it may be a misspelling that no invariant looks at.
        for machine, stream in joined if self._world.lone is None else ():
            if machine in listed:
                yield f"any client of {machine} {stream!r}, which isn't a listed stream"
        for name in dict.fromkeys(place.machine for place in joined):
            for goal in self._members[name].goals:
                yield f"{name}.{goal.name} in the streams that only joined"
        if (lone := self._world.lone) and marks.get(_SENT_BACK) == {False}:
            yield (
                f"what is sent back to {lone.machine}, since all of it went to streams other than"
                f" {lone.stream!r}; use that name in the model, or check a System"
            )

    def unreached(self) -> Failure | None:
        """A system may use only a part of a machine, unless it takes that machine's own model."""
        for stream in self._world.system.streams:
            member = self._members[stream.machine.name]
            if stream.commands is None and member.has_model and (failure := member.unreached()):
                return failure
        return None

    def _own_functions(self) -> list[tuple[str, FunctionType]]:
        rules = self._world.system.invariants
        return [(rule.name, rule.holds) for rule in rules if isinstance(rule.holds, FunctionType)]

    def _prefix(self, machine: str) -> str:
        lone = self._world.lone
        return "" if lone and lone.machine == machine else f"{machine}."


def _add(whole: Report, report: Report, prefix: str) -> None:
    whole.rows |= {(phase, prefix + command) for phase, command in report.rows}
    whole.missed_rows += [(phase, prefix + command) for phase, command in report.missed_rows]
    whole.accepted |= {prefix + name for name in report.accepted}
    whole.rejections |= {prefix + name for name in report.rejections}
    whole.witnesses |= {prefix + name for name in report.witnesses}
    whole.never_accepted += [prefix + name for name in report.never_accepted]
    whole.missed_witnesses += [prefix + name for name in report.missed_witnesses]
    whole.untested += [prefix + name for name in report.untested]
    whole.invariants += report.invariants
