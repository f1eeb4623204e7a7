"""The small faults that are planted. docs/mutation.md lists them."""

import ast
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager
from copy import copy
from functools import cached_property
from itertools import pairwise
from types import CodeType, FunctionType
from typing import Final, TypeAlias, TypeVar

from attrs import frozen

from statekeel.check.mutation.other_languages import OtherLanguage, port_mistakes
from statekeel.check.source.probes import probe_before
from statekeel.check.source.rewriting import FunctionSource, bound, definitions, swapped

T = TypeVar("T", bound=ast.AST)
Node: TypeAlias = ast.expr | ast.stmt

_PAIRS: Final = (
    *((ast.Lt, ast.LtE), (ast.Gt, ast.GtE), (ast.Eq, ast.NotEq)),
    *((ast.Is, ast.IsNot), (ast.In, ast.NotIn), (ast.Add, ast.Sub)),
    *((ast.Mult, ast.FloorDiv), (ast.BitOr, ast.BitAnd), (ast.LShift, ast.RShift)),
)
_OPERATORS: Final[Mapping[type, Callable[[], ast.AST]]] = {
    **{old: new for pair in _PAIRS for old, new in (pair, pair[::-1])},
    ast.Mod: ast.FloorDiv,
    ast.Div: ast.Mult,
}
_CALLS: Final = {"min": "max", "max": "min", "any": "all", "all": "any"}
_UNDONE: Final = ("sorted", "reversed", "set", "frozenset", "fromkeys")
_TIDYING: Final = ("strip", "lstrip", "rstrip", "lower", "upper", "casefold")
_is_word: Final = re.compile(r"[\w:-]+", re.ASCII).fullmatch
_WIDTH: Final = 70


@frozen(eq=False, slots=False)
class Fault:
    """One change to the source of some functions: `edits` has what takes each node's place."""

    definition: FunctionSource
    functions: list[FunctionType]
    edits: Mapping[Node, Node]
    change: str
    """The change, in words."""

    @property
    def node(self) -> Node:
        return next(iter(self.edits))

    @property
    def probe(self) -> int:
        """A step can be affected only if this probe fires in it."""
        return probe_before(self.definition, self.node)

    @property
    def names(self) -> set[str]:
        """The attributes that the changed line names."""
        nodes = ast.walk(self.definition.tree)
        line = self.node.lineno
        return {
            each.attr for each in nodes if isinstance(each, ast.Attribute) and each.lineno == line
        }

    def planted(self) -> AbstractContextManager[None]:
        return swapped((function, self._code) for function in self.functions)

    @cached_property
    def _code(self) -> CodeType:
        edits: dict[ast.AST, ast.AST] = {
            old: ast.fix_missing_locations(ast.copy_location(copy(new), old))
            for old, new in self.edits.items()
        }
        return bound(self.definition.compile(lambda old, new: edits.get(old, new)), OtherLanguage)


def faults_in(functions: Iterable[FunctionType]) -> list[Fault]:
    """In the order of the source."""
    faults = []
    for definition, group in definitions(functions).items():
        for node, parent, role in _nodes(definition.tree):
            for new in (*_changes(node, parent, role), *_renumbered(node, definition, group[0])):
                faults.append(Fault(definition, group, {node: new}, _told(node, new, parent)))
        for first, second in _guards_in_a_row(definition.tree):
            change = f"`{_text(second.test)}` is checked before `{_text(first.test)}`"
            faults.append(Fault(definition, group, {first: second, second: first}, change))
    return sorted(faults, key=lambda each: (each.definition.code.co_filename, each.node.lineno))


def port_faults_in(functions: Iterable[FunctionType]) -> list[Fault]:
    """The further mistakes that other languages invite."""
    return [
        Fault(definition, group, {node: new}, change)
        for definition, group in definitions(functions).items()
        for node, _, _ in _nodes(definition.tree)
        for new, change in port_mistakes(node)
    ]


def _nodes(parent: ast.AST) -> Iterator[tuple[Node, ast.AST, str]]:
    """Each part that is behaviour, with its parent and the name of its place there."""
    for role, value in ast.iter_fields(parent):
        for node in value if isinstance(value, list) else [value]:
            if isinstance(node, ast.AST) and not _is_left_out(node, parent, role):
                if isinstance(node, ast.expr | ast.stmt):
                    yield node, parent, role
                yield from _nodes(node)


def _is_left_out(node: ast.AST, parent: ast.AST, role: str) -> bool:
    """Types, assertions, logging, the wording of messages, and the names of what is due."""
    match node, parent:
        case ast.Assert() | ast.Expr(ast.Constant()) | ast.keyword("strict" | "message"), _:
            return True
        case ast.Expr(ast.Call(ast.Attribute(attr="debug" | "info" | "warning" | "error"))), _:
            return True
        case _, ast.Raise():
            return True
        case _, ast.Call(ast.Name("Rejected") | ast.Attribute(attr="Rejected"), [_, message]):
            return node is message
        case ast.Constant(), ast.Call(ast.Name(name) | ast.Attribute(attr=name), [key, *_]) if (
            name in ("Job", "Timer", "Send")
        ):
            return node is key
        case _, ast.Call(ast.Name("isinstance"), [_, kinds]):
            return node is kinds
    is_signature = isinstance(node, ast.arguments | ast.pattern)
    return is_signature or role in ("annotation", "returns", "decorator_list")


def _changes(node: Node, parent: ast.AST, role: str) -> Iterator[Node]:
    if role in ("test", "ifs", "guard"):
        yield ast.Constant(role != "test")
        if isinstance(parent, ast.IfExp):
            yield ast.Constant(True)
    match node:
        case ast.Compare(_, ops):
            for index, op in enumerate(ops):
                yield _with(node, ops=[*ops[:index], _OPERATORS[type(op)](), *ops[index + 1 :]])
        case ast.BoolOp(_, values):
            for rest in _each_dropped(values):
                yield _with(node, values=rest) if rest[1:] else rest[0]
        case ast.UnaryOp(ast.Not() | ast.USub(), operand) | ast.Call(ast.Name("abs"), [operand]):
            yield operand
        case ast.BinOp(left, ast.BitOr(), right):
            yield from (left, right)
        case ast.BinOp(op=op) | ast.AugAssign(op=op) if type(op) in _OPERATORS:
            yield _with(node, op=_OPERATORS[type(op)]())
        case ast.Constant(bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(int(value) | float(value)):
            yield ast.Constant(value + 1)
        case ast.Constant(str(value)) if _is_word(value) and not isinstance(parent, ast.JoinedStr):
            yield ast.Constant(f"{value}x")
        case ast.Subscript(whole, ast.Slice(lower, upper), ast.Load()):
            yield whole
            if isinstance(lower, ast.UnaryOp) and upper is None:  # The first few, not the last.
                yield _with(node, slice=ast.Slice(upper=lower.operand))
        case ast.Call(ast.Name(name)) if name in _CALLS:
            yield _with(node, func=ast.Name(_CALLS[name], ast.Load()))
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name), [items]) if name in _UNDONE:
            yield ast.Call(ast.Name("list", ast.Load()), [items], [])
        case ast.Call(ast.Attribute(text, name), []) if name in _TIDYING:
            yield text
    if isinstance(node, ast.Call):
        optional = [each for each in node.keywords if not _is_left_out(each, node, "")]
        for gone in optional:
            yield _with(node, keywords=[each for each in node.keywords if each is not gone])
    # Outside any branch or loop, the loss of an assignment would mostly give a NameError.
    is_branch = isinstance(node, ast.Assign) and not isinstance(parent, ast.FunctionDef)
    if is_branch or isinstance(node, ast.Expr | ast.AugAssign | ast.Continue | ast.Break):
        yield ast.Pass()


def _renumbered(node: Node, definition: FunctionSource, function: FunctionType) -> Iterator[Node]:
    """A named limit is changed where it is used, so a property still has the right one."""
    code = definition.code
    if (
        isinstance(node, ast.Name)
        and node.id not in code.co_varnames + code.co_cellvars + code.co_freevars
    ):
        named = function.__globals__.get(node.id)
        if type(named) is int and isinstance(node.ctx, ast.Load):
            yield ast.BinOp(node, ast.Add(), ast.Constant(1))


def _guards_in_a_row(tree: ast.AST) -> Iterator[tuple[ast.If, ast.If]]:
    for block in (getattr(node, "body", None) for node in ast.walk(tree)):
        for pair in pairwise(block if isinstance(block, list) else ()):
            match pair:
                case ast.If(_, [ast.Return()], []) as first, ast.If(
                    _, [ast.Return()], []
                ) as second:
                    yield first, second


def _each_dropped(items: list[T]) -> list[list[T]]:
    return [items[:index] + items[index + 1 :] for index in range(len(items))]


def _with(node: T, **fields: object) -> T:
    changed = copy(node)
    vars(changed).update(fields)
    return changed


def _told(old: Node, new: Node, parent: ast.AST) -> str:
    match old, new:
        case ast.Call(function, _, keywords), ast.Call(same, _, kept) if function is same:
            (gone,) = (each for each in keywords if each not in kept)
            return f"`{_text(function)}(...)` loses `{_text(gone)}`"
        case ast.BoolOp(_, values), _ if not isinstance(new, ast.Constant) or new in values:
            left = new.values if isinstance(new, ast.BoolOp) and new not in values else [new]
            lost = next(each for each in values if each not in left)
            return f"`{_text(old)}` loses `{_text(lost)}`"
        case _, ast.Pass():
            return f"`{_text(old)}` is left out"
    context = f" in `{_text(parent)}`" if isinstance(old, ast.Constant | ast.Name) else ""
    return f"`{_text(old)}` becomes `{_text(new)}`{context}"


def _text(node: ast.AST) -> str:
    text = ast.unparse(node).strip().partition("\n")[0]
    return text if len(text) <= _WIDTH else f"{text[: _WIDTH - 3]}..."
