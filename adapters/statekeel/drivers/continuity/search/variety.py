"""Keeping near-duplicates from crowding out a different statement, or a later one.

An agent that tries one thing forty times leaves forty records that match a query equally well. The
model needs one of them, and then whatever was said that is different.

So records that say much the same about the query form a *group*. Its best record keeps its place.
Records that differ in a word, a number or the day are *variants*, and follow at intervals: the
latest, and then the most unusual. The rest are *repeats*, and come last.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Sequence
from itertools import takewhile
from typing import Final, NamedTuple

from attrs import Factory, define

from statekeel.drivers.continuity.records import Record

_ALIKE: Final = 0.6  # The share of their words that two records of a group have in common.
_INTERVAL: Final = 2  # How many other groups get a place between two variants.
_VALUE_WITHIN: Final = 3  # Words after a term of the query, as in "batch size is now 17".


class Statement(NamedTuple):
    """What an excerpt says, as far as telling it from others goes."""

    terms: frozenset[str]
    """Those of the query's terms that it has."""
    value: tuple[str, ...]
    """The number that follows one of them."""
    speaker: tuple[str, str]
    words: frozenset[str]
    """Less the numbers, which in a log are mostly counters, times and ids."""
    variant: Hashable


def statement_of(record: Record, stems: Sequence[str], query: Collection[str]) -> Statement:
    words = frozenset(filter(str.isalpha, stems))
    matches = [at for at, stem in enumerate(stems) if stem in query]
    numbers = [at for at, stem in enumerate(stems) if stem not in words and _is_number(stem)]
    after = (n for m in matches[:8] for n in numbers if 0 < n - m <= _VALUE_WITHIN)
    value = _number_at(stems, next(after, None))
    nearest = min(numbers, key=lambda at: abs(at - matches[0]) if matches else at, default=None)
    variant = (words, value or _number_at(stems, nearest), record.date[:10], record.failed)
    terms = frozenset(stems[at] for at in matches)
    return Statement(terms, value, (record.role, record.name), words, variant)


@define
class _Group:
    best: int
    statement: Statement
    others: dict[int, Statement] = Factory(dict)

    def by_interest(self) -> list[int]:
        """The others: the latest, and then those whose wording the fewest share."""
        shared = Counter(each.words for each in (self.statement, *self.others.values()))
        latest = max(self.others, default=0)
        return sorted(
            self.others, key=lambda at: (at != latest, shared[self.others[at].words], -at)
        )

    def takes(self, other: Statement) -> bool:
        own = self.statement
        if own.speaker != other.speaker:
            return False
        if own.value and own.value == other.value:
            return True
        shared = len(own.words & other.words)
        return shared >= _ALIKE * (len(own.words) + len(other.words) - shared)


class Groups:
    """Add records by their positions, best first, and then ask for their `order`."""

    def __init__(self) -> None:
        self._groups: list[_Group] = []
        self._by_terms = defaultdict[frozenset[str], list[_Group]](list)

    def add(self, position: int, statement: Statement) -> bool:
        """Tells whether the record began a new group."""
        candidates = self._by_terms[statement.terms]
        if group := next((each for each in candidates if each.takes(statement)), None):
            group.others[position] = statement
            return False
        candidates.append(_Group(position, statement))
        self._groups.append(candidates[-1])
        return True

    def order(self) -> list[int]:
        places: list[tuple[int, int, int]] = []
        repeats = []
        for place, group in enumerate(self._groups):
            places.append((place, 0, group.best))
            shown = {group.statement.variant}
            for position in group.by_interest():
                if (variant := group.others[position].variant) in shown:
                    repeats.append(position)
                else:
                    places.append((place + _INTERVAL * len(shown), len(shown), position))
                    shown.add(variant)
        return [position for _, _, position in sorted(places)] + repeats


def _is_number(stem: str) -> bool:
    return any(map(str.isdigit, stem))


def _number_at(stems: Sequence[str], at: int | None) -> tuple[str, ...]:
    """The index cuts `0.001` and `1.2.3` into several stems."""
    return () if at is None else tuple(takewhile(_is_number, stems[at : at + 3]))
