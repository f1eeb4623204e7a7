"""How a check's result looks."""

import os
import shlex
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Final

from attrs import asdict

from statekeel.check import Failure, Report
from statekeel.check.subjects import Checkable
from statekeel.check.traces import Trace, save
from statekeel.cli.exits import FAILED
from statekeel.cli.output import say, say_json, say_lines, warn
from statekeel.drivers import InputError

_OF_A_SEARCH: Final = ("states", "bounds", "at_bound", "complete", "growing", "unproved", "merged")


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
    machine: Checkable,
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
    machine: Checkable,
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
    if as_json:
        say_json({**_fields(report, seed), "trace": path})
    else:
        if path:
            say(f"again: statekeel replay {shlex.quote(spelled)} {shlex.quote(path)}")
            say(f"see: statekeel inspect {shlex.join(['--machine', spelled, '--trace', path])}")
        for line in _coverage(report):
            say(line)
        say(_verdict(report, seed))
    return 0 if report.ok else FAILED


def _fields(report: Report, seed: int | None) -> dict[str, object]:
    fields = asdict(report, recurse=False)
    for name in _OF_A_SEARCH if seed is not None else ():
        del fields[name]
    fields |= {name: sorted(value) for name, value in fields.items() if isinstance(value, set)}
    fields |= {} if seed is None else {"seed": seed}
    return {"ok": report.ok, **fields, "failure": failure_fields(report.failure)}


def _coverage(report: Report) -> Iterator[str]:
    """What was checked, and above all what wasn't."""
    missed_rows = [f"{command} in {phase}" for phase, command in report.missed_rows]
    yield _share("rows", len(report.rows), missed_rows)
    yield _share("witnesses", len(report.witnesses), report.missed_witnesses)
    yield f"rejections: {', '.join(sorted(report.rejections)) or 'none'}"
    untested = [f"not checked: {part}" for part in report.untested]
    if report.failure:
        # A failure with no trace is of something that never happened, and these may say why.
        yield from () if report.failure.commands or not report.complete else untested
        return
    goals = f" and {counted(report.goals, 'goal')}" if report.states else ""
    yield f"checked: {counted(report.invariants, 'invariant')}{goals}"
    if report.never_accepted:
        yield f"not checked: {', '.join(report.never_accepted)}, which were never accepted"
    if not report.invariants:
        yield "not checked: any rule of the machine's own, since it has no invariant"
    if report.states and not report.goals:
        yield "not checked: dead ends and endless cycles, since the machine has no goal"
    yield from untested
    if report.growing:
        fields = ", ".join(report.growing)
        yield f"still growing: {fields}; if one has no end, give it a bound or a canonical form"
    for goal, count in report.unproved.items():
        yield f"not proved: {goal}, from {counted(count, 'state')} where a bound cut it off"
    if report.merged is not None:
        yield f"canonical form: {counted(report.merged, 'merged state')} behaved alike"


def _verdict(report: Report, seed: int | None) -> str:
    verdict = "FAILED" if report.failure else "ok" if report.ok else "NOT PROVED"
    if seed is not None:
        outside = f" ({report.steps_outside:,} outside the model)" if report.steps_outside else ""
        return f"{verdict}: {report.steps:,} steps{outside}, seed {seed}"
    extent = "stopped there" if report.failure else "cut short"
    if report.complete:
        within = ", ".join(f"{name} < {limit}" for name, limit in report.bounds.items())
        extent = f"complete for {within}" if within else "complete, with no bounds"
        extent += f" ({report.at_bound:,} states lie at a bound)" if within else ""
    return f"{verdict}: {report.states:,} states, {report.steps:,} steps; the search was {extent}"


def _share(what: str, reached: int, missed: list[str]) -> str:
    rest = f"; not reached: {', '.join(missed)}" if missed else ""
    return f"{what}: {reached} of {reached + len(missed)}{rest}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
