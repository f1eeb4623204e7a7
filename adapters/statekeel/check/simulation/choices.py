"""The choices that make one run differ from another.

A search draws each from its seed, and keeps those that aren't the plainest. A replay looks them up
instead. Each is filed under the place where it was made, and not by its position among all the
others, so that a shrinker can take one away and the rest still mean the same.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from random import Random
from typing import NamedTuple


class Choice(NamedTuple):
    where: str
    visit: int
    """How many times the run had been there before."""
    what: str
    amount: int = 0
    """A time or an index. The lower, the plainer."""


class Choices:
    """Draws choices from the seed. With `fixed` it repeats those instead."""

    def __init__(self, seed: int, fixed: Iterable[Choice] | None) -> None:
        self.random, self.made = Random(seed * 3), list[Choice]()
        self._fixed = None if fixed is None else {each[:2]: each[2:] for each in fixed}
        self._visits: dict[str, int] = {}

    def make(self, where: str, draw: Callable[[], tuple[str, int] | None]) -> Choice | None:
        """None is the plainest choice, such as no fault."""
        visit = self._visits[where] = self._visits.get(where, -1) + 1
        chosen = draw() if self._fixed is None else self._fixed.get((where, visit))
        if chosen is None:
            return None
        self.made.append(choice := Choice(where, visit, *chosen))
        return choice

    def number(self, where: str, among: Sequence[int]) -> int:
        """One of those numbers, or 0."""

        def draw() -> tuple[str, int] | None:
            return ("pick", number) if (number := self.random.choice(among)) else None

        return choice.amount if (choice := self.make(where, draw)) else 0


def plainer(choices: Sequence[Choice]) -> Iterator[list[Choice]]:
    """Other choices that may show the same failure, with the boldest guesses first."""
    yield from ([] for _ in choices[:1])
    for what in dict.fromkeys(each.what for each in choices):
        yield [each for each in choices if each.what != what]
    size = len(choices) // 2
    while size:
        for start in range(0, len(choices), size):
            yield [*choices[:start], *choices[start + size :]]
        size //= 2
    for gone in choices:
        # Without a fault, the run may come to a place once less, as when it saves a retry.
        if any(each.where == gone.where and each.visit > gone.visit for each in choices):
            yield [_earlier(each, gone) for each in choices if each is not gone]
    for index, choice in enumerate(choices):
        others = [choice._replace(visit=visit) for visit in range(min(choice.visit, 4))]
        others += [choice._replace(amount=amount) for amount in _below(choice.amount)]
        yield from ([*choices[:index], other, *choices[index + 1 :]] for other in others)


def _earlier(choice: Choice, gone: Choice) -> Choice:
    is_later = choice.where == gone.where and choice.visit > gone.visit
    return choice._replace(visit=choice.visit - is_later)


def _below(amount: int) -> list[int]:
    """Round numbers that are nearer to 0."""
    size, sign = abs(amount), -1 if amount < 0 else 1
    unit = 10 ** (len(str(size)) - 1)
    sizes = [1, unit // 10, unit, size // unit * unit, (size // unit - 1) * unit]
    return [sign * each for each in dict.fromkeys(sizes) if 0 < each < size]
