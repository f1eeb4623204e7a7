"""Running what is due, seeing it, and stepping in."""

import click

from statekeel.cli.options import COUNT, json_option, store_option


@click.command()
@click.argument("names", metavar="MODULE...", nargs=-1, required=True)
@click.option("--until-idle", is_flag=True, help="Stop when no job is running or awaits a retry.")
@click.option("--stream", "streams", metavar="NAME", multiple=True, help="Work on these alone.")
@click.option(
    "--concurrency", metavar="N", type=COUNT, default=16, show_default=True, help="Jobs at once."
)
@click.option(
    "--lease-ms",
    metavar="N",
    type=COUNT,
    default=30_000,
    show_default=True,
    help="How long after a worker dies others take its jobs over.",
)
@click.option(
    "--grace-ms",
    metavar="N",
    type=click.IntRange(0, 10**9),
    default=8_000,
    show_default=True,
    help="How long handlers get to finish, once it is told to stop.",
)
@store_option
@json_option
def work(
    names: tuple[str, ...],
    until_idle: bool,
    streams: tuple[str, ...],
    store: str | None,
    as_json: bool,
    **options: int,
) -> int:
    """Run machines' jobs, timers and sends.

    It takes every machine in each MODULE, or the one in module:attribute, with that module's
    HANDLERS and LIMITS. SIGTERM or Ctrl-C stops it gracefully, and a second one at once. With
    --until-idle the exit code is 1 if any work had to be left.

    \b
    Example:
      statekeel work app --concurrency 64
    """
    from statekeel.cli.work.running import run_worker

    return run_worker(names, streams or None, until_idle, store, as_json, options)


@click.command()
@click.argument("names", metavar="[MODULE]...", nargs=-1)
@click.option("--overdue", is_flag=True, help="Only what should have been done by now.")
@click.option("--stream", metavar="NAME", help="Only what is due in this stream.")
@store_option
@json_option
def due(
    names: tuple[str, ...], overdue: bool, stream: str | None, store: str | None, as_json: bool
) -> None:
    """List the jobs, timers and sends that are due.

    MODULE is as for `work`, or a built-in machine. With none, it lists what the store alone can
    tell of every machine, which leaves out the names of timers and requests.

    \b
    Example:
      statekeel due app --overdue
    """
    from statekeel.cli.work.listing import list_due

    list_due(names, stream, overdue, store, as_json)


@click.group()
def job() -> None:
    """Retry a job now, or give it up.

    \b
    Example:
      statekeel job retry app:MACHINE ticket-7 draft
    """


@job.command()
@click.argument("machine")
@click.argument("stream")
@click.argument("key", required=False)
@store_option
@json_option
def retry(machine: str, stream: str, key: str | None, store: str | None, as_json: bool) -> None:
    """Let a job's next attempt start now.

    Without KEY, that is every job of the stream. A stream that was set aside is tried again too.

    \b
    Example:
      statekeel job retry app:MACHINE ticket-7 draft
    """
    from statekeel.cli.lookup import find_machine, open_database
    from statekeel.cli.output import tell

    definition = find_machine(machine)
    with open_database(store) as db:
        if not db.repository(definition).retry(stream, key):
            raise _nothing(stream, key, "is waiting")
    tell(as_json, {"stream": stream, "key": key}, f"{stream}: a worker will try again now")


@job.command("give-up")
@click.argument("machine")
@click.argument("stream")
@click.argument("key")
@click.option("--reason", metavar="TEXT", help="What the machine is told.")
@store_option
@json_option
def give_up(
    machine: str, stream: str, key: str, reason: str | None, store: str | None, as_json: bool
) -> None:
    """End a job's attempts, and execute its gave_up command.

    \b
    Example:
      statekeel job give-up app:MACHINE ticket-7 draft --reason "answered by phone"
    """
    from statekeel.cli.lookup import find_machine, open_database
    from statekeel.cli.output import tell
    from statekeel.host.operating import BY_AN_OPERATOR

    definition = find_machine(machine)
    with open_database(store) as db:
        repository = db.repository(definition)
        if not repository.give_up(stream, key, reason or BY_AN_OPERATOR):
            raise _nothing(stream, key, "is due")
        phase = repository.get(stream).phase
    fields = {"stream": stream, "key": key, "phase": phase}
    tell(as_json, fields, f"{stream}: gave up {key} ({phase})")


def _nothing(stream: str, key: str | None, verb: str) -> click.ClickException:
    job = "no job" if key is None else f"no job {key!r}"
    return click.ClickException(f"{job} {verb} in stream {stream!r}; see `statekeel due`")
