"""Putting a question on the terminal until its reply can be used."""

import re
import sys
from collections.abc import Callable, Sequence
from typing import Final, TypeVar

from statekeel.cli.output import say
from statekeel.cli.rectify.words import ORDERS, meaning
from statekeel.drivers import InputError

T = TypeVar("T")

_MAX_LINE: Final = 4_000


def ask(question: str, hint: str, parse: Callable[[str], T], *, heeds: Sequence[str] = ()) -> T:
    """Raises `EOFError` if the person leaves. `parse` is given only the orders that it `heeds`."""
    for text in ("", *filter(None, (question, f"  {hint}"))):
        say(text)
    while True:
        try:
            line = _read_line()
            order = meaning(line, ORDERS)
            if order == "quit":
                raise EOFError
            if order and order not in heeds:
                say(f"  {hint}")
            elif line.strip():
                return parse(line)
        except InputError as error:
            say(f"  {str(error)[0].upper()}{str(error)[1:]}.")


def _read_line() -> str:
    print("> ", end="", flush=True)
    line = rest = sys.stdin.readline(_MAX_LINE + 1)
    if not (line and sys.stdin.isatty()):
        say(line.strip())  # As a terminal would have shown it.
    if not line:
        raise EOFError
    if len(line.removesuffix("\n")) > _MAX_LINE:
        while rest and not rest.endswith("\n"):
            rest = sys.stdin.readline(_MAX_LINE)
        raise InputError(f"a reply has at most {_MAX_LINE:,} characters")
    if re.search("[\udc80-\udcff]", line):
        raise InputError("that isn't UTF-8 text")
    return line
