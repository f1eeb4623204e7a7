"""How the result of mutation testing looks."""

from typing import Final

from attrs import asdict

from statekeel.check import MutationReport
from statekeel.check.subjects import Checkable, subject_of
from statekeel.cli.checks.view import counted
from statekeel.cli.exits import FAILED
from statekeel.cli.output import say, say_json, say_lines

_UNNOTICED: Final = {
    "never_run": "never run",
    "no_difference": "no difference found",
    "survived": "survived",
}


def tell_mutation(
    machine: Checkable, report: MutationReport, min_score: float | None, as_json: bool
) -> int:
    ok, counts = report.score >= (min_score or 0), report.counts
    if as_json:
        embed = subject_of(machine).json.embed
        mutants = [
            asdict(each, recurse=False) | {"commands": [*map(embed, each.commands)]}
            for each in report.mutants
        ]
        fields = asdict(report, recurse=False) | {"mutants": mutants}
        say_json({"ok": ok, "score": report.score, "counts": counts, **fields})
        return 0 if ok else FAILED
    for verdict, label in _UNNOTICED.items():
        for mutant in report.mutants:
            if mutant.verdict == verdict:
                say_lines(f"{label}: {mutant}")
    if report.without_source:
        say(f"not mutated, for want of source: {', '.join(report.without_source)}")
    if report.idle:
        say(f"never the first to notice a mutant: {', '.join(report.idle)}")
    say(
        f"{counted(len(report.mutants), 'mutant')}: {counts['killed']:,} killed, "
        f"{counts['survived']:,} survived, {counts['crashed']:,} crashed, "
        f"{counts['no_difference']:,} with no difference found, {counts['never_run']:,} never run"
    )
    shortfall = "" if ok else f", and {min_score:g}% is required"
    say(f"{'ok' if ok else 'FAILED'}: the properties kill {report.score:.1f}%{shortfall}")
    return 0 if ok else FAILED
