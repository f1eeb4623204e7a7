"""Mutation testing of the kernel. It fails if less than 95% of the mutants are killed."""

import argparse
import json
import sys
import tomllib
from collections import Counter, defaultdict
from pathlib import Path

import pytest

from tests.mutation.mutants import KERNEL, mutants_of, sources
from tests.mutation.runner import Runner

HERE = Path(__file__).parent
RESULTS = HERE.parents[1] / ".statekeel/mutants.json"
TARGET = 0.95


class Plugin:
    """Takes the place of pytest's own loop over the tests."""

    def __init__(self, mutants, killers):
        self.mutants, self.killers = mutants, killers

    def pytest_runtestloop(self, session):
        if session.testsfailed:
            return None
        runner = Runner(session)
        # A control for each package, since a false kill would go unseen.
        controls = {
            each.package: each for each in sorted(self.mutants, key=lambda m: bool(m.function))
        }
        for control in controls.values():
            if alarms := runner.false_alarms(control):
                pytest.exit(f"{alarms[0]} fails on the unchanged {control.scope}", 1)
        for number, mutant in enumerate(self.mutants, 1):
            self.killers[mutant.name] = runner.killer(mutant)
            if number % 100 == 0 or number == len(self.mutants):
                RESULTS.write_text(json.dumps(self.killers, indent=0))
                print(f"{number:,} of {len(self.mutants):,}", file=sys.stderr, flush=True)
        return True


def explained():
    """The names of the mutants that are equivalent."""
    groups = tomllib.loads((HERE / "equivalent.toml").read_text("utf-8"))["equivalent"]
    return {name for group in groups for name in group["mutants"]}


def report(mutants, killers, equivalent):
    """Prints the survivors and the score, and returns whether all is well."""
    counts, mislisted = defaultdict(Counter), False
    for mutant in mutants:
        killer, is_listed = killers[mutant.name], mutant.name in equivalent
        verdict = "killed" if killer else "equivalent" if is_listed else "survived"
        for row in (mutant.package, "total"):
            counts[row].update(("mutants", verdict))
        if verdict == "survived":
            print(f"survived, line {mutant.old.lineno}: {mutant.name}")
        elif killer and is_listed:
            print(f"listed as equivalent, but killed by {killer}: {mutant.name}")
            mislisted = True
    columns = ("mutants", "equivalent", "killed", "survived")
    print(" " * 14, *(f"{column:>10}" for column in (*columns, "score")))
    for row in sorted(counts):
        count = counts[row]
        score = count["killed"] / (count["killed"] + count["survived"] or 1)
        print(f"{row:14}", *(f"{count[column]:10,}" for column in columns), f"{score:10.1%}")
    print(sum(killers[each.name] == "time-out" for each in mutants), "were killed by a time-out")
    return score >= TARGET and not mislisted


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.mutation", description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, default=[KERNEL], help="part of the kernel")
    parser.add_argument("--survivors", action="store_true", help="skip those killed in past runs")
    options = parser.parse_args()
    every = [each for path in sources() for each in mutants_of(path, path.read_text("utf-8"))]
    wanted = [path.resolve() for path in options.paths]
    mutants = [each for each in every if any(map(each.path.is_relative_to, wanted))]
    if not mutants:
        parser.error("nothing there is mutated")
    equivalent = explained()
    for name in sorted(equivalent - {each.name for each in every}):
        print(f"listed as equivalent, but no longer made: {name}")
    RESULTS.parent.mkdir(exist_ok=True)
    killers = json.loads(RESULTS.read_text()) if RESULTS.exists() else {}
    settled = {*filter(killers.get, killers), *equivalent & killers.keys()}
    due = [each for each in mutants if not (options.survivors and each.name in settled)]
    quiet = ("-qq", "-s", "-p", "no:cacheprovider", "-p", "no:logging", "--assert=plain")
    status = pytest.main([*quiet, f"@{HERE / 'quick.txt'}"], [Plugin(due, killers)])
    return status or not report(mutants, killers, equivalent)


if __name__ == "__main__":
    sys.exit(main())
