"""LangGraph: a node for each command, and a checkpoint that is committed before the next."""

from dataclasses import asdict
from typing import TypedDict

from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph import START, StateGraph
from langsmith.utils import tracing_is_enabled

from benchmarks.harness import Trial
from benchmarks.peers import sqlite
from benchmarks.workload import SCRIPT, Progress, after, check


class State(TypedDict):
    completed: int
    failures: int
    score: int


def stored(trial: Trial, *, callers: int = 1) -> None:
    assert not tracing_is_enabled()
    nodes = [(str(n), lambda state, c=c: after(state, *c)) for n, c in enumerate(SCRIPT)]
    builder = StateGraph(State).add_sequence(nodes).add_edge(START, "0")
    graph = builder.compile(checkpointer=SqliteSaver(sqlite.connect(trial)))
    threads = [{"configurable": {"thread_id": str(number)}} for number in range(trial.documents)]

    def play(document: int) -> None:
        graph.invoke(asdict(Progress()), threads[document], durability="sync")

    trial.time_each(len(SCRIPT), play, callers)
    for thread in threads:
        check(Progress(**graph.get_state(thread).values))
