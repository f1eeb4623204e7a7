"""The types that states, commands and events may be made of.

They are the ones that are immutable, and that JSON and every other language hold exactly.
"""

from enum import Enum
from types import NoneType, UnionType
from typing import Final, Literal, NewType, Union, get_args, get_origin, get_type_hints

import attrs

from statekeel.core.errors import DefinitionError

MAX_INT: Final = 2**53 - 1
"""The largest integer that JavaScript holds exactly."""

_SCALARS: Final = (int, str, bool, NoneType)


def alternatives(annotation: object) -> tuple[object, ...]:
    """The members of a union, or else the annotation alone."""
    return get_args(annotation) if get_origin(annotation) in (Union, UnionType) else (annotation,)


def choices(annotation: object) -> tuple[object, ...]:
    """The values of a `Literal` or an enum; none for any other annotation."""
    if isinstance(annotation, type) and issubclass(annotation, Enum):
        return tuple(member.value for member in annotation)
    return get_args(annotation) if get_origin(annotation) is Literal else ()


def records(*roots: type) -> dict[type, dict[str, object]]:
    """The field types of `roots` and of every record within them, innermost first."""
    found: dict[type, dict[str, object]] = {}

    def visit(annotation: object, where: str, within: tuple[type, ...]) -> None:
        if isinstance(annotation, NewType):
            visit(annotation.__supertype__, where, within)
        elif get_origin(annotation) in (Union, UnionType, tuple):
            for part in get_args(annotation):
                if part is not ...:
                    visit(part, where, within)
        elif isinstance(annotation, type) and attrs.has(annotation):
            if annotation in within:
                raise DefinitionError(f"{where} is recursive, so its nesting has no limit")
            if annotation not in found:
                fields = _fields(annotation)
                for name, kind in fields.items():
                    visit(kind, f"{annotation.__name__}.{name}", (*within, annotation))
                found[annotation] = fields
        elif annotation not in _SCALARS and not _is_choice(annotation):
            raise DefinitionError(
                f"{where} holds {annotation!r}: use int, str, bool, None, a Literal, an enum, "
                "tuple[..., ...], a frozen attrs class, or a union of these"
            )

    for root in roots:
        if not attrs.has(root):
            raise DefinitionError(f"{root.__name__} must be an @attrs.frozen class")
        visit(root, root.__name__, ())
    return found


def _is_choice(annotation: object) -> bool:
    return {type(value) for value in choices(annotation)} in ({str}, {int})


def _fields(record: type[attrs.AttrsInstance]) -> dict[str, object]:
    if not attrs.inspect(record).is_frozen:
        raise DefinitionError(f"{record.__name__} must be an @attrs.frozen class")
    hints = get_type_hints(record)
    for field in attrs.fields(record):
        if not field.eq or record.__eq__ is object.__eq__:
            raise DefinitionError(f"{record.__name__}.{field.name} must count in comparisons (eq)")
        if not field.init or field.name not in hints:
            raise DefinitionError(
                f"{record.__name__}.{field.name} must be an annotated argument of __init__"
            )
    return {field.name: hints[field.name] for field in attrs.fields(record)}
