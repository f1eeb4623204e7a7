"""The words around an answer: who said so, a remark in passing, or a reason.

They can't be listed, so they are known by where they stand and by what they lack.
"""

import re
from typing import Final

from statekeel.drivers.rectification.conversation.reading.phrases import PHRASES
from statekeel.drivers.rectification.conversation.reading.text import either
from statekeel.drivers.rectification.conversation.reading.vocabulary import HAPPENINGS, LIFE

_MAY_MATTER: Final = re.compile(
    either(r"""
        [0-9]|\b(?:if|unless|until|but|before|after|later|earlier|calendar|utc|gmt|[ap]\.?m)\b
        morning|noon|evening|night|dawn|dusk|dark|light|sun(?:rise|set)|breakfast|lunch|dinner
        [年月点历晨晚夜午饭]|如果|要是|但是|不过|早上|天[亮黑]|时区
    """)
)
_CLAUSE: Final = re.compile(r"[,;!()]|(?<![0-9ap])\.(?![0-9])| - |\b(?:so|because)\b|所以|因为")
_SOURCE: Final = re.compile(
    either(r"""
        ^(?P<before>.{1,40}?)\b(?:says?|said|reckons?|thinks?|told me|shows?|lists?|reads|has)\b
        ^(?P<han>.{1,10}?)(?:说|讲|告诉我|写|显示|记录|登记)[的着]?
        \b(?:according to|going by|per|(?:its )?(?:from|on)(?= my| the| it)) (?P<after>[a-z ]+)$
    """)
)
_LONGEST: Final = 200  # A longer reply has too much in it to be summed up by its end.
_SPEAKER: Final = re.compile(r"\b(?:i|im|ive|me)\b|我")
_INERT: Final = {"unknown", "plain", "article", "preposition", "self", "conjunction", "pause"}
# None of these puts a fact on record, so words that we don't know can't make it a wrong one.
HARMLESS: Final = frozenset(("stop", "go_on", "quit", "wait", "unsure", "declined"))


def may_matter(text: str) -> bool:
    """Whether plain text has a number, a time of day or a condition."""
    return bool(_MAY_MATTER.search(text))


def without_asides(text: str) -> str:
    """A date or a time of birth, without its source or the clauses that can't bear on it.

    A remark is dropped only if it is about the speaker ("I checked"), since any other may qualify
    the answer ("Eastern", "waters broke"). Events aren't read so: "I never went" takes one back.
    """

    def unless_it_matters(found: re.Match[str]) -> str:
        return "" if _is_inert(found[str(found.lastgroup)], also="kin") else found[0]

    clauses = (_SOURCE.sub(unless_it_matters, each.strip()).strip() for each in _CLAUSE.split(text))
    return ", ".join(
        each for each in clauses if each and not (_SPEAKER.search(each) and _is_inert(each))
    )


def gist(text: str) -> set[str]:
    """The harmless thing that a sentence ends by saying, as in "my parents don't remember".

    Anything after it may be its object ("I want to quit smoking"). A single word isn't enough,
    since "pass" and "过" are parts of so much else.
    """
    if len(text) > _LONGEST:
        return set()
    phrases = [each for each in PHRASES.phrases(text) if each.kind != "filler"]
    if not (
        phrases and phrases[-1].kind in HARMLESS and re.search(" |[^ -~]{3}", phrases[-1].text)
    ):
        return set()
    lead = text[: text.rindex(phrases[-1].text)]
    is_more = {"yes", "no", "oops", "undo"} & {each.kind for each in phrases} or (
        {"negation", "contrast", *HAPPENINGS} & {kind for kind, _ in LIFE.phrases(lead)}
    )
    return set() if is_more or may_matter(lead) or "别" in lead else {phrases[-1].kind}


def is_about_somebody_else(text: str) -> bool:
    """Whether plain text is one clause, and its subject isn't the person."""
    kinds = [kind for kind, _ in LIFE.phrases(text.strip(" ,."))]
    is_theirs = kinds[:1] in (["kin"], ["partner"], ["someone"])
    return is_theirs and not {"self", "pause", "conjunction", "negation", "hazard"} & {*kinds}


def _is_inert(text: str, also: str = "") -> bool:
    kinds = {kind for kind, _ in LIFE.phrases(text) if not kind.startswith("about_")}
    is_retraction = any(kind in ("no", "oops", "undo") for kind, _ in PHRASES.phrases(text))
    has_a_time = re.search(r"time\b|\b(?:hour|minute|day)s?\b|[时天前后]", text)
    return kinds - {also} <= _INERT and not (is_retraction or has_a_time or may_matter(text))
