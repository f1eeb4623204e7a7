"""The addresses, and what guards them. Each answers only GET, and none changes anything."""

import logging
import re
from collections.abc import Awaitable, Callable
from contextlib import suppress
from importlib.resources import files
from inspect import isawaitable
from typing import Final, TypeAlias
from urllib.parse import urlencode

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import QueryParams
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.routing import Route, Router
from starlette.types import ASGIApp

from statekeel.host.redaction import describe, storable
from statekeel.inspector.overview import listing, overview
from statekeel.inspector.rendering import compile_templates, link, render
from statekeel.inspector.simulations import Simulation
from statekeel.inspector.site import NotFound, Site
from statekeel.inspector.steps import page_around
from statekeel.inspector.streams import head_of, pulse, stream_page
from statekeel.inspector.trying import Origin, Replaying, Trying
from statekeel.store import Busy, InvalidValue, StoreError
from statekeel.store.interface import check_name

Allow: TypeAlias = Callable[[Request], bool | Awaitable[bool]]
_Page: TypeAlias = Callable[[Site, QueryParams], Response]

_HEADERS: Final = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; "
        "img-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",  # An address may hold the token, and a stream's name.
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_FILES: Final = {"style.css": "text/css", "page.js": "text/javascript", "icon.svg": "image/svg+xml"}

_logger: Final = logging.getLogger("statekeel.inspector")


def build(site: Site, allow: Allow) -> ASGIApp:
    def route(path: str, page: _Page) -> Route:
        async def endpoint(request: Request) -> Response:
            verdict = allow(request)
            if (await verdict if isawaitable(verdict) else verdict) is True:
                response = await run_in_threadpool(_answer, site, page, request.query_params)
            else:
                response = PlainTextResponse("Forbidden", 403)
            response.headers.update(_HEADERS)
            return response

        return Route(f"/{path}", endpoint)

    compile_templates()
    pages: dict[str, _Page] = {
        "": lambda site, query: _html(site, "overview", overview(site)),
        "streams": _streams,
        "stream": _stream,
        "pulse": _pulse,
        "try": _try,
        "trace": _trace,
        "save": _save,
        **{name: _file(name, kind) for name, kind in _FILES.items()},
    }
    return Router([route(path, page) for path, page in pages.items()], redirect_slashes=False)


def _answer(site: Site, page: _Page, query: QueryParams) -> Response:
    try:
        return page(site, query)
    except Replaying as progress:
        return _html(site, "replaying", {"progress": progress}, 202)
    except NotFound as error:
        status, message = 404, str(error)
    except InvalidValue as error:
        status, message = 400, f"That can't be shown: {error}."
    except Exception as error:
        if not isinstance(error, StoreError):  # It may be a bug in a machine, or in this package.
            _logger.exception("a page failed")
        status, message = 503 if isinstance(error, Busy) else 500, storable(describe(error))
    return _html(site, "error", {"message": message}, status)


def _html(site: Site, template: str, context: dict[str, object], status: int = 200) -> Response:
    return HTMLResponse(render(template, {"site": site, **context}), status)


def _file(name: str, kind: str) -> _Page:
    content = files("statekeel.inspector").joinpath("static", name).read_bytes()
    return lambda site, query: Response(content, media_type=kind)


def _streams(site: Site, query: QueryParams) -> Response:
    phase, prefix, after = (_name(query, key, "") for key in ("phase", "q", "after"))
    return _html(site, "streams", listing(site, _machine(query), phase, prefix, after))


def _stream(site: Site, query: QueryParams) -> Response:
    page = stream_page(site, _machine(query), _name(query, "stream"), _number(query, "at"))
    return _html(site, "stream", page)


def _pulse(site: Site, query: QueryParams) -> Response:
    return PlainTextResponse(pulse(head_of(site, _machine(query), _name(query, "stream"))))


def _try(site: Site, query: QueryParams) -> Response:
    # A form sends the address that it is on as one field, since it would alter some names.
    trying, here = _trying(site, QueryParams(query["here"]) if "here" in query else query)
    name = "try" if here.get("machine") else "trace"
    typed, error = query.get("command"), ""
    try:
        if (number := _number(query, "offer")) is not None:
            trying.choose(number)
        elif typed is not None:
            trying.type(typed)
        if number is not None or typed is not None:
            return RedirectResponse(link(name, **{**here, "path": trying.path}), 303)
    except (InvalidValue, ValueError) as refusal:
        error = str(refusal)
    address = urlencode({**here, "at": trying.at})
    page = {
        **trying.page(lambda number: link(name, **here, at=number)),
        "here": here,
        "address": address,
        "typed": typed,
        "error": error,
    }
    return _html(site, "try", page, 400 if error else 200)


def _trace(site: Site, query: QueryParams) -> Response:
    if not isinstance(saved := site.saved, Simulation):
        return _try(site, query)
    last, at = len(saved.steps) - 1, _number(query, "at")
    if (at := last if at is None else at) > last:
        raise NotFound(f"There is no step {at}.")
    rows = [(n, saved.steps[n], link("trace", at=n)) for n in page_around(at, last)]
    page = {"saved": saved, "rows": rows, "step": saved.steps[at], "last": last}
    return _html(site, "simulation", page)


def _save(site: Site, query: QueryParams) -> Response:
    trying = None
    while trying is None:  # A download can't show its progress.
        with suppress(Replaying):
            trying, _ = _trying(site, query)
    saving = {
        "Content-Disposition": f'attachment; filename="{trying.tree.player.subject.name}.jsonl"'
    }
    return Response(trying.trace(), headers=saving, media_type="application/jsonl")


def _trying(site: Site, query: QueryParams) -> tuple[Trying, dict[str, object]]:
    """What the address has tried, and its fields but for the step that it is at."""
    machine, stream = _name(query, "machine", ""), _name(query, "stream", "")
    origin = Origin(machine, stream, _number(query, "version") or 0) if machine else Origin()
    here = {key: query[key] for key in (*Origin._fields, "path") if key in query}
    return Trying(site, origin, query.get("path", ""), _number(query, "at")), {**here}


def _machine(query: QueryParams) -> str:
    if not (name := _name(query, "machine")).isprintable():
        raise InvalidValue("a machine's name is printable text")
    return name


def _name(query: QueryParams, key: str, default: str | None = None) -> str:
    if not query.get(key) and default is not None:
        return default
    check_name(name := query.get(key, ""), f"the {key} in the address")
    if key == "phase" and not name.isprintable():
        raise InvalidValue("a phase's name is printable text")
    return name


def _number(query: QueryParams, key: str) -> int | None:
    if text := query.get(key):
        if not re.fullmatch(r"[0-9]{1,15}", text):
            raise InvalidValue(f"`{key}` in the address must be a whole number")
        return int(text)
    return None
