"""The inspector as a server of its own, which only its user can read."""

import secrets
import socket
import webbrowser
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile
from threading import Thread
from typing import Final

import uvicorn
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from statekeel.inspector.site import Site
from statekeel.inspector.trying import MAX_PATH_BYTES
from statekeel.inspector.web import build

_LOOPBACK: Final = "127.0.0.1"


def serve(site: Site, port: int, ready: Callable[[str], object]) -> None:
    """Serve until a signal. `ready` is given the address. With port 0, any free one is taken."""
    token = secrets.token_urlsafe(24)
    config = uvicorn.Config(
        _under(token, build(site, _is_addressed_to_loopback)),
        http="h11",
        h11_max_incomplete_event_size=2 * MAX_PATH_BYTES,
        ws="none",
        lifespan="off",
        proxy_headers=False,
        log_config=None,
        access_log=False,  # Addresses hold the token.
        timeout_graceful_shutdown=2,
    )
    with socket.create_server((_LOOPBACK, port)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        ready(f"http://{_LOOPBACK}:{listener.getsockname()[1]}/{token}/")
        uvicorn.Server(config).run([listener])


@contextmanager
def open_browser(url: str) -> Iterator[None]:
    """By way of a private file, since every user can read a program's arguments."""
    with NamedTemporaryFile("w", prefix="statekeel-", suffix=".html") as page:
        page.write(f'<meta http-equiv="refresh" content="0; url={url}">')
        page.flush()
        # A browser that runs in the terminal doesn't return until it is closed.
        Thread(target=webbrowser.open, args=[Path(page.name).as_uri()], daemon=True).start()
        yield


def _is_addressed_to_loopback(request: Request) -> bool:
    """Another site can point its own name at this computer, but can't change the Host header.

    The port isn't compared, since a tunnel may have another.
    """
    return request.headers.get("host", "").partition(":")[0] in (_LOOPBACK, "localhost")


def _under(token: str, app: ASGIApp) -> ASGIApp:
    root = f"/{token}"

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        if secrets.compare_digest(scope["raw_path"][: len(root) + 1], f"{root}/".encode()):
            await app({**scope, "root_path": root}, receive, send)
        else:
            refusal = PlainTextResponse(
                "Use the whole address that statekeel inspect printed.", 403
            )
            await refusal(scope, receive, send)

    return guarded
