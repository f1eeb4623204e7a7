"""A message, cut into the clauses that the user says in their own voice."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Final, NamedTuple
from unicodedata import normalize

from statekeel.evidence.attribution import MEMORY_ID
from statekeel.evidence.vocabulary import CLASS_OF, SPELLINGS

# Normalising is quadratic in a run of combining marks, so it is done in short stretches.
_STRETCH: Final = r"(?s).{1,128}[\u3099\u309a\uff9e\uff9f]?"
_MENTIONED: Final = r"""(?mx)
    ```(?s:.*?)(?:```|\Z) | ~~~(?s:.*?)(?:~~~|\Z) | `[^`\n]*` | https?://[!-~]+
    | ^(?:[ ]{0,3}>|[ ]{4}|\t|\$[ ]).* | (?<!\S)(?://|\#[ ]).*
    | "[^"\n]*" | (?<![a-z0-9])'(?:[^'\n]|(?<=[a-z])'(?=[a-z]))*+'(?![a-z0-9])
    | “[^“”]*” | 「[^「」]*」 | 『[^『』]*』 | 《[^《》]*》 | «[^«»]*»
"""
_CLAUSE: Final = r"((?:[^,;:.!?。、\n—~()]|[.:](?=[a-z0-9]))++)([,;:.!?。、\n—~()]*)"
# Dashes, conjunctions and emoji part clauses too, as do spaces in scripts that need none.
_PAUSE: Final = r"""(?x)
    [ ][-\u2013]{1,2}[ ] | [ ](?=but[ ]|because[ ]) | [\u2600-\u27bf\U0001f300-\U0001faff]
    | (?<=[\u3040-\u9fff])[ ](?=[\u3040-\u9fff]) | (?<=不对|错了)[ ]
"""
_FILLERS: Final = (
    "oh",
    "um",
    "umm",
    "uh",
    "hm",
    "hmm",
    "well",
    "lol",
    "and",
    "so",
    "哎",
    "呃",
    "额",
)


class Clause(NamedTuple):
    words: tuple[str, ...]
    """Each number is 0, and each quotation, piece of code and memory id is §."""
    is_question: bool

    @property
    def classes(self) -> list[str]:
        """The classes of those words that have one."""
        return [CLASS_OF[word] for word in self.words if word in CLASS_OF]


def normalized(text: str) -> str:
    """In NFKC and lower case, with straight apostrophes and simplified characters."""
    text = "".join([normalize("NFKC", stretch) for stretch in re.findall(_STRETCH, text)])
    return text.casefold().translate(SPELLINGS)


def clauses_of(text: str) -> Iterator[Clause]:
    """A sentence stops where it turns to a supposition, or to somebody else's words."""
    text = re.sub(_MENTIONED, "§", MEMORY_ID.sub("§", normalized(text))).replace("'", "")
    is_theirs = False
    for match in re.finditer(_CLAUSE, re.sub(_PAUSE, ",", re.sub(r"[^\S\n]+", " ", text))):
        words = [_plain(word) for word in _word().findall(match[1]) if word not in _FILLERS]
        if words and not is_theirs:
            own = _own_words(words, has_colon=":" in match[2])
            is_theirs = own is not None
            yield Clause(tuple(words[:own]), "?" in match[2])
        is_theirs = is_theirs and not re.search(r"[.!?;。\n]", match[2])


def _own_words(words: list[str], *, has_colon: bool) -> int | None:
    """How many of the words come before a supposition, a report or a pasted error, if one does."""
    before: str | None = None
    for count, kind in enumerate(map(CLASS_OF.get, words), 1):
        is_pasted = kind == "ERROR" and has_colon
        if kind in ("IF", "SAYS") or (before, kind) == ("THEY", "SAID") or is_pasted:
            return count
        before = kind
    return None


def _plain(word: str) -> str:
    # The name of an exception, such as TypeError, is as good as the word.
    return "0" if word.isdigit() else "error" if word.endswith(("error", "exception")) else word


@cache
def _word() -> re.Pattern[str]:
    unspaced = sorted((word for word in CLASS_OF if not word.isascii()), key=len, reverse=True)
    return re.compile("|".join([r"[a-z]+|\d+", *unspaced, r"[\w§]"]))
