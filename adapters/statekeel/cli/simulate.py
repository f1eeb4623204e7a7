"""Simulating a user's service."""

import shlex
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from statekeel.cli.exits import FAILED
from statekeel.cli.options import COUNT, json_option, seconds_option, seed_option

if TYPE_CHECKING:
    from statekeel.check import SimulationReport


@click.command()
@click.argument("scenario")
@seconds_option(10.0, "How long to search.")
@click.option("--runs", metavar="N", type=COUNT, help="Make N runs, however long they take.")
@seed_option
@click.option(
    "--fault", "faults", metavar="NAME", multiple=True, help="Deal only these. Default: all."
)
@click.option("--store", metavar="URL", help="Use this empty store, and not memory.")
@click.option("--save", metavar="FILE", help="Save a failure here, not in .statekeel/simulations.")
@click.option("--replay", metavar="FILE", help="Make only the run that was saved there.")
@json_option
def simulate(
    scenario: str,
    seconds: float,
    runs: int | None,
    seed: int,
    faults: tuple[str, ...],
    store: str | None,
    save: str | None,
    replay: str | None,
    as_json: bool,
) -> int:
    """Run real workers and handlers under faults, in virtual time.

    SCENARIO is module:function. A failure is shrunk and saved.

    \b
    Example:
      statekeel simulate test_shop:checkout --seconds 60
    """
    from attrs import asdict

    from statekeel import check
    from statekeel.cli.checks.view import failure_fields
    from statekeel.cli.lookup import import_module
    from statekeel.cli.output import say, say_json, say_lines

    search = check.simulate  # First, since it says so if the extra is missing.
    from statekeel.check.simulation.faults import FAULTS
    from statekeel.check.simulation.story import SimulationFailure

    module, _, name = scenario.partition(":")
    if not (name and callable(function := getattr(import_module(module), name, None))):
        raise click.UsageError(f"no scenario {scenario!r}: name a function as module:function")
    try:
        report = search(
            function,
            runs=runs,
            seconds=None if runs else seconds,
            seed=seed,
            faults=faults or FAULTS,
            store=store,
            replay=replay,
            save=save,
        )
    except SimulationFailure as failure:
        path, failure.path = failure.path, None
        if as_json:
            fields: dict[str, object] = {
                "ok": False,
                "failure": failure_fields(failure),
                "saved": path,
            }
            say_json(fields if replay else fields | {"seed": seed})
            return FAILED
        say_lines(str(failure))
        if path:
            say(f"again: statekeel simulate {shlex.join([scenario, '--replay', path])}")
            say(f"see: statekeel inspect --trace {shlex.quote(path)}")
        say("FAILED" if replay else f"FAILED: seed {seed}")
        return FAILED
    if as_json:
        phases = {machine: sorted(reached) for machine, reached in report.phases.items()}
        fields = {"ok": True, **asdict(report, recurse=False), "phases": phases}
        say_json(fields if replay else fields | {"seed": seed})
    else:
        say_lines("\n".join(_lines(report, None if replay else seed)))
    return 0


def _lines(report: "SimulationReport", seed: int | None) -> Iterator[str]:
    from statekeel.cli.checks.view import counted
    from statekeel.cli.output import counts_text

    yield f"faults: {counts_text(dict(sorted(report.faults.items()))) or 'none'}"
    for machine, missed in report.missed_phases.items():
        if missed:
            yield f"not reached in {machine}: {', '.join(missed)}"
    counts = {"run": report.runs, "job": report.jobs, "timer": report.timers, "send": report.sends}
    done = ", ".join(counted(count, noun) for noun, count in counts.items())
    yield f"ok: {done}" + ("" if seed is None else f", seed {seed}")
