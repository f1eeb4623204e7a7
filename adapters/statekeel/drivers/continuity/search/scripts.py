"""Text in any script, as the index sees it. Unicode's own properties say how each is written."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING, Final
from unicodedata import normalize

if TYPE_CHECKING:
    import regex

# These part their words with no spaces, or like Korean, join particles to them.
_UNSPACED: Final = (
    r"(?V1)[[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{Hangul}\p{Line_Break=SA}]&&[\p{L}\p{M}\p{Nl}]"
    r"--[\u0300-\u036f]]+"
)
# Writers of these leave marks out at will. In Hindi or Thai, a mark makes another word.
_OPTIONAL_MARKS: Final = (
    r"(?V1)[\p{Mn}&&[\p{scx=Latn}\p{scx=Grek}\p{scx=Cyrl}\p{scx=Arab}\p{scx=Hebr}\p{scx=Syrc}]]"
    r"|[\p{Default_Ignorable_Code_Point}\N{ARABIC TATWEEL}--\N{ZERO WIDTH SPACE}]"
)
# Arabic and Persian keyboards have different letters for these.
_ARABIC: Final = str.maketrans("\u0671\u0649\u06cc\u06a9\u0629", "\u0627\u064a\u064a\u0643\u0647")
# SQLite's tables are older than most emoji, and would take one for a letter of the word beside it.
_SYMBOLS: Final = r"\p{So}|\p{Sk}|\p{Cn}|\N{ZERO WIDTH SPACE}"
_WORD_ALONE: Final = r"\p{Han}|\p{Hangul}"
_CHARACTER: Final = r"\X"
# Normalising is quadratic in a run of combining marks, so it is done in short stretches.
_NOT_ASCII: Final = re.compile(r"[^\0-\x7f]{1,256}")
_HUMP: Final = re.compile(r"[a-z0-9](?=[A-Z])|[A-Z](?=[A-Z][a-z]{2})")
# Each byte's case, in which humps are found many times faster than in the text.
_CASES: Final = b"".join(
    b"A" if byte.isupper() else b"a" if byte.isalnum() else b" "
    for byte in (bytes([code]) for code in range(256))
)
_HUMPS: Final = (re.compile(b"aA[aA]*"), re.compile(b"AAaa[aA]*"))


def folded(text: str) -> str:
    """In lower case, and without optional marks, wide forms or symbols."""
    return (text if text.isascii() else _NOT_ASCII.sub(_fold, text)).lower()


def indexable(text: str) -> str:
    """With spaces around all that should be found: `batchSize` is also `batch` and `size`.

    Where there are no spaces, that is every character and every pair of them. A dictionary would
    cut a query and a sentence in different places, and has no entry for a name.
    """
    text = _with_humps_split(text)
    if text.isascii():
        return text
    return _with_runs(folded(text), lambda run: _spaced(_units(run, every_character=True)))


def searchable(query: str) -> str:
    """As `indexable`, but without the single characters that mean nothing alone."""
    text = folded(_with_humps_split(query))
    return _with_runs(text, lambda run: _spaced(_units(run, every_character=False)))


def is_unspaced(character: str) -> bool:
    """Whether it is of a script in which a word can begin anywhere."""
    return not character.isascii() and bool(_pattern(_UNSPACED).match(character))


def without_unspaced(text: str) -> str:
    """`text` with a space in place of each run of such a script."""
    return _with_runs(text, lambda run: " ")


def _with_runs(text: str, replace: Callable[[str], str]) -> str:
    return text if text.isascii() else _pattern(_UNSPACED).sub(lambda run: replace(run[0]), text)


@cache
def _pattern(source: str) -> "regex.Pattern[str]":
    import regex  # It is slow to import, and text in ASCII has no need of it.

    return regex.compile(source)


def _fold(run: re.Match[str]) -> str:
    spelt_out = normalize("NFKD", _pattern(_SYMBOLS).sub(" ", run[0]).casefold())
    bare = _pattern(_OPTIONAL_MARKS).sub("", spelt_out)
    return normalize("NFC", bare).translate(_ARABIC)


def _with_humps_split(text: str) -> str:
    """The parts go at the end, so that the words of a phrase stay next to each other."""
    data = text.encode(errors="replace")
    cases = data.translate(_CASES)
    ends = {found.end() for hump in _HUMPS for found in hump.finditer(cases)}
    if not ends:
        return text
    humped = b" ".join([data[cases.rfind(b" ", 0, end) + 1 : end] for end in sorted(ends)])
    return f"{text} " + _HUMP.sub(r"\g<0> ", humped.decode())


def _units(run: str, *, every_character: bool) -> Iterator[str]:
    characters = _pattern(_CHARACTER).findall(run)
    yield from map("".join, pairwise(characters))
    is_alone = every_character or len(characters) == 1
    yield from characters if is_alone else filter(_pattern(_WORD_ALONE).match, characters)


def _spaced(units: Iterator[str]) -> str:
    return f" {' '.join(units)} "
