"""The small changes that are made to the kernel. docs/testing.md lists them."""

import ast
import re
from collections import Counter
from copy import copy
from dataclasses import dataclass
from pathlib import Path

KERNEL = Path(__file__).parents[2] / "kernel/statekeel"

_PAIRS = (
    *((ast.Lt, ast.LtE), (ast.Gt, ast.GtE), (ast.Eq, ast.NotEq)),
    *((ast.Is, ast.IsNot), (ast.In, ast.NotIn), (ast.Add, ast.Sub)),
    *((ast.Mult, ast.FloorDiv), (ast.BitOr, ast.BitAnd), (ast.LShift, ast.RShift)),
)
_OPERATORS = {**dict(_PAIRS), **{b: a for a, b in _PAIRS}, ast.Mod: ast.FloorDiv, ast.Div: ast.Mult}
_CALLS = {"min": "max", "max": "min", "any": "all", "all": "any", "sorted": "list", "abs": "int"}
_is_word = re.compile(r"[\w:-]+", re.ASCII).fullmatch


@dataclass
class Mutant:
    name: str
    """It has no line number, so that it outlasts edits around it."""
    path: Path
    tree: ast.Module
    function: ast.FunctionDef | None
    """The outermost one whose body has the change. None if it takes effect on import."""
    lines: range
    place: tuple[ast.AST, str]
    old: ast.AST
    new: ast.AST

    @property
    def package(self):
        return self.path.relative_to(KERNEL).parts[0]

    @property
    def scope(self):
        return self.name.partition(": ")[0]

    def compile(self):
        """This spoils the tree, so it is for a child process."""
        parent, field = self.place
        new, held = ast.copy_location(self.new, self.old), getattr(parent, field)
        if isinstance(held, list):
            new = [new if each is self.old else each for each in held]
        setattr(parent, field, new)
        return compile(ast.fix_missing_locations(self.tree), self.path, "exec")


def sources():
    """A machine's model only says which commands the checkers try."""
    paths = sorted(KERNEL.rglob("[!_]*.py"))
    return [path for path in paths if path.name != "model.py" or path.parent.name == "core"]


def mutants_of(path, text):
    tree, seen = ast.parse(text), Counter()

    def visit(parent, names, function, statement):
        for field, node in _children(parent):
            inside = function or (
                parent if isinstance(parent, ast.FunctionDef) and field == "body" else None
            )
            first = node if isinstance(node, ast.stmt) else statement
            for new in _changes(node, parent, field, inside):
                scope = f"{path.relative_to(KERNEL)} {'.'.join(names or [_target(first)])}"
                name = f"{scope.strip()}: {_describe(node, new, parent)}"
                seen[name] += 1
                name += f" #{seen[name]}" if seen[name] > 1 else ""
                lines = range(first.lineno, node.end_lineno + 1)
                yield Mutant(name, path, tree, inside, lines, (parent, field), node, new)
            named = isinstance(node, ast.FunctionDef | ast.ClassDef)
            yield from visit(node, [*names, node.name] if named else names, inside, first)

    return list(visit(tree, [], None, None))


def _children(parent):
    for field, value in ast.iter_fields(parent):
        for node in value if isinstance(value, list) else [value]:
            if isinstance(node, ast.AST) and not _is_left_out(node, parent, field):
                yield field, node


def _is_left_out(node, parent, field):
    """Types, assertions and the wording of messages."""
    match node, parent:
        case ast.Assert(), _:
            return True
        case ast.Expr(ast.Constant()), _:
            return True
        case ast.AnnAssign(annotation=ast.Name("TypeAlias")), _:
            return True
        case ast.Subscript(ast.Name("Literal")) | ast.Call(ast.Name("TypeVar")), _:
            return True
        case ast.BinOp(op=ast.BitOr()), ast.Assign([ast.Name("Command" | "Event")]):
            return True
        case _, ast.Raise(ast.Call(ast.Name("DefinitionError" | "ValueError"))):
            return True
        case _, ast.Call(ast.Name("Rejected"), [_, message]):
            return node is message
    return field in ("annotation", "returns", "bases")


def _changes(node, parent, field, function):
    if field in ("test", "ifs"):
        yield ast.Constant(field == "ifs")
        if isinstance(parent, ast.IfExp):
            yield ast.Constant(True)
    match node:
        case ast.Compare(_, ops):
            for index, op in enumerate(ops):
                yield _with(node, ops=[*ops[:index], _OPERATORS[type(op)](), *ops[index + 1 :]])
        case ast.BoolOp(_, values):
            for rest in _each_dropped(values):
                yield _with(node, values=rest) if rest[1:] else rest[0]
        case ast.UnaryOp(ast.Not() | ast.USub(), operand):
            yield operand
        case ast.BinOp(left, ast.BitOr(), right):
            yield from (left, right)
        case ast.BinOp(op=op) | ast.AugAssign(op=op) if type(op) in _OPERATORS:
            yield _with(node, op=_OPERATORS[type(op)]())
        case ast.Constant(bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(int(value)):
            yield ast.Constant(value + 1)
        case ast.Constant(str(value)) if _is_word(value) and not isinstance(parent, ast.JoinedStr):
            yield ast.Constant(f"{value}x")
        case ast.Call(ast.Name(name)) if name in _CALLS:
            yield _with(node, func=ast.Name(_CALLS[name], ast.Load()), keywords=[])
    if isinstance(node, ast.Call):
        yield from (_with(node, keywords=rest) for rest in _each_dropped(node.keywords))
    if function and _can_go(node, parent):
        yield ast.Pass()


def _can_go(node, parent):
    if isinstance(node, ast.Assign):
        # Outside any branch or loop, its loss would mostly give a NameError, which shows nothing.
        return not isinstance(parent, ast.FunctionDef)
    return isinstance(node, ast.Expr | ast.AugAssign | ast.Delete | ast.Raise | ast.Continue)


def _each_dropped(items):
    return [items[:index] + items[index + 1 :] for index in range(len(items))]


def _with(node, **fields):
    changed = copy(node)
    vars(changed).update(fields)
    return changed


def _target(statement):
    match statement:
        case ast.Assign([target]) | ast.AnnAssign(target):
            return ast.unparse(target)
    return ""


def _describe(old, new, parent):
    if isinstance(old, ast.Call) and getattr(new, "func", None) is old.func:
        (gone,) = (each for each in old.keywords if each not in new.keywords)
        return f"{_text(old.func)}() without {_text(gone)}"
    if isinstance(old, ast.BoolOp) and not isinstance(new, ast.Constant):
        kept = [new] if new in old.values else new.values
        return f"without {_text(next(each for each in old.values if each not in kept))}"
    context = f" in {_text(parent)}" if isinstance(old, ast.Constant) else ""
    return f"{_text(old)} -> {_text(new)}{context}"


def _text(node):
    text = ast.unparse(node).partition("\n")[0]
    return text if len(text) <= 60 else f"{text[:57]}..."
