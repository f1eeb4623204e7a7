"""The options and help of the `evidence` commands."""

import click

from statekeel.cli.options import COUNT, json_option, store_option

_days = click.option("--days", metavar="N", type=COUNT, help="Count only the last N days.")


@click.group()
def evidence() -> None:
    """Rank an agent's memories by the evidence about them.

    \b
    Example:
      statekeel evidence rank events.jsonl
    """


@evidence.command("import")
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@store_option
@json_option
def import_logs(files: tuple[str, ...], store: str | None, as_json: bool) -> None:
    """Store dsh-auto-memory's JSON Lines logs (- is standard input).

    Unusable lines are skipped and reported. Importing again changes nothing.

    \b
    Example:
      statekeel evidence import events/*.jsonl
    """
    from statekeel.cli.evidence import reports

    reports.import_logs(files, store, as_json)


@evidence.command()
@click.argument("files", metavar="[FILE...]", nargs=-1)
@click.option("--top", metavar="N", type=COUNT, help="Only the first N.")
@_days
@store_option
@json_option
def rank(
    files: tuple[str, ...], top: int | None, days: int | None, store: str | None, as_json: bool
) -> None:
    """List memories by importance.

    It ranks the store, or else the logs that are named (- is standard input) without storing them.

    \b
    Example:
      statekeel evidence rank --top 10
    """
    from statekeel.cli.evidence import reports

    if files and store is not None:
        raise click.UsageError("rank either logs or a store, and not both")
    reports.rank(files, top, days, store, as_json)


@evidence.command()
@click.argument("memory")
@_days
@store_option
@json_option
def explain(memory: str, days: int | None, store: str | None, as_json: bool) -> None:
    """Show what a memory's importance is made of.

    That is the formula's terms, and what each correction was attributed to.

    \b
    Example:
      statekeel evidence explain mem_0123456789abcdef0123456789abcdef
    """
    from statekeel.cli.evidence import reports

    reports.explain(memory, days, store, as_json)


@evidence.command()
@click.argument("memory")
@click.argument("evidence_id", metavar="ID")
@store_option
@json_option
def retract(memory: str, evidence_id: str, store: str | None, as_json: bool) -> None:
    """Take back a false correction.

    `evidence explain` lists a memory's corrections, with their ids.

    \b
    Example:
      statekeel evidence retract vpn e2
    """
    from statekeel.cli.evidence import reports

    reports.retract(memory, evidence_id, store, as_json)
