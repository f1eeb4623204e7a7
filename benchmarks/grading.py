"""The grade driver, with graders that answer at once."""

import asyncio
from functools import partial

from benchmarks.commands import ANSWER, write_project
from benchmarks.harness import Trial
from benchmarks.workload import STAGES
from statekeel import grade
from statekeel.drivers.grade import Grading, Stage, Task
from statekeel.drivers.grade.answers import viewpoints_of
from statekeel.drivers.grade.config import Config
from statekeel.host import Batch, connect


async def _answer(task: Task) -> str:
    return ANSWER


def library(trial: Trial, *, use_async: bool = False, jobs: int = 1) -> None:
    documents = {f"docs/{number}.md": f"text {number}" for number in range(trial.documents)}
    grader = _answer if use_async else lambda task: ANSWER
    with connect(trial.url("sqlite")) as db:
        grading = Grading(db, [Stage(f"stage {number}", grader) for number in range(STAGES)])
        with trial.timing(STAGES):
            if use_async:
                summary = asyncio.run(grading.run_async(documents, jobs=jobs))
            else:
                summary = grading.run(documents, jobs=jobs)
    assert len(summary.complete) == trial.documents


def graded(trial: Trial, store: str) -> None:
    """A project as a run would leave it. Batches make it far sooner than a run would."""
    documents, viewpoints = list(write_project(trial).items()), viewpoints_of(ANSWER)
    pipeline = Config(f"{trial.folder}/grade.toml").pipeline

    def play(first: int, batch: Batch) -> None:
        for name, text in documents[first : first + 200]:
            source, now = grade.Source(grade.content_hash(text)), db.now_ms()
            batch.execute(grade.MACHINE, name, grade.Begin(source, pipeline))
            for token in range(1, STAGES + 1):
                batch.execute(grade.MACHINE, name, grade.Claim(1, "run", now, 60_000, now))
                batch.execute(grade.MACHINE, name, grade.Report(token, source, viewpoints, now))

    with connect(trial.url(store)) as db:
        for first in range(0, len(documents), 200):
            db.atomically(partial(play, first))
