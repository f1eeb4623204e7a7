"""Ranking by meaning. It needs numpy, so it is imported only when there is an embedder.

One vector blurs a message that says several things, so each sentence has its own. A record scores
the match of its best sentence, plus that of their average.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Final

from statekeel.continuity import Batch
from statekeel.continuity.identity import digest
from statekeel.drivers.continuity.embedding import Embedder
from statekeel.drivers.continuity.records import ArchiveRecord, Fetch, vectors_key_of
from statekeel.extras import needing_extra
from statekeel.store import Damaged
from statekeel.store.interface import MAX_VALUE_BYTES

with needing_extra("dense", "dense recall"):
    import numpy as np
    from numpy.typing import NDArray

# These were tuned on three conversations. docs/continuity.md has the method.
_SHARES: Final = ((1, 0.8), (2, 0.6), (-1, 0.6), (-2, 0.4))
_NAMED: Final = 2.0
_DATED: Final = 1.3
_SHORTEST_BYTES: Final = 16  # "Thanks, Mel!" would match any query that is as short.
_MAX_PASSAGES: Final = 8
_SENTENCE_END: Final = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])|\n+")
# Embedding services refuse long texts, blank ones, and more than so many in a request.
_EMBEDDED_CHARS: Final = 2000
_EMBEDDED_AT_ONCE: Final = 96
_SAVED_AT_ONCE_BYTES: Final = 64 << 20
# An embedder is any function, and has no name. It is known by the vector that it gives this.
_PROBE: Final = "The same model gives this sentence the same vector."
_SAME_MODEL: Final = 0.03  # A service's answers differ a little from one call to the next.

Matrix = NDArray[np.float32]
Stored = NDArray[np.float16]


class PassageVectors:
    """Each passage is embedded once, when a search first needs it, and is then kept in the store.

    A batch's attachment has the digest of its passages, and then the probe's vector and theirs, as
    little-endian 16-bit floats. It is only a cache: one that doesn't fit is made again.
    """

    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder
        self._passages: dict[ArchiveRecord, list[str]] = {}
        self._known: dict[str, Stored] = {}
        self._saved: set[Batch] = set()
        self._centred: tuple[Matrix, Matrix, Matrix, list[int]] | None = None

    def hold(self, records: Sequence[ArchiveRecord]) -> None:
        self._passages = {r: self._passages.get(r) or _passages_of(r) for r in records}
        wanted = (_PROBE, *self._texts(records))
        self._known = {text: self._known[text] for text in wanted if text in self._known}
        self._centred = None

    def load(self, batches: Mapping[Batch, Sequence[ArchiveRecord]], fetch: Fetch) -> None:
        """Take what vectors the store has from this embedder for these batches."""
        self._saved.intersection_update(batches)
        self._learn([_PROBE])
        probe = self._known[_PROBE]
        for batch in batches.keys() - self._saved:
            texts = self._texts(batches[batch])
            try:
                content = fetch(vectors_key_of(batch.number)) or b""
            except Damaged:
                continue
            head, size = digest(*texts).encode(), probe.nbytes * (len(texts) + 1)
            if content.startswith(head) and len(content) == len(head) + size:
                rows = np.frombuffer(content, "<f2", offset=len(head)).reshape(-1, len(probe))
                if np.linalg.norm((rows[0] - probe).astype(np.float32)) < _SAME_MODEL:
                    self._known.update(zip(texts, rows[1:], strict=True))
                    self._saved.add(batch)

    def unsaved(
        self, batches: Mapping[Batch, Sequence[ArchiveRecord]]
    ) -> Iterator[tuple[str, bytes]]:
        """Attachments for the batches that have been embedded, up to what a commit should take."""
        room = _SAVED_AT_ONCE_BYTES
        for batch in batches.keys() - self._saved:
            texts = self._texts(batches[batch])
            if texts and room > 0 and all(text in self._known for text in texts):
                rows = np.stack([self._known[text] for text in (_PROBE, *texts)])
                content = digest(*texts).encode() + rows.astype("<f2").tobytes()
                if len(content) <= MAX_VALUE_BYTES:
                    room -= len(content)
                    yield vectors_key_of(batch.number), content

    def rank(self, query: str, named: Iterable[int], dated: Iterable[int]) -> list[int]:
        """The positions of the records, best first. Those `named` and `dated` count for more."""
        if not self._passages:
            return []
        self._centred = self._centred or self._centre()
        centre, passages, averages, starts = self._centred
        embed_query = getattr(self._embedder, "embed_query", None)
        wanted = _checked([embed_query(query)] if embed_query else self._embedder([query]), 1)
        direction = wanted[0] - centre
        own = np.maximum(
            np.maximum.reduceat(passages @ direction, starts) + averages @ direction, 0
        )
        padded = np.pad(own, 2)
        scores = np.max([own, *(s * np.roll(padded, by)[2:-2] for by, s in _SHARES)], axis=0)
        scores[list(named)] *= _NAMED
        scores[list(dated)] *= _DATED
        order = np.argsort(scores, kind="stable")[::-1]
        return [*map(int, order[: np.count_nonzero(scores)])]

    def _centre(self) -> tuple[Matrix, Matrix, Matrix, list[int]]:
        """What all of a history's passages have in common tells none of them apart."""
        texts = self._texts(self._passages)
        self._learn(texts)
        matrix = np.array([self._known[text] for text in texts], np.float32)
        centre = matrix.sum(axis=0) / (len(matrix) + 1)
        starts = np.cumsum([0, *map(len, self._passages.values())])[:-1].tolist()
        passages = _unit(matrix - centre)
        return centre, passages, _unit(np.add.reduceat(passages, starts)), starts

    def _texts(self, records: Iterable[ArchiveRecord]) -> list[str]:
        return [text for record in records for text in self._passages.get(record, ())]

    def _learn(self, texts: Iterable[str]) -> None:
        new = [text for text in dict.fromkeys(texts) if text not in self._known]
        for at in range(0, len(new), _EMBEDDED_AT_ONCE):
            part = new[at : at + _EMBEDDED_AT_ONCE]
            # Rounded as the store keeps them, so that every process ranks alike.
            rows = (row.astype(np.float16) for row in _checked(self._embedder(part), len(part)))
            self._known.update(zip(part, rows, strict=True))


def _passages_of(record: ArchiveRecord) -> list[str]:
    text = record.searchable.strip()[:_EMBEDDED_CHARS]
    found = [s for s in _SENTENCE_END.split(text) if len(s.strip().encode()) >= _SHORTEST_BYTES]
    size = -(-len(found) // _MAX_PASSAGES) or 1
    return [" ".join(found[at : at + size]) for at in range(0, len(found), size)] or [text or "-"]


def _checked(answer: object, count: int) -> Matrix:
    vectors = np.asarray(answer, np.float32)
    if vectors.ndim != 2 or len(vectors) != count or not np.isfinite(vectors).all():
        raise ValueError("an embedder returns one vector of finite numbers for each text")
    return _unit(vectors)


def _unit(vectors: Matrix) -> Matrix:
    lengths: Matrix = np.linalg.norm(vectors, axis=1, keepdims=True)
    return (vectors / np.maximum(lengths, 1e-12)).astype(np.float32, copy=False)
