"""`grade report`, `grade prune`, and what the manual tells a maintainer to run."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.samples import GOOD_TEXT

DOCS = Path(__file__).parents[2] / "docs"
ODD = "100% <b>|[a](b) @all\n::stop"


def answer(level, *findings):
    keys = ("severity", "line", "message")
    listed = [dict(zip(keys, finding, strict=True)) for finding in findings]
    return json.dumps({"viewpoints": [{"id": "clarity", "level": level, "findings": listed}]})


POOR = answer(2, ("major", 7, "Which one?"), ("note", None, ODD))


@pytest.fixture
def graded(quick):
    """Each document is the answer that its grader gives."""
    quick.write("grade.toml", 'max_failures = 2\n[[stage]]\nname = "judge"\ncommand = ["cat"]\n')
    quick.write("docs/a.md", GOOD_TEXT)
    quick.write("docs/b.md", answer(3, ("minor", 1, "Vague.")))
    quick.write("odd/c, d.md", POOR)
    quick.grade("run", ".")
    return quick


def test_the_text_has_a_line_for_each_finding_and_totals(graded):
    assert graded.grade("report").splitlines() == [
        "docs/b.md:1: minor: Vague.",
        "odd/c, d.md: note: 100% <b>|[a](b) @all\\n::stop",
        "odd/c, d.md:7: major: Which one?",
        "3 documents (2 pass, 1 needs-work); 3 findings (1 major, 1 minor, 1 note)",
    ]


def test_json_has_an_object_for_each_document(graded):
    clean, flawed = graded.json("grade", "report", "docs", "--config", "grade.toml")
    assert clean["findings"] == []
    assert flawed == {
        "document": "docs/b.md",
        "path": "docs/b.md",
        "status": "final",
        "reason": None,
        "verdict": "pass",
        "score": 75,
        "findings": [
            {"stage": "judge", "viewpoint": "clarity", "severity": "minor"}
            | {"line": 1, "message": "Vague."}
        ],
    }


def test_a_finding_stays_text_in_markdown_and_in_annotations(graded):
    assert graded.grade("report", "odd", "--format", "markdown").splitlines()[4:] == [
        "## odd/c, d.md: needs-work 50",
        "",
        "| Line | Severity | Viewpoint | Finding |",
        "|--:|---|---|---|",
        r"|  | note | clarity | 100% \<b\>\|\[a\](b) @<!-- -->all ::stop |",
        "| 7 | major | clarity | Which one? |",
    ]
    assert graded.grade("report", "odd", "--format", "GitHub").splitlines()[:2] == [
        "::notice file=odd/c%2C d.md,title=note (clarity)::100%25 <b>|[a](b) @all%0A::stop",
        "::error file=odd/c%2C d.md,line=7,title=major (clarity)::Which one?",
    ]


def test_sarif_has_a_result_for_each_finding_and_for_each_grade_that_is_lacking(graded):
    graded.write("odd/new.md", "")
    log = json.loads(graded.grade("report", "odd", "--format", "sarif"))
    (run,) = log["runs"]
    assert log["version"] == "2.1.0"
    assert run["tool"]["driver"]["rules"] == [{"id": "clarity"}, {"id": "grade"}]
    assert [(each["level"], each["message"]["text"]) for each in run["results"]] == [
        ("note", ODD.replace("[a]", r"\[a\]")),
        ("error", "Which one?"),
        ("error", "never graded"),
    ]
    place = {"artifactLocation": {"uri": "odd/c%2C%20d.md"}, "region": {"startLine": 7}}
    assert run["results"][1]["locations"] == [{"physicalLocation": place}]


def test_the_gate_fails_for_the_verdict_or_a_worse(graded):
    graded.grade("report", "--fail-on", "fail")
    graded.grade("report", "docs", "--fail-on", "needs-work")
    graded.grade("report", "--fail-on", "needs-work", code=1)
    assert graded.err == "statekeel: --fail-on needs-work is not met by 1 document (1 needs-work)\n"
    graded.write("docs/a.md", answer(0, ("blocker", 1, "Harmful.")))
    graded.grade("run", "docs")
    for bar in ("fail", "needs-work"):
        graded.grade("report", "docs", "--fail-on", bar, code=1)


def test_the_gate_fails_for_every_grade_that_is_not_final_and_current(graded):
    def said():
        graded.grade("report", "docs")
        return graded.grade("report", "docs", "--fail-on", "fail", code=1).splitlines()[0]

    graded.write("docs/a.md", "Edited.")
    assert said() == "docs/a.md: stale: content changed"
    graded.grade("run", "docs", code=1)
    assert said().startswith("docs/a.md: missing: stage 1 (judge) failed: line 1: no VIEWPOINT")
    graded.grade("run", "docs", code=1)
    assert said().startswith("docs/a.md: exhausted: ")
    graded.write("docs/a.md", GOOD_TEXT)
    with open(graded.folder / "grade.toml", "a") as config:
        config.write('[[stage]]\nname = "expert"\ncommand = ["false"]\n')
    graded.grade("run", "docs", code=1)
    assert said() == "docs/a.md: provisional: stage 2 (expert) failed: exit 1"
    shutil.rmtree(graded.folder / ".statekeel")
    assert said() == "docs/a.md: missing: never graded"
    assert not (graded.folder / ".statekeel").exists()


def test_a_gate_that_would_look_at_nothing_is_refused(graded):
    graded.write("empty/a.txt", "")
    words = ("grade", "report", "empty", "--config", "grade.toml")
    assert "nothing to check" in graded.refuses(*words, "--fail-on", "fail")
    assert "not both" in graded.refuses(*words, "--json", "--format", "sarif")


def test_paths_are_from_the_working_folder_and_may_be_outside_the_config_s(graded):
    graded.write("ci/grade.toml", (graded.folder / "grade.toml").read_text())
    graded("grade", "run", "docs", "--config", "ci/grade.toml")
    assert graded("grade", "report", "--config", "ci/grade.toml").startswith("docs/b.md:1: ")


def test_a_graded_document_that_include_leaves_out_is_named(graded):
    graded.write("odd/e.txt", POOR)
    graded.grade("run", "odd/e.txt")
    assert "e.txt" not in graded.grade("report")
    assert "odd/e.txt: left out by `include`" in graded.err
    assert "odd/e.txt:7: " in graded.grade("report", "odd/e.txt")


def test_status_lists_what_was_never_graded_and_prune_forgets_what_was_deleted(graded):
    def listed():
        rows = graded.json("grade", "status", "--config", "grade.toml")
        return [(row["document"], row["stale"] or row["phase"]) for row in rows][:2]

    (graded.folder / "docs/a.md").rename(graded.folder / "docs/a2.md")
    assert "docs/a.md" not in graded.grade("report")
    assert "grade prune" in graded.err
    assert graded.grade("prune", "--dry-run") == "docs/a.md: would be forgotten\n"
    assert graded.grade("prune", "odd") == ""
    assert listed() == [("docs/a.md", "missing"), ("docs/a2.md", "ungraded")]
    assert graded.grade("prune") == "docs/a.md: forgotten\n"
    assert listed() == [("docs/a2.md", "ungraded"), ("docs/b.md", "complete")]


def test_prune_does_not_forget_everything_unless_it_is_told_where(graded):
    for folder in ("docs", "odd"):
        shutil.rmtree(graded.folder / folder)
    graded.grade("prune", code=2)
    assert "none of the 3 graded documents" in graded.err
    assert len(graded.grade("prune", ".").splitlines()) == 3


def test_an_outage_stops_the_run_and_says_why(quick, monkeypatch):
    monkeypatch.setenv("SERVICE_TOKEN", "hush-hush-1")
    quick.configure(command=["sh", "-c", 'echo "401 for $SERVICE_TOKEN" >&2; exit 1'])
    for number in range(10):
        quick.write(f"docs/{number}.md", "")
    assert quick.grade("run", "docs", code=1).endswith(
        "5 failed, stopped after 5 failures in a row at stage 1 (1): exit 1: 401 for ***\n"
    )
    summary = quick.json("grade", "run", "docs", "--config", "grade.toml", code=1)[-1]
    assert summary["outage"] == {"stage": 1, "reason": "exit 1: 401 for ***"}


def test_a_pattern_that_is_not_valid_gets_one_line(quick):
    quick.configure('include = ["[[a].md", "[z-a].md"]')
    line = quick.refuses("grade", "list", "docs", "--config", "grade.toml")
    assert "grade.toml:1: include: '[z-a].md' is not a valid pattern" in line


def test_the_manual_s_script_numbers_lines_passes_on_a_refusal_and_knows_a_rate_limit(
    quick, monkeypatch
):
    def run_with(model, code):
        quick.write("llm", f"#!/bin/sh\ncat >> prompt\n{model}").chmod(0o755)
        quick.grade("run", "docs/a.md", code=code)
        return (quick.folder / "prompt").read_text()

    script = re.search(r'"ask.sh"\n(.*?)```', (DOCS / "grade-commands.md").read_text(), re.S)[1]
    quick.write("ask.sh", script).chmod(0o755)
    quick.configure(command=["./ask.sh", "small", "{document}"])
    monkeypatch.setenv("PATH", f"{quick.folder}{os.pathsep}{os.environ['PATH']}")
    run_with("echo 'Error: Error code: 429' >&2; exit 1", 75)
    run_with("echo 'Error code: 429 insufficient_quota' >&2; exit 1", 2)
    first = run_with("echo Fine.", 1)
    assert ("1\talpha" in first, "refused" in first) == (True, False)
    assert "was refused: line 1: no VIEWPOINT block" in run_with(f"echo '{GOOD_TEXT}'", 0)


@pytest.mark.slow
def test_the_manual_s_workflow_grades_only_what_changed_in_a_new_checkout(quick, tmp_path):
    workflow = re.search(r"```yaml\n(.*?)```", (DOCS / "grade-reports.md").read_text(), re.S)[1]
    steps = yaml.safe_load(workflow)["jobs"]["grade"]["steps"]
    script = "".join(step["run"] for step in steps if "name" in step)
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    env = os.environ | {"PATH": path, "GITHUB_STEP_SUMMARY": "summary.md"}

    def job(checkout):
        shutil.copytree(quick.folder, checkout, dirs_exist_ok=True)
        done = subprocess.run(["sh", "-ec", script], cwd=checkout, env=env, capture_output=True)
        return done.returncode, done.stdout.decode()

    quick.write("grade.toml", '[[stage]]\nname = "judge"\ncommand = ["cat"]\n')
    quick.write("docs/a.md", GOOD_TEXT)
    code, printed = job(tmp_path / "first")
    assert (code, "::error file=docs/b.md,title=missing" in printed) == (1, True)
    shutil.copytree(tmp_path / "first/.statekeel", tmp_path / "second/.statekeel")
    quick.write("docs/b.md", GOOD_TEXT)
    code, printed = job(tmp_path / "second")
    assert (code, "docs/a.md" in printed, "docs/b.md" in printed) == (0, False, True)
    assert "2 documents (2 pass)" in (tmp_path / "second/summary.md").read_text()
