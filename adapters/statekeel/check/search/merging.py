"""Whether the states that a canonical form merges really do behave alike.

They do if the goals agree on them, and their commands make the same kinds of step to the same
forms. There may be no end to such states, so all are compared only if they are few.
"""

from collections.abc import Hashable, Iterable
from random import Random
from typing import Final, Generic, TypeAlias

from statekeel.check.laws import broken
from statekeel.check.search.graph import Edge, Graph, Merged
from statekeel.check.search.liveness import standing
from statekeel.check.subjects.interface import C, N, Step, commands_to, result_of
from statekeel.check.walk.adapting import offers_in
from statekeel.core.goals import Goal

_NEAREST: Final = 500
_WALKS: Final = 4
_WALK_LENGTH: Final = 250

Habits: TypeAlias = dict[Hashable, str | C]
"""Each thing that a state does, with the name of its goal or else its command."""


class MergeAudit(Generic[N, C]):
    def __init__(self, graph: Graph[N, C]) -> None:
        self._graph, self._subject = graph, graph.subject
        self._compared: set[Hashable] = set()

    def run(self) -> int:
        """The number of states that were compared. Raises `Failure` if one differs."""
        queue = list(self._graph.merged)
        # The nearest, and then one for each form: those catch a field that was wrongly left out.
        for merged in queue:
            if len(self._compared) >= _NEAREST:
                break
            if self._subject.key(merged.step.node) not in self._compared:
                queue += self._compare(merged)
        else:
            return len(self._compared)
        for merged in {each.number: each for each in self._graph.merged}.values():
            self._compare(merged)
        # Long walks catch a counter that was left out, but matters once it is large.
        chance = Random(0)
        for _ in range(_WALKS):
            self._walk(chance.choice(self._graph.merged), chance)
        return len(self._compared)

    def run_past_bounds(self, goal: Goal[object]) -> int:
        """As `run`, for a goal that was followed past the bounds. Only its commands count there."""
        graph, subject = self._graph, self._subject
        beyond = {each.number: each for each in graph.merged if each.number not in graph.edges}
        pending = [
            each
            for number, each in beyond.items()
            if not standing(goal, subject.state(graph.nodes[number]))[0]
        ]
        for number, arrival in Random(0).sample(pending, min(len(pending), _NEAREST)):
            pair = (arrival, graph.arrivals[number])
            self._require_alike(number, arrival, *(self._progress(goal, each) for each in pair))
        return min(len(pending), _NEAREST)

    def _progress(self, goal: Goal[object], arrival: Step[N, C] | None) -> Habits[C]:
        subject, node = self._subject, self._subject.node_after(arrival)
        state = subject.state(node)
        offers = [each for each in offers_in(subject, node) if goal.is_progress(state, each)]
        return self._habits(arrival, offers)[0]

    def _walk(self, here: Merged[N, C], chance: Random) -> None:
        """A long walk, to catch a counter that the form leaves out but that matters when large.

        It prefers states that have had others merged into them, since such a counter causes merges.
        """
        lively = {each.number for each in self._graph.merged}
        for _ in range(_WALK_LENGTH):
            onward = [each for each in self._compare(here) if each.number in self._graph.edges]
            new = [e for e in onward if self._subject.key(e.step.node) not in self._compared]
            best = [each for each in new if each.number in lively] or new or onward
            here = chance.choice(best or self._graph.merged)

    def _compare(self, merged: Merged[N, C]) -> list[Merged[N, C]]:
        """The steps that lead on from a state, once it is found to behave like its form."""
        graph, subject, (number, arrival) = self._graph, self._subject, merged
        self._compared.add(subject.key(arrival.node))
        try:
            offers = subject.offers(arrival.node) if number in graph.edges else []
            theirs = self._behaviour(graph.nodes[number], graph.edges.get(number, ()))
        except Exception as error:
            raise graph.failure(error, arrival) from error
        ours, onward = self._habits(arrival, offers)
        self._require_alike(number, arrival, ours, theirs)
        return onward

    def _habits(
        self, arrival: Step[N, C] | None, commands: Iterable[C]
    ) -> tuple[Habits[C], list[Merged[N, C]]]:
        """What the state after `arrival` does with `commands`, and the steps that lead on."""
        graph, subject, node = self._graph, self._subject, self._subject.node_after(arrival)
        key, edges, onward = subject.key(node), list[Edge[C]](), list[Merged[N, C]]()
        tried: list[C] = []
        try:
            for command in commands:
                tried = [command]
                after, outcome = subject.step(node, command)
                if after is not node:
                    target = graph.find(after)
                    changed = subject.key(after) != key
                    edges.append((command, -1 if target is None else target, outcome, changed))
                    onward.append(Merged(edges[-1][1], Step(arrival, command, after, outcome)))
            return self._behaviour(node, edges), onward
        except Exception as error:
            raise graph.failure(error, arrival, tried) from error

    def _require_alike(
        self,
        number: int,
        arrival: Step[N, C],
        ours: Habits[C],
        theirs: Habits[C],
    ) -> None:
        graph, subject = self._graph, self._subject
        for habit, shown in (ours | theirs).items():
            if (habit in ours) != (habit in theirs):
                other = ", ".join(map(subject.describe, graph.path_to(number)))
                where = f"the one after {other}" if other else "the initial one"
                name = shown if isinstance(shown, str) else subject.describe(shown)
                cause = f"This state has the form of {where}, but they differ on {name}."
                law = broken("canonical_form_keeps_behaviour", cause)
                raise subject.failure_of(law, commands_to(arrival))

    def _behaviour(self, node: N, edges: Iterable[Edge[C]]) -> Habits[C]:
        subject, state = self._subject, self._subject.state(node)
        habits: Habits[C] = {}
        habits.update(((g.name, standing(g, state)), g.name) for g in subject.goals)
        for command, target, outcome, changed in edges:
            duties = (subject.duties(g, state, command, outcome, changed) for g in subject.goals)
            habit = (subject.kind(command), result_of(outcome), target, *duties)
            habits.setdefault(habit, command)
        return habits
