"""Keeping near-duplicates from crowding out a different statement, or a later one.

An agent that tries one thing forty times leaves forty records that match a query equally well. The
model needs one of them, and then whatever was said that is different.

So records that say much the same about the query form a *group*. Its best record keeps its place.
Records that differ in a word, a number or the day are *variants*, and follow at intervals: the
latest, and then the most unusual. The rest are *repeats*, and come last.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from itertools import compress, count, islice, takewhile
from typing import Final, NamedTuple

from attrs import Factory, define

from statekeel.drivers.continuity.records import ArchiveRecord

_ALIKE: Final = 0.6  # The share of their words that two records of a group have in common.
_INTERVAL: Final = 2  # How many other groups get a place between two variants.
_VALUE_WITHIN: Final = 3  # Words after a term of the query, as in "batch size is now 17".
_MATCHES_READ: Final = 8
_NO_NUMBER: Final[tuple[str, ...]] = ()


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


class Wording(NamedTuple):
    """What can be told of an excerpt without the query, and so can be kept between searches."""

    stems: Sequence[str]
    words: frozenset[str]
    numbers: Sequence[int]
    """Their places in `stems`."""


def wording_of(stems: Sequence[str]) -> Wording:
    words = frozenset(filter(str.isalpha, stems))
    numbers = [at for at, stem in enumerate(stems) if stem not in words and _is_number(stem)]
    return Wording(stems, words, numbers)


def statement_of(record: ArchiveRecord, wording: Wording, query: frozenset[str]) -> Statement:
    stems, words, numbers = wording
    value = number = _NO_NUMBER
    if numbers:
        matches = list(islice(compress(count(), map(query.__contains__, stems)), _MATCHES_READ))
        after = (n for m in matches for n in numbers if 0 < n - m <= _VALUE_WITHIN)
        value = _number_at(stems, next(after, None))
        first = matches[0] if matches else 0
        number = value or _number_at(stems, min(numbers, key=lambda at: abs(at - first)))
    variant = (words, number, record.date[:10], record.failed)
    return Statement(query.intersection(stems), value, (record.role, record.name), words, variant)


@define
class _Group:
    best: int
    statement: Statement
    others: dict[int, Statement] = Factory(dict)

    def by_interest(self) -> list[int]:
        """The others: the latest, and then those whose wording the fewest share."""
        if len(self.others) < 2:
            return list(self.others)
        shared = Counter(each.words for each in (self.statement, *self.others.values()))
        latest = max(self.others, default=0)
        return sorted(
            self.others, key=lambda at: (at != latest, shared[self.others[at].words], -at)
        )

    def takes(self, other: Statement) -> bool:
        own = self.statement
        if own.value and own.value == other.value:
            return True
        shared = len(own.words & other.words)
        return shared >= _ALIKE * (len(own.words) + len(other.words) - shared)


class Groups:
    """Add records by their positions, best first, and then ask for their `order`."""

    def __init__(self) -> None:
        self._groups: list[_Group] = []
        self._by_terms_and_speaker = defaultdict[Hashable, list[_Group]](list)

    def add(self, position: int, statement: Statement) -> bool:
        """Tells whether the record began a new group."""
        candidates = self._by_terms_and_speaker[statement.terms, statement.speaker]
        for group in candidates:
            if group.takes(statement):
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
    return _NO_NUMBER if at is None else tuple(takewhile(_is_number, stems[at : at + 3]))
