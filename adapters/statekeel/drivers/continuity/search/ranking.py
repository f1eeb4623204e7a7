"""Keyword ranking that reads a history as a conversation.

An answer seldom repeats the words of its question, nor a result those of its call. So for each term
a record gets the best of its own BM25 score and a share of its neighbours'. Taking the best, and
not the sum, means that for any one term no neighbour can pass the record that has it.
"""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence
from math import log
from operator import add
from typing import Final

from statekeel.drivers.continuity.records import ArchiveRecord
from statekeel.drivers.continuity.search.keywords import Keywords
from statekeel.drivers.continuity.search.scripts import searchable
from statekeel.drivers.continuity.search.terms import Query

# These were tuned on three conversations. docs/continuity.md has the method.
_SHARES: Final = (0.3, 0.5, 0.7, 0.5)  # For the two records before a match, and the two after it.
_NAMED: Final = 2.0
_STRONG: Final = 0.3  # Of the best score. A reply to a good match has at least this.
_LEAST_WEIGHT: Final = 1e-6  # As FTS5 gives a term that half the records have.
# A term is *common* if more records than this have it, and several times as many as have the
# query's rarest term. Much of the history is near one of them, so its neighbours get no share.
_COMMON_RECORDS: Final = 400
_COMMON_TIMES: Final = 4


class Ranker:
    """Records in order. A ranking is of their positions, best first; a tie goes to the later."""

    def __init__(self) -> None:
        self.keywords = Keywords()
        self.records: Sequence[ArchiveRecord] = ()
        self._days: dict[str, list[int]] = {}
        self._names: dict[str, list[int]] = {}

    def hold(self, records: Sequence[ArchiveRecord]) -> None:
        oldest = records[0].id if records else None
        evicted = next(
            (at for at, each in enumerate(self.records) if each.id == oldest), len(self.records)
        )
        self.keywords.hold([*map(_text, records)], evicted)
        self.records, self._days, self._names = records, defaultdict(list), defaultdict(list)
        for position, record in enumerate(records):
            self._days[record.date[:10]].append(position)
            self._names[record.name].append(position)

    def named(self, query: Query) -> dict[str, list[int]]:
        """The speakers and tools that the query names, with their records."""
        words = ((name, self.keywords.words(searchable(name))) for name in self._names)
        return {name: self._names[name] for name, w in words if w and query.words.issuperset(w)}

    def dated(self, pattern: str) -> list[int]:
        return [at for day, each in self._days.items() if re.match(pattern, day) for at in each]

    def rank(self, query: Query) -> tuple[list[int], list[int]]:
        """The ranking, and those in it that match nearly as well as the best."""
        size = len(self.records)
        scores = [0.0] * size
        matches = [*filter(None, map(self.keywords.scores, self._telling(query)))]
        common = max(_COMMON_RECORDS, _COMMON_TIMES * min(map(len, matches), default=0))
        for own in matches:
            if len(own) <= common:
                scores = [*map(add, scores, _shared(own, size))]
            else:
                for position, score in own:
                    scores[position] += score
        for pattern in query.dates:
            dated = self.dated(pattern)
            weight = max(log((size - len(dated) + 0.5) / (len(dated) + 0.5)), _LEAST_WEIGHT)
            for position in dated:
                scores[position] += weight
        for positions in self.named(query).values():
            for position in positions:
                scores[position] *= _NAMED
        held = self._identifiers_held(query)
        found = [at for at in range(size - 1, -1, -1) if scores[at] or at in held]
        found.sort(key=scores.__getitem__, reverse=True)
        least = _STRONG * scores[found[0]] if found else 0.0
        strong = found[: bisect_left(found, True, key=lambda at: scores[at] < least)]
        if held:
            found.sort(key=lambda at: held.get(at, 0), reverse=True)
        return found, strong

    def _telling(self, query: Query) -> list[str]:
        """In a long history, a word in half the records weighs nothing, and is the dearest."""
        words, size = list(query.terms.values()), len(self.records)
        if size < 1000:
            return words
        return [word for word in words if 0 < self.keywords.count(word) < size / 2] or words

    def _identifiers_held(self, query: Query) -> Counter[int]:
        return Counter(
            position
            for identifier in query.identifiers
            for position in self.keywords.holders(identifier.text)
            if identifier.exactly.search(self.records[position].searchable.lower())
        )


def _shared(matches: Sequence[tuple[int, float]], size: int) -> list[float]:
    """For each position, the best of its own score for a term and its shares of its neighbours'."""
    best = [0.0] * (size + 2)  # What spills over either end lands in the last two.
    far_before, before, after, far_after = _SHARES
    # This is the hottest loop of a search, and so it is written out.
    for at, score in matches:
        if (share := score * far_before) > best[at - 2]:
            best[at - 2] = share
        if (share := score * before) > best[at - 1]:
            best[at - 1] = share
        if score > best[at]:
            best[at] = score
        if (share := score * after) > best[at + 1]:
            best[at + 1] = share
        if (share := score * far_after) > best[at + 2]:
            best[at + 2] = share
    return best


def _text(record: ArchiveRecord) -> str:
    text = record.searchable if record.echo else record.text
    return f"failed {text}" if record.failed else text
