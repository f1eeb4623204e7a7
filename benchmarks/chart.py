"""A chart of the ratios to peers. Its colours read on both white and black."""

from collections.abc import Sequence
from html import escape
from math import log2

from benchmarks.results import figure

_WIDTH, _LEFT, _RIGHT, _TOP, _STEP = 860, 500, 800, 30, 22
_TICKS = (0.25, 0.5, 1, 2, 4, 8, 16, 32, 64)
_INK, _AHEAD, _BEHIND = "#767c84", "#2f81f7", "#d16900"


def _x(ratio: float) -> int:
    low, high = _TICKS[0], _TICKS[-1]
    share = log2(min(max(ratio, low), high) / low) / log2(high / low)
    return round(_LEFT + share * (_RIGHT - _LEFT))


def _text(x: int, y: int, text: str, anchor: str) -> str:
    return f'<text x="{x}" y="{y + 4}" text-anchor="{anchor}">{escape(text)}</text>'


def chart(tables: Sequence[dict]) -> str:
    """For each case, the rival that statekeel leads by least."""
    marks, y = [], _TOP
    for table in tables:
        if not (peers := [row for row in table["rows"] if row["peer"]]):
            continue
        row, y = min(peers, key=lambda row: row["ratio"]["median"]), y + _STEP
        ratio = row["ratio"]
        low, middle, high = map(_x, (ratio["low"], ratio["median"], ratio["high"]))
        fill = _AHEAD if ratio["median"] >= 1 else _BEHIND
        marks += [
            _text(_LEFT - 12, y, f"{table['title']} · {row['name']}", "end"),
            f'<path d="M{_x(1)} {y}H{middle}" stroke="{fill}" stroke-width="10"/>',
            f'<path d="M{low} {y}H{high}" stroke="{_INK}" stroke-width="2"/>',
            _text(max(high, _x(1)) + 7, y, figure(ratio["median"]), "start"),
        ]
    legend = "statekeel's rate over its closest rival's. Lines are ranges."
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {y + 44}" role="img" '
        f'font-family="sans-serif" font-size="12" fill="{_INK}">',
        f"<title>{legend}</title>",
        _text(_WIDTH // 2, 14, legend, "middle"),
        *(f'<path d="M{_x(t)} {_TOP + 6}V{y + 16}" stroke="{_INK}" opacity=".3"/>' for t in _TICKS),
        *(_text(_x(tick), y + 28, f"{tick:g}", "middle") for tick in _TICKS),
        *marks,
        "</svg>\n",
    ]
    return "\n".join(lines)
