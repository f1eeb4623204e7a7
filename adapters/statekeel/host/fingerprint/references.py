"""The globals that a function's code names, found by reading its bytecode."""

import builtins
import dis
from collections.abc import Iterator, Mapping
from importlib.util import find_spec
from types import CodeType, ModuleType
from typing import Final

from statekeel.host.fingerprint.libraries import Opaque, identity, is_library

_LOADS: Final = ("LOAD_GLOBAL", "LOAD_NAME", "LOAD_FROM_DICT_OR_GLOBALS")
_LOOKUPS: Final = ("LOAD_ATTR", "LOAD_METHOD")
# Each of these attributes leads to code that no name does.
_BACK_DOORS: Final = frozenset({"__globals__", "__subclasses__", "f_globals"})


def references(code: CodeType, scope: Mapping[str, object]) -> Iterator[object]:
    """Each global that `code` uses. Raises `Opaque` if it may use others.

    For `rules.limit` that is the limit alone. A module that is used in any other way, as by
    `getattr(rules, name)`, is given whole.
    """
    if doors := _BACK_DOORS.intersection(code.co_names):
        raise Opaque(min(doors))
    steps = [each for each in dis.get_instructions(code) if each.opname != "EXTENDED_ARG"]
    for index, step in enumerate(steps):
        if step.opname == "IMPORT_NAME":
            yield _imported(step.argval, steps[index - 2].argval, code)
        elif step.opname in _LOADS:
            value = scope.get(step.argval, vars(builtins).get(step.argval))
            while isinstance(value, ModuleType) and (after := steps[index + 1]).opname in _LOOKUPS:
                if after.argval not in vars(value):
                    break
                value, index = vars(value)[after.argval], index + 1
            yield value
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from references(constant, scope)


def _imported(module: str, level: int, code: CodeType) -> object:
    """Importing a user's module here would run code that the program may never have meant to."""
    spec = None if level else find_spec(module.partition(".")[0])
    if not (spec and is_library(module, spec.origin)):
        raise Opaque(f"an import of {'.' * level}{module} inside a function")
    return tuple(identity(module, name) for name in ("", *code.co_names))
