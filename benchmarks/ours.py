"""The workload as a statekeel machine, and on the real grade machine."""

import asyncio
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Literal

from attrs import frozen

from benchmarks import servers
from benchmarks.harness import Trial
from benchmarks.workload import CAP, DOCUMENTS_A_BATCH, EXPECTED, SCRIPT, STAGES
from statekeel import core, grade
from statekeel.core import Accepted, Decision, Machine, on, row
from statekeel.host import Batch, Database, aio, connect


@frozen
class Document:
    phase: Literal["ready", "running", "failed", "complete"] = "ready"
    completed: int = 0
    failures: int = 0
    score: int = 0


@frozen
class Start:
    pass


@frozen
class Succeed:
    score: int


@frozen
class Fail:
    reason: str


@frozen
class Retry:
    pass


@frozen
class Started:
    stage: int


@frozen
class Succeeded:
    score: int


@frozen
class Failed:
    reason: str


Command = Start | Succeed | Fail | Retry
Event = Started | Succeeded | Failed


def retry(d: Document, command: Retry) -> Decision[Event]:
    if d.failures >= CAP:
        return core.Rejected("exhausted", "too many failures")
    return (Started(d.completed + 1),)


def succeeded(d: Document, event: Succeeded) -> Document:
    completed = d.completed + 1
    return Document("complete" if completed == STAGES else "ready", completed, 0, event.score)


@core.invariant("A document is complete exactly when every stage has passed.")
def complete_means_all_stages(d: Document) -> bool:
    return (d.phase == "complete") == (d.completed == STAGES)


@core.invariant("Failures never exceed the cap.")
def failures_are_capped(d: Document) -> bool:
    return d.failures <= CAP


@core.step_invariant("A retry keeps the stages that passed.", on=Retry)
def retry_keeps_progress(
    before: Document, command: Retry, after: Accepted[Document, Event]
) -> bool:
    return after.state.completed == before.completed


MACHINE = Machine[Document, Command, Event](
    name="document",
    initial=Document(),
    commands=Command,
    events=Event,
    table=[
        row("ready", Start, lambda d, c: (Started(d.completed + 1),), to="running"),
        row("running", Succeed, lambda d, c: (Succeeded(c.score),), to=["ready", "complete"]),
        row("running", Fail, lambda d, c: (Failed(c.reason),), to="failed"),
        row("failed", Retry, retry, to="running"),
    ],
    reducers=[
        on(Started, lambda d, e: Document("running", d.completed, d.failures, d.score)),
        on(Succeeded, succeeded),
        on(Failed, lambda d, e: Document("failed", d.completed, d.failures + 1, d.score)),
    ],
    invariants=[complete_means_all_stages, failures_are_capped, retry_keeps_progress],
)
_CLASSES = {"start": Start, "succeed": Succeed, "fail": Fail, "retry": Retry}
COMMANDS = [_CLASSES[name](*arguments) for name, *arguments in SCRIPT]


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


def _url(trial: Trial, store: str) -> str:
    if store == "postgres":
        return servers.empty_postgres()
    local = {"sqlite": f"sqlite:///{trial.folder}/db", "file": f"file://{trial.folder}/store"}
    return local.get(store, "memory:")


def _check_all(trial: Trial, db: Database, machine: Machine) -> None:
    reread = connect(db._store).repository(machine)
    for document in range(trial.documents):
        _check(reread.get(f"docs/{document}.md"))


def stored(trial: Trial, store: str, *, real: bool = False, callers: int = 1) -> None:
    machine, commands = _subject(real)
    with connect(_url(trial, store)) as db:
        repository = db.repository(machine)

        def play(document: int) -> None:
            name = f"docs/{document}.md"
            for number, command in enumerate(commands):
                repository.execute(name, command, command_id=f"{document}/{number}")

        trial.time_each(len(commands), play, callers)
        _check_all(trial, db, machine)


def stored_async(trial: Trial, store: str, *, callers: int = 1) -> None:
    async def main() -> None:
        async with aio.connect(_url(trial, store)) as db:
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


def batched(trial: Trial, store: str) -> None:
    def play(first: int, batch: Batch) -> None:
        for document in range(first, first + DOCUMENTS_A_BATCH):
            name = f"docs/{document}.md"
            for number, command in enumerate(COMMANDS):
                batch.execute(MACHINE, name, command, command_id=f"{document}/{number}")

    with connect(_url(trial, store)) as db:
        with trial.timing(len(COMMANDS)):
            for first in range(0, trial.documents, DOCUMENTS_A_BATCH):
                db.atomically(partial(play, first))
        _check_all(trial, db, MACHINE)
