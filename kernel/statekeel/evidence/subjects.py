"""Which memories a correction could be about, judged by the words that it shares with them.

A correction may name its *subject* ("the port is wrong"), give a *value* ("it's 8080"), or do
neither ("that's wrong"). A subject that no memory has rules them all out. A value doesn't, since
the right value is just what the wrong memory lacks.
"""

import re
from collections.abc import Mapping
from typing import Final

from statekeel.evidence.sentences import normalized

# Grammar, and the words in which anything at all is corrected.
_EMPTY_WORDS: Final = r"""(?xa) \b(?:
    a|an|the|this|that|these|those|it|its|there|here|one|i|me|my|we|us|our|you|your|he|she|they|user
    |is|are|was|were|be|been|am|do|does|did|has|have|had|can|should|will|get|got|use[sd]?|using
    |\w+n't|\w+'(?:re|ve|m|ll|d)|s|thats|youre|to|of|in|on|at|for|from|with|as|by|about|up
    |and|but|or|so|no|nope|nah|not|never|now|still|just|all|again|already|any[ ]?more|longer|quite
    |oh|um+|hm+|well|wait|sorry|please|actually|really|simply|totally|completely|think|what|way
    |wrong|incorrect|mistaken?|outdated|out.of.date|obsolete|stale|old|false|right|correct(?:ion)?|true
    |mixed|backwards?|(?:mis)?remember\w*|said|say|told|meant?|answer|memory|note|info\w*|fix|try
    |(?:double.|re)?check|look|verify|redo|sure
    )\b
    | 不对|不是|应该|已经|现在|刚才|之前|过时|其实|完全|根本|一下|这个|那个|这条|那条|这样|我们|用户
    | 记忆|笔记|信息|回答|理解|[纠更]正|[搞弄记说写看]?[错反混][了啦]?
    | [你我的了是吧啊呀哦吗又也都在和这那不] | それ|その|情報|記憶|間?違|[\u3041-\u309f]
"""
_VALUE: Final = r"""(?x)
    (?:\bit'?s|\bit[ ](?:is|was|should[ ]be)|\bi[ ](?:said|meant)|(?<![^ ,.!?。])not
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
