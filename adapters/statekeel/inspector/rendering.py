"""Pages from templates. All that a template prints is escaped, and has its control codes shown."""

from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Final
from urllib.parse import urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from statekeel.drivers.text import printable
from statekeel.host.jobs import why_set_aside
from statekeel.inspector import values
from statekeel.inspector.diagrams import columns, diagram_of
from statekeel.inspector.steps import lanes_of

_EPOCH: Final = datetime.fromtimestamp(0, UTC)


def render(template: str, context: dict[str, object]) -> str:
    return _ENVIRONMENT.get_template(f"{template}.html").render(context)


def compile_templates() -> None:
    """So that the first page doesn't wait for it."""
    for name in _ENVIRONMENT.list_templates():
        _ENVIRONMENT.get_template(name)


def link(page: str, **query: object) -> str:
    """Every page is at the same depth, so this holds wherever the inspector is mounted."""
    given = {name: value for name, value in query.items() if value not in (None, "")}
    return f"./{page}?{urlencode(given)}" if given else f"./{page}"


def _when(at_ms: int | None) -> str:
    if at_ms is None:
        return ""
    with suppress(OverflowError):
        return f"{_EPOCH + timedelta(milliseconds=at_ms):%Y-%m-%d %H:%M:%S} UTC"
    return f"{at_ms} ms"


def _number(value: float) -> str:
    return f"{value:,.0f}" if float(value).is_integer() or abs(value) >= 1_000 else f"{value:,.4g}"


def _shown(value: object) -> object:
    return value if isinstance(value, Markup) else printable(str(value))


_ENVIRONMENT: Final = Environment(
    loader=PackageLoader("statekeel.inspector"),
    autoescape=True,
    finalize=_shown,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_ENVIRONMENT.filters |= {"when": _when, "number": _number, "kind": lambda it: type(it).__name__}
_ENVIRONMENT.globals |= {
    "link": link,
    "columns": columns,
    "lanes_of": lanes_of,
    "diagram_of": diagram_of,
    "outline": values.outline,
    "changes": values.changes,
    "MAX_ITEMS": values.MAX_ITEMS,
    "why_set_aside": why_set_aside,
}
