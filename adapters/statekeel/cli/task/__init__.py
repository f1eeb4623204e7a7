"""The options and help of the `task` commands."""

import click

from statekeel.cli.options import COUNT, json_option, store_option

_task = click.argument("name", metavar="TASK")


@click.group()
def task() -> None:
    """Keep a long task's notes and compacted history, and search them.

    \b
    Example:
      statekeel task enable migration
    """


@task.command()
@_task
@click.option("--batches", metavar="N", type=COUNT, help="Hold N full batches. At first, 32.")
@click.option("--batch-records", metavar="N", type=COUNT, help="At first, and at most, 256.")
@click.option("--record-chars", metavar="N", type=COUNT, help="At first, and at most, 16000.")
@store_option
@json_option
def enable(name: str, store: str | None, as_json: bool, **limits: int | None) -> int:
    """Opt in, or change the archive's limits. Until then, nothing is kept.

    \b
    Example:
      statekeel task enable migration --batches 64
    """
    from statekeel.cli.task import running

    return running.enable(name, store, as_json, limits)


@task.command("opt-out")
@_task
@store_option
@json_option
def opt_out(name: str, store: str | None, as_json: bool) -> int:
    """Keep and recall nothing more.

    To delete what is kept, use `store erase continuity TASK`.

    \b
    Example:
      statekeel task opt-out migration
    """
    from statekeel.cli.task import running

    return running.opt_out(name, store, as_json)


@task.command()
@_task
@click.argument("path", metavar="FILE")
@store_option
@json_option
def archive(name: str, path: str, store: str | None, as_json: bool) -> int:
    """Archive a transcript.

    FILE, or - for standard input, has a JSON array of messages, an object with "messages", or one
    message a line, in the format of OpenAI, Anthropic, LangChain or pydantic-ai. Running it again
    adds only what is new. A message that can't be read leaves a gap, and the exit code is then 1.

    \b
    Example:
      statekeel task archive migration transcript.jsonl
    """
    from statekeel.cli.task import running

    return running.archive(name, path, store, as_json)


@task.command()
@_task
@click.argument("key")
@click.argument("content")
@click.option("--source", "sources", metavar="ID", multiple=True, help="Cite a record, up to 4.")
@store_option
@json_option
def note(
    name: str, key: str, content: str, sources: tuple[str, ...], store: str | None, as_json: bool
) -> int:
    """Write a note or replace it. Empty CONTENT deletes it.

    \b
    Example:
      statekeel task note migration plan 'Batches of 17.' --source r3f9a2c41d07be655
    """
    from statekeel.cli.task import running

    return running.note(name, key, content, sources, store, as_json)


@task.command()
@_task
@click.argument("words", metavar="QUERY...", nargs=-1, required=True)
@click.option(
    "--tokens", metavar="N", type=COUNT, default=1024, show_default=True, help="The budget."
)
@click.option("--dense", is_flag=True, help="Also rank by meaning. It needs statekeel[dense].")
@click.option("--model", metavar="NAME", help="A Hugging Face name or a folder. Implies --dense.")
@store_option
@json_option
def search(
    name: str,
    words: tuple[str, ...],
    tokens: int,
    dense: bool,
    model: str | None,
    store: str | None,
    as_json: bool,
) -> int:
    """Search the archive.

    QUERY is only ever text; put -- before one that begins with a dash.

    \b
    Example:
      statekeel task search migration which batch size was approved
    """
    from statekeel.cli.task import running

    return running.search(name, " ".join(words), tokens, dense, model, store, as_json)


@task.command()
@_task
@click.argument("record", metavar="ID")
@click.option("--offset", metavar="N", type=click.IntRange(0), default=0, help="Skip N characters.")
@click.option("--chars", metavar="N", type=COUNT, default=10**9, help="Print at most N.")
@store_option
@json_option
def read(name: str, record: str, offset: int, chars: int, store: str | None, as_json: bool) -> int:
    """Print a record.

    \b
    Example:
      statekeel task read migration r3f9a2c41d07be655
    """
    from statekeel.cli.task import running

    return running.read(name, record, offset, chars, store, as_json)


@task.command()
@_task
@click.argument("child", metavar="NEW_TASK")
@store_option
@json_option
def branch(name: str, child: str, store: str | None, as_json: bool) -> int:
    """Start a new task with this one's notes, and without its archive.

    \b
    Example:
      statekeel task branch migration migration-b
    """
    from statekeel.cli.task import running

    return running.branch(name, child, store, as_json)


@task.command()
@_task
@store_option
@json_option
def status(name: str, store: str | None, as_json: bool) -> int:
    """Show a task's archive, notes, runs and scores.

    \b
    Example:
      statekeel task status migration
    """
    from statekeel.cli.task import running

    return running.status(name, store, as_json)
