"""The choice of a row on the card, or of an option."""

import re
from typing import Final

from statekeel.drivers.rectification.conversation import meanings as m
from statekeel.drivers.rectification.conversation.meanings import AskAgain, Meaning
from statekeel.drivers.rectification.conversation.reading import times
from statekeel.drivers.rectification.conversation.reading.numbers import (
    SMALL,
    SPELLED,
    SPELLED_ORDINAL,
    number,
)
from statekeel.drivers.rectification.conversation.reading.text import Lexicon, without_denials

# "这一段" and "那一个" only point, and count nothing.
_ROW: Final = re.compile(
    rf"(?:第|(?<![a-z0-9那这哪的]))(?:(?P<count>[0-9]{{1,9}}|{SPELLED_ORDINAL}|{SPELLED})"
    f"|(?P<han>{SMALL}))"
    r"(?:st|nd|rd|th)?(?: one|[个行项条号段])?(?![a-z0-9]|[:.][0-9])"
)
_ANY_ONE: Final = re.compile(r"\b(?:pick|choose|select|me) one\b|[选来要]一个")
_TIME: Final = re.compile(
    rf"(?:[上中下]午|[早晚]上|凌晨)?(?:{SMALL}|\b{SPELLED})"
    rf"(?:[-0-9:.点分半零 ]|{SMALL}|{SPELLED}|[ap]\.?m\b|in the [a-z]+|at night)*"
)
_WORDS: Final = Lexicon(
    {
        "best": """
            (likeliest|most (likely|probable)|best|highest|marked|top|recommended)( one)?
            (highest|biggest|best) (percentage|share|score|chance|probability|odds)
            you (recommend|suggest)|your (pick|choice)
            最有?可能|(可能性|概率|占比|百分比)?最[大高]|推荐|建议
        """,
        # These are all that may stand beside a choice. Any other word may turn it down.
        "plain": """
            [,.!]|i|id|im|ill|will|would|ok|lets|want|to|me|for|the|that|it|its|is|please|then|just
            take|go|going|with|pick|choose|use|adopt|select|like|prefer|do|give|keep|stick|think
            (looks?|sounds?|seems?|feels?|is|fits)( about| the)? (right|good|best|fine|closest)
            fits|works|makes (the most )?sense|row|option|number|time|stretch|guess|choice|your
            whatever|whichever|which|probably|definitely|say
            选择?|采[用纳]|感觉|觉得|看起来|应该|比较|[更最挺很]?(像|准|好|合适|靠谱|符合)|可以|不错
            [那这哪]一?[个段行]|时间|一[个段]|[我你就用要定按照听那是来吧啊了的]|还是
        """,
    }
)


def pick_in(text: str) -> list[Meaning]:
    """A row, by its number or as the likeliest; or a time."""
    text = re.sub(r"\b(the|that|which|whichever) one\b", r"\1", without_denials(text))
    if _ANY_ONE.search(text):
        return []
    if found := _ROW.search(text):
        beside = _kinds(f"{text[: found.start()]} {text[found.end() :]}")
        if beside <= {"plain"}:
            return [m.Pick(counted(found["count"] or found["han"]))]
    if _kinds(text) - {"plain"} == {"best"}:
        return [m.Pick(None)]
    found = _TIME.search(text)
    if not found or _kinds(f"{text[: found.start()]} {text[found.end() :]}") - {"plain"}:
        return []
    return [*filter(None, [times.picked_time(re.sub("(?<=[0-9]) one", "", found[0]))])]


def counted(text: str) -> int:
    """The number of something in a list, which starts at 1. Raises `AskAgain` for 0."""
    if not (value := number(text)):
        raise AskAgain("no_such_number")
    return value


def _kinds(text: str) -> set[str]:
    return {kind for kind, _ in _WORDS.phrases(text)}
