"""The approval machine behind HTTP.

From this folder, run `uvicorn service:app --timeout-graceful-shutdown 5`. Without that limit, a
server that is told to stop waits for every browser that is still listening to its events.
"""

import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Annotated

from fastapi import FastAPI, Header, HTTPException, Request, Response
from fastapi.responses import JSONResponse, StreamingResponse

from approval import MACHINE, Command, Event, Reply
from statekeel.core import Rejected
from statekeel.host import aio
from statekeel.store import Busy, Codec, HistoryChanged, InvalidValue, UnknownOutcome

CODEC = Codec(MACHINE)
MAX_BODY_BYTES = 65_536
QUIET_MS = 20_000

Replies = aio.Repository[Reply, Command, Event]


@asynccontextmanager
async def lifespan(app: FastAPI) -> AsyncIterator[dict[str, Replies]]:
    async with aio.connect(os.environ.get("STATEKEEL_STORE", "sqlite:///replies.db")) as db:
        yield {"replies": db.repository(MACHINE)}


app = FastAPI(lifespan=lifespan)


@app.post("/replies/{ticket}/commands")
async def execute(
    ticket: str, request: Request, idempotency_key: Annotated[str, Header()]
) -> Response:
    """A client that gets no answer, or a 503, sends the same request with the same key."""
    body = b""
    async for piece in request.stream():
        if len(body := body + piece) > MAX_BODY_BYTES:
            raise HTTPException(413)
    replies: Replies = request.state.replies
    outcome = await replies.execute(ticket, CODEC.command.decode(body), command_id=idempotency_key)
    if isinstance(outcome, Rejected):
        return JSONResponse({"code": outcome.code, "message": outcome.message}, 409)
    return JSONResponse(
        {"phase": outcome.state.phase, "version": outcome.version, "repeated": outcome.repeated}
    )


@app.get("/replies/{ticket}")
async def show(ticket: str, request: Request) -> Response:
    replies: Replies = request.state.replies
    state, version = await replies.load(ticket)
    if not version:
        raise HTTPException(404)
    return Response(CODEC.state.encode(state), media_type="application/json")


@app.get("/replies/{ticket}/events")
async def events(
    ticket: str, request: Request, last_event_id: Annotated[int, Header()] = 0
) -> Response:
    """Server-sent events: a message for each commit, with the version as its id.

    The response ends after a quiet spell, before a proxy would cut it. A browser then connects
    again by itself, and sends the last id that it saw.
    """
    replies: Replies = request.state.replies
    commits = replies.watch(ticket, after=last_event_id, timeout_ms=QUIET_MS)

    async def messages() -> AsyncIterator[bytes]:
        yield b"retry: 500\n\n"
        try:
            async for commit in commits:
                yield b"id: %d\ndata: %b\n\n" % (commit.version, CODEC.events.encode(commit.events))
        except HistoryChanged:  # It was erased or restored, so the client must begin again.
            yield b"id: 0\nevent: reset\ndata: []\n\n"

    headers = {"Cache-Control": "no-cache", "X-Accel-Buffering": "no"}
    return StreamingResponse(messages(), media_type="text/event-stream", headers=headers)


@app.exception_handler(InvalidValue)
def refuse(request: Request, error: Exception) -> Response:
    return JSONResponse({"message": str(error)}, 422)


@app.exception_handler(Busy)
@app.exception_handler(UnknownOutcome)
def try_again(request: Request, error: Exception) -> Response:
    return Response(status_code=503, headers={"Retry-After": "1"})
