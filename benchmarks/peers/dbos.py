"""DBOS: a workflow for each document, and a checkpointed step for each command."""

from dataclasses import asdict

from dbos import DBOS, SetWorkflowID

from benchmarks.harness import Trial
from benchmarks.peers import sqlite
from benchmarks.workload import SCRIPT, Progress, after, check

command = DBOS.step()(after)


@DBOS.workflow()
def document() -> dict:
    progress = asdict(Progress())
    for each in SCRIPT:
        progress = command(progress, *each)
    return progress


def stored(trial: Trial, store: str, *, callers: int = 1) -> None:
    if store == "sqlite":
        sqlite.connect(trial).close()  # The file stays in WAL mode, and FULL is the default.
    config = {"name": "bench", "system_database_url": trial.url(store), "log_level": "ERROR"}
    DBOS(config=config | {"enable_otlp": False})
    DBOS.launch()

    def play(number: int) -> None:
        with SetWorkflowID(str(number)):
            document()

    try:
        trial.time_each(len(SCRIPT), play, callers)
        for number in range(trial.documents):
            steps = DBOS.list_workflow_steps(str(number))
            assert len(steps) == len(SCRIPT)
            check(Progress(**steps[-1]["output"]))
    finally:
        DBOS.destroy()
