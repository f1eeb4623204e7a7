"""The options and help of the `grade` commands."""

from typing import Literal, TypedDict, Unpack

import click

from statekeel.cli.options import COUNT, F, jobs_option, json_option


class SelectionOptions(TypedDict):
    """The options that `run` and `list` share."""

    paths: tuple[str, ...]
    config: str
    store: str | None
    changed_only: bool
    ungraded: bool
    incomplete: bool
    regrade: bool
    limit: int | None
    run_id: str | None
    max_stage_failures: int | None
    as_json: bool


_paths = click.argument("paths", metavar="PATH...", nargs=-1, required=True)
_any_paths = click.argument("paths", metavar="[PATH...]", nargs=-1)
_config = click.option("--config", metavar="FILE", required=True, help="The pipeline's TOML file.")
_store = click.option(
    "--store",
    metavar="URL",
    help="The store. Default: the config's, $STATEKEEL_STORE, or one beside the config.",
)


def _choice(command: F) -> F:
    for option in reversed(
        (
            _paths,
            _config,
            click.option("--changed-only", is_flag=True, help="Take those changed since a run."),
            click.option("--ungraded", is_flag=True, help="Take those that never got a grade."),
            click.option("--incomplete", is_flag=True, help="Take unfinished rounds."),
            click.option("--regrade", is_flag=True, help="Start all again, once for a run id."),
            click.option("--limit", metavar="N", type=click.IntRange(0), help="Take at most N."),
            click.option("--run-id", metavar="ID", help="Resume this run. Default: a new id."),
            click.option(
                "--max-stage-failures",
                metavar="N",
                type=COUNT,
                help="Override the config's max_failures.",
            ),
            _store,
            json_option,
        )
    ):
        command = option(command)
    return command


@click.group()
def grade() -> None:
    """Grade documents in stages, resuming at the one that failed.

    \b
    Example:
      statekeel grade run docs --config grade.toml
    """


@grade.command()
@_choice
@jobs_option("Grade N documents at once.")
@click.option("--results", metavar="FILE", help="Write a tab-separated row for each stage.")
@click.option("--dry-run", is_flag=True, help="Show what would run, and change nothing.")
def run(jobs: int, results: str | None, dry_run: bool, **choice: Unpack[SelectionOptions]) -> int:
    """Grade the documents that are due, at or below each PATH.

    --changed-only, --ungraded and --incomplete add up; with none, all three apply. Exits 1 if a
    stage failed, and 75 after a rate limit.

    \b
    Example:
      statekeel grade run docs --config grade.toml --jobs 4
    """
    from statekeel.cli.grade import running

    return running.preview(choice) if dry_run else running.run(choice, jobs, results)


@grade.command("list")
@_choice
def list_due(**choice: Unpack[SelectionOptions]) -> None:
    """Print the paths that `run` would take, one a line.

    \b
    Example:
      statekeel grade list docs --config grade.toml --incomplete
    """
    from statekeel.cli.grade import running

    running.list_due(choice)


@grade.command()
@click.option("--config", metavar="FILE", help="This pipeline's files, graded or not.")
@click.option("--exhausted", is_flag=True, help="Only documents that have used up their attempts.")
@_store
@json_option
def status(config: str | None, exhausted: bool, store: str | None, as_json: bool) -> None:
    """Show each document's progress and grade.

    \b
    Example:
      statekeel grade status --config grade.toml --exhausted
    """
    from statekeel.cli.grade import records

    records.status(config, store, exhausted, as_json)


@grade.command()
@_any_paths
@_config
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "markdown", "github", "sarif"], case_sensitive=False),
    help="Default: text.",
)
@click.option(
    "--fail-on",
    type=click.Choice(["fail", "needs-work"], case_sensitive=False),
    help="Exit 1 for this verdict or a worse, and for any grade that isn't final and current.",
)
@_store
@json_option
def report(
    paths: tuple[str, ...],
    config: str,
    form: str | None,
    fail_on: Literal["fail", "needs-work"] | None,
    store: str | None,
    as_json: bool,
) -> int:
    """Print the findings, for people or as a gate in CI.

    With no PATH, it covers the config's folder.

    \b
    Example:
      statekeel grade report docs --config grade.toml --fail-on needs-work
    """
    from statekeel.cli.grade import reporting

    if as_json and form:
        raise click.UsageError("give --json or --format, and not both")
    return reporting.report(paths, config, store, "json" if as_json else form or "text", fail_on)


@grade.command()
@_any_paths
@_config
@click.option("--dry-run", is_flag=True, help="Show what would be forgotten, and change nothing.")
@_store
@json_option
def prune(
    paths: tuple[str, ...], config: str, dry_run: bool, store: str | None, as_json: bool
) -> None:
    """Forget the documents that have been deleted.

    \b
    Example:
      statekeel grade prune --config grade.toml
    """
    from statekeel.cli.grade import records

    records.prune(paths, config, store, dry_run, as_json)


@grade.command()
@_paths
@_config
@_store
@json_option
def reset(paths: tuple[str, ...], config: str, store: str | None, as_json: bool) -> None:
    """Clear failures, so that the next run resumes at the failed stage.

    \b
    Example:
      statekeel grade reset docs/a.md --config grade.toml
    """
    from statekeel.cli.grade import records

    records.reset(paths, config, store, as_json)


@grade.command("import")
@_paths
@_config
@click.option("--unchanged", is_flag=True, help="The documents are unchanged: keep their progress.")
@_store
@json_option
def import_states(
    paths: tuple[str, ...], config: str, unchanged: bool, store: str | None, as_json: bool
) -> None:
    """Take over SpecDojo's state files, or folders of them.

    Without --unchanged, the documents start again at stage 1.

    \b
    Example:
      statekeel grade import state --config grade.toml --unchanged
    """
    from statekeel.cli.grade import records

    records.import_states(paths, config, store, unchanged, as_json)
