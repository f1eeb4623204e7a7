"""The posterior as a person is shown it."""

from collections.abc import Callable, Iterator, Sequence

from attrs import frozen

from statekeel.rectification.inference import Inference, Span


@frozen
class Card:
    """Adjacent survivors that nothing tells apart. Any of them can be adopted."""

    first: int
    last: int
    minute: int
    """The one to suggest: the middle one of the heaviest, or the earlier of two."""
    share: int
    """A whole percentage of the posterior."""


def cards(inference: Inference) -> tuple[Card, ...]:
    """In order of time."""
    masks = [answer.yes for answer in inference.answered_probes if answer.moves_weight]
    spans = list(
        runs(inference, lambda m: (inference.candidates[m].signature, [yes[m] for yes in masks]))
    )
    return tuple(
        Card(span.first, span.last, _suggestion(inference, span), share)
        for span, share in zip(spans, shares([weigh(inference, s) for s in spans]), strict=True)
    )


def runs(inference: Inference, feature: Callable[[int], object]) -> Iterator[Span]:
    """The longest stretches of adjacent survivors whose `feature` is the same."""
    first, *others = inference.survivors()
    last, shared = first, feature(first)
    for minute in others:
        own = feature(minute)
        if minute != last + 1 or own != shared:
            yield Span(first, last)
            first, shared = minute, own
        last = minute
    yield Span(first, last)


def weigh(inference: Inference, span: Span) -> int:
    return sum(inference.posterior[span.first : span.last + 1])


def shares(weights: Sequence[int]) -> list[int]:
    """Percentages that sum to 100, by largest remainder. Of equal remainders, the first wins."""
    total = sum(weights)
    whole = [100 * weight // total for weight in weights]
    by_remainder = sorted(range(len(weights)), key=lambda index: -(100 * weights[index] % total))
    for index in by_remainder[: 100 - sum(whole)]:
        whole[index] += 1
    return whole


def _suggestion(inference: Inference, span: Span) -> int:
    weights = {m: inference.posterior[m] for m in range(span.first, span.last + 1)}
    top = max(weights.values())
    heaviest = [minute for minute, weight in weights.items() if weight == top]
    return heaviest[(len(heaviest) - 1) // 2]
