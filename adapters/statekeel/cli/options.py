"""What every command spells the same way."""

from typing import Final

import click

FAILED: Final = 1
BAD_INPUT: Final = 2
TRY_LATER: Final = 75
INTERRUPTED: Final = 130

DEFAULT_STORE: Final = "sqlite:///.statekeel/state.db"

store_option = click.option(
    "--store", metavar="URL", help=f"The store. Default: $STATEKEEL_STORE, or {DEFAULT_STORE}"
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
