"""Which branches of some functions have run. Each is rewritten to add its number to a set."""

import ast
from collections.abc import Hashable, Iterable, Iterator, Set
from contextlib import AbstractContextManager
from functools import lru_cache
from itertools import count, pairwise
from types import CodeType, FunctionType
from typing import Final, NamedTuple

from statekeel.check.source.rewriting import (
    FunctionSource,
    bound,
    definitions,
    end_of,
    hook,
    start_of,
    swapped,
)

_numbers: Final = count()


class Marks(set[Hashable]):
    """A set that can be a constant in compiled code, which has to be hashable."""

    def __hash__(self) -> int:  # type: ignore[override]
        return id(self)


class BranchProbe(NamedTuple):
    """It fires just before `node` runs, and so before all else up to `end` in the same block."""

    number: int
    node: ast.expr | ast.stmt
    end: tuple[int, int]


class Probes:
    """Probes in `functions`, which add to `marks` while they are `on`."""

    def __init__(self, functions: Iterable[FunctionType], marks: Marks) -> None:
        self.marks, self.functions = marks, definitions(functions)
        self._unfinished = {each: {p.number for p in probes_of(each)} for each in self.functions}
        variants = {each: bound(_probed(each), marks) for each in self.functions}
        groups = self.functions.items()
        self._variants = [(function, variants[key]) for key, group in groups for function in group]

    def on(self) -> AbstractContextManager[None]:
        return swapped(self._variants)

    def retire(self) -> None:
        """Let each function whose probes have all fired run at full speed again."""
        for definition, numbers in list(self._unfinished.items()):
            if numbers <= self.marks:
                del self._unfinished[definition]
                for function in self.functions[definition]:
                    function.__code__ = definition.code


@lru_cache(4096)
def probes_of(definition: FunctionSource) -> list[BranchProbe]:
    branches = (branch for node in ast.walk(definition.tree) for branch in _branches(node))
    return [BranchProbe(next(_numbers), node, end) for node, end in branches]


def probe_before(definition: FunctionSource, node: ast.expr | ast.stmt) -> int:
    """The number of the nearest probe that must fire if `node` is to run."""
    around = (p for p in probes_of(definition) if start_of(p.node) <= start_of(node))
    return max((start_of(p.node), p.number) for p in around if end_of(node) <= p.end)[1]


def unevaluated(function: FunctionType, marks: Set[Hashable]) -> Iterator[str]:
    """The conditions in a property that never ran, although the property did."""
    for definition in definitions([function]):
        probes, skip_to = probes_of(definition), (0, 0)
        for probe in sorted(probes, key=lambda probe: start_of(probe.node)):
            node = probe.node
            if probes[0].number not in marks or probe.number in marks or start_of(node) < skip_to:
                continue
            if condition := _condition(node):
                skip_to = probe.end
                yield f"`{ast.unparse(condition)}` (line {node.lineno})"


def _condition(node: ast.AST | None) -> ast.expr | None:
    """`return False` never runs in a sound machine, so only a real test is of interest."""
    match node:
        case ast.If(test):
            return test
        case ast.Return(ast.Tuple([answer, *_])) | ast.Return(answer):
            return _condition(answer)
        case ast.Constant() | ast.Name() | ast.Tuple() | ast.List() | ast.Dict():
            return None
        case ast.Call(ast.Name(name)) if name[0].isupper():  # A default, as in `gate or Gate()`.
            return None
    return node if isinstance(node, ast.expr) else None


def _branches(node: ast.AST) -> Iterator[tuple[ast.expr | ast.stmt, tuple[int, int]]]:
    """The parts of `node` that may or may not run when it does."""
    parts: list[ast.expr] = []
    match node:
        case ast.BoolOp(_, [_, *parts]) | ast.comprehension(ifs=parts):
            pass
        case ast.IfExp(_, then, otherwise):
            parts = [then, otherwise]
        case ast.GeneratorExp(item) | ast.ListComp(item) | ast.SetComp(item) | ast.Lambda(_, item):
            parts = [item]
        case ast.DictComp(key):
            parts = [key]
        case ast.stmt() | ast.match_case() | ast.ExceptHandler():
            for block in (getattr(node, name, []) for name in ("body", "orelse")):
                # A compound statement may return, so what follows it is a branch too.
                later = (b for a, b in pairwise(block) if {"body", "cases"} & {*a._fields})
                yield from ((each, end_of(block[-1])) for each in (*block[:1], *later))
    yield from ((part, end_of(part)) for part in parts if not isinstance(part, ast.Starred))


@lru_cache(4096)
def _probed(definition: FunctionSource) -> CodeType:
    numbers = {probe.node: probe.number for probe in probes_of(definition)}

    def probed(old: ast.AST, new: ast.AST) -> ast.AST | list[ast.AST]:
        if old not in numbers:
            return new
        mark = hook("add", old, numbers[old])
        if isinstance(new, ast.expr):  # `add` gives None, so the value is that of `new`.
            return ast.copy_location(ast.BoolOp(ast.Or(), [mark, new]), old)
        return [ast.copy_location(ast.Expr(mark), old), new]

    return definition.compile(probed)
