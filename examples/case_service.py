"""Rectification cases behind HTTP: `uvicorn case_service:app`, from this folder.

A request only commits the person's command. A worker calls the engine, and the page hears of the
next question as a server-sent event. Put your own check of who may see a case in front of this.
"""

import asyncio
import json
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Annotated

from fastapi import FastAPI, Header, HTTPException, Request, Response
from fastapi.responses import JSONResponse, StreamingResponse

from statekeel import rectification as r
from statekeel.core import Rejected
from statekeel.drivers.rectification import engine_handlers
from statekeel.drivers.rectification.chart import ChartEngine
from statekeel.host import aio
from statekeel.store import Busy, Codec, HistoryChanged, InvalidValue, UnknownOutcome, to_json
from statekeel.worker import Worker

CODEC = Codec(r.MACHINE)
MAX_BODY_BYTES = 65_536
QUIET_MS = 20_000
# A browser mustn't speak for the engine, or claim that a time has been validated.
FROM_THE_PERSON = (
    *(r.Answer, r.GiveDate, r.GiveOccupation, r.AddEvidence, r.DeclineDomain),
    *(r.CorrectEvidence, r.WithdrawEvidence, r.ChangeAnswer, r.WithdrawAnswer, r.ChangeWindow),
    *(r.ChangeOccupation, r.WithdrawOccupation, r.ReopenDomain, r.ReopenTopic),
    *(r.Stop, r.Continue, r.Retry, r.Adopt, r.Pause, r.Resume, r.Abandon),
)

Cases = aio.Repository[r.State, r.Command, r.Event]


@asynccontextmanager
async def lifespan(app: FastAPI) -> AsyncIterator[dict[str, Cases]]:
    async with aio.connect(os.environ.get("STATEKEEL_STORE", "sqlite:///cases.db")) as db:
        worker = Worker(db, [r.MACHINE], engine_handlers(ChartEngine()), lease_ms=60_000)
        serving = asyncio.create_task(worker.serve_async())
        try:
            yield {"cases": db.repository(r.MACHINE)}
        finally:
            worker.stop()
            await serving


app = FastAPI(lifespan=lifespan)


def is_allowed(command: r.Command) -> bool:
    if isinstance(command, r.Open):  # The person chooses the language, and no other rule.
        return command.policy == r.Policy(language=command.policy.language)
    return isinstance(command, FROM_THE_PERSON)


@app.post("/cases/{case}/commands")
async def send(case: str, request: Request, idempotency_key: Annotated[str, Header()]) -> Response:
    """A client that gets no answer, or a 503, sends the same request with the same key."""
    body = b""
    async for piece in request.stream():
        if len(body := body + piece) > MAX_BODY_BYTES:
            raise HTTPException(413)
    if not is_allowed(command := CODEC.command.decode(body)):
        raise HTTPException(403)
    cases: Cases = request.state.cases
    outcome = await cases.execute(case, command, command_id=idempotency_key)
    if isinstance(outcome, Rejected):
        return JSONResponse(to_json(outcome), 409)
    return JSONResponse(to_json(r.view(outcome.state)))


@app.get("/cases/{case}")
async def show(case: str, request: Request) -> Response:
    cases: Cases = request.state.cases
    return JSONResponse(to_json(r.view(await cases.get(case))))


@app.get("/cases/{case}/views")
async def views(case: str, request: Request) -> Response:
    """Server-sent events: the view as it is now, and again whenever it changes.

    The response ends after a quiet spell, before a proxy would cut it, or if the case is erased. A
    browser then connects again by itself. Each message is a whole view, so it has missed nothing.
    """
    cases: Cases = request.state.cases
    state, version = await cases.load(case)

    async def messages() -> AsyncIterator[str]:
        shown = r.view(state)
        yield f"retry: 500\n\ndata: {json.dumps(to_json(shown))}\n\n"
        with suppress(HistoryChanged):
            async for _ in cases.watch(case, after=version, timeout_ms=QUIET_MS):
                if (view := r.view(await cases.get(case))) != shown:
                    shown = view
                    yield f"data: {json.dumps(to_json(shown))}\n\n"

    headers = {"Cache-Control": "no-cache", "X-Accel-Buffering": "no"}
    return StreamingResponse(messages(), media_type="text/event-stream", headers=headers)


@app.exception_handler(InvalidValue)
def refuse(request: Request, error: Exception) -> Response:
    return JSONResponse({"message": str(error)}, 422)


@app.exception_handler(Busy)
@app.exception_handler(UnknownOutcome)
def try_again(request: Request, error: Exception) -> Response:
    return Response(status_code=503, headers={"Retry-After": "1"})
