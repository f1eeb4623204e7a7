"""The public API, as the manual lists it and as `api.txt` pins it."""

import inspect
from importlib import import_module
from pathlib import Path
from typing import get_args

PIN = Path(__file__).with_name("api.txt")
MODULES = {
    "core": "machines.md",
    "grade": "grade.md",
    "rectification": "rectification.md",
    "evidence": "evidence.md",
    "continuity": "continuity.md",
    "host": "host.md",
    "host.aio": "host.md",
    "worker": "work.md",
    "drivers": "host.md",
    "drivers.grade": "grading.md",
    "drivers.rectification": "rectifying.md",
    "drivers.rectification.chart": "rectifying.md",
    "drivers.rectification.conversation": "conversation.md",
    "drivers.evidence": "evidence.md",
    "drivers.continuity": "tasks.md",
    "store": "stores.md",
    "memory": "stores.md",
    "file": "stores.md",
    "check": "checking.md",
    "inspector": "inspector.md",
}
# Users are given these and never make one, so their constructors are free to change.
HANDED_OUT = {
    *(f"{host}.{name}" for host in ("host", "host.aio") for name in ("Database", "Repository")),
    "host.Batch",
    "worker.Problem",
    "worker.Summary",
    "drivers.evidence.Session",
    "drivers.continuity.Budget",
    "drivers.continuity.Task",
}


def public(name):
    module = import_module(f"statekeel.{name}")
    return {each: getattr(module, each) for each in sorted(module.__all__, key=str.lower)}


def table():
    lines = ["| `statekeel.` | Names |", "|---|---|"]
    for name, page in MODULES.items():
        found = public(name)
        listed = {kind for union in ("Command", "Event") for kind in get_args(found.get(union))}
        names = (f"`{n}`" for n, v in found.items() if not (isinstance(v, type) and v in listed))
        more = f", and [each command and event](spec/{name}.md#definition)" if listed else ""
        lines.append(f"| [`{name}`]({page}) | {', '.join(names)}{more} |")
    return "\n".join(lines) + "\n"


def _parameters(function):
    """Without annotations and defaults' values, whose text differs between Pythons."""
    signature = inspect.signature(function)
    bare = (
        each.replace(
            annotation=each.empty, default=each.empty if each.default is each.empty else ...
        )
        for each in signature.parameters.values()
        if each.name != "self"
    )
    return str(inspect.Signature(list(bare))).replace("=Ellipsis", "=")


def _describe(name, value):
    if not isinstance(value, type):
        yield name + (_parameters(value) if inspect.isfunction(value) else "")
        return
    if issubclass(value, tuple):
        yield name + _parameters(value)
    else:
        own = vars(value).get("__init__")
        # A protocol has an `__init__` of the typing module's.
        is_public = own and own.__module__ == value.__module__ and name not in HANDED_OUT
        yield name + (_parameters(own) if is_public else "")
    for member, each in sorted(vars(value).items()):
        if not member.startswith(("_", "test_")):
            if inspect.isfunction(each) or isinstance(each, staticmethod):
                yield f"{name}.{member}{_parameters(getattr(value, member))}"
            elif isinstance(each, property):
                yield f"{name}.{member}"


def pinned():
    described = (
        _describe(f"{m}.{name}", value) for m in MODULES for name, value in public(m).items()
    )
    return "".join(f"{line}\n" for lines in described for line in lines)
