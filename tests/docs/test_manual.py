"""The manual's examples run, and print what their comments say."""

import ast
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from statekeel import grade
from statekeel.drivers.grade.answers import viewpoints_of
from tests.docs.generated import regenerated
from tests.samples import GOOD_TEXT

ROOT = Path(__file__).parents[2]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(page):
    return re.findall(r'^```(\w+)(?: title="(.*?)")?\n(.*?)^```', page.read_text(), re.M | re.S)


def name_of(page):
    return str(page.relative_to(ROOT)).removeprefix("docs/")


def run(words, folder, codes=(0,)):
    path = os.pathsep.join([str(folder), str(Path(sys.executable).parent), os.environ["PATH"]])
    env = os.environ | {"PATH": path, "PYTHONDONTWRITEBYTECODE": "1"}
    done = subprocess.run(words, cwd=folder, env=env, capture_output=True, text=True)
    assert done.returncode in codes, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=name_of)
def test_a_page_s_examples_work(page, tmp_path):
    def write(name, text):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
        (tmp_path / name).chmod(0o755)

    (tmp_path / "examples").symlink_to(ROOT / "examples")
    write("docs/intro.md", "# Hello")
    write("style-guide.txt", "Be brief.")
    write("llm", f"#!/bin/sh\ngrep -q Hello && echo '{GOOD_TEXT}'")  # Stands in for a model.
    program = ""
    for language, title, text in [*blocks(page), ("console", "", "")]:
        if language == "diff":
            for hunk in text.split("@@\n"):
                old, new = (re.sub(rf"(?m)^\{sign}.*\n|^.", "", hunk) for sign in "+-")
                assert old in (tmp_path / title).read_text()
                write(title, (tmp_path / title).read_text().replace(old, new))
        elif title:
            write(title, text)
        elif language == "python":
            program += text
        elif language == "json" and page.parent.name != "spec":
            assert grade.assess(viewpoints_of(text), grade.Rubric()).verdict == "pass"
        elif language == "console":
            promised = re.findall(r"print\(.*\)  # (.*)", program)
            assert run([sys.executable, "-c", program], tmp_path).splitlines() == promised
            program = ""
            for command, output in re.findall(r"(?m)^\$ (.*)\n((?:[^$].*\n)*)", text):
                printed = run(["sh", "-c", command], tmp_path, codes=(0, 1))
                assert re.sub(r"(?m)  \d+s$", "  0s", printed) == output  # An age varies.
    if page.name == "tutorial.md":
        ours, kept = (f / "approval.py" for f in (tmp_path, ROOT / "examples"))
        assert ast.dump(ast.parse(ours.read_text())) == ast.dump(ast.parse(kept.read_text()))
        run([sys.executable, "-m", "pytest", "-q", "test_approval.py"], tmp_path)


def test_every_local_link_leads_somewhere():
    for page in PAGES:
        for name, anchor in re.findall(r"\]\((?!http)([^)#\s]+)#?([\w-]*)\)", page.read_text()):
            target = page.parent / name
            assert target.exists(), (page.name, name)
            assert not anchor or f"# {anchor.replace('-', ' ')}\n" in target.read_text().lower()


def test_the_generated_parts_are_up_to_date():
    assert "<!-- statekeel diagram grade" in (ROOT / "docs/grade.md").read_text()
    for page in PAGES:
        assert page.read_text() == regenerated(page.read_text()), "run `make docs`"


def test_the_demo_fails_once_retries_one_stage_and_then_rests():
    runs = run(["sh", "examples/handbook/demo.sh"], ROOT).split("$ statekeel grade run")[1:]
    assert [len(re.findall(r"stage \d/3 \w+: (pass|needs|failed)", each)) for each in runs] == [
        8,
        1,
        0,
    ]
    assert "docs/incidents.md: stage 3/3 links: pass 100 (final)" in runs[1]
    assert "docs/on-call.md:11: major: TODO marks a part that was never written." in runs[2]
