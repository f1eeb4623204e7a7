"""Why a search may not have ended: the numbers and collections that were still growing."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Final

from statekeel.check.subjects.interface import C, N, Subject
from statekeel.core.values import fields, is_record

_SAMPLE: Final = 1_000


def growing(subject: Subject[N, C], nodes: Sequence[N]) -> list[str]:
    """The fields that come to be larger in the later `nodes` than in any of the first tenth."""
    early, late = (
        _largest(subject, each[:: len(each) // _SAMPLE + 1])
        for each in (nodes[: len(nodes) // 10 + 1], nodes[len(nodes) // 2 :])
    )
    return sorted(path for path, size in late.items() if size > early.get(path, size))


def _largest(subject: Subject[N, C], nodes: Iterable[N]) -> dict[str, float]:
    largest: dict[str, float] = {}
    for node in nodes:
        for name, state in subject.members(node):
            for path, size in _sizes(state, name):
                largest[path] = max(size, largest.get(path, 0))
    return largest


def _sizes(value: object, path: str) -> Iterator[tuple[str, float]]:
    kind: type = type(value)
    if isinstance(value, int | float) and kind is not bool:
        yield path, abs(value)
    elif isinstance(value, tuple | frozenset | Mapping):
        yield path, len(value)
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from _sizes(item, f"{path}[]")
    elif is_record(kind):
        for field in fields(kind):
            yield from _sizes(getattr(value, field.name), f"{path}.{field.name}")
