"""The command line: whole processes, start-up included.

This imports nothing of statekeel, since a child's peak memory can't read lower than its parent's.
"""

import json
import subprocess
import sys
from pathlib import Path

from benchmarks.harness import Trial
from benchmarks.workload import SCRIPT, STAGES

ANSWER = "[VIEWPOINT clarity]\nLEVEL: 4\n[END VIEWPOINT]\n"
_COMMITS = 1 + 2 * STAGES
"""Of a graded document."""
_PROJECT = ("docs", "--config=grade.toml")


def write_project(trial: Trial) -> dict[str, str]:
    """Documents of 2 kB, a hundred to a folder, and a pipeline. Returns each name and text."""
    folder = Path(trial.folder)
    (folder / "answer").write_text(ANSWER)
    (folder / "grade.toml").write_text(
        "".join(f'[[stage]]\nname = "{n}"\ncommand = ["cat", "answer"]\n' for n in range(STAGES))
    )
    documents = {
        f"docs/{number // 100}/{number}.md": f"# Page {number}\n\n" + "Some words.\n" * 170
        for number in range(trial.documents)
    }
    for name, text in documents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return documents


def statekeel(
    trial: Trial, units_a_document: int, store: str, *words: str, given: str = ""
) -> list[str]:
    """Time a command, in the fixture if there is one, and return the lines that it prints."""
    place = trial.fixture or trial
    command = [sys.executable, "-m", "statekeel.cli", *words]
    command += [f"--store={place.url(store)}"] if store else []
    with open(f"{trial.folder}/output", "w+") as output:
        with trial.timing(units_a_document):
            subprocess.run(
                command, cwd=place.folder, check=True, input=given.encode(), stdout=output
            )
        output.seek(0)
        return output.read().splitlines()


def grade_run(trial: Trial) -> None:
    write_project(trial)
    lines = statekeel(trial, STAGES, "sqlite", "grade", "run", *_PROJECT)
    assert lines[-1].endswith(f"{trial.documents} complete")


def grade_idle(trial: Trial, store: str) -> None:
    assert statekeel(trial, 1, store, "grade", "run", *_PROJECT) == ["nothing to do"]


def grade_list(trial: Trial, store: str) -> None:
    """One document is edited meanwhile, so that an empty list can't pass."""
    edited = Path(trial.fixture.folder, "docs/0/7.md")
    text = edited.read_text()
    edited.write_text("Edited.")
    try:
        assert statekeel(trial, 1, store, "grade", "list", *_PROJECT) == ["docs/0/7.md"]
    finally:
        edited.write_text(text)


def grade_report(trial: Trial, store: str) -> None:
    lines = statekeel(trial, 1, store, "grade", "report", *_PROJECT, "--json")
    assert len(lines) == trial.documents


def apply(trial: Trial, store: str) -> None:
    fields = {"succeed": ["score"], "fail": ["reason"]}
    with open(f"{trial.folder}/commands.jsonl", "w") as file:
        for document in range(trial.documents):
            for number, (name, *arguments) in enumerate(SCRIPT):
                command = {"type": name.title()} | dict(
                    zip(fields.get(name, []), arguments, strict=True)
                )
                line = {"stream": f"docs/{document}.md", "id": str(number), "command": command}
                print(json.dumps(line), file=file)
    Path(trial.folder, "benchmarks").symlink_to(Path(__file__).parent)
    words = ("apply", "benchmarks.document:MACHINE", "commands.jsonl")
    lines = statekeel(trial, len(SCRIPT), store, *words)
    assert sum(line.endswith("(complete)") for line in lines) == trial.documents


def list_streams(trial: Trial, store: str) -> None:
    lines = statekeel(trial, 1, store, "list", "grade")
    assert sum("complete" in line.split() for line in lines) == trial.documents


def _totals(trial: Trial, units_a_document: int, store: str, *words: str) -> dict:
    (line,) = statekeel(trial, units_a_document, store, *words, "--json")
    return json.loads(line)


def copy(trial: Trial, store: str) -> None:
    totals = _totals(trial, _COMMITS, store, "store", "copy", trial.url("sqlite"))
    assert totals["copied_commits"] == trial.documents * _COMMITS


def verify(trial: Trial, store: str) -> None:
    totals = _totals(trial, _COMMITS, store, "store", "verify")
    assert (totals["replayed"], totals["commits"]) == (trial.documents, trial.documents * _COMMITS)


def audit(trial: Trial, store: str) -> None:
    assert _totals(trial, _COMMITS, store, "audit", "grade")["steps"] == trial.documents * _COMMITS


def evidence_rank(trial: Trial, *, stored: bool) -> None:
    lines = statekeel(
        trial, 1, "sqlite" if stored else "", "evidence", "rank", "--json", *["log.jsonl"][stored:]
    )
    assert sum(sum(json.loads(line)["counts"].values()) for line in lines) == trial.documents


def evidence_import(trial: Trial) -> None:
    log, trial.fixture = f"{trial.fixture.folder}/log.jsonl", None
    assert _totals(trial, 1, "sqlite", "evidence", "import", log)["imported"] == trial.documents


def task_search(trial: Trial) -> None:
    assert statekeel(trial, 1, "sqlite", "task", "search", "task", "the", "--json")


def rectify(trial: Trial) -> None:
    """A whole conversation over 31 minutes, with the reference engine."""
    opening = [
        "1990-04-03",
        "08:30",
        "+8",
        "31.2, 121.5",
        "yes",
        "job 2015; move 2018; family 2019",
    ]
    replies = "\n".join([*opening, *["no"] * 25, "1"])
    assert statekeel(trial, 1, "sqlite", "rectify", "case", given=replies)[-1].startswith("Adopted")


def conform(trial: Trial, machine: str) -> None:
    port = [sys.executable, "-m", "statekeel.cli", "serve", machine]
    (line,) = statekeel(trial, 1, "", "conform", machine, "--seconds=2", "--json", "--", *port)
    report = json.loads(line)
    trial.rates[""] *= report["fuzzed_steps"]
    assert report["ok"]


def start_up(trial: Trial, code: str) -> None:
    subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)  # Compiles it.
    with trial.timing(1):
        for _ in range(trial.documents):
            subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)
