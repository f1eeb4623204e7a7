"""Whether a message tells the agent that it was wrong. Precision comes first.

Words like "wrong" and "no" prove little: people also use them to thank, to decline, to confess and
to complain about the rest of the world. What tells these apart is the company that the words keep,
and there are too many combinations to write down. So they are weighed.

1. `sentences` sets aside what the user only mentions: code, quotations, pasted errors, suppositions
   and other people's words.
2. What is left must have a word that conflicts with something, or speak of what the agent said.
3. Its *features* are its words, their classes, and which of those come together. Each has a weight,
   learned from labelled messages by logistic regression, and the sum must reach a threshold.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations, islice, pairwise, product
from typing import Final

from statekeel.evidence.sentences import Clause, clauses_of
from statekeel.evidence.vocabulary import CLASS_OF

_CONFLICT: Final = frozenset(("WRONG", "OLD", "CHANGED", "NO", "NOT", "BUT"))
# People correct before they go on to other things, and a long message says a little of everything.
_CLAUSES_READ: Final = 8
_WORDS_READ: Final = 40


def is_correction(text: str) -> bool:
    """Whether `text`, a user's message, corrects the agent."""
    return count_phrases(text) > 0


def count_phrases(text: str) -> int:
    """0 if `text` is no correction. Otherwise, how many of its clauses are one alone, or 1."""
    clauses = opening_of(text)
    if not _corrects(clauses):
        return 0
    return max(sum(_corrects([clause]) for clause in clauses), 1)


def opening_of(text: str) -> list[Clause]:
    """As much of a message as is weighed."""
    clauses = islice(clauses_of(text), _CLAUSES_READ)
    return [Clause(each.words[:_WORDS_READ], each.is_question) for each in clauses]


def may_correct(clauses: Sequence[Clause]) -> bool:
    """Whether a message is worth weighing. "It's 8080" only informs, however it scores."""
    classes = {kind for clause in clauses for kind in clause.classes}
    is_retort = len(clauses) > 1 and clauses[0].is_question
    return is_retort or not _CONFLICT.isdisjoint(classes) or classes >= {"YOU", "SAID"}


def features_of(clauses: Sequence[Clause]) -> set[str]:
    """What is weighed. Each feature is one word, with no space in it."""
    found = {f"clauses:{min(len(clauses), 4)}"}
    heads = [CLASS_OF.get(clause.words[0], clause.words[0]) for clause in clauses]
    found.update(f"{first},{second}" for first, second in pairwise(["^", *heads]))
    earlier: set[str] = set()
    for clause in clauses:
        found.update(_within(clause), (f"{a}>>{b}" for a, b in product(earlier, clause.classes)))
        found.update(f"^{heads[0]}>>{kind}" for kind in clause.classes)
        earlier.update(clause.classes)
    return found


def _within(clause: Clause) -> Iterator[str]:
    end = "?" if clause.is_question else "."
    kinds = [CLASS_OF.get(word, word) for word in clause.words]
    for words in (clause.words, kinds):
        yield from words
        yield from map("_".join, pairwise(["^", *words, end]))
    yield from map(">".join, combinations([*clause.classes, end], 2))
    yield from (f"{kind}/{min(len(kinds), 6)}{end}" for kind in clause.classes)


def _corrects(clauses: Sequence[Clause]) -> bool:
    if not may_correct(clauses):
        return False
    weights, threshold = _model()
    features = features_of(clauses)
    # That is the sum over the root of their number, so that length alone decides nothing.
    total = sum(weights.get(feature, 0) for feature in features)
    return total > 0 and total * total >= threshold * threshold * len(features)


@cache
def _model() -> tuple[dict[str, int], int]:
    """Read on first use, so that importing the machine stays quick."""
    from statekeel.evidence.weights import THRESHOLD, WEIGHTS

    lines = (line.split() for line in WEIGHTS.splitlines())
    return {each: int(weight) for weight, *features in lines for each in features}, THRESHOLD
