"""Ranking by meaning. It needs numpy, so it is imported only when there is an embedder."""

from collections.abc import Iterable, Sequence
from typing import Final

from statekeel.drivers.continuity.embedding import Embedder
from statekeel.drivers.continuity.records import Record
from statekeel.store.extras import needing_extra

with needing_extra("dense", "dense recall"):
    import numpy as np
    from numpy.typing import NDArray

# These were tuned on three conversations. docs/continuity.md has the method.
_SHARES: Final = (0.15, 0.0, 1.0, 0.3, 0.15)  # From two records before a match to two after.
_NAMED: Final = 2.0
# Embedding services refuse long texts, blank ones, and more than so many in a request.
_EMBEDDED_CHARS: Final = 2000
_EMBEDDED_AT_ONCE: Final = 96

Matrix = NDArray[np.float32]


class Vectors:
    """Each text is embedded once, when a search first needs it."""

    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder
        self._texts: list[str] = []
        self._known: dict[str, Matrix] = {}
        self._centred: tuple[Matrix, Matrix] | None = None

    def hold(self, records: Sequence[Record]) -> None:
        said = ((each.name, each.searchable.strip()[:_EMBEDDED_CHARS] or "-") for each in records)
        self._texts = [f"{name}: {text}" if name else text for name, text in said]
        self._known = {text: self._known[text] for text in self._texts if text in self._known}
        self._centred = None

    def rank(self, query: str, named: Iterable[int]) -> list[int]:
        if not self._texts:
            return []
        if self._centred is None:
            new = [text for text in dict.fromkeys(self._texts) if text not in self._known]
            for at in range(0, len(new), _EMBEDDED_AT_ONCE):
                texts = new[at : at + _EMBEDDED_AT_ONCE]
                # Copies, or one survivor would keep alive the vectors of all that came with it.
                self._known.update(zip(texts, map(np.copy, self._embed(texts)), strict=True))
            # What all of a history's records have in common tells none of them apart.
            matrix = np.stack([self._known[text] for text in self._texts])
            centre = matrix.sum(axis=0) / (len(matrix) + 1)
            self._centred = centre, _unit(matrix - centre)
        centre, matrix = self._centred
        own = np.maximum(matrix @ (self._embed([query])[0] - centre), 0)
        scores = np.convolve(own, _SHARES)[2:-2]
        scores[list(named)] *= _NAMED
        order = np.argsort(scores, kind="stable")[::-1]
        return [*map(int, order[: np.count_nonzero(scores)])]

    def _embed(self, texts: Sequence[str]) -> Matrix:
        vectors = np.asarray(self._embedder(texts), np.float32)
        if vectors.ndim != 2 or len(vectors) != len(texts) or not np.isfinite(vectors).all():
            raise ValueError("an embedder returns one vector of finite numbers for each text")
        return _unit(vectors)


def _unit(vectors: Matrix) -> Matrix:
    lengths: Matrix = np.linalg.norm(vectors, axis=1, keepdims=True)
    return (vectors / np.maximum(lengths, 1e-12)).astype(np.float32, copy=False)
