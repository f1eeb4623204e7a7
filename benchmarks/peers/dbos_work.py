"""DBOS on the worker's workload: a workflow of three steps for each run."""

import threading

from dbos import DBOS, DBOSClient

from benchmarks.harness import Trial
from benchmarks.latency import time_starts
from benchmarks.peers import sqlite

JOBS_A_RUN, AT_ONCE = 3, 64


@DBOS.step()
def step(left: int) -> int:
    return left - 1


@DBOS.workflow()
def run() -> int:
    left = JOBS_A_RUN
    while left:
        left = step(left)
    return left


def _launch(url: str):
    config = {"name": "bench", "system_database_url": url, "log_level": "ERROR"}
    DBOS(config=config | {"enable_otlp": False})
    DBOS.launch()
    return DBOS.register_queue("runs", worker_concurrency=AT_ONCE, polling_interval_sec=0.01)


def _url(trial: Trial, store: str) -> str:
    if store == "sqlite":
        sqlite.connect(trial).close()  # The file stays in WAL mode, and FULL is the default.
    return trial.url(store)


def jobs(trial: Trial, store: str, *, queued: bool) -> None:
    queue, results = _launch(_url(trial, store)), []
    try:
        if queued:
            with trial.timing(JOBS_A_RUN):
                handles = [queue.enqueue(run) for _ in range(trial.documents)]
                results += (handle.get_result(polling_interval_sec=0.01) for handle in handles)
        else:
            trial.time_each(JOBS_A_RUN, lambda _: results.append(run()), AT_ONCE)
        assert results == [0] * trial.documents
    finally:
        DBOS.destroy()


def starts(trial: Trial, store: str) -> None:
    _launch(url := _url(trial, store))  # It makes the tables.
    DBOS.destroy()
    client = DBOSClient(system_database_url=url)
    options = {"queue_name": "runs", "workflow_name": "tell"}
    time_starts(trial, _serve, url, lambda _: client.enqueue(options))


def _serve(url: str, started) -> None:
    @DBOS.workflow(name="tell")
    def tell() -> None:
        started()

    _launch(url)
    threading.Event().wait()
