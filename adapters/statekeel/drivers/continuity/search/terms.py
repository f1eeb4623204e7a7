"""From a query, which is only ever text, to the things that are looked for."""

import re
from collections.abc import Callable, Sequence
from typing import Final

from attrs import frozen

from statekeel.drivers.continuity.search.scripts import searchable
from statekeel.drivers.text import MONTHS

MAX_TERMS: Final = 64

STOP_WORDS: Final = frozenset(
    re.split(
        r"\s+",
        """a about after all also am an and any are as at be been before being both but by can could
        did do does doing for from had has have he her hers him his how i if in into is it its me my
        of on or our s she should so some such t than that the their them then there these they this
        those to us was we were what when where which while who whom whose why will with would you
        your""",
    )
)
_UNTELLING: Final = STOP_WORDS | {*"我你的了是吗呢什么在和这那个", "什么"}
_COMPOUND: Final = re.compile(r"[A-Za-z0-9]+(?:[-_./:@#]+[A-Za-z0-9]+)*")
_is_identifier: Final = re.compile(r"[-_./:@#]|[a-z][A-Z]|[A-Za-z]\d|\d[A-Za-z]+\d|\d{5}").search
_ISO_DATE: Final = re.compile(r"(?<!\d)(\d{4})[-/年](\d\d?)(?:[-/月](\d\d?))?(?!\d)")

Split = Callable[[str], Sequence[str]]


@frozen
class Identifier:
    """Such as `job_17`, `ERR-4012` or `src/app.py`. A record holds it only if it has all of it."""

    text: str
    exactly: re.Pattern[str]


@frozen
class Query:
    text: str
    words: frozenset[str]
    terms: dict[str, str]
    """For each stem that counts, a word that has it."""
    identifiers: tuple[Identifier, ...]
    dates: tuple[str, ...]
    """Patterns for the start of an ISO date, in which `.` is any digit."""


def parse(text: str, words_of: Split, stems_of: Split) -> Query:
    plain = searchable(text)
    words = words_of(plain)
    pairs = list(zip(stems_of(plain), words, strict=True))
    telling = [pair for pair in pairs if pair[1] not in _UNTELLING] or pairs
    compounds = dict.fromkeys(
        each.lower() for each in _COMPOUND.findall(text) if _is_identifier(each)
    )
    identifiers = tuple(map(_identifier, list(compounds)[:MAX_TERMS]))
    terms = dict(list(dict(telling).items())[:MAX_TERMS])
    return Query(text, frozenset(words), terms, identifiers, _dates(text, words))


def _identifier(text: str) -> Identifier:
    # The literal comes first, so that the engine can skip to it. It is matched on lower case.
    literal = re.escape(text)
    return Identifier(text, re.compile(rf"{literal}(?<![a-z0-9_]{literal})(?![a-z0-9_])"))


def _dates(text: str, words: Sequence[str]) -> tuple[str, ...]:
    found: list[str] = []
    for year, month, day in _ISO_DATE.findall(text):
        found += [f"{year}-{month:0>2}", *([f"{year}-{month:0>2}-{day:0>2}"] if day else [])]
    for at, word in enumerate(words):
        if re.fullmatch(r"(19|20)[0-9][0-9]", word):
            found.append(word)
        elif word in MONTHS:
            month = f"....-{MONTHS.index(word) + 1:02}"
            beside = (
                re.fullmatch(r"([0-9]{1,2})(st|nd|rd|th)?", w)
                for w in words[max(at - 2, 0) : at + 2]
            )
            found += [month, *(f"{month}-{day[1]:0>2}" for day in beside if day)]
    return tuple(dict.fromkeys(found))[:MAX_TERMS]
