"""How a check's result looks."""

import os
import shlex
from collections.abc import Sequence
from contextlib import suppress

from statekeel.check import Failure, Report
from statekeel.check.traces import Trace, save
from statekeel.cli.exits import FAILED
from statekeel.cli.output import say, say_json, say_lines, warn
from statekeel.core.machine import Machine, Phased
from statekeel.drivers import InputError


def check_trace_path(path: str | None) -> None:
    if path is None or not os.path.exists(path):
        return
    with suppress(InputError):
        if os.path.isfile(path) and Trace(os.path.abspath(path)):
            return
    raise InputError(f"{path}: not replaced, since it isn't a trace")


def failure_fields(failure: Failure | None) -> dict[str, object] | None:
    if failure is None:
        return None
    fields = {"name": failure.name, "statement": failure.statement}
    return {**fields, "length": len(failure.commands), "story": str(failure)}


def tell_failure(failure: Failure, as_json: bool) -> int:
    if as_json:
        say_json({"ok": False, "failure": failure_fields(failure)})
    else:
        say_lines(str(failure))
        say("FAILED: the machine itself is at fault")
    return FAILED


def save_trace(
    machine: Machine[Phased, object, object],
    commands: Sequence[object],
    broke: str | None,
    path: str | None,
) -> str | None:
    try:
        return save(machine, commands, broke, path) if commands else None
    except OSError as error:
        warn(f"the trace wasn't saved: {error}")
        return None


def tell_report(
    machine: Machine[Phased, object, object],
    spelled: str,
    report: Report,
    path: str | None,
    as_json: bool,
    seed: int | None = None,
) -> int:
    failure = report.failure
    if failure and not as_json:
        say_lines(str(failure))
    path = save_trace(machine, failure.commands, failure.name, path) if failure else None
    rows = [(phase, kind.__name__) for phase, cells in machine.cells.items() for kind in cells]
    missed_rows = [row for row in rows if row not in report.rows]
    missed = [each.name for each in machine.witnesses if each.name not in report.witnesses]
    bounds = {each.name: each.limit for each in machine.model.bounds} if machine.model else {}
    if as_json:
        searched = {
            "states": report.states,
            "complete": report.complete,
            "at_bound": report.at_bound,
            "bounds": bounds,
        }
        say_json(
            {
                "ok": report.ok,
                "steps": report.steps,
                **(searched if seed is None else {"seed": seed}),
                "rows": sorted(report.rows),
                "missed_rows": missed_rows,
                "rejections": sorted(report.rejections),
                "witnesses": sorted(report.witnesses),
                "missed_witnesses": missed,
                "failure": failure_fields(failure),
                "trace": path,
            }
        )
        return 0 if report.ok else FAILED
    if path:
        say(f"again: statekeel replay {shlex.quote(spelled)} {shlex.quote(path)}")
    _tell_share("rows", len(rows), [f"{command} in {phase}" for phase, command in missed_rows])
    _tell_share("witnesses", len(machine.witnesses), missed)
    say(f"rejections: {', '.join(sorted(report.rejections)) or 'none'}")
    verdict = "FAILED" if failure else "ok" if report.ok else "NOT PROVED"
    if seed is not None:
        say(f"{verdict}: {report.steps:,} steps, seed {seed}")
    else:
        extent = "stopped there" if failure else "cut short"
        if report.complete:
            within = ", ".join(f"{name} < {limit}" for name, limit in bounds.items())
            extent = f"complete for {within}" if bounds else "complete, with no bounds"
            extent += f" ({report.at_bound:,} states lie at a bound)" if bounds else ""
        say(f"{verdict}: {report.states:,} states, {report.steps:,} steps; the search was {extent}")
    return 0 if report.ok else FAILED


def _tell_share(what: str, total: int, missed: list[str]) -> None:
    rest = f"; not reached: {', '.join(missed)}" if missed else ""
    say(f"{what}: {total - len(missed)} of {total}{rest}")
