import ast
import importlib.util
import subprocess
import sys
from pathlib import Path

PURE = {
    *("abc", "attrs", "collections", "enum", "functools", "hashlib", "operator", "re"),
    *("statekeel", "types", "typing", "unicodedata"),
}


def test_the_kernel_imports_only_pure_modules_and_calls_no_built_in_that_does_io():
    # The import contracts name what is forbidden. This closes the list of what is allowed.
    sources = (Path(__file__).parents[2] / "kernel").rglob("*.py")
    nodes = [node for path in sources for node in ast.walk(ast.parse(path.read_text()))]
    imported = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    imported |= {each.name for node in nodes if isinstance(node, ast.Import) for each in node.names}
    assert {name.partition(".")[0] for name in imported} == PURE
    called = {getattr(node.func, "id", None) for node in nodes if isinstance(node, ast.Call)}
    assert not called & {"open", "print", "input", "hash", "id", "__import__", "eval", "exec"}


def test_the_source_roots_are_not_packages_of_the_distribution():
    assert importlib.util.find_spec("statekeel").origin is None
    words = [sys.executable, "-I", "-c", "import statekeel.grade; import kernel"]
    assert (
        "No module named 'kernel'" in subprocess.run(words, capture_output=True, text=True).stderr
    )
