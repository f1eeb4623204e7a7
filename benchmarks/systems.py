"""The search of a support agent's system, as it should be and with each planted bug."""

import time

from statekeel import check
from tests.check.support import BUGS, support


def main() -> None:
    systems = {"correct": support(), "correct, with no symmetry": support(symmetric=False)}
    for name, system in (systems | {bug: support(bug) for bug in BUGS}).items():
        began = time.process_time()
        report = check.explore(system)
        seconds, failure = time.process_time() - began, report.failure
        verdict = f"`{failure.name}`, in {len(failure.commands)} moves" if failure else "complete"
        assert failure or report.ok
        print(f"| {name} | {verdict} | {report.states:,} | {seconds:.1f} s |")


if __name__ == "__main__":
    main()
