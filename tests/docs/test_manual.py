"""The manual's examples run, and print what their comments say."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from statekeel import grade
from statekeel.drivers.grade.answers import viewpoints_of
from tests.samples import GOOD_TEXT

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page):
    return re.findall(r'^```(\w+)(?: title="(.*?)")?\n(.*?)^```', page.read_text(), re.M | re.S)


def run(words, folder):
    path = os.pathsep.join([str(folder), str(Path(sys.executable).parent), os.environ["PATH"]])
    done = subprocess.run(
        words, cwd=folder, env=os.environ | {"PATH": path}, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda p: p.name)
def test_a_page_s_examples_work(page, tmp_path):
    shutil.copy(ROOT / "examples/approval.py", tmp_path)
    (tmp_path / "docs").mkdir()
    files = {"docs/intro.md": "# Hello", "style-guide.txt": "Be brief."}
    files["llm"] = f"#!/bin/sh\ngrep -q Hello && echo '{GOOD_TEXT}'"  # Stands in for a model.
    program, sessions = "", []
    for language, title, text in blocks(page):
        if title.startswith("examples/"):
            assert text in (ROOT / title).read_text()
        elif title:
            files[title] = text
        elif language == "python":
            program += text
        elif language == "console":
            sessions.append(text.removeprefix("$ ").split("\n", 1))
        elif language == "json":
            assert grade.assess(viewpoints_of(text), grade.Rubric()).verdict == "pass"
    for name, text in files.items():
        (tmp_path / name).write_text(text)
        (tmp_path / name).chmod(0o755)
    promised = re.findall(r"print\(.*\)  # (.*)", program)
    assert run([sys.executable, "-c", program], tmp_path).splitlines() == promised
    for command, output in sessions:
        assert run(["sh", "-c", command], tmp_path) == output


def test_every_local_link_leads_somewhere():
    for page in PAGES:
        for name, anchor in re.findall(r"\]\((?!http)([^)#\s]+)#?([\w-]*)\)", page.read_text()):
            target = page.parent / name
            assert target.exists(), (page.name, name)
            assert not anchor or f"# {anchor.replace('-', ' ')}\n" in target.read_text().lower()


def test_the_manual_states_the_grade_machine_s_own_invariants():
    page = (ROOT / "docs/grade.md").read_text().partition("## Invariants")[2]
    rules = (*grade.MACHINE.invariants, *grade.MACHINE.goals)
    stated = re.findall(r"^\| `(\w+)`.*? \| (.*) \|$", page, re.M)
    assert stated == [(rule.name, rule.statement) for rule in rules]


def test_the_demo_fails_once_retries_one_stage_and_then_rests():
    runs = run(["sh", "examples/handbook/demo.sh"], ROOT).split("$ statekeel grade run")[1:]
    assert [len(re.findall(r"stage \d/3 \w+: (pass|needs|failed)", each)) for each in runs] == [
        8,
        1,
        0,
    ]
    assert "docs/incidents.md: stage 3/3 links: pass 100 (final)" in runs[1]
