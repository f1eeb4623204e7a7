"""The workload in each peer's own style."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Protocol

import apsw
import automat
import transitions
from eventsourcing.application import Application
from eventsourcing.domain import Aggregate, event
from psycopg.conninfo import conninfo_to_dict

from benchmarks import servers
from benchmarks.harness import Trial
from benchmarks.workload import CAP, DOCUMENTS_A_BATCH, EXPECTED, SCRIPT, STAGES


@dataclass
class Progress:
    completed: int = 0
    failures: int = 0
    score: int = 0


def _check(progress: Progress) -> None:
    assert (progress.completed, progress.failures, progress.score) == EXPECTED


class Inputs(Protocol):
    def start(self) -> None: ...
    def succeed(self, score: int) -> None: ...
    def fail(self, reason: str) -> None: ...
    def retry(self) -> None: ...


def _play(document: Inputs) -> None:
    """`SCRIPT` as plain calls, which is quicker for a peer than looking up names."""
    document.start()
    document.succeed(98)
    document.start()
    document.fail("timeout")
    document.retry()
    document.succeed(97)
    document.start()
    document.fail("error")
    document.retry()
    document.succeed(96)


def automat_steps(trial: Trial) -> None:
    """automat has no guards, so it checks neither the cap nor the last stage."""
    builder = automat.TypeMachineBuilder(Inputs, Progress)
    ready, running, failed = map(builder.state, ("ready", "running", "failed"))
    ready.upon(Inputs.start).to(running).returns(None)
    failed.upon(Inputs.retry).to(running).returns(None)

    @running.upon(Inputs.succeed).to(ready)
    def succeed(inputs: Inputs, progress: Progress, score: int) -> None:
        progress.completed += 1
        progress.failures, progress.score = 0, score

    @running.upon(Inputs.fail).to(failed)
    def fail(inputs: Inputs, progress: Progress, reason: str) -> None:
        progress.failures += 1

    create = builder.build()
    with trial.timing(len(SCRIPT)):
        for _ in range(trial.documents):
            _play(create(progress := Progress()))
    _check(progress)


class Model(Progress):
    def is_last(self, score: int) -> bool:
        return self.completed + 1 == STAGES

    def below_cap(self) -> bool:
        return self.failures < CAP

    def passed(self, score: int) -> None:
        self.completed += 1
        self.failures, self.score = 0, score

    def broke(self, reason: str) -> None:
        self.failures += 1


def transitions_steps(trial: Trial) -> None:
    """Binding a model is slow, so one is bound beforehand and reset for each document."""
    model = Model()
    states = ["ready", "running", "failed", "complete"]
    machine = transitions.Machine(model, states, "ready", auto_transitions=False)
    machine.add_transition("start", "ready", "running")
    machine.add_transition("succeed", "running", "complete", conditions="is_last", after="passed")
    machine.add_transition("succeed", "running", "ready", after="passed")
    machine.add_transition("fail", "running", "failed", after="broke")
    machine.add_transition("retry", "failed", "running", conditions="below_cap")
    with trial.timing(len(SCRIPT)):
        for _ in range(trial.documents):
            model.state, model.completed = "ready", 0
            _play(model)
    _check(model)


class Document(Aggregate):
    def __init__(self) -> None:
        self.phase, self.completed, self.failures, self.score = "ready", 0, 0, 0

    @event("Started")
    def start(self) -> None:
        assert self.phase == "ready"
        self.phase = "running"

    @event("Succeeded")
    def succeed(self, score: int) -> None:
        assert self.phase == "running"
        self.completed += 1
        self.failures, self.score = 0, score
        self.phase = "complete" if self.completed == STAGES else "ready"

    @event("Failed")
    def fail(self, reason: str) -> None:
        assert self.phase == "running"
        self.phase = "failed"
        self.failures += 1

    @event("Retried")
    def retry(self) -> None:
        assert self.phase == "failed"
        assert self.failures < CAP
        self.phase = "running"


def eventsourcing_steps(trial: Trial) -> None:
    with trial.timing(len(SCRIPT)):
        for _ in range(trial.documents):
            _play(document := Document())
    _check(document)


@contextmanager
def _application(trial: Trial, store: str, *, tuned: bool) -> Iterator[tuple[Application, list]]:
    """An application, and a list for its documents' ids, which are checked afterwards."""
    env = {} if store == "memory" else {"PERSISTENCE_MODULE": f"eventsourcing.{store}"}
    env |= {"SQLITE_DBNAME": f"{trial.folder}/db", "SQLITE_LOCK_TIMEOUT": "60"}
    if store == "postgres":
        address = conninfo_to_dict(servers.empty_postgres()) | {"password": "none"}
        env |= {f"POSTGRES_{key.upper()}": value for key, value in address.items()}
    if tuned:
        env |= {
            "AGGREGATE_CACHE_MAXSIZE": "10000",
            "AGGREGATE_CACHE_FASTFORWARD": "n",
            "DEEPCOPY_FROM_AGGREGATE_CACHE": "n",
            "POSTGRES_ENABLE_DB_FUNCTIONS": "y",
        }
    app, ids = Application(env=env), []
    yield app, ids
    if store == "sqlite":
        with app.factory.datastore.transaction(commit=False) as cursor:
            cursor.execute("PRAGMA synchronous")
            assert cursor.fetchone()[0] == 2, "the peer must be as durable as we are (FULL)"
    assert len(ids) == trial.documents
    for each in ids:
        _check(app.repository.get(each))
    app.close()


def eventsourcing_stored(
    trial: Trial, store: str, *, tuned: bool = False, callers: int = 1
) -> None:
    """Creating the aggregate shares the first command's commit, so both sides commit ten times."""
    with _application(trial, store, tuned=tuned) as (app, ids):

        def play(_: int) -> None:
            ids.append((document := Document()).id)
            for number, (name, *arguments) in enumerate(SCRIPT):
                if number:
                    document = app.repository.get(document.id)
                getattr(document, name)(*arguments)
                app.save(document)

        trial.time_each(len(SCRIPT), play, callers)


def eventsourcing_batched(trial: Trial, store: str) -> None:
    with _application(trial, store, tuned=True) as (app, ids), trial.timing(len(SCRIPT)):
        for _ in range(0, trial.documents, DOCUMENTS_A_BATCH):
            documents = [Document() for _ in range(DOCUMENTS_A_BATCH)]
            for document in documents:
                _play(document)
                ids.append(document.id)
            app.save(*documents)


def file_floor(trial: Trial) -> None:
    """One append and one sync for each commit."""
    with open(f"{trial.folder}/log", "ab", buffering=0) as log, trial.timing(len(SCRIPT)):
        for _ in range(trial.documents * len(SCRIPT)):
            log.write(b"x" * 250)
            os.fsync(log.fileno())


def sqlite_floor(trial: Trial) -> None:
    """One bare, unindexed row for each durable commit."""
    connection = apsw.Connection(f"{trial.folder}/db")
    connection.pragma("journal_mode", "WAL")
    connection.pragma("synchronous", "FULL")
    connection.execute("CREATE TABLE t (body)")
    with trial.timing(len(SCRIPT)):
        for _ in range(trial.documents * len(SCRIPT)):
            connection.execute("INSERT INTO t VALUES (?)", (b"x" * 100,))
    connection.close()
