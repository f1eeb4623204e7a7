"""The options and help of `rectify`."""

import gc
from typing import Literal

import click

from statekeel.cli.options import json_option, store_option
from statekeel.cli.rectify.chinese import Bilingual


@click.command(cls=Bilingual)
@click.argument("case")
@click.option(
    "--language",
    type=click.Choice(["en", "zh"], case_sensitive=False),
    default="en",
    show_default=True,
    help="The language of a new case. 中文帮助：--language zh --help",
)
@click.option(
    "--engine",
    metavar="NAME",
    help="The engine, as module:attribute. Default: chart, the reference engine.",
)
@store_option
@json_option
def rectify(
    case: str, language: Literal["en", "zh"], engine: str | None, store: str | None, as_json: bool
) -> int:
    """Narrow a birth time by conversation, and adopt one.

    Leave at any point, and run it again to go on. With --json it only prints what CASE now shows.

    \b
    Example:
      statekeel rectify ada
    """
    if as_json:
        from statekeel.cli.rectify.report import report

        return report(case, store)
    from statekeel.cli.rectify.talk import converse

    gc.freeze()  # The modules stay to the end, and searching them for garbage then is slow.
    return converse(case, language, engine, store)
