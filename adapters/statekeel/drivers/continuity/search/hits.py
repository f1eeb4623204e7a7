"""From a ranking to a short list of hits, each with its excerpt and what that costs."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from math import ceil
from typing import Final, NamedTuple

from attrs import Factory, define

from statekeel.continuity import Hit
from statekeel.continuity.state import MAX_HITS
from statekeel.drivers.continuity.prompt import render_hit
from statekeel.drivers.continuity.records import ArchiveRecord
from statekeel.drivers.continuity.search.excerpts import Excerpt, around_match
from statekeel.drivers.continuity.search.terms import Query, Split
from statekeel.drivers.continuity.search.variety import Groups, Wording, statement_of

_EXCERPT_CHARS: Final = (600, 300, 150, 75)
_DEPTH: Final = 2  # Each list goes on until it could fill the budget this many times.
_COMPARED: Final = 256  # The best so many are looked at, and then the latest so many of the rest.
_USER_PLACES: Final = (2, 5)


class Shown(NamedTuple):
    excerpt: Excerpt
    json: str
    """What the model is sent, which is what the budget pays for."""


@define
class Hits:
    """Those of one search. Records are known by their positions in `records`."""

    records: Sequence[ArchiveRecord]
    numbers: Mapping[str, int]
    query: Query
    stems_of: Split
    wording_of: Callable[[str], Wording]
    tokens: int
    count_tokens: Callable[[str], float]
    shown: dict[str, Shown] = Factory(dict)
    _hits: dict[int, Hit] = Factory(dict)
    _excerpts: dict[int, Excerpt] = Factory(dict)

    def shortlist(self, ranking: Sequence[int], strong: Collection[int]) -> tuple[Hit, ...]:
        """The user's latest words among `strong` are put near the top, if they aren't there."""
        hits, room = [], self.tokens * _DEPTH
        for position in self._with_the_user(self._varied(ranking), strong)[:MAX_HITS]:
            hits.append(self._hit(position))
            if (room := room - min(hits[-1].tokens, self.tokens)) <= 0:
                break
        return tuple(hits)

    def _varied(self, ranking: Sequence[int]) -> list[int]:
        groups, room = Groups(), self.tokens * _DEPTH
        terms = frozenset(self.query.terms)
        for position in _compared(ranking):
            wording = self.wording_of(self._excerpt(position, _EXCERPT_CHARS[0]).text)
            if groups.add(position, statement_of(self.records[position], wording, terms)):
                room -= min(self._hit(position).tokens, self.tokens)
            if room <= 0:
                break
        return groups.order()

    def _with_the_user(self, order: list[int], strong: Collection[int]) -> list[int]:
        """One instruction outweighs any number of the agent's own attempts, however they differ."""
        latest = filter(self._is_the_user_s, sorted(strong, reverse=True))
        for count, (place, position) in enumerate(zip(_USER_PLACES, latest, strict=False), 1):
            top = order[: place + 1]
            if position not in top and sum(map(self._is_the_user_s, top)) <= count:
                order = [each for each in order if each != position]
                order.insert(place, position)
        return order

    def _is_the_user_s(self, position: int) -> bool:
        return self.records[position].role == "user"

    def _excerpt(self, position: int, chars: int) -> Excerpt:
        if chars != _EXCERPT_CHARS[0]:
            return around_match(self.records[position], chars, self.query, self.stems_of)
        if position not in self._excerpts:
            record = self.records[position]
            self._excerpts[position] = around_match(record, chars, self.query, self.stems_of)
        return self._excerpts[position]

    def _hit(self, position: int) -> Hit:
        if position not in self._hits:
            id_ = self.records[position].id
            # Only a hit that costs at most half the budget can be protected.
            for chars in _EXCERPT_CHARS:
                excerpt = self._excerpt(position, chars)
                json = render_hit(excerpt, self.numbers.get(id_))
                cost = max(ceil(self.count_tokens(f"{json},")), 1)
                if cost <= self.tokens // 2:
                    break
            self.shown[id_], self._hits[position] = Shown(excerpt, json), Hit(id_, cost)
        return self._hits[position]


def _compared(ranking: Sequence[int]) -> Iterator[int]:
    yield from ranking[:_COMPARED]
    yield from sorted(ranking[_COMPARED:], reverse=True)[:_COMPARED]
