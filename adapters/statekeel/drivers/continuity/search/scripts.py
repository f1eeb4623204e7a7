"""Text in any script, as the index sees it. Unicode's own properties say how each is written."""

import re
from collections.abc import Callable
from functools import cache
from operator import add
from typing import TYPE_CHECKING, Final
from unicodedata import decimal, normalize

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
_SAME_LETTERS: Final = {
    # Arabic and Persian keyboards have different letters for these.
    **dict(zip("\u0671\u0649\u06cc\u06a9\u0629", "\u0627\u064a\u064a\u0643\u0647", strict=True)),
    # Unicode takes a stroke, or the lack of a dot, for a part of the letter and not for a mark.
    **dict(zip("łøđħ\N{LATIN SMALL LETTER DOTLESS I}", "lodhi", strict=True)),
}
_RESPELT: Final = re.compile(rf"[{''.join(_SAME_LETTERS)}]|[^\D0-9]")
# SQLite's tables are older than most emoji, and would take one for a letter of the word beside it.
_SYMBOLS: Final = r"\p{So}|\p{Sk}|\p{Cn}|\N{ZERO WIDTH SPACE}"
_WORD_ALONE: Final = r"\p{Han}|\p{Hangul}"
_CHARACTER: Final = r"\X"
# In the common Chinese characters, kana and Korean syllables, each code point is a character.
_has_no_clusters: Final = re.compile(r"[\u3041-\u3096\u30a1-\u9fff\uac00-\ud7a3]+").fullmatch
# Normalising is quadratic in a run of combining marks, so it is done in short stretches.
_NOT_ASCII: Final = re.compile(r"[^\0-\x7f]{1,256}")
_HUMP: Final = re.compile(r"[a-z0-9](?=[A-Z])|[A-Z](?=[A-Z][a-z]{2})")
# Arabic joins its article to a word, and Hebrew its conjunctions and prepositions as well.
_PREFIXED: Final = (
    re.compile(r"\b(?:[وف]?[بك]?ال|[وف]?لل)(?=([\u0621-\u064a]{2,})\b)"),
    re.compile(r"\b[והבלמשכ](?=([\u05d0-\u05ea]{3,})\b)"),
    re.compile(r"\b(?:[וש][הבלמכ]|מה|וש)(?=([\u05d0-\u05ea]{3,})\b)"),
)
_has_prefixes: Final = re.compile(r"[\u05d0-\u064a]").search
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
    return _with_runs(_with_bare_words(folded(text)), lambda run: _units(run, every_character=True))


def searchable(query: str) -> str:
    """As `indexable`, but without the single characters that mean nothing alone."""
    text = _with_bare_words(folded(_with_humps_split(query)))
    return _with_runs(text, lambda run: _units(run, every_character=False))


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
    return _RESPELT.sub(_respelt, normalize("NFC", bare))


def _respelt(found: re.Match[str]) -> str:
    """The usual form of a letter, or the ASCII form of another script's digit."""
    return _SAME_LETTERS.get(found[0]) or str(decimal(found[0]))


def _with_humps_split(text: str) -> str:
    """The parts go at the end, so that the words of a phrase stay next to each other."""
    data = text.encode(errors="replace")
    cases = data.translate(_CASES)
    ends = {found.end() for hump in _HUMPS for found in hump.finditer(cases)}
    if not ends:
        return text
    humped = b" ".join([data[cases.rfind(b" ", 0, end) + 1 : end] for end in sorted(ends)])
    return f"{text} " + _HUMP.sub(r"\g<0> ", humped.decode())


def _with_bare_words(text: str) -> str:
    """Each word stays as it is too, since what looks like a prefix may be its own first letter."""
    if not _has_prefixes(text):
        return text
    return " ".join([text, *(word for prefix in _PREFIXED for word in prefix.findall(text))])


def _units(run: str, *, every_character: bool) -> str:
    characters = run if _has_no_clusters(run) else _pattern(_CHARACTER).findall(run)
    is_alone = every_character or len(characters) == 1
    singles = characters if is_alone else filter(_pattern(_WORD_ALONE).match, characters)
    return " ".join(["", *map(add, characters, characters[1:]), *singles, ""])
