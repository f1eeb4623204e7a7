"""`make incidents`: what each checker makes of each planted incident, as a Markdown table."""

import sys
import time
from contextlib import chdir
from importlib import import_module
from tempfile import TemporaryDirectory

from hypothesis import settings
from hypothesis.stateful import run_state_machine_as_test

from statekeel import check
from statekeel.cli.lookup import BUILT_IN

SEEDS = range(10)


def by_hypothesis(machine, store=None, max_examples=5_000):
    test = check.state_machine(machine, store=store)
    seeded = settings(
        test.TestCase.settings, max_examples=max_examples, derandomize=True, database=None
    )
    try:
        run_state_machine_as_test(test, settings=seeded)
    except check.Failure as failure:
        return failure
    return None


def timed(find):
    began = time.perf_counter()
    failure = find()
    assert failure, "it was not caught"
    return time.perf_counter() - began, len(failure.commands), failure.name


def row(incident, machine, catcher):
    if catcher in {each.name for each in machine.witnesses}:  # Only a search can miss a witness.
        seconds, _, _ = timed(lambda: check.explore(machine).failure)
        return f"| {machine.name} {incident} | `{catcher}` | | | {seconds:.2f} s |"
    results = (
        [timed(lambda: by_hypothesis(machine))],
        [
            timed(lambda seed=seed: check.fuzz(machine, seed=seed, seconds=300).failure)
            for seed in SEEDS
        ],
        [timed(lambda: check.explore(machine).failure)],
    )
    names = sorted({f"`{name}`" for runs in results for _, _, name in runs})
    cells = (f"{max(r[0] for r in runs):.2f} s, {max(r[1] for r in runs)}" for runs in results)
    return f"| {machine.name} {incident} | {', '.join(names)} | {' | '.join(cells)} |"


if __name__ == "__main__":
    print("| Incident | Caught by | Hypothesis | Walk | Search |\n|---|---|--:|--:|--:|")
    modules = [import_module(f"tests.stateful.{n}_incidents") for n in sys.argv[1:] or BUILT_IN]
    with TemporaryDirectory() as folder, chdir(folder):
        for module in modules:
            for incident, (machine, catcher) in module.INCIDENTS.items():
                print(row(incident, machine, catcher), flush=True)
