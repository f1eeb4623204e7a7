"""Machines, their streams and their counterexamples in a browser. It never writes to a store."""

import os
from collections.abc import Awaitable, Callable, Iterable
from typing import TYPE_CHECKING

from statekeel.extras import needing_extra
from statekeel.inspector.panels import Chart, Meter, Panel, Table, Views

if TYPE_CHECKING:
    from starlette.requests import Request
    from starlette.types import ASGIApp

    from statekeel.check.subjects import Checkable
    from statekeel.host import Database

__all__ = ["Chart", "Meter", "Panel", "Table", "Views", "app"]


def app(
    db: "Database | None",
    machines: "Iterable[Checkable]" = (),
    *,
    allow: "Callable[[Request], bool | Awaitable[bool]]",
    views: Views | None = None,
    trace: str | os.PathLike[str] | None = None,
) -> "ASGIApp":
    """The inspector as an ASGI app, to mount at any path.

    For the async host, pass `db.blocking`. `machines` may include systems, and the built-in
    machines needn't be named. `allow` is asked about every request, which is refused unless it
    returns `True`. `views` has a function for each class of state that has panels of its own.
    `trace` is a saved trace or simulation to show.

    Raises `InputError` if the trace can't be read, and `ImportError` without the extra `inspect`.
    """
    with needing_extra("inspect", "the inspector"):
        from statekeel.inspector.site import Site
        from statekeel.inspector.web import build

    return build(Site(db, machines, views or {}, os.fspath(trace) if trace else None), allow)
