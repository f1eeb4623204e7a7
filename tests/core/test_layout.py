import ast
import importlib.util
import subprocess
import sys
from pathlib import Path

PURE = {
    *("abc", "attrs", "collections", "enum", "functools", "hashlib", "operator", "re"),
    *("itertools", "json", "statekeel", "types", "typing", "unicodedata"),
    *("bisect", "dataclasses", "datetime", "decimal", "fractions", "uuid"),
}


def kernel_nodes():
    sources = (Path(__file__).parents[2] / "kernel").rglob("*.py")
    return [node for path in sources for node in ast.walk(ast.parse(path.read_text()))]


def test_the_kernel_imports_only_pure_modules_and_calls_no_built_in_that_does_io():
    # The import contracts name what is forbidden. This closes the list of what is allowed.
    nodes = kernel_nodes()
    imported = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    imported |= {each.name for node in nodes if isinstance(node, ast.Import) for each in node.names}
    assert {name.partition(".")[0] for name in imported} == PURE
    # A hash differs between processes, so it may only go into another hash.
    hashing = [n for n in nodes if isinstance(n, ast.FunctionDef) and n.name == "__hash__"]
    allowed = {node for method in hashing for node in ast.walk(method)}
    calls = [node for node in nodes if isinstance(node, ast.Call) and node not in allowed]
    called = {getattr(node.func, "id", None) for node in calls}
    assert not called & {"open", "print", "input", "hash", "id", "__import__", "eval", "exec"}


def test_the_kernel_takes_only_types_from_the_modules_that_have_a_clock_or_randomness():
    nodes, modules = kernel_nodes(), ("datetime", "uuid", "decimal")
    whole = {each.name for node in nodes if isinstance(node, ast.Import) for each in node.names}
    assert whole.isdisjoint(modules)
    taken = [n for n in nodes if isinstance(n, ast.ImportFrom) and n.module in modules]
    names = {each.name for node in taken for each in node.names}
    assert names == {"date", "datetime", "timedelta", "UUID", "Decimal"}
    # The last three read the system's time zone.
    impure = {"now", "utcnow", "today", "fromtimestamp", "timestamp", "astimezone"}
    assert impure.isdisjoint(node.attr for node in nodes if isinstance(node, ast.Attribute))


def test_the_source_roots_are_not_packages_of_the_distribution():
    assert importlib.util.find_spec("statekeel").origin is None
    words = [sys.executable, "-I", "-c", "import statekeel.grade; import kernel"]
    assert (
        "No module named 'kernel'" in subprocess.run(words, capture_output=True, text=True).stderr
    )
