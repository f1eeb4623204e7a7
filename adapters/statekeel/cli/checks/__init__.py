"""Checking any machine, or a system of them."""

from typing import Literal

import click

from statekeel.cli.exits import FAILED
from statekeel.cli.options import (
    jobs_option,
    json_option,
    seconds_option,
    seed_option,
    store_option,
    trace_option,
)

_named_store = click.option(
    "--store", metavar="URL", help="Also send everything through this store."
)
_model_only = click.option(
    "--model-only", is_flag=True, help="Try only the commands that the model offers."
)


@click.command()
@click.argument("machine")
@seconds_option(10.0, "How long to walk.")
@seed_option
@jobs_option("Use N cores.")
@_named_store
@_model_only
@trace_option
@json_option
def fuzz(
    machine: str,
    seconds: float,
    seed: int,
    jobs: int,
    store: str | None,
    model_only: bool,
    trace: str | None,
    as_json: bool,
) -> int:
    """Walk a model at random, and beyond it, and shrink any failure.

    MACHINE may be a System.

    \b
    Example:
      statekeel fuzz grade --seconds 60 --jobs 4
    """
    from statekeel import check
    from statekeel.cli.checks.view import check_trace_path, tell_report
    from statekeel.cli.lookup import find_checkable, open_database

    definition = find_checkable(machine)
    check_trace_path(trace)
    if store is not None:
        open_database(store, create=True).close()
    report = check.fuzz(
        definition, seconds=seconds, seed=seed, jobs=jobs, store=store, model_only=model_only
    )
    return tell_report(definition, machine, report, trace, as_json, seed)


@click.command()
@click.argument("machine")
@click.option(
    "--max-states",
    metavar="N",
    type=click.IntRange(1),
    default=10**6,
    show_default=True,
    help="Give up after N states.",
)
@seconds_option(600.0, "Give up after this long.")
@_model_only
@trace_option
@json_option
def explore(
    machine: str,
    max_states: int,
    seconds: float,
    model_only: bool,
    trace: str | None,
    as_json: bool,
) -> int:
    """Search every state within bounds, for a shortest failure.

    Exits 1 for a broken invariant, a dead end, an endless cycle, a command, witness or goal that is
    never reached, or a search that a limit has cut short. MACHINE may be a System.

    \b
    Example:
      statekeel explore grade
    """
    from statekeel import check
    from statekeel.cli.checks.view import check_trace_path, tell_report
    from statekeel.cli.lookup import find_checkable
    from statekeel.cli.progress import counting

    definition = find_checkable(machine)
    check_trace_path(trace)
    with counting("states searched", as_json) as progress:
        report = check.explore(
            definition,
            max_states=max_states,
            seconds=seconds,
            model_only=model_only,
            progress=progress,
        )
    return tell_report(definition, machine, report, trace, as_json)


@click.command()
@click.argument("machine")
@click.option(
    "--min-score",
    metavar="PERCENT",
    type=click.FloatRange(0, 100),
    help="Exit 1 if the properties kill a smaller share of the mutants.",
)
@click.option(
    "--effort",
    metavar="N",
    type=click.IntRange(1, 1_000),
    default=1,
    help="Try N times as many steps on each mutant.",
)
@click.option("--seed", metavar="N", type=int, default=0, help="Try other steps.")
@click.option("--jobs", "-j", metavar="N", type=click.IntRange(1, 256), help="Default: every core.")
@click.option(
    "--vector", "traces", metavar="TRACE", multiple=True, help="Try this trace on the mutants too."
)
@click.option(
    "--save-vectors", metavar="FILE", help="Save a trace that tells the mutants apart, for ports."
)
@json_option
def mutate(
    machine: str,
    min_score: float | None,
    effort: int,
    seed: int,
    jobs: int | None,
    traces: tuple[str, ...],
    save_vectors: str | None,
    as_json: bool,
) -> int:
    """Plant faults in a machine, to see if its properties notice.

    For each fault that they miss, prints the line, the change, and a short trace on which the
    machine then behaves differently. Your files are never edited.

    \b
    Example:
      statekeel mutate grade --min-score 85
    """
    from statekeel import check
    from statekeel.cli.checks.mutants import tell_mutation
    from statekeel.cli.checks.view import check_trace_path, tell_failure
    from statekeel.cli.lookup import find_checkable
    from statekeel.cli.progress import counting

    definition = find_checkable(machine)
    check_trace_path(save_vectors)
    try:
        with counting("trials of mutants", as_json) as progress:
            report = check.mutate(
                definition,
                seed=seed,
                jobs=jobs,
                effort=effort,
                traces=traces,
                vectors=save_vectors,
                progress=progress,
            )
    except check.Failure as failure:
        return tell_failure(failure, as_json)
    return tell_mutation(definition, report, min_score, as_json)


@click.command()
@click.argument("words", metavar="[MACHINE] TRACE", nargs=-1, required=True)
@_named_store
@json_option
def replay(words: tuple[str, ...], store: str | None, as_json: bool) -> int:
    """Run a saved trace again (- is standard input). MACHINE may be left out if it is built in.

    \b
    Example:
      statekeel replay approval:MACHINE .statekeel/traces/approval-late_edit.jsonl
    """
    from statekeel import check
    from statekeel.check.traces import Trace
    from statekeel.cli.checks.view import failure_fields
    from statekeel.cli.lookup import BUILT_IN, find_checkable, open_database
    from statekeel.cli.output import say, say_json, say_lines

    *given, path = words
    trace = Trace(path)
    # A name in a file never causes an import.
    name = given[0] if given else trace.header.machine
    if len(given) > 1 or not (given or name in BUILT_IN):
        raise click.UsageError("give the machine as module:attribute, and then one trace")
    if store is not None:
        open_database(store, create=True).close()
    failure = None
    try:
        steps = trace.replay(find_checkable(name), store)
    except check.Failure as caught:
        failure, steps = caught, len(caught.commands)
    if as_json:
        say_json({"ok": failure is None, "steps": steps, "failure": failure_fields(failure)})
    elif failure:
        say_lines(str(failure))
    else:
        say(f"ok: {steps} steps")
    return FAILED if failure else 0


@click.command()
@click.argument("machine")
@store_option
@json_option
def audit(machine: str, store: str | None, as_json: bool) -> int:
    """Decide every stored command again with today's code.

    For each stream, names the first commit that breaks an invariant or would now be decided
    differently.

    \b
    Example:
      statekeel audit grade --store sqlite:///state.db
    """
    from attrs import asdict

    from statekeel.check.auditing import audit_each
    from statekeel.cli.lookup import find_machine, open_database
    from statekeel.cli.output import counts_text, tell

    definition, streams, commits, findings = find_machine(machine), 0, 0, 0
    with open_database(store) as db:
        for each in audit_each(definition, db):
            streams += 1
            commits += each.version
            if each.name:
                findings += 1
                told = f"{each.stream}: commit {each.version}: {each.name}: {each.statement}"
                tell(as_json, asdict(each), told, flush=True)
    if not streams:  # The wrong store, or a renamed machine, mustn't pass for a clean audit.
        raise click.ClickException(f"the store has no {definition.name} stream to audit")
    totals = {"streams": streams, "commits": commits, "findings": findings}
    fields = {"ok": not findings, "streams": streams, "steps": commits, "findings": findings}
    tell(as_json, fields, counts_text(totals))
    return FAILED if findings else 0


@click.command()
@click.argument("machine")
@click.option(
    "--format",
    "form",
    type=click.Choice(["mermaid", "dot", "markdown"]),
    default="mermaid",
    show_default=True,
    help="The language to write.",
)
@click.option("--trace", metavar="FILE", help="Draw this saved trace, as a sequence diagram.")
def diagram(machine: str, form: Literal["mermaid", "dot", "markdown"], trace: str | None) -> None:
    """Draw a machine's table, or a trace of a machine or a system.

    As markdown, the table is listed with the machine's properties.

    \b
    Example:
      statekeel diagram grade --format dot | dot -Tsvg > grade.svg
    """
    from statekeel import check
    from statekeel.cli.lookup import find_checkable
    from statekeel.core import System

    definition = find_checkable(machine)
    if trace is None and isinstance(definition, System):
        raise click.UsageError("a system has no table: give --trace FILE, or one of its machines")
    if trace is not None and form != "mermaid":
        raise click.UsageError("a trace is drawn only as mermaid")
    print(check.diagram(definition, form, trace=trace), end="")
