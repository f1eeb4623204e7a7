"""Serving ports in other languages."""

import click

from statekeel.cli.exits import FAILED
from statekeel.cli.options import json_option, seconds_option, seed_option, trace_option

_vectors = click.option(
    "--vector", "traces", metavar="TRACE", multiple=True, help="Take this trace as a vector too."
)


def _timeout(text: str) -> float:
    if not (seconds := float(text)) > 0:  # NaN, too.
        raise ValueError(f"{text} is not a time above 0")
    return seconds


@click.command()
@click.argument("machine")
@click.option("--out", metavar="DIR", help="The folder to write, which is made if need be.")
@click.option("--check", "saved", metavar="DIR", help="Compare with the spec that is saved here.")
@_vectors
@json_option
def spec(
    machine: str, out: str | None, saved: str | None, traces: tuple[str, ...], as_json: bool
) -> int:
    """Write a machine's spec, or check it against a saved one.

    Exits 1 if the vectors miss a row or a witness, which means that the model does.

    With --check, it exits 1 if the machine can't read what the saved one wrote, or would read it
    differently. With both options, it writes only if that check passes.

    \b
    Example:
      statekeel spec grade --out spec/grade
      statekeel spec grade --check spec/grade
    """
    from statekeel import check
    from statekeel.cli.checks.view import tell_failure
    from statekeel.cli.lookup import find_machine
    from statekeel.cli.ports.view import check_folder, tell_incompatibilities, write_spec

    if out is None and (saved is None or traces):
        raise click.UsageError("give --out DIR to write a spec, or only --check DIR to test one")
    definition = find_machine(machine)
    if out is not None:
        check_folder(out, definition.name)
    found = [] if saved is None else check.incompatibilities(definition, saved)
    if found or out is None:
        tell_incompatibilities(found, machine, as_json)
        return FAILED if found else 0
    try:
        written = check.spec(definition, traces=traces)
    except check.Failure as failure:
        return tell_failure(failure, as_json)
    write_spec(written, out, as_json)
    return FAILED if written.missed else 0


@click.command()
@click.argument("machine")
def serve(machine: str) -> None:
    """Answer requests on standard input, with no store.

    A request is a line of JSON, with a state (null at first) and a command. The reply has the
    events and the next state, or else a rejection.

    \b
    Example:
      echo '{"state": null, "command": {"type": "Reset"}}' | statekeel serve grade
    """
    import sys
    from contextlib import redirect_stdout

    from statekeel.check.porting import protocol
    from statekeel.cli.lookup import find_machine

    replies = sys.stdout.buffer
    with redirect_stdout(sys.stderr):  # Or else a stray print in a machine would pass for a reply.
        protocol.serve(find_machine(machine), sys.stdin.buffer, replies)


@click.command()
@click.argument("machine")
@click.argument("command", metavar="[-- COMMAND...]", nargs=-1)
@click.option("--log", metavar="FILE", help="Check a port's recorded replies, and run nothing.")
@seconds_option(10.0, "How long to fuzz, after the vectors.")
@seed_option
@click.option(
    "--timeout",
    metavar="N",
    type=_timeout,
    default=10.0,
    show_default=True,
    help="Seconds to wait for a reply, start-up included.",
)
@_vectors
@trace_option
@json_option
def conform(
    machine: str,
    command: tuple[str, ...],
    log: str | None,
    seconds: float,
    seed: int,
    timeout: float,
    traces: tuple[str, ...],
    trace: str | None,
    as_json: bool,
) -> int:
    """Run a port through the vectors, then fuzz it against the kernel.

    COMMAND must answer as `statekeel serve` does. Exits 0 only if it conforms.

    In place of a COMMAND, --log takes JSON Lines with a state, a command and a reply each.

    \b
    Example:
      statekeel conform grade -- node examples/grade-js/serve.mjs
    """
    from statekeel import check
    from statekeel.cli.checks.view import check_trace_path, save_trace, tell_failure
    from statekeel.cli.lookup import find_machine
    from statekeel.cli.ports.view import tell_conformance, tell_log

    if bool(command) == (log is not None) or (log is not None and (traces or trace)):
        raise click.UsageError("give a COMMAND after --, or else only --log FILE")
    definition = find_machine(machine)
    if log is not None:
        tell_log(checked := check.conform_log(definition, log), as_json)
        return 0 if checked.ok else FAILED
    check_trace_path(trace)
    try:
        result = check.conform(
            definition, command, seconds=seconds, seed=seed, timeout=timeout, traces=traces
        )
    except check.Failure as failure:
        return tell_failure(failure, as_json)
    saved = save_trace(definition, result.mismatch.commands if result.mismatch else (), None, trace)
    tell_conformance(result, machine, command, seed, saved, as_json)
    return 0 if result.ok else FAILED
