"""All of a machine's mutants, tried in turn."""

import os
from collections.abc import Callable, Iterable, Sequence
from typing import Final, Generic, TypeVar

from statekeel.check.mutation.baseline import Baseline
from statekeel.check.mutation.covering import StepTree
from statekeel.check.mutation.isolating import each_apart
from statekeel.check.mutation.judging import Judge, Judgement
from statekeel.check.mutation.operators import Fault, faults_in, port_faults_in
from statekeel.check.mutation.results import Mutant, MutationReport, Verdict
from statekeel.check.search.exploring import Progress
from statekeel.check.source.rewriting import definitions
from statekeel.check.subjects import Checkable, subject_of
from statekeel.check.subjects.interface import C, N, Step, Subject
from statekeel.check.traces import Trace, write

T = TypeVar("T")

_SEARCH_STEPS: Final = 2_000_000  # For all the mutants that a walk has let through.
_MUTANTS_IN_FULL: Final = 400  # More mutants than this share the steps that so many would have.
_HANG: Final = Judgement("every_step_ends")


def mutate(
    machine: Checkable,
    *,
    seed: int = 0,
    jobs: int | None = None,
    effort: int = 1,
    traces: Iterable[str | os.PathLike[str]] = (),
    vectors: str | os.PathLike[str] | None = None,
    progress: Progress | None = None,
) -> MutationReport:
    """Plant small faults in a machine's deciders and reducers, and see if its properties notice.

    The work is counted in steps, and `effort` multiplies it. So a `seed` gives the same report on
    any number of `jobs`, which is by default one for each core. The saved `traces` are tried too.
    With a path for `vectors`, a few steps that tell the mutants from the machine, where `traces`
    don't, are saved there for ports.
    `progress` is called with the number of trials done and the number known.

    Raises `Failure` if the machine fails without any mutant, and `DefinitionError` if it has no
    model. Each mutant runs in a forked process, and no file of the machine's is changed.
    """
    subject = subject_of(machine)
    subject.require_model()
    given = [each for path in traces for each in Trace(os.fspath(path)).branches(subject)]
    run = _Run(Baseline(subject, given, seed, effort), jobs or os.cpu_count() or 1, progress)
    if vectors is None:
        return run.judge()
    tree = StepTree(run.baseline, given)
    report = run.judge(tree.steps)
    run.save_vectors(tree, os.fspath(vectors))
    return report


class _Run(Generic[N, C]):
    def __init__(self, baseline: Baseline[N, C], jobs: int, progress: Progress | None) -> None:
        self.baseline, self._jobs, self._progress = baseline, jobs, progress
        self._subject: Subject[N, C] = baseline.subject
        self._functions = self._subject.behaviour().functions
        self._findings: dict[Fault, Judgement] = {}
        self._done = 0

    def judge(self, vectors: Sequence[Step[N, C]] | None = None) -> MutationReport:
        baseline, faults = self.baseline, faults_in(self._functions)
        reached = [fault for fault in faults if baseline.steps_through(fault.probe)]
        found = self._each(reached, lambda judge: judge.run(vectors))
        self._findings = findings = {fault: found[fault] or _HANG for fault in reached}
        unnoticed = [fault for fault, each in findings.items() if each.trace and not each.rule]
        share = _SEARCH_STEPS * baseline.effort // (len(unnoticed) or 1)
        steps = min(share, 2 * baseline.search_steps + 1_000)
        for fault, searched in self._each(unnoticed, lambda judge: judge.search(steps)).items():
            findings[fault] = findings[fault]._replace(rule=(searched or _HANG).rule)
        mutants = tuple(map(self._mutant, faults))
        with_source = {each for group in definitions(self._functions).values() for each in group}
        return MutationReport(
            mutants,
            idle=tuple(sorted(self._subject.rules - {mutant.rule for mutant in mutants})),
            without_source=tuple(f.__qualname__ for f in self._functions if f not in with_source),
        )

    def save_vectors(self, tree: StepTree[N, C], path: str) -> None:
        subject = self._subject
        mistakes = port_faults_in(self._functions)
        found = self._each(mistakes, lambda judge: judge.run(tree.steps))
        findings = self._findings | {fault: found[fault] or _HANG for fault in mistakes}
        telling = [fault for fault, each in findings.items() if each.trace]
        for fault in telling:
            tree.add(map(subject.json.decode, findings[fault].trace))
        told = self._each(telling, tree.told_by)
        after, commands = tree.cover([told[fault] or set() for fault in telling])
        write(subject, commands, None, path, after)

    def _each(
        self, faults: Sequence[Fault], work: Callable[[Judge[N, C]], T]
    ) -> dict[Fault, T | None]:
        effort = self.baseline.effort * min(1, _MUTANTS_IN_FULL / (len(faults) or 1))
        results, total = {}, self._done + len(faults)
        for fault, result in each_apart(
            lambda f: work(Judge(self.baseline, f, effort)), faults, self._jobs
        ):
            results[fault], self._done = result, self._done + 1
            if self._progress:
                self._progress(self._done, total)
        return results

    def _mutant(self, fault: Fault) -> Mutant:
        finding, code = self._findings.get(fault), fault.definition.code
        place = (_shortened(code.co_filename), fault.node.lineno, code.co_qualname, fault.change)
        if finding is None:
            return Mutant(*place, "never_run")
        if finding.rule:
            verdict: Verdict = "killed" if finding.rule in self._subject.rules else "crashed"
            return Mutant(*place, verdict, finding.rule)
        commands = tuple(map(self._subject.json.decode, finding.trace))
        return Mutant(
            *place, "survived" if commands else "no_difference", None, commands, finding.story
        )


def _shortened(path: str) -> str:
    return path.removeprefix(os.path.join(os.getcwd(), ""))
