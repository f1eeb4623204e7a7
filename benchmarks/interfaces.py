"""The grade driver and the command line, as users call them. Graders answer at once."""

import asyncio
import subprocess
import sys
from pathlib import Path

from benchmarks.harness import Trial
from benchmarks.workload import STAGES
from statekeel.drivers.grade import Grading, Stage, Task
from statekeel.host import connect

ANSWER = "[VIEWPOINT clarity]\nLEVEL: 4\n[END VIEWPOINT]\n"


async def _answer(task: Task) -> str:
    return ANSWER


def library(trial: Trial, *, use_async: bool = False) -> None:
    documents = {f"docs/{number}.md": f"text {number}" for number in range(trial.documents)}
    grader = _answer if use_async else lambda task: ANSWER
    with connect(f"sqlite:///{trial.folder}/state.db") as db:
        grading = Grading(db, [Stage(f"stage {number}", grader) for number in range(STAGES)])
        with trial.timing(STAGES):
            summary = (
                asyncio.run(grading.run_async(documents)) if use_async else grading.run(documents)
            )
    assert len(summary.complete) == trial.documents


def command_line(trial: Trial, *, idle: bool = False) -> None:
    """The whole process, start-up included. An idle run finds every document graded."""
    folder = Path(trial.folder)
    (folder / "answer").write_text(ANSWER)
    (folder / "grade.toml").write_text(
        "".join(f'[[stage]]\nname = "{n}"\ncommand = ["cat", "answer"]\n' for n in range(STAGES))
    )
    for number in range(trial.documents):
        (folder / f"{number}.md").write_text(f"text {number}")

    def run() -> str:
        words = [sys.executable, "-m", "statekeel.cli", "grade", "run", ".", "--config=grade.toml"]
        words.append("--store=sqlite:///state.db")
        done = subprocess.run(words, cwd=folder, check=True, capture_output=True, text=True)
        return done.stdout.splitlines()[-1]

    if idle:
        run()
    with trial.timing(STAGES):
        last_line = run()
    assert last_line.endswith("nothing to do" if idle else f"{trial.documents} complete")


def start_up(trial: Trial, code: str) -> None:
    subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)  # Compiles it.
    with trial.timing(1):
        for _ in range(trial.documents):
            subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)
