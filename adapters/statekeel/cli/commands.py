"""Every command. Each imports what it needs when it runs, so that `--help` loads only click."""

import click

from statekeel.cli.checks import audit, diagram, explore, fuzz, mutate, replay
from statekeel.cli.evidence import evidence
from statekeel.cli.grade import grade
from statekeel.cli.inspect import inspect
from statekeel.cli.ports import conform, serve, spec
from statekeel.cli.rectify import rectify
from statekeel.cli.simulate import simulate
from statekeel.cli.store import store_group
from statekeel.cli.streams import apply, history, list_streams, show
from statekeel.cli.task import task
from statekeel.cli.work import due, job, work


@click.group(
    commands=[
        *(grade, rectify, evidence, task),
        *(apply, show, history, list_streams, store_group),
        *(work, due, job, inspect),
        *(fuzz, explore, simulate, mutate, replay, audit, diagram),
        *(spec, serve, conform),
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="statekeel")
def statekeel() -> None:
    """Explicit, checked state machines for services built around language models.

    MACHINE is grade, rectification, evidence, tally, continuity, or your own as module:attribute.

    Exit codes: 0 fine, 1 the work failed, 2 bad input, 75 try again later, 130 interrupted, 141
    the output was closed.

    \b
    Example:
      statekeel diagram grade
    """
