"""What more than one command takes, so that all spell it the same way."""

from collections.abc import Callable
from typing import Final, TypeVar

import click

F = TypeVar("F", bound=Callable[..., object])

DEFAULT_STORE: Final = "sqlite:///.statekeel/state.db"
COUNT: Final = click.IntRange(1, 10**9)


def _seconds(text: str) -> float:
    if not (seconds := float(text)) >= 0:  # NaN, too.
        raise ValueError(f"{text} is not a time")
    return seconds


def _new_seed() -> int:
    import secrets

    return secrets.randbelow(10**9)


def seconds_option(default: float, purpose: str) -> Callable[[F], F]:
    return click.option(
        "--seconds", metavar="N", type=_seconds, default=default, show_default=True, help=purpose
    )


def jobs_option(purpose: str) -> Callable[[F], F]:
    most = click.IntRange(1, 256)
    return click.option(
        "--jobs", "-j", metavar="N", type=most, default=1, show_default=True, help=purpose
    )


store_option = click.option(
    "--store", metavar="URL", help=f"The store. Default: $STATEKEEL_STORE, or {DEFAULT_STORE}"
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
seed_option = click.option(
    "--seed", metavar="N", type=int, default=_new_seed, help="Default: a new one, which is printed."
)
trace_option = click.option(
    "--trace", metavar="FILE", help="Save a failure here, not in .statekeel/traces."
)
