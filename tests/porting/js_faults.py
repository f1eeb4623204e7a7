"""One-line faults in the JavaScript port. As a program, it prints what `conform` makes of them."""

import shutil
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from statekeel import check, grade

PORT = Path(__file__).parents[2] / "examples/grade-js"

FAULTS = {
    "halves round down": ("(2n * a + b) / (2n * b)", "(2n * a + b - 1n) / (2n * b)"),
    "weights are added as doubles": (
        "Number((2n * a + b) / (2n * b))",
        "Math.round(Number(a) / Number(b))",
    ),
    "weights are overlooked": ("=> BigInt(weight)", "=> 1n"),
    "the cap is one too high": ("failures >= state.max_failures", "failures > state.max_failures"),
    "expiry is checked before the token": (
        "checkToken(lease, command) ?? checkExpiry(lease, command)",
        "checkExpiry(lease, command) ?? checkToken(lease, command)",
    ),
    "a lease is held before its token is stale": (
        'checkToken(lease, command) ?? (isHeld ? "lease_held" : null)',
        'isHeld ? "lease_held" : checkToken(lease, command)',
    ),
    "a new round keeps the lease": ("grades: [],\n    lease: null,", "grades: [],"),
    "a pass keeps the failures": (
        '...CLEAR,\n    phase: "ready",\n    stage_completed',
        'stage_failed: null, failure: null,\n    phase: "ready",\n    stage_completed',
    ),
    "a lease lasts 1 ms too long": ("at_ms >= lease.expires_ms", "at_ms > lease.expires_ms"),
    "an expiry passes the largest integer": (
        "Math.min(at_ms + lease_ms, Number.MAX_SAFE_INTEGER)",
        "at_ms + lease_ms",
    ),
    "times have 32 bits": ("attempted_ms: at_ms,", "attempted_ms: at_ms | 0,"),
    "a renewal can shorten a lease": ("ms <= lease.expires_ms", "ms === lease.expires_ms"),
    "a run can't take over its own claim": (" && lease.holder !== run_id", ""),
    "a gate needs more than its score": ("score >= gate.min_score", "score > gate.min_score"),
    "a gate overlooks its verdict": ("gate.verdict === grade.verdict", "true"),
    "a gate overlooks notes": (
        "findings.length <= gate",
        'findings.length - count(findings, "note") <= gate',
    ),
    "pass_score itself doesn't pass": ("score < passScore", "score <= passScore"),
    "two majors cap at 2": ('"major") > 1) return 1', '"major") > 2) return 1'),
    "a finding may be on line 0": ("(line ?? 1) < 1", "(line || 1) < 1"),
    "text is ordered by UTF-16 unit": (".sort(byCodePoint)", ".sort()"),
    "blank is what trim removes": ("BLANK.test(text)", 'text.trim() === ""'),
    "an empty run id is none": ("asked) ? null : asked", "asked) ? null : asked || null"),
    "references aren't compared": (
        "equal(last.source, source)",
        "last.source.content === source.content",
    ),
    "a category may weigh nothing": ("weight >= 1", "weight >= 0"),
    "a min_score may be 101": ("gate.min_score, 0, 100", "gate.min_score, 0, 101"),
    "a stage's name may come twice": ("repeated(names) === undefined", "true"),
}
# No trace shorter than 33 steps can show this one.
LONG_FAULT = (".slice(-32)", ".slice(-33)")


def planted(folder, old, new):
    """The script of a copy of the port, with the fault in it."""
    source = (PORT / "grade.mjs").read_text()
    assert source.count(old) == 1
    Path(folder, "grade.mjs").write_text(source.replace(old, new))
    return shutil.copy(PORT / "serve.mjs", folder)


if __name__ == "__main__":
    seeds = range(int(sys.argv[1]) if sys.argv[1:] else 10)
    print("| Fault | Caught | Most steps tried | Longest trace | Slowest |\n|---|--:|--:|--:|--:|")
    for name, fault in {**FAULTS, "33 regrades are remembered": LONG_FAULT}.items():
        runs = []
        with TemporaryDirectory() as folder:
            for seed in seeds:
                began = time.perf_counter()
                run = check.conform(grade.MACHINE, ["node", planted(folder, *fault)], seed=seed)
                if run.mismatch:
                    steps, seconds = (
                        run.vector_steps + run.fuzzed_steps,
                        time.perf_counter() - began,
                    )
                    runs.append((steps, len(run.mismatch.commands), seconds))
        steps, length, seconds = map(max, zip(*runs, (0, 0, 0), strict=True))
        print(f"| {name} | {len(runs)} | {steps:,} | {length} | {seconds:.1f} s |", flush=True)
