"""Printing. Stored text passes through here, and so can't send control codes to a terminal."""

import re
import sys
from collections.abc import Iterable, Mapping, Sequence

import msgspec

from statekeel.drivers.text import UNSAFE, printable


def say(line: str, *, flush: bool = False) -> None:
    print(printable(line), flush=flush)


def say_lines(text: str) -> None:
    for line in text.split("\n"):
        say(line)


def tell(as_json: bool, fields: object, line: str, *, flush: bool = False) -> None:
    """One result, for a program or for a person."""
    if as_json:
        say_json(fields, flush=flush)
    else:
        say(line, flush=flush)


def counts_text(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{name.replace('_', ' ')}: {count}" for name, count in counts.items())


def redacted(line: str) -> str:
    """A store's URL that is typed in the wrong place comes back in an error, password and all."""
    return re.sub(r"(postgres(?:ql)?(?:\+\w+)?:/++)\S+", r"\1...", line)


def warn(line: str) -> None:
    print(f"statekeel: {printable(redacted(line))}", file=sys.stderr)


def say_json(value: object, *, flush: bool = False) -> None:
    line = msgspec.json.encode(value).decode()
    print(UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", line), flush=flush)


def say_table(
    header: Sequence[str], rows: Iterable[Sequence[object]], *, if_empty: str | None = None
) -> list[int]:
    """Returns the columns' widths, for any later `say_row`."""
    # rich's own tables take about a millisecond a row, and cut long names.
    cells = list(map(_cells, rows))
    if not cells:
        if if_empty:
            warn(if_empty)
        return []
    cells.insert(0, [title.upper() for title in header])
    # The last column needs no padding, and one long value there would widen every row.
    widths = [*(max(_width(row[n]) for row in cells) for n in range(len(header) - 1)), 0]
    for row in cells:
        _say_cells(row, widths)
    return widths


def say_row(row: Sequence[object], widths: Sequence[int]) -> None:
    _say_cells(_cells(row), widths)


def _cells(row: Sequence[object]) -> list[str]:
    return ["" if cell is None else printable(str(cell)) for cell in row]


def _say_cells(cells: Sequence[str], widths: Sequence[int]) -> None:
    padded = (cell + " " * (w - _width(cell)) for cell, w in zip(cells, widths, strict=True))
    print("  ".join(padded).rstrip())


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)
