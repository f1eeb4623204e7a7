"""Taking any object apart into all that its behaviour depends on."""

import copyreg
import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from hashlib import sha256
from itertools import chain
from types import (
    BuiltinMethodType,
    ClassMethodDescriptorType,
    CodeType,
    FunctionType,
    GetSetDescriptorType,
    MappingProxyType,
    MemberDescriptorType,
    MethodDescriptorType,
    MethodType,
    MethodWrapperType,
    ModuleType,
    WrapperDescriptorType,
)
from typing import Final

import attrs

from statekeel.host.fingerprint.libraries import Opaque, identity, is_library
from statekeel.host.fingerprint.references import references

_COMPILED: Final = (MethodDescriptorType, WrapperDescriptorType, ClassMethodDescriptorType)
_IMMUTABLE_TYPE: Final = 1 << 8  # A flag that no class written in Python has.
# Names that begin so are Python's and libraries' own records about a class, a module or an object.
# They follow from what is looked at anyway, and many differ from one process to the next.
_BOOKKEEPING: Final = (
    *("__annotat", "__builtins__", "__cached__", "__file__", "__loader__", "__path__", "__spec__"),
    *("__attrs_attrs__", "__attrs_props__", "__dataclass_fields__", "__signature__"),
    *("__pydantic_core_schema__", "__pydantic_decorators__", "__pydantic_parent_namespace__"),
    *("__pydantic_serializer__", "__pydantic_setattr_handlers__", "__pydantic_validator__"),
    *("__classcell__", "__classdictcell__", "__doc__", "__msgspec_cache__"),
    *("__slotnames__", "__warningregistry__", "_abc_impl", "_attrs_cached_hash"),
)


class Inspector:
    def __init__(self) -> None:
        self._sources: dict[object, bytes] = {}

    def parts(self, value: object) -> Iterable[object]:
        """Raises if there is more to `value` than can be seen."""
        kind = type(value)
        match value:
            case list() if kind is list:
                return value
            case Mapping() if kind in (dict, MappingProxyType):
                return value.items()
            case set() | frozenset() if kind in (set, frozenset):
                return sorted(value, key=repr)
            case ModuleType() if is_library(value.__name__):
                return identity(value.__name__)
            case ModuleType():
                return self._source(vars(value)), *sorted(_named(vars(value)))
            case type() if is_library(value.__module__) and _is_where_it_says(value):
                return identity(value.__module__, value.__qualname__)
            case type():
                return self._class(value)
            case FunctionType():
                return self._function(value)
            case CodeType():
                arguments = value.co_argcount, value.co_kwonlyargcount, value.co_varnames
                body = value.co_code, value.co_exceptiontable, value.co_consts, value.co_names
                return *arguments, *body
        return _wrapped(value) or _instance(value)

    def _function(self, function: FunctionType) -> Iterator[object]:
        # Not `__module__`, which `functools.wraps` copies from another function.
        if is_library(module := function.__globals__.get("__name__")):
            yield identity(module, function.__code__.co_qualname)
            if isinstance(registry := vars(function).get("registry"), Mapping):
                yield registry  # The rest of a `singledispatch` function is a cache.
                return
        else:
            yield from (function.__code__, function.__name__, self._source(function.__globals__))
            yield from (function.__defaults__, function.__kwdefaults__, *_named(vars(function)))
            yield from references(function.__code__, function.__globals__)
        yield from (cell.cell_contents for cell in function.__closure__ or ())

    def _class(self, kind: type) -> Iterator[object]:
        yield from (kind.__qualname__, type(kind), kind.__bases__)
        yield self._source(getattr(sys.modules.get(kind.__module__), "__dict__", {}))
        for field in attrs.fields(kind) if attrs.has(kind) else ():
            yield field.name, field.default, field.converter, field.validator, field.eq_key
        for name, member in _named(vars(kind)):
            if isinstance(member, _COMPILED) and member.__objclass__ is kind:
                raise Opaque(f"the compiled class {kind.__name__}")
            # What attrs generates follows from the fields, and its `__hash__` differs by process.
            if isinstance(member, FunctionType) and member.__code__.co_filename.startswith(
                "<attrs"
            ):
                yield from (name, member.__globals__.get("cached_properties"))
            else:
                yield from (name, member)

    def _source(self, scope: Mapping[str, object]) -> bytes:
        """The digest of a module's file, as a second guard for whatever else it might do."""
        path = scope.get("__file__")
        if path not in self._sources and isinstance(path, str) and os.path.isfile(path):
            with open(path, "rb") as file:
                self._sources[path] = sha256(file.read()).digest()
        return self._sources.get(path, b"")


def _is_where_it_says(kind: type) -> bool:
    """`make_dataclass` and `type(...)` can leave a library's name on a user's class."""
    is_compiled = kind.__flags__ & _IMMUTABLE_TYPE
    return (
        bool(is_compiled) or getattr(sys.modules.get(kind.__module__), kind.__name__, None) is kind
    )


def _wrapped(value: object) -> tuple[object, ...]:
    """What is inside Python's own wrappers of functions; nothing, for any other object."""
    if not is_library(type(value).__module__):
        return ()
    match value:
        case MethodType() | staticmethod() | classmethod():
            return value.__func__, getattr(value, "__self__", None)
        case BuiltinMethodType() if isinstance(value.__self__, ModuleType | None):
            return identity(value.__module__ or "builtins", value.__qualname__)
        case BuiltinMethodType() | MethodWrapperType():
            return value.__name__, value.__self__
        case property():
            return value.fget, value.fset
        case cached_property():
            return (value.func,)
    if isinstance(value, (*_COMPILED, MemberDescriptorType, GetSetDescriptorType)):
        return value.__name__, value.__objclass__
    is_cache = type(value).__name__ == "_lru_cache_wrapper"
    return (vars(value)["__wrapped__"],) if is_cache else ()


def _instance(value: object) -> Iterator[object]:
    kind = type(value)
    if is_library(kind.__module__) and _is_where_it_says(kind):
        yield identity(kind.__module__, kind.__qualname__)
    else:
        yield from (kind, *chain.from_iterable(_attributes(value)))
        if not any(is_library(base.__module__) for base in kind.__mro__[1:-1]):
            return
    # A library's class hands all that it keeps, such as an array's items, to pickle. One that
    # can't, such as a generator, raises.
    reduce = copyreg.dispatch_table.get(kind)
    recipe = reduce(value) if reduce else value.__reduce_ex__(4)
    if not isinstance(recipe, str):
        yield from (tuple(part) if isinstance(part, Iterator) else part for part in recipe)
    elif kind.__module__ in ("typing", "typing_extensions"):
        yield recipe
    else:
        # Older NumPy's ufuncs don't name their module, and other packages make ufuncs too.
        is_beside_its_class = getattr(sys.modules.get(kind.__module__), recipe, None) is value
        module = kind.__module__ if is_beside_its_class else "?"
        yield identity(getattr(value, "__module__", module), recipe)


def _attributes(value: object) -> Iterator[tuple[str, object]]:
    """All that an object holds, but for its cached properties, which may not be computed yet."""
    found, cached = dict(getattr(value, "__dict__", {})), set[str]()
    for base in type(value).__mro__:
        # attrs keeps a slotted class's cached properties in the globals of its `__getattr__`.
        lookup = getattr(vars(base).get("__getattr__"), "__globals__", {})
        cached.update(lookup.get("cached_properties", ()))
        for name, member in vars(base).items():
            if isinstance(member, cached_property):
                cached.add(name)
            elif isinstance(member, MemberDescriptorType):
                with suppress(AttributeError):
                    found[name] = member.__get__(value)
    return (pair for pair in _named(found) if pair[0] not in cached)


def _named(scope: Mapping[str, object]) -> list[tuple[str, object]]:
    return [pair for pair in scope.items() if not pair[0].startswith(_BOOKKEEPING)]
