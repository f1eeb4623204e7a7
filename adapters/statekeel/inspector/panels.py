"""What a machine's own view is made of. Panels hold plain values, so no view can write markup."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TypeAlias

from attrs import frozen


@frozen
class Table:
    """Rows of cells, each shown as its `str`, or as nothing if it is None."""

    title: str
    rows: Sequence[Sequence[object]]
    header: Sequence[str] = ()


@frozen
class Chart:
    """A bar for each label and value, from left to right. Those at `marked` indexes stand out."""

    title: str
    bars: Sequence[tuple[str, float]]
    marked: Sequence[int] = ()


@frozen
class Meter:
    """How much of `limit` is used."""

    title: str
    value: float
    limit: float


Panel: TypeAlias = Table | Chart | Meter

Views: TypeAlias = Mapping[type, Callable[..., Iterable[Panel]]]
"""For each class of state, a function that takes such a state and gives its panels."""
