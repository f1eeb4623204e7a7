"""A task's archive and live messages, ready to search. It is a cache: the ledger rules it."""

import logging
import re
from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from threading import Lock
from typing import TYPE_CHECKING, Final

from statekeel.continuity import Archive, Batch, Recall, State
from statekeel.continuity.identity import numbers_of
from statekeel.drivers.continuity.records import ArchiveRecord, Fetch, load
from statekeel.drivers.continuity.search.hits import Hits, Shown
from statekeel.drivers.continuity.search.ranking import Ranker
from statekeel.drivers.continuity.search.scripts import indexable
from statekeel.drivers.continuity.search.terms import Query
from statekeel.drivers.continuity.search.variety import wording_of
from statekeel.store import StoreError

if TYPE_CHECKING:
    from statekeel.drivers.continuity.search.dense import PassageVectors

_logger: Final = logging.getLogger("statekeel")
_WORDINGS_KEPT: Final = 512


class SearchIndex:
    def __init__(self, vectors: "PassageVectors | None") -> None:
        self.lock = Lock()
        self._ranker, self._vectors = Ranker(), vectors
        stems = self._ranker.keywords.stems
        self._wording_of = lru_cache(_WORDINGS_KEPT)(
            lambda text: wording_of(stems(indexable(text)))
        )
        # By digest, which no other text has, even in a task that is erased and begun again.
        self._batches: dict[str, list[ArchiveRecord]] = {}
        self._live: Mapping[str, ArchiveRecord] = {}
        self._ledger: tuple[Batch, ...] = ()
        self._archive, self._numbers = Archive(), dict[str, int]()

    def update(
        self, state: State, live: Mapping[str, ArchiveRecord], fetch: Fetch
    ) -> tuple[int, ...]:
        """Hold just what the task has now. Returns the numbers of the batches that are damaged."""
        self.prune(state)
        ledger = state.archive.batches
        loaded = ((b.digest, self._batches.get(b.digest) or load(b, fetch)) for b in ledger)
        batches = {digest: records for digest, records in loaded if records}
        if (list(batches), list(live.values())) != (list(self._batches), list(self._live.values())):
            self._hold(batches, live)
        if state.archive is not self._archive:
            self._archive, self._numbers = state.archive, numbers_of(state.archive)
        self._ledger = ledger
        return tuple(batch.number for batch in ledger if batch.digest not in batches)

    def prune(self, state: State) -> None:
        """Let go of what has been evicted, and read nothing."""
        if state.archive.batches[:1] != self._ledger[:1]:
            # A message that was live may have been archived, and evicted, since.
            held, self._ledger = set(state.archive.ids), state.archive.batches
            live = {id_: record for id_, record in self._live.items() if id_ in held}
            digests = {batch.digest for batch in self._ledger}
            self._hold({d: each for d, each in self._batches.items() if d in digests}, live)
            self._ranker.keywords.purge()
            self._wording_of.cache_clear()

    def is_of(self, state: State) -> bool:
        """Not if the task has opted out, or has been erased, whether or not it was begun again."""
        last = self._ledger[-1] if self._ledger else None
        ledger = state.archive.batches
        goes_on = not last or last in ledger or (bool(ledger) and ledger[0].number > last.number)
        return state.enabled and goes_on

    def search(
        self, text: str, tokens: int, count_tokens: Callable[[str], float], fetch: Fetch
    ) -> tuple[Recall, dict[str, Shown]]:
        """The rankings for the kernel to pack, and how each record in them would be shown."""
        query, records = self._ranker.keywords.parse(text), self._ranker.records
        stems = cache(self._ranker.keywords.stems)  # A log has the same few words over and over.
        hits = Hits(records, self._numbers, query, stems, self._wording_of, tokens, count_tokens)
        ranking, strong = self._ranker.rank(query)
        # A query that names a speaker or a tool has said whose words it wants.
        keyword = hits.shortlist(ranking, () if self._ranker.named(query) else strong)
        dense = hits.shortlist(self._by_meaning(query, fetch), ())
        return Recall(keyword, dense, tokens), hits.shown

    def unsaved_vectors(self) -> dict[str, bytes]:
        """Attachments that spare the next process the work of embedding."""
        return dict(self._vectors.unsaved(self._readable())) if self._vectors else {}

    def _readable(self) -> dict[Batch, list[ArchiveRecord]]:
        return {b: self._batches[b.digest] for b in self._ledger if b.digest in self._batches}

    def _by_meaning(self, query: Query, fetch: Fetch) -> list[int]:
        if not self._vectors or not query.words:
            return []
        named, text = self._ranker.named(query), query.text
        for name in named:  # A name would outweigh the question, and it counts by itself.
            text = re.sub(rf"(?i)\b{re.escape(name)}\b('s)?", "", text)
        positions = (at for each in named.values() for at in each)
        dated = (at for pattern in query.dates for at in self._ranker.dated(pattern))
        try:
            self._vectors.load(self._readable(), fetch)
            return self._vectors.rank(text if text.strip() else query.text, positions, dated)
        except StoreError:
            raise
        except Exception as error:
            # An embedder may be a remote service, and keywords alone are better than no answer.
            _logger.warning(
                "a search used keywords alone: embedding raised %s", type(error).__name__
            )
            return []

    def _hold(
        self, batches: dict[str, list[ArchiveRecord]], live: Mapping[str, ArchiveRecord]
    ) -> None:
        archived = {record.id: record for each in batches.values() for record in each}
        every = (*archived.values(), *(each for each in live.values() if each.id not in archived))
        records = [each for each in every if each.echo < len(each.text) or each.failed]
        self._ranker.hold(records)
        if self._vectors:
            self._vectors.hold(records)
        self._batches, self._live = batches, live
