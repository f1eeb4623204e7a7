"""The posterior as bars."""

from typing import Final

from statekeel import rectification as r
from statekeel.cli.output import say
from statekeel.drivers.rectification.dates import offset_text
from statekeel.rectification.cards import cards, shares, weigh
from statekeel.rectification.queries import span_text

_ROWS: Final = 12
_WIDTH: Final = 30


def rows(inference: r.Inference) -> list[r.Card]:
    """The cards. If there are too many, neighbours share a row and its likeliest minute."""
    found = cards(inference)
    weight = {card: weigh(inference, r.Span(card.first, card.last)) for card in found}
    count = min(len(found), _ROWS)
    groups = [found[len(found) * n // count : len(found) * (n + 1) // count] for n in range(count)]
    totals = shares([sum(weight[card] for card in group) for group in groups])
    return [
        r.Card(group[0].first, group[-1].last, max(group, key=weight.__getitem__).minute, share)
        for group, share in zip(groups, totals, strict=True)
    ]


def window_text(window: r.Window) -> str:
    last = window.time_of(window.minutes - 1)
    return f"{window.start} to {last} {offset_text(window.utc_offset_minutes)}"


def draw(inference: r.Inference, *, numbered: bool) -> None:
    window, span, drawn = inference.window, inference.credible_range, rows(inference)
    left = len(inference.survivors())
    say("")
    say(
        f"Range {span_text(window, span.first, span.last)}: {left} of {window.minutes} minutes left"
    )
    top = max(row.share for row in drawn)
    for number, row in enumerate(drawn, 1):
        bar = "█" * -(-_WIDTH * row.share // top)
        label = f"{number:>2}  {window.time_of(row.minute).clock}  " if numbered else ""
        say(f"  {label}{span_text(window, row.first, row.last):<11} {row.share:>3}% {bar}".rstrip())
