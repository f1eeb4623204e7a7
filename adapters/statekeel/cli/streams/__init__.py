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
@store_option
@json_option
def history(machine: str, stream: str, store: str | None, as_json: bool) -> None:
    """Show a stream's commits, oldest first.

    \b
    Example:
      statekeel history grade docs/a.md --json
    """
    from statekeel.cli.lookup import find_machine, open_database
    from statekeel.cli.output import say_json, say_table
    from statekeel.drivers.text import timestamp
    from statekeel.store import Codec

    definition = find_machine(machine)
    codec, rows, commit = Codec(definition), [], None
    with open_database(store) as db:
        for commit in db.repository(definition).history(stream):
            if as_json:
                say_json(
                    {
                        "stream": stream,
                        "version": commit.version,
                        "id": commit.command_id,
                        "at_ms": commit.at_ms,
                        "command": codec.command.embed(commit.command),
                        "events": codec.events.embed(commit.events),
                    }
                )
            else:
                command = type(commit.command).__name__
                events = ", ".join(type(event).__name__ for event in commit.events)
                rows.append(
                    (commit.version, timestamp(commit.at_ms), command, events, commit.command_id)
                )
    if commit is None:
        raise _no_stream(definition.name, stream)
    say_table(("version", "time", "command", "events", "id"), rows)


@click.command("list")
@click.argument("machine")
@click.option("--phase", metavar="PHASE", help="Only the streams in this phase.")
@store_option
@json_option
def list_streams(machine: str, phase: str | None, store: str | None, as_json: bool) -> None:
    """List a machine's streams.

    \b
    Example:
      statekeel list grade --phase exhausted
    """
    from statekeel.cli.lookup import find_machine, open_database
    from statekeel.cli.output import say_json, say_table

    definition = find_machine(machine)
    with open_database(store) as db:
        streams = db.repository(definition).streams(phase)
        if as_json:
            for stream, its_phase in streams:
                say_json({"stream": stream, "phase": its_phase})
        else:
            where = f" in phase {phase}" if phase else ""
            say_table(
                ("stream", "phase"), streams, if_empty=f"{definition.name} has no stream{where}"
            )


def _no_stream(machine: str, stream: str) -> click.ClickException:
    return click.ClickException(f"{machine} has no stream {stream!r}; see `statekeel list`")
