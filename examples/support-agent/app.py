"""The agent behind HTTP: `uvicorn app:app`. Every request is safe to repeat."""

import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Annotated

from fastapi import Body, FastAPI, HTTPException, Request
from fastapi.responses import JSONResponse
from fastapi.sse import EventSourceResponse

from agent import RUNS, Approve, Command, Start, Stop
from statekeel.core import Rejected
from statekeel.host import aio
from statekeel.store import InvalidValue, to_json

Text = Annotated[str, Body(embed=True, min_length=1, max_length=10_000)]


@asynccontextmanager
async def lifespan(app: FastAPI) -> AsyncIterator[None]:
    async with aio.connect(
        os.environ.get("STATEKEEL_STORE", "sqlite:///.statekeel/state.db")
    ) as db:
        app.state.db, app.state.runs = db, db.repository(RUNS)
        yield


app = FastAPI(lifespan=lifespan)


async def execute(run: str, command: Command, command_id: str) -> object:
    outcome = await app.state.runs.execute(run, command, command_id=command_id, retryable=True)
    if isinstance(outcome, Rejected):
        raise HTTPException(409, {"code": outcome.code, "message": outcome.message})
    return to_json(outcome.state)


@app.post("/runs/{run}")
async def start(run: str, ticket: Text) -> object:
    return await execute(run, Start(run, ticket), "start")


@app.post("/runs/{run}/approve")
async def approve(run: str, by: Text) -> object:
    return await execute(run, Approve(by, app.state.db.now_ms()), "approve")


@app.post("/runs/{run}/cancel")
async def cancel(run: str) -> object:
    return await execute(run, Stop("cancelled"), "cancel")


@app.get("/runs/{run}", response_class=EventSourceResponse)
async def status(run: str) -> AsyncIterator[object]:
    """Server-sent events: the run as it stands, and again after each change."""
    state, version = await app.state.runs.load(run)
    yield to_json(state)
    async for commit in app.state.runs.watch(run, after=version):
        yield to_json(commit.events[-1])


@app.exception_handler(InvalidValue)
def refuse(request: Request, error: InvalidValue) -> JSONResponse:
    return JSONResponse({"detail": str(error)}, 422)
