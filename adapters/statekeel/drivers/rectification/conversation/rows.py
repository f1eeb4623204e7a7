"""The posterior as a few rows of bars."""

from collections.abc import Sequence
from typing import Final

from statekeel import rectification as r
from statekeel.drivers.rectification.conversation.meanings import Language
from statekeel.drivers.rectification.conversation.words import say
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


def likeliest(drawn: Sequence[r.Card]) -> r.Card:
    """The row with the greatest share, or the earliest of several."""
    return max(drawn, key=lambda row: row.share)


def drawing(inference: r.Inference, language: Language, *, is_card: bool) -> list[str]:
    """The range and its rows, in order of time. A card leads with the likeliest row."""
    window, span, drawn = inference.window, inference.credible_range, rows(inference)
    best, left = likeliest(drawn), len(inference.survivors())
    lines = [say("range", language, span_text(window, span.first, span.last), left, window.minutes)]
    if is_card:
        key = "likeliest" if [row.share for row in drawn].count(best.share) == 1 else "tied"
        stretch = span_text(window, best.first, best.last)
        lines.insert(0, say(key, language, stretch, best.share, drawn.index(best) + 1))
    for number, row in enumerate(drawn, 1):
        bar = "█" * -(-_WIDTH * row.share // best.share)
        label = f"{number:>2}  {window.time_of(row.minute).clock}  " if is_card else ""
        mark = say("mark", language) if is_card and row.share == best.share else ""
        stretch = span_text(window, row.first, row.last)
        lines.append(f"  {label}{stretch:<11} {row.share:>3}% {bar}{mark}".rstrip())
    return lines
