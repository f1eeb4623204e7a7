"""Breadth-first search of every state in a model's bounds."""

import time
from collections.abc import Callable
from typing import Final, Generic, TypeAlias

from statekeel.check.failures import Failure
from statekeel.check.reports import Report
from statekeel.check.search.graph import Graph
from statekeel.check.search.growth import growing
from statekeel.check.search.liveness import Liveness, unrest
from statekeel.check.search.merging import MergeAudit
from statekeel.check.search.straying import Strays
from statekeel.check.source.probes import Probes
from statekeel.check.source.purity import without_collecting
from statekeel.check.subjects import Checkable, subject_of
from statekeel.check.subjects.interface import C, N, Subject

MAX_STATES: Final = 1_000_000
MAX_SECONDS: Final = 600.0
# Work that counts its rounds and never ends makes states without end. So a search that grows large
# looks for it now and then, and doesn't wait until it has run out of time.
_FIRST_LOOK: Final = 4_096

Progress: TypeAlias = Callable[[int, int], object]


def explore(
    machine: Checkable,
    *,
    max_states: int = MAX_STATES,
    seconds: float = MAX_SECONDS,
    model_only: bool = False,
    progress: Progress | None = None,
) -> Report:
    """Check every invariant, goal and witness in every state. A failure is a shortest one.

    A search that either limit cuts short is not `complete`, and so not `ok`. Unless `model_only`,
    the model's commands are also tried in some states where it doesn't offer them. `progress` is
    called now and then, with the numbers of states that have been searched and that have been
    found. Raises `DefinitionError` if there is no model.
    """
    subject = subject_of(machine)
    subject.require_model()
    probes = Probes([*subject.behaviour().functions, *subject.invariant_functions()], subject.seen)
    deadline, known = time.monotonic() + seconds, 0

    def may_go_on(done: int, graph: Graph[object, object]) -> bool:
        nonlocal known
        if done % 256 == 0:
            if known != (known := len(subject.seen)):
                probes.retire()
            if progress:
                progress(done, len(graph))
        return len(graph.nodes) <= max_states and time.monotonic() <= deadline

    # A graph is millions of objects that all stay alive, so looking for garbage only wastes time.
    with probes.on(), without_collecting():
        report = (search := Search(subject)).run(may_go_on, model_only=model_only)
    if not (report.complete or report.failure):
        report.growing = growing(subject, search.graph.nodes)
    return report


class Search(Generic[N, C]):
    def __init__(self, subject: Subject[N, C]) -> None:
        self._subject = subject
        self.graph = Graph(subject)

    def run(
        self, may_go_on: Callable[[int, Graph[N, C]], bool], *, model_only: bool, audit: bool = True
    ) -> Report:
        """`may_go_on` is asked before each state, with the number of those that are done.

        Without `audit`, the model's canonical form is taken on trust.
        """
        with self._subject.remembering():
            return self._run(may_go_on, model_only or self._subject.is_closed, audit)

    def _run(
        self, may_go_on: Callable[[int, Graph[N, C]], bool], model_only: bool, audit: bool
    ) -> Report:
        subject, graph, failure = self._subject, self.graph, None
        done, at_bound, look_at = 0, 0, _FIRST_LOOK
        try:
            while done < len(graph.nodes) and may_go_on(done, graph):
                at_bound += not graph.expand(done)
                done += 1
                if done == look_at:
                    look_at *= 2
                    if endless := unrest(subject, graph.arrivals[-1]):
                        raise endless
        except Failure as caught:
            failure = caught
        # What follows takes more steps, but they are outside the model and mustn't count for it.
        report = subject.report()
        report.states, report.steps, report.complete = len(graph), graph.steps, done == len(graph)
        try:
            if report.complete:
                report.at_bound = at_bound
                self._check_whole(report, model_only, audit)
            elif not failure:  # A dead end or a cycle is real, however little has been searched.
                failures = (Liveness(graph, goal, done).failure() for goal in subject.goals)
                failure = next(filter(None, failures), None)
        except Failure as caught:
            failure = caught
        report.failure = failure
        return report

    def _check_whole(self, report: Report, model_only: bool, audit: bool) -> None:
        subject, graph = self._subject, self.graph
        size, unreached = len(graph), subject.unreached()
        if subject.has_canonical_form and audit:
            report.merged = MergeAudit(graph).run()
        for goal in subject.goals:
            liveness = Liveness(graph, goal, size, is_whole=True)
            if failure := liveness.failure() or liveness.vacuity() or liveness.runaway():
                raise failure
            if liveness.cut_off:
                report.unproved[goal.name] = liveness.cut_off
            elif report.merged is not None and goal.fair is None and goal is not subject.rest:
                report.merged += MergeAudit(graph).run_past_bounds(goal)
        if not model_only:
            strays = Strays(graph, size)
            strays.run()
            report.steps_outside = strays.steps
        if unreached:
            raise unreached
