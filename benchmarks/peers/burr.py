"""Burr: one graph, built once, and a persister that commits the state after each action."""

import threading
from dataclasses import asdict

from burr.core import ApplicationBuilder, State, action
from burr.core.graph import GraphBuilder
from burr.core.persistence import SQLitePersister

from benchmarks.harness import Trial
from benchmarks.peers import sqlite
from benchmarks.workload import SCRIPT, Progress, after, check

_FIELDS = list(asdict(Progress()))


@action(reads=[*_FIELDS, "done"], writes=[*_FIELDS, "done"])
def command(state: State) -> State:
    return state.update(done=state["done"] + 1, **after(state, *SCRIPT[state["done"]]))


def stored(trial: Trial, *, callers: int = 1) -> None:
    graph = GraphBuilder().with_actions(command).with_transitions(("command", "command")).build()
    reader, local = SQLitePersister("", connection=sqlite.connect(trial)), threading.local()
    reader.initialize()

    def play(document: int) -> None:
        if not hasattr(local, "persister"):
            local.persister = SQLitePersister("", connection=sqlite.connect(trial))
        app = (
            ApplicationBuilder()
            .with_graph(graph)
            .with_state(done=0, **asdict(Progress()))
            .with_entrypoint("command")
            .with_identifiers(app_id=str(document), partition_key="docs")
            .with_state_persister(local.persister)
            .build()
        )
        for _ in SCRIPT:
            app.step()

    trial.time_each(len(SCRIPT), play, callers)
    for document in range(trial.documents):
        saved = reader.load("docs", str(document), len(SCRIPT) - 1)["state"]
        check(Progress(*(saved[name] for name in _FIELDS)))
