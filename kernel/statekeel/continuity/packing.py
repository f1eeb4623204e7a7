"""From two rankings to what fits in a budget.

Fusion finds what keywords miss, but left to itself it also pushes out what keywords had found. So
the best keyword hits get half the budget first.
"""

from collections.abc import Iterable, Sequence
from typing import Final

from statekeel.continuity.commands import Hit

RRF_K: Final = 60


def pack(keyword: Sequence[Hit], dense: Sequence[Hit], tokens: int) -> list[Hit]:
    if not dense:
        return fill(keyword, tokens)
    protected = fill(keyword, tokens // 2)
    taken = {hit.id for hit in protected}
    rest = (hit for hit in fuse(keyword, dense) if hit.id not in taken)
    return protected + fill(rest, tokens - sum(hit.tokens for hit in protected))


def fill(ranking: Iterable[Hit], tokens: int) -> list[Hit]:
    """Each hit in turn that still fits."""
    taken = []
    for hit in ranking:
        if hit.tokens <= tokens:
            taken.append(hit)
            tokens -= hit.tokens
    return taken


def fuse(keyword: Sequence[Hit], dense: Sequence[Hit]) -> list[Hit]:
    """Reciprocal-rank fusion. A tie goes to the better keyword rank, and then the better dense."""
    scores: dict[Hit, tuple[int, int]] = {}
    for ranking in (keyword, dense):
        for place, hit in enumerate(ranking, RRF_K + 1):
            top, bottom = scores.get(hit, (0, 1))
            scores[hit] = (top * place + bottom, bottom * place)
    # Denominators are below 2^32, so 64 binary places tell any two unequal fractions apart.
    return sorted(scores, key=lambda hit: -((scores[hit][0] << 64) // scores[hit][1]))
