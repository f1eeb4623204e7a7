"""The workload on statekeel, with its defaults: on its own machine, or on the grade machine."""

import asyncio
from collections.abc import Iterator, Sequence
from functools import partial

from benchmarks.document import COMMANDS, MACHINE, Document
from benchmarks.growth import write_lines
from benchmarks.harness import Trial
from benchmarks.workload import DOCUMENTS_A_BATCH, EXPECTED, SCRIPT, STAGES
from statekeel import core, grade
from statekeel.check.notebook import NOTEBOOK
from statekeel.core import Machine
from statekeel.host import Batch, Database, Repository, aio, connect


def _grade_commands() -> Iterator[grade.Command]:
    source, token = grade.Source(grade.content_hash("text")), 0
    stages = (
        grade.StageSpec("a"),
        grade.StageSpec("b"),
        grade.StageSpec("c", grade.Gate("pass", 96, 1)),
    )
    yield grade.Begin(source, grade.Pipeline(stages))
    for name, *_ in SCRIPT:
        if name == "succeed":
            yield grade.Report(token, source, (grade.Viewpoint("clarity", 4),), 1)
        elif name == "fail":
            yield grade.Fail(token, source, "error", "exit 1", 1)
        else:
            token += 1
            yield grade.Claim(1, "run", 1, 60_000, 1)


def _subject(real: bool) -> tuple[Machine, Sequence[object]]:
    return (grade.MACHINE, list(_grade_commands())) if real else (MACHINE, COMMANDS)


def _check(state: Document | grade.State) -> None:
    if isinstance(state, Document):
        assert (state.completed, state.failures, state.score) == EXPECTED
    else:
        assert (state.final, state.stage_completed, state.attempts) == (True, STAGES, 5)


def steps(trial: Trial, *, real: bool = False) -> None:
    (machine, commands), step = _subject(real), core.step
    with trial.timing(len(commands)):
        for _ in range(trial.documents):
            state = machine.initial
            for command in commands:
                state = step(machine, state, command).state
    _check(state)


def _open(db: Database, machine: Machine) -> Repository:
    """A first read makes the connection, as each peer has before its timing begins."""
    repository = db.repository(machine)
    repository.get("absent")
    return repository


def _check_all(trial: Trial, db: Database, machine: Machine) -> None:
    """Through a host with no cache, so that only what was stored counts."""
    reread = connect(db._store, cache_size=0).repository(machine)
    for document in range(trial.documents):
        _check(reread.get(f"docs/{document}.md"))


def stored(trial: Trial, store: str, *, real: bool = False, callers: int = 1) -> None:
    machine, commands = _subject(real)
    with connect(trial.url(store)) as db:
        repository = _open(db, machine)

        def play(document: int) -> None:
            name = f"docs/{document}.md"
            for number, command in enumerate(commands):
                repository.execute(name, command, command_id=f"{document}/{number}")

        trial.time_each(len(commands), play, callers)
        _check_all(trial, db, machine)


def stored_async(trial: Trial, store: str, *, callers: int = 1) -> None:
    async def main() -> None:
        async with aio.connect(trial.url(store)) as db:
            _open(db.blocking, MACHINE)
            repository, documents = db.repository(MACHINE), iter(range(trial.documents))

            async def caller() -> None:
                for document in documents:
                    name = f"docs/{document}.md"
                    for number, command in enumerate(COMMANDS):
                        await repository.execute(name, command, command_id=f"{document}/{number}")

            with trial.timing(len(COMMANDS)):
                await asyncio.gather(*(caller() for _ in range(callers)))
            _check_all(trial, db.blocking, MACHINE)

    asyncio.run(main())


def batched(trial: Trial, store: str, *, real: bool = False) -> None:
    machine, commands = _subject(real)

    def play(first: int, batch: Batch) -> None:
        for document in range(first, first + DOCUMENTS_A_BATCH):
            name = f"docs/{document}.md"
            for number, command in enumerate(commands):
                batch.execute(machine, name, command, command_id=f"{document}/{number}")

    with connect(trial.url(store)) as db:
        _open(db, machine)
        with trial.timing(len(commands)):
            for first in range(0, trial.documents, DOCUMENTS_A_BATCH):
                db.atomically(partial(play, first))
        _check_all(trial, db, machine)


def long_stream(trial: Trial) -> None:
    """It runs on past the part to be replayed, and so does its snapshot, which is then no help."""
    with connect(trial.url("sqlite")) as db:
        write_lines(db, [("long", line) for line in range(trial.documents + 1_000)])


def replay(trial: Trial) -> None:
    with connect(trial.fixture.url("sqlite")) as db:
        saved = db._executor.loader(NOTEBOOK).snapshots(["long"])
        assert saved["long"].version > trial.documents
        notebooks = db.repository(NOTEBOOK)
        with trial.timing(1):
            notebook = notebooks.get("long", version=trial.documents)
    assert (notebook.lines, notebook.last) == (trial.documents, f"line {trial.documents - 1}")
