"""How many mutants a built-in machine's vectors tell from it, with no property and no fuzzing.

The mutants that count are those for which `mutate` finds a difference. It is given another seed
than the one that chose the vectors, and none of the kept traces.
"""

import os
import sys
from functools import partial

from attrs import evolve

from statekeel import check
from statekeel.check.mutation.isolating import each_apart, keep_alive
from statekeel.check.mutation.operators import faults_in
from statekeel.check.porting.protocol import Reference
from statekeel.check.porting.vectors import Vectors
from statekeel.check.subjects import subject_of
from statekeel.cli.lookup import find_machine


def is_missed(machine, cases, fault):
    reference = Reference(evolve(machine, invariants=[]))
    subject_of(machine).behaviour().clear_caches()
    with fault.planted():
        for case in cases:
            keep_alive()
            try:
                if reference.case(case.before, case.command).reply != case.reply:
                    return False
            except Exception:
                return False
    return True


def main(name, seed="1"):
    machine = find_machine(name)
    report = check.mutate(machine, seed=int(seed))
    mutants = dict(
        zip(faults_in(subject_of(machine).behaviour().functions), report.mutants, strict=True)
    )
    differing = [f for f, m in mutants.items() if m.verdict not in ("no_difference", "never_run")]
    results = each_apart(
        partial(is_missed, machine, [*Vectors(machine, ())]), differing, os.cpu_count()
    )
    missed = [mutants[fault] for fault, result in results if result]
    print(*missed, sep="\n")
    print(f"{name}: {dict(report.counts)}; the properties kill {report.score:.1f}%")
    print(f"the vectors tell {len(differing) - len(missed):,} of {len(differing):,} mutants")


if __name__ == "__main__":
    main(*sys.argv[1:])
