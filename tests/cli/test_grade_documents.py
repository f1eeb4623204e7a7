"""Which files are which documents, and when they count as changed."""

import json
import os
import shutil
from unicodedata import normalize

import pytest

from tests.cli.conftest import GRADER

ODD = [
    "a b.md",
    "-rf.md",
    "$(touch x); 'q'.md",
    "文書.md",
    "=1+1.md",
    "{stage}.md",
    "UP.MD",
    "t\tb\n\x1b.md",
]


def test_odd_names_just_work_even_in_the_c_locale(project):
    for name in ODD:
        project.write(name, name)
    env = os.environ | {"LC_ALL": "C"}
    out = project.grade("run", "--results", "results.tsv", "--jobs", "4", "--", *ODD, env=env)
    assert sorted(project.calls()) == sorted(f"{name} {stage}" for name in ODD for stage in "123")
    assert project.status() == dict.fromkeys(ODD, ("complete", 3, None, 0))
    assert project.grade("list", ".") == "docs/a.md\ndocs/b.md\n"
    assert "\x1b" not in out + project.grade("status") + project("list", "grade")
    rows = [row.split("\t") for row in (project.folder / "results.tsv").read_text().splitlines()]
    assert {len(row) for row in rows} == {13}
    assert {"'=1+1.md", "'-rf.md"} < {row[1] for row in rows}


def test_a_document_is_the_same_however_it_is_spelled_saved_or_moved(project, tmp_path):
    project.write(normalize("NFD", "docs/é.md"), "accent")
    (project.folder / "docs/link.md").symlink_to("a.md")
    project.write("../outside.md", "outside")
    (project.folder / "docs/out.md").symlink_to(tmp_path / "outside.md")
    project.grade("run", "docs", "./docs/../docs/a.md", project.folder / "docs/b.md", "-j", "2")
    assert list(project.status()) == ["docs/a.md", "docs/b.md", "docs/out.md", "docs/é.md"]
    assert len(project.calls()) == 12

    project.write("docs/a.md", "\ufeffalpha\r\n")
    os.rename(project.folder / normalize("NFD", "docs/é.md"), project.folder / "docs/é.md")
    moved = shutil.copytree(project.folder, tmp_path / "far/away", symlinks=True)
    (tmp_path / "alias").symlink_to(moved)
    for path in ("alias/docs", "far/away/docs/out.md", "far"):
        words = ("grade", "run", path, "--config", "alias/grade.toml")
        assert project(*words, cwd=tmp_path) == "nothing to do\n"


def test_folders_are_filtered_by_include_and_named_files_are_not(project):
    project.configure('include = ["docs/**/*.txt", "!drafts/"]')
    for name in ("docs/x.txt", "docs/deep/y.txt", "docs/drafts/z.txt", "docs/.git/h.txt", "w.txt"):
        project.write(name, "")
    listed = project.grade("list", ".", "docs/a.md").split()
    assert listed == ["docs/a.md", "docs/deep/y.txt", "docs/x.txt"]


def test_listing_and_a_dry_run_change_nothing(project):
    before = project.contents()
    assert project.grade("list", "docs", "--limit", "1") == "docs/a.md\n"
    assert project.grade("run", "docs/b.md", "--dry-run").split()[3:] == [
        "docs/b.md",
        "1",
        "ungraded",
    ]
    assert (project.status(), project.contents()) == ({}, before)


def test_a_deleted_document_is_reported_as_missing(project):
    project.plan({"a.md 1": 1})
    project.grade("run", "docs", code=1)
    (project.folder / "docs/a.md").unlink()
    for path in ("docs", "docs/a.md"):
        assert project.grade("run", path) == "docs/a.md: missing\nnothing to do, 1 missing\n"
    project.write("docs/b.md", "edited")
    rows = project.json("grade", "status", "--config", "grade.toml")
    assert [row["stale"] for row in rows] == ["missing", "content changed"]


def test_references_and_gates_are_part_of_the_round_and_commands_are_not(project):
    style = project.write("style.txt", "old")
    each = 'references = ["style.txt"]'
    project.configure(each=each, command=[*GRADER, "{references}"])
    project.grade("run", "docs/a.md")
    assert project.log()[0][2] == [str(style)]
    project.configure(each=each + "\ntimeout_seconds = 5")
    assert project.grade("list", "docs/a.md") == ""
    project.write("style.txt", "new")
    assert project.grade("list", "docs", "--changed-only") == "docs/a.md\n"


def test_writing_the_grade_back_selects_nothing(project):
    project.configure('ignore_front_matter = ["specdojo.grade"]')
    project.grade("run", "docs/a.md")
    project.write("docs/a.md", "---\nspecdojo:\n  grade:\n    score: 100\n---\n\nalpha\n")
    assert project.grade("list", "docs/a.md") == ""


def test_names_keep_pipelines_apart_in_the_store_that_the_config_names(project, tmp_path):
    env = os.environ | {"STATEKEEL_STORE": "sqlite:///elsewhere.db"}
    for name in ("one", "two"):
        project.configure(f'name = "{name}"\nstore = "sqlite:///shared.db"')
        paths = (project.folder / "docs/a.md", "--config", project.folder / "grade.toml")
        project("grade", "run", *paths, cwd=tmp_path, env=env)
    rows = project.json("grade", "status", "--store", "sqlite:///shared.db")
    assert [(row["pipeline"], row["document"]) for row in rows] == [
        ("one", "docs/a.md"),
        ("two", "docs/a.md"),
    ]
    assert len(project.calls()) == 6


def state_file(project, document, completed, failures=1, total=3, **changes):
    fields = {
        "version": 1,
        "document": f"docs/{document}",
        "content_hash": "opaque",
        "stage_completed": completed,
        "stage_failed": completed + 1 if failures else None,
        "stage_total": total,
        "consecutive_failures": failures,
        "max_failures": 3,
        "updated_at": "2026-01-02T03:04:05.678Z",
    }
    text = json.dumps(fields | changes, indent=2)
    project.write(f"state/{document}.json", "\ufeff" + text.replace("\n", "\r\n"))


def test_import_carries_progress_over_only_when_told_and_only_once(project):
    for name in ("c.md", "d.md", "e.md"):
        project.write(f"docs/{name}", name)
    state_file(project, "a.md", 2)
    state_file(project, "b.md", 1, failures=0)
    state_file(project, "c.md", 0, failures=4)
    state_file(project, "d.md", 0, failures=2, total=1)
    state_file(project, "gone.md", 1)
    project.grade("import", "state")
    assert set(project.status().values()) == {("ready", 0, None, 0)}

    out = project.grade("import", "state", "--unchanged")
    assert "docs/gone.md: not imported, since the file is missing" in out
    assert list(project.status().values()) == [
        ("failed", 2, 3, 1),
        ("ready", 1, None, 0),
        ("exhausted", 0, 1, 4),
        ("ready", 0, None, 0),
    ]
    project.grade("run", "docs/a.md", "docs/b.md", "docs/c.md")
    assert project.calls() == ["a.md 3", "b.md 2", "b.md 3"]
    after = project.status()
    project.grade("import", "state", "--unchanged")
    assert project.status() == after


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ({"version": 2}, "$.version"),
        ({"stage_completed": "1"}, "$.stage_completed"),
        ({"stage_failed": 3}, "only the stage after stage_completed"),
    ],
)
def test_one_bad_state_file_refuses_the_whole_import(project, changes, complaint):
    state_file(project, "a.md", 2)
    state_file(project, "b.md", 1, **changes)
    line = project.refuses("grade", "import", "state", "--config", "grade.toml", "--unchanged")
    assert "state/b.md.json" in line
    assert complaint in line
