"""Commands that work on any machine."""

import sys

import click

from statekeel.cli.exits import FAILED
from statekeel.cli.options import json_option, store_option


@click.command()
@click.argument("machine")
@click.argument("file")
@store_option
@json_option
def apply(machine: str, file: str, store: str | None, as_json: bool) -> int:
    """Execute JSON Lines commands from FILE (- is standard input).

    The whole file is checked first. A rejected command doesn't stop the rest, and the exit code is
    then 1. Lines with ids are applied once, however often you run it.

    \b
    Example:
      echo '{"stream": "a.md", "id": "1", "command": {"type": "SetCap", "max_failures": 5}}' |
        statekeel apply grade -
    """
    from statekeel.cli.lookup import find_machine, open_database
    from statekeel.cli.streams.applying import apply_all, tell_outcome
    from statekeel.cli.streams.command_file import read_commands
    from statekeel.core import Rejected
    from statekeel.store import Codec

    definition = find_machine(machine)
    codec, code = Codec(definition), 0
    entries = read_commands(file, codec.command)
    with open_database(store, create=True) as db:
        for batch in apply_all(db, definition, entries):
            for entry, outcome in batch:
                tell_outcome(entry, outcome, codec, as_json)
                code = FAILED if isinstance(outcome, Rejected) else code
            sys.stdout.flush()
    return code


@click.command()
@click.argument("machine")
@click.argument("stream")
@store_option
@json_option
def show(machine: str, stream: str, store: str | None, as_json: bool) -> None:
    """Show a stream's state.

    \b
    Example:
      statekeel show grade docs/a.md
    """
    import msgspec

    from statekeel.cli.lookup import find_machine, open_database
    from statekeel.cli.output import say_json, say_table
    from statekeel.store import Codec

    definition = find_machine(machine)
    with open_database(store) as db:
        state, version = db.repository(definition).load(stream)
    if not version:
        raise _no_stream(definition.name, stream)
    encoded = Codec(definition).state.embed(state)
    if as_json:
        say_json({"stream": stream, "version": version, "phase": state.phase, "state": encoded})
    else:
        fields = msgspec.json.decode(encoded, type=dict[str, msgspec.Raw])
        rows = [(name, bytes(value).decode()) for name, value in fields.items()]
        say_table(("field", f"value at version {version}"), rows)


@click.command()
@click.argument("machine")
@click.argument("stream")
@click.option("--follow", "-f", is_flag=True, help="Go on with each new commit, until Ctrl-C.")
@click.option("--attempts", is_flag=True, help="Also show each change to the stream's jobs.")
@store_option
@json_option
def history(
    machine: str, stream: str, follow: bool, attempts: bool, store: str | None, as_json: bool
) -> None:
    """Show a stream's commits, oldest first.

    \b
    Example:
      statekeel history grade docs/a.md --follow
    """
    from statekeel.cli.lookup import find_machine, open_database
    from statekeel.cli.streams.history import HistoryPrinter

    definition = find_machine(machine)
    with open_database(store) as db:
        commits = HistoryPrinter(db, definition, stream, attempts, as_json)
        commits.show(wide=follow)
        if follow:
            commits.follow()
        elif not commits.version:
            raise _no_stream(definition.name, stream)


@click.command("list")
@click.argument("machine")
@click.option("--phase", metavar="PHASE", help="Only the streams in this phase.")
@store_option
@json_option
def list_streams(machine: str, phase: str | None, store: str | None, as_json: bool) -> None:
    """List a machine's streams.

    Each has its version, and the age of its last commit.

    \b
    Example:
      statekeel list grade --phase exhausted
    """
    from statekeel.cli.lookup import find_machine, open_database
    from statekeel.cli.output import say_json, say_table

    definition = find_machine(machine)
    with open_database(store) as db:
        heads, now_ms = db.repository(definition)._heads(phase), db.now_ms()
        found = ((head, max(now_ms - head.at_ms, 0)) for head in heads)
        if as_json:
            for head, age_ms in found:
                about = {"stream": head.stream, "phase": head.phase, "version": head.version}
                say_json({**about, "at_ms": head.at_ms, "age_ms": age_ms})
        else:
            where = f" in phase {phase}" if phase else ""
            say_table(
                ("stream", "phase", "version", "age"),
                ((head.stream, head.phase, head.version, _age(ms)) for head, ms in found),
                if_empty=f"{definition.name} has no stream{where}",
            )


def _age(ms: int) -> str:
    """In the largest unit of which there are at least two."""
    units = (("d", 86_400_000), ("h", 3_600_000), ("m", 60_000))
    return next((f"{ms // size}{unit}" for unit, size in units if ms >= 2 * size), f"{ms // 1000}s")


def _no_stream(machine: str, stream: str) -> click.ClickException:
    return click.ClickException(f"{machine} has no stream {stream!r}; see `statekeel list`")
