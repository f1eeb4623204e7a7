"""How many mutants a built-in machine's vectors tell from it, with no property and no fuzzing.

A mutant that they miss counts against them if `mutate` can find a difference. For that it is given
another seed than the one that chose the vectors, and none of the regression traces.
"""

import os
import sys
from functools import partial

from attrs import evolve

from statekeel.check.mutation.baseline import Baseline
from statekeel.check.mutation.isolating import each_apart, keep_alive
from statekeel.check.mutation.judging import Judge
from statekeel.check.mutation.operators import faults_in
from statekeel.check.porting.protocol import Reference
from statekeel.check.porting.vectors import Vectors
from statekeel.check.subjects import subject_of
from statekeel.cli.lookup import find_machine


def is_missed(subject, reference, cases, fault):
    subject.behaviour().clear_caches()
    with fault.planted():
        for case in cases:
            keep_alive()
            try:
                if reference.case(case.before, case.command).reply != case.reply:
                    return False
            except Exception:
                return False
    return True


def find_difference(baseline, fault):
    return Judge(baseline, fault, effort=1).run(vectors=())


def main(name, seed="1", jobs=None):
    machine, jobs = find_machine(name), int(jobs or os.cpu_count())
    subject, reference = subject_of(machine), Reference(evolve(machine, invariants=[]))
    faults, cases = faults_in(subject.behaviour().functions), [*Vectors(machine, ())]
    results = each_apart(partial(is_missed, subject, reference, cases), faults, jobs)
    missed = [fault for fault, result in results if result]
    baseline = Baseline(subject, [], int(seed), effort=1)
    findings = each_apart(partial(find_difference, baseline), missed, jobs)
    differing = [fault for fault, finding in findings if finding is None or finding.trace]
    for fault in differing:
        print(f"missed: {fault.definition.code.co_filename}:{fault.node.lineno}: {fault.change}")
    told = len(faults) - len(missed)
    print(f"{name}: the vectors tell {told:,} of {told + len(differing):,} mutants")


if __name__ == "__main__":
    main(*sys.argv[1:])
