"""Variants of a function, compiled from its source and swapped in for a while.

A variant takes the place of the function's `__code__`. So every reference to the function sees it,
wherever that is kept, and nothing has to be imported again.
"""

import ast
import linecache
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Final, TypeAlias, TypeVar, cast

from attrs import frozen

T = TypeVar("T")

Change: TypeAlias = Callable[[ast.AST, ast.AST], ast.AST | list[ast.AST]]
"""Given a node and a copy whose parts are already changed, it gives what is to stand there."""

_HOOK: Final = "\0hook"
_originals: Final[dict[FunctionType, CodeType]] = {}
"""The code of each function that a variant is standing in for now."""


@frozen(eq=False)
class FunctionSource:
    """The source of a function. A lambda's is written as a `def` that returns its body."""

    code: CodeType
    tree: ast.FunctionDef

    def compile(self, change: Change) -> CodeType:
        """The function's code, with `change` applied to every node of its body."""
        code = self.code
        # The variant must take its closure just as the function does, whatever it still uses.
        shared = ", ".join(code.co_freevars)
        declaration = f"nonlocal {shared}" if shared else "pass"
        outer = ast.parse(f"def outer({shared}):\n def inner(): {declaration}")
        *_, inner = (each for each in ast.walk(outer) if isinstance(each, ast.FunctionDef))
        ast.copy_location(inner, self.tree)
        inner.name, inner.args = "<variant>", self.tree.args
        inner.body += _changed(self.tree.body, change)
        with warnings.catch_warnings(action="ignore"):
            module = compile(outer, code.co_filename, "exec", dont_inherit=True)
        compiled = next(each for each in _within(module) if each.co_name == inner.name)
        return compiled.replace(co_name=code.co_name, co_qualname=code.co_qualname)


def definitions(functions: Iterable[FunctionType]) -> dict[FunctionSource, list[FunctionType]]:
    """`functions` by their source. Those with none, or whose file has changed, are left out."""
    found: dict[FunctionSource, list[FunctionType]] = {}
    for function in functions:
        code = _originals.get(function, function.__code__)
        if definition := _definition(code, code.co_filename):
            found.setdefault(definition, []).append(function)
    return found


def hook(method: str, at: ast.AST, *arguments: ast.expr | str | int) -> ast.Call:
    """A call to a method of the object that `bound` supplies later."""
    owner, *given = (
        each if isinstance(each, ast.expr) else ast.copy_location(ast.Constant(each), at)
        for each in (_HOOK, *arguments)
    )
    function = ast.copy_location(ast.Attribute(owner, method, ast.Load()), at)
    return ast.copy_location(ast.Call(function, given, []), at)


def bound(code: CodeType, target: object) -> CodeType:
    """`code`, with its hooks calling `target`. As a constant, it needs no name in any module."""
    constants = (
        bound(each, target) if isinstance(each, CodeType) else target if each == _HOOK else each
        for each in code.co_consts
    )
    return code.replace(co_consts=tuple(constants))


@contextmanager
def swapped(variants: Iterable[tuple[FunctionType, CodeType]]) -> Iterator[None]:
    """Each function runs its variant until the block ends."""
    before = [(function, function.__code__, variant) for function, variant in variants]
    outermost = [function for function, _, _ in before if function not in _originals]
    for function, code, variant in before:
        _originals.setdefault(function, code)
        function.__code__ = variant
    try:
        yield
    finally:
        for function, code, _ in before:
            function.__code__ = code
        for function in outermost:
            _originals.pop(function, None)


def _changed(nodes: Iterable[T], change: Change) -> list[T]:
    results: list[object] = []
    for node in nodes:
        result = change(node, _copy(node, change)) if isinstance(node, ast.AST) else node
        results += result if isinstance(result, list) else [result]
    return cast("list[T]", results)


def _copy(node: ast.AST, change: Change) -> ast.AST:
    # A pattern must stay a literal, and a type is not behaviour.
    if not node._fields or isinstance(node, ast.pattern | ast.arguments):
        return node
    copy = type(node).__new__(type(node))
    vars(copy).update(vars(node))
    for name, value in vars(node).items():
        if isinstance(value, list):
            setattr(copy, name, _changed(value, change))
        elif isinstance(value, ast.AST) and name not in ("annotation", "returns"):
            setattr(copy, name, change(value, _copy(value, change)))
    return copy


@lru_cache(4096)
def _definition(code: CodeType, path: str) -> FunctionSource | None:
    codes, nodes = _parsed(path, "".join(linecache.getlines(path)))
    if code not in codes:
        return None
    candidates = nodes.get((code.co_name, code.co_firstlineno), [])
    # Several lambdas may share a line. The right one is the innermost that has all of the code.
    starts = [(line, start) for line, _, start, end in code.co_positions() if line and end]
    for node in reversed(candidates):
        if isinstance(node, ast.FunctionDef):
            # Within a class, Python renames `__private` names, and a variant wouldn't.
            is_mangled = any("__" in name.strip("_") for name in code.co_names if name[0] == "_")
            return None if is_mangled else FunctionSource(code, node)
        if all(start_of(node) <= (line, start or 0) <= end_of(node) for line, start in starts):
            body: list[ast.stmt] = [ast.copy_location(ast.Return(node.body), node.body)]
            tree = ast.FunctionDef(name=code.co_name, args=node.args, body=body, decorator_list=[])
            return FunctionSource(code, ast.copy_location(tree, node))
    return None


_Nodes: TypeAlias = dict[tuple[str, int], list[ast.FunctionDef | ast.Lambda]]


@lru_cache(256)
def _parsed(path: str, text: str) -> tuple[set[CodeType], _Nodes]:
    """All the code that a file's text compiles to, and its functions by name and first line."""
    nodes: _Nodes = {}
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text)
            codes = set(_within(compile(tree, path, "exec", dont_inherit=True)))
    except (SyntaxError, ValueError):
        return set(), nodes
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            first = min([node.lineno, *(each.lineno for each in node.decorator_list)])
            nodes.setdefault((node.name, first), []).append(node)
        elif isinstance(node, ast.Lambda):
            nodes.setdefault(("<lambda>", node.lineno), []).append(node)
    return codes, nodes


def start_of(node: ast.expr | ast.stmt) -> tuple[int, int]:
    return node.lineno, node.col_offset


def end_of(node: ast.expr | ast.stmt) -> tuple[int, int]:
    return node.end_lineno or 0, node.end_col_offset or 0


def _within(code: CodeType) -> Iterator[CodeType]:
    for each in code.co_consts:
        if isinstance(each, CodeType):
            yield each
            yield from _within(each)
