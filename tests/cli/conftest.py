import gc
import io
import json
import os
import signal
import subprocess
import sys
from contextlib import chdir, suppress
from pathlib import Path
from unittest.mock import patch

import pytest

from statekeel.cli.main import run
from tests.samples import wait_until

STATEKEEL = Path(sys.executable).with_name("statekeel")
GRADER = [sys.executable, "-S", str(Path(__file__).with_name("grader.py")), "{stage}", "{document}"]


class Project:
    """A folder with a pipeline, and the real `statekeel` program to run in it."""

    def __init__(self, folder):
        self.folder, self.started = folder, []
        self.write("docs/a.md", "alpha\n")
        self.write("docs/b.md", "beta\n")
        self.configure()
        self.plan()

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
        return path

    def configure(self, top="", each="", command=GRADER):
        stages = (
            f'[[stage]]\nname = "{n}"\ncommand = {json.dumps(command)}\n{each}\n' for n in "123"
        )
        gate = 'when = { verdict = "pass", min_score = 96, max_findings = 1 }\n'
        self.write("grade.toml", f"{top}\n{''.join(stages)}{gate}")

    def plan(self, actions=None):
        self.write("plan.json", json.dumps(actions or {}))

    def start(self, *words, **options):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        options = {"cwd": self.folder, "encoding": "utf-8", **pipes, **options}
        self.started.append(subprocess.Popen([STATEKEEL, *words], **options))
        return self.started[-1]

    def __call__(self, *words, code=0, stdin="", **options):
        process = self.start(*words, **options)
        out, self.err = process.communicate(stdin, timeout=60)
        assert process.returncode == code, (out, self.err)
        return out

    def json(self, *words, **options):
        return [json.loads(line) for line in self(*words, "--json", **options).splitlines()]

    def grade(self, verb, *words, **options):
        return self("grade", verb, "--config", "grade.toml", *words, **options)

    def start_run(self, *words):
        return self.start("grade", "run", "--config", "grade.toml", *words)

    def status(self):
        names = ("phase", "stage_completed", "stage_failed", "consecutive_failures")
        rows = self.json("grade", "status", "--config", "grade.toml")
        begun = (row for row in rows if row["phase"] != "ungraded")
        return {row["document"]: tuple(row[name] for name in names) for row in begun}

    def log(self):
        path = self.folder / "calls.log"
        return list(map(json.loads, path.read_text().splitlines())) if path.exists() else []

    def calls(self):
        return [key for key, _, _ in self.log()]

    def refuses(self, *words, **options):
        """The one line that bad input gets, having changed nothing."""
        before = self.contents()
        assert self(*words, code=2, **options) == ""
        assert self.contents() == before
        (line,) = self.err.splitlines()
        return line

    def contents(self):
        return {path: path.is_file() and path.read_bytes() for path in self.folder.rglob("*")}

    wait_until = staticmethod(wait_until)


class QuickProject(Project):
    """Runs commands in this process, for when a real one would prove nothing more."""

    def __call__(self, *words, code=0, stdin="", stdout=None):
        typed = io.BytesIO(stdin.encode() if isinstance(stdin, str) else stdin)
        out, err = io.BytesIO(), io.StringIO()
        streams = {
            "stdin": io.TextIOWrapper(typed, "utf-8"),
            "stdout": io.TextIOWrapper(stdout or out, "utf-8", write_through=True),
        }
        with chdir(self.folder), patch.multiple(sys, **streams, stderr=err, path=[*sys.path]):
            self.code = run(words)
        gc.unfreeze()  # `rectify` freezes what is loaded, which would hide it from Hypothesis.
        printed, self.err = out.getvalue().decode(), err.getvalue()
        assert code in (None, self.code), (printed, self.err)
        return printed


@pytest.fixture
def quick(tmp_path):
    return QuickProject(tmp_path / "my project")


@pytest.fixture
def project(tmp_path):
    project = Project(tmp_path / "my project")
    yield project
    for _, group, _ in project.log():
        with suppress(ProcessLookupError):
            os.killpg(group, signal.SIGKILL)
    for process in project.started:
        with process:
            process.kill()
