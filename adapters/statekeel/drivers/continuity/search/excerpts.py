"""The part of a record that a model is shown."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import islice
from typing import Final

import msgspec

from statekeel.drivers.continuity.records import ArchiveRecord
from statekeel.drivers.continuity.search.scripts import folded, is_unspaced, without_unspaced
from statekeel.drivers.continuity.search.terms import Query, Split

_SPOTS: Final = 16
_STRIDE: Final = 16  # How closely a place in the folded text is traced back to the record.
_REST_OF_WORD: Final = re.compile(r"[^\W_]*")


class Excerpt(msgspec.Struct, frozen=True, omit_defaults=True, kw_only=True):
    """`text` begins at `offset` in the record, and `next_offset` is where the rest of it begins."""

    id: str
    date: str = ""
    role: str
    name: str = ""
    failed: bool = False
    offset: int = 0
    text: str
    next_offset: int | None = None
    next_id: str = ""
    """The record in which the message goes on, if it is too long for one."""
    cut: int = 0
    """How many characters of the message were left out after this record."""


def page(record: ArchiveRecord, offset: int, chars: int) -> Excerpt:
    return Excerpt(
        id=record.id,
        date=record.date,
        role=record.role,
        name=record.name,
        failed=record.failed,
        offset=offset,
        text=record.text[offset : offset + chars],
        next_offset=offset + chars if offset + chars < len(record.text) else None,
        next_id=record.next_id,
        cut=record.cut,
    )


def around_match(record: ArchiveRecord, chars: int, query: Query, stems_of: Split) -> Excerpt:
    """Centred on an exact identifier, or else where most of the query's terms come together."""
    if len(record.text) <= chars:
        return page(record, 0, chars)
    text = folded(record.searchable)
    exact = [
        [m.start() for m in islice(i.exactly.finditer(text), _SPOTS)] for i in query.identifiers
    ]
    terms = [list(islice(_spots(text, *each, stems_of), _SPOTS)) for each in query.terms.items()]
    # A term may be only a part of a word, as `size` is of `batchSize`.
    words = query.terms.values()
    terms = terms if any(terms) else [[text.find(word)] for word in words if word in text]

    def company(centre: int) -> float:
        total, start, end = 0.0, centre - chars // 2 + 1, centre + chars // 2
        for spots in (*exact, *terms):
            if bisect_left(spots, start) < bisect_left(spots, end):
                total += 1 + 1 / len(spots)  # A term that is all over the record says less.
        return total

    anchors = [at for spots in (exact if any(exact) else terms) for at in spots]
    centre = max(anchors, key=company, default=0)
    if len(text) != len(record.searchable):  # Folding has taken marks out, or spelt letters out.
        places = range(0, len(record.text), _STRIDE)
        centre = _STRIDE * bisect_left(places, centre, key=lambda at: len(folded(record.text[:at])))
    return page(record, max(min(centre - chars // 2, len(record.text) - chars), 0), chars)


def _spots(text: str, stem: str, word: str, stems_of: Split) -> Iterator[int]:
    """Where a word with this stem begins. Stemming the whole record would take far longer."""
    unspaced = is_unspaced(word[:1])
    # A stem's last letter may be the stemmer's own, as in `retri` and `hope` for `hoping`.
    start, at = stem if unspaced or len(stem) < 3 else stem[:-1], -1
    while (at := text.find(start, at + 1)) >= 0:
        if unspaced:
            yield at
        elif not text[at - 1 : at].isalnum() or is_unspaced(text[at - 1]):
            found = _REST_OF_WORD.match(text, at, at + len(word) + 16)
            if found and stem in stems_of(without_unspaced(found[0]))[:1]:
                yield at
