"""Which memories a correction could be about, judged by the words that it shares with them.

A correction may name its *subject* ("the port is wrong"), give a *value* ("it's 8080"), or do
neither ("that's wrong"). A subject that no memory has rules them all out. A value doesn't, since
the right value is just what the wrong memory lacks.
"""

import re
from collections.abc import Mapping
from typing import Final

from statekeel.evidence.sentences import normalized
from statekeel.evidence.vocabulary import CLASS_OF

# The detector's words of conflict and of report. "The date is wrong" has a subject, though, and a
# single Chinese character is too often a part of another word.
_OF_CORRECTING: Final = sorted(
    (
        word
        for word, kind in CLASS_OF.items()
        if kind in ("WRONG", "OLD", "NO", "SAID", "RIGHT") and len(word) > 1 and word != "date"
    ),
    key=len,
    reverse=True,
)
# Grammar, and the words in which anything at all is corrected. The first that fits is taken, so
# contractions come before the words that they begin with.
_EMPTY_WORDS: Final = rf"""(?xa) \b(?:
    \w+n't|\w+'(?:re|ve|m|ll|d)|out.of.date|the[ ]case
    |{"|".join(filter(str.isascii, _OF_CORRECTING))}
    |a|an|the|this|that|these|those|it|its|there|here|one|i|me|my|we|us|our|you|your|he|she|they|user
    |is|are|was|were|be|been|am|do|does|did|has|have|had|can|should|will|get|got|use[sd]?|using
    |s|thats|youre|to|of|in|on|at|for|from|with|as|by|about|up
    |and|but|or|so|not|never|now|still|just|all|again|already|any[ ]?more|quite|earlier|yesterday
    |oh|u[hm]+|ugh|hm+|well|wait|sorry|please|thanks|actually|really|simply|totally|completely
    |what|way|(?:mis)?remember\w*|mean|answer|memory|notes?|info\w*|fix|try|update
    |(?:double.|re)?check|look|verify|redo|sure
    )\b
    | 不?(?:{"|".join(word for word in _OF_CORRECTING if not word.isascii())})
    | 不是|应该|已经|现在|刚才|其实|完全|根本|一下|这个|那个|这条|那条|这样|我们|用户|说[过法]|回事
    | 记忆|笔记|信息|回答|理解|更新|[搞弄记说写看]?[错反混][了啦]?
    | [你我的了是吧啊呀哦吗又也都在和这那不] | それ|その|情報|記憶|違|[\u3041-\u309f]
"""
_VALUE: Final = r"""(?x)
    (?:(?:\bit'?s|\bit[ ](?:(?:is|was)(?:n't)?|should[ ]be)|\bi[ ](?:said|meant)
         |(?<![^,.!?。])[ ]?not)(?![a-z])
      |(?<![^ ,.!?。])(?:应该|不|而|我说的)?是) [^,;.!?。\n]*
"""
_WORD: Final = r"[\u30a1-\u9fff]+|[^\W_\u30a1-\u9fff]+"


def could_be_about(message: str, texts: Mapping[str, str | None]) -> tuple[str, ...] | None:
    """Those of the memories in `texts` that `message` could be about, or None for any of them.

    A memory whose text is None can't be ruled out, unless the message matches another.
    """
    message = normalized(message)
    said = _words(message)
    shared = {memory: len(said & _held(text)) for memory, text in texts.items() if text}
    if most := max(shared.values(), default=0):
        return tuple(memory for memory, count in shared.items() if count == most)
    if not all(map(str.isdigit, _words(re.sub(_VALUE, " ", message)))):
        return tuple(memory for memory, text in texts.items() if text is None)
    if lengths := {len(word) for word in said if word.isdigit()}:
        # A number corrects a number, and most likely one of its own size.
        held = {m: set(map(len, re.findall(r"\d+", text or ""))) for m, text in texts.items()}
        fits = {m for m in held if held[m] & lengths} or {m for m in held if held[m]}
        return tuple(memory for memory, text in texts.items() if text is None or memory in fits)
    return None


def _held(text: str) -> set[str]:
    """A message's one-character word in Chinese may be part of a longer one in a memory."""
    text = normalized(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text)) + " " + normalized(text)
    return _words(text) | set(re.findall(r"[\u4e00-\u9fff]", text))


def _words(text: str) -> set[str]:
    """English words without their endings, and pairs of characters where there are no spaces."""
    words: set[str] = set()
    for word in re.findall(_WORD, re.sub(_EMPTY_WORDS, " ", text)):
        if "\u30a1" <= word <= "\ua000":
            words.update(word[at : at + 2] for at in range(len(word) - 1 or 1))
        else:
            words.add(re.sub(r"(?<=[a-z]{3})(?:ing|ed|es|e|s)$", "", word))
    return words
