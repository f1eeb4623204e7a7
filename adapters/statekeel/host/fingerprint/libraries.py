"""The code that a fingerprint knows by its name and version, and doesn't look into."""

import os
import sys
from decimal import getcontext
from importlib import import_module
from typing import Final

# What these give follows from their arguments. A clock, randomness and logging are among them
# because a rule that depended on those couldn't be replayed at all.
_PURE: Final = frozenset(
    """abc array base64 binascii bisect builtins calendar cmath collections contextlib copy copyreg
    dataclasses datetime decimal difflib enum fnmatch fractions functools graphlib hashlib heapq
    hmac html ipaddress itertools json keyword logging math numbers operator pprint random re
    reprlib secrets shlex statistics string struct textwrap time types typing unicodedata uuid
    warnings zlib zoneinfo blake2 md5 sha1 sha2 sha256 sha3 sha512 sre""".split()  # noqa: SIM905
)
_PURE_PARTS: Final = frozenset({"urllib.parse"})
# Their insides can't be seen through, and values are often made with them.
_PACKAGES: Final = frozenset(
    {"annotated_types", "attr", "attrs", "msgspec", "numpy", "pydantic", "pydantic_core"}
    | {"typing_extensions"}
)
# The few of their functions that reach code or data which the caller doesn't name.
_IMPURE: Final = frozenset(
    {"__import__", "eval", "exec", "globals", "input", "open"}
    | {"fromfile", "fromregex", "genfromtxt", "load", "loadtxt", "memmap"}
)
_STANDARD_FOLDER: Final = os.path.dirname(os.__file__)


class Opaque(Exception):
    """Code reaches something that could change unseen. The message names it."""


def is_library(module: object, path: str | None = None) -> bool:
    """Whether a module's name is that of the standard library or of a known package.

    `path` is its file, for one that may not be imported yet.
    """
    package = str(module).partition(".")[0]
    if package not in sys.stdlib_module_names:
        return package in _PACKAGES
    path = path or getattr(sys.modules.get(package), "__file__", None) or ""
    # A user's own `calendar.py` hides the standard one.
    return not path.endswith(".py") or path.startswith(_STANDARD_FOLDER)


def identity(module: object, name: str = "") -> tuple[object, ...]:
    """What stands for a library's module, or for a name in it. Raises `Opaque` if it isn't pure."""
    package = str(module).partition(".")[0]
    is_pure = package.lstrip("_") in _PURE or package in _PACKAGES or module in _PURE_PARTS
    is_pure = is_pure or (package == "pathlib" and name.startswith("Pure"))
    if not (is_pure and is_library(module)) or name in _IMPURE:
        raise Opaque(f"{module}.{name}".rstrip("."))
    if package == "decimal":  # Its arithmetic follows settings that a program may have changed.
        return module, name, getcontext().prec, getcontext().rounding
    # The standard library's version is Python's, which is in every fingerprint.
    names = vars(import_module(package)) if package in _PACKAGES else {}
    return module, name, names.get("__version__", names.get("VERSION"))
