"""Whether a message tells the agent that it was wrong. Precision comes first.

Code and quotations are set aside, and the rest is cut into clauses. A phrase of correction counts
only where the user *asserts* it: not in a question, a supposition, an instruction or a report of
other people's words, not negated, and not of the user's own mistake. Someone who asks for advice is
describing a trouble of their own, so there a verdict must also point at what the agent said.

Every pattern here and in `phrases` looks a bounded way from where it starts, or can't start again
within what it has scanned. So the time is linear in the text.
"""

import re
from collections.abc import Iterator
from typing import Final

from statekeel.evidence.attribution import MEMORY_ID
from statekeel.evidence.phrases import grammar
from statekeel.evidence.sentences import normalized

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


def is_correction(text: str) -> bool:
    return count_phrases(text) > 0


def count_phrases(text: str) -> int:
    """How many of the clauses of `text` assert a correction."""
    rules, text = grammar(), _plain(text)
    seeks_advice = rules.advice.search(text)

    def corrects(previous: str, clause: str) -> bool:
        bare, pair = clause.strip("§ "), f"{previous},{clause}"
        if rules.denial.fullmatch(bare) or rules.contrast.match(pair):
            return True
        if not rules.verdict.search(clause) or rules.excuse.search(clause):
            return False
        return not seeks_advice or bool(rules.pointer.search(clause))

    clauses = ["", *_asserted(text)]
    return sum(corrects(clauses[n - 1], clause) for n, clause in enumerate(clauses) if clause)


def _asserted(text: str) -> Iterator[str]:
    """Each clause without its opening fillers, or "" for one that the user doesn't assert."""
    rules, framed = grammar(), False
    for match in re.finditer(_CLAUSE, text):
        if not (clause := match[1].strip(" *")):
            continue
        end = match[2]
        clause = rules.filler.sub("", clause, 1) or clause
        asked = ("?" in end or rules.question.search(clause)) and not rules.reproach.search(clause)
        framed = framed or bool(rules.frame.search(clause))
        yield "" if asked or framed else clause
        # A supposition or a report governs the rest of its sentence.
        framed = framed and not re.search(r"[.!?;。\n]", end)


def _plain(text: str) -> str:
    """One spelling of `text`, with § in place of whatever it only mentions."""
    text = MEMORY_ID.sub("§", normalized(text))
    text = re.sub(_MENTIONED, "§", text)
    return re.sub(_PAUSE, ",", re.sub(r"[^\S\n]+", " ", text))
