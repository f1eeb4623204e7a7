"""eventsourcing, with its defaults or tuned."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from uuid import NAMESPACE_URL, UUID, uuid5

import orjson
from eventsourcing.application import Application
from eventsourcing.domain import Aggregate, event
from eventsourcing.persistence import Transcoder

from benchmarks.harness import Trial
from benchmarks.workload import CAP, DOCUMENTS_A_BATCH, SCRIPT, STAGES, check, play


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


def steps(trial: Trial) -> None:
    with trial.timing(len(SCRIPT)):
        for _ in range(trial.documents):
            play(document := Document())
    check(document)


@contextmanager
def _application(trial: Trial, store: str, *, tuned: bool) -> Iterator[tuple[Application, list]]:
    """An application, and a list for its documents' ids, which are checked afterwards."""
    env = {} if store == "memory" else {"PERSISTENCE_MODULE": f"eventsourcing.{store}"}
    env |= {"SQLITE_DBNAME": f"{trial.folder}/db", "SQLITE_LOCK_TIMEOUT": "60"}
    if store == "postgres":
        from psycopg.conninfo import conninfo_to_dict

        address = conninfo_to_dict(trial.postgres) | {"password": "none"}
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
    app.repository.cache = None  # Only what was stored counts.
    for each in ids:
        check(app.repository.get(each))
    app.close()


def stored(trial: Trial, store: str, *, tuned: bool = False, callers: int = 1) -> None:
    """Creating the aggregate shares the first command's commit, so both sides commit ten times."""
    with _application(trial, store, tuned=tuned) as (app, ids):

        def play_stored(_: int) -> None:
            ids.append((document := Document()).id)
            for number, (name, *arguments) in enumerate(SCRIPT):
                if number:
                    document = app.repository.get(document.id)
                getattr(document, name)(*arguments)
                app.save(document)

        trial.time_each(len(SCRIPT), play_stored, callers)


def batched(trial: Trial, store: str) -> None:
    with _application(trial, store, tuned=True) as (app, ids), trial.timing(len(SCRIPT)):
        for _ in range(0, trial.documents, DOCUMENTS_A_BATCH):
            documents = [Document() for _ in range(DOCUMENTS_A_BATCH)]
            for document in documents:
                play(document)
                ids.append(document.id)
            app.save(*documents)


class Notebook(Aggregate):
    def __init__(self) -> None:
        self.lines, self.last = 0, ""

    @staticmethod
    def create_id() -> UUID:
        return uuid5(NAMESPACE_URL, "long")

    @event("Written")
    def write(self, text: str) -> None:
        self.lines += 1
        self.last = text


class Orjson(Transcoder):
    def encode(self, obj: dict) -> bytes:
        return orjson.dumps(obj)

    def decode(self, data: bytes) -> dict:
        state = orjson.loads(data)
        state["timestamp"] = datetime.fromisoformat(state["timestamp"])
        return state


def _with_orjson(folder: str) -> Application:
    env = {"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": f"{folder}/db"}
    return Application(env=env | {"TRANSCODER_TOPIC": f"{__name__}:Orjson"})


def long_stream(trial: Trial) -> None:
    notebook = Notebook()
    for line in range(trial.documents):
        notebook.write(f"line {line}")
    _with_orjson(trial.folder).save(notebook)


def replay(trial: Trial) -> None:
    app = _with_orjson(trial.fixture.folder)
    with trial.timing(1):
        notebook = app.repository.get(Notebook.create_id())
    assert (notebook.lines, notebook.last) == (trial.documents, f"line {trial.documents - 1}")
