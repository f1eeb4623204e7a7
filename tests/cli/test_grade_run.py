"""`grade run` on real processes."""

import csv
import os
import signal
import sys
from pathlib import Path

import pytest

from tests.cli.conftest import GRADER
from tests.samples import GOOD_TEXT

DONE = ("complete", 3, None, 0)


def child_is_gone(project):
    pid = int((project.folder / "child.pid").read_text())
    try:
        os.kill(pid, 0)
        # In a container, nobody may be there to reap it.
        return ") Z " in Path(f"/proc/{pid}/stat").read_text()
    except FileNotFoundError:
        return False
    except ProcessLookupError:
        return True


def test_only_the_failed_stage_is_retried_and_results_tell_the_story(project):
    def results():
        with open(project.folder / "results.tsv", newline="") as file:
            header, *rows = csv.reader(file, delimiter="\t")
        assert {len(row) for row in (header, *rows)} == {13}
        return [" ".join(filter(None, (*row[1:4], *row[5:8], *row[11:]))) for row in rows]

    project.plan({"a.md 3": 9, "b.md 2": "poor"})
    out = project.grade("run", "docs", "--results", "results.tsv", code=1)
    assert "failed (1 of 3 failures): exit 9: \\x1b[31mit broke" in out
    assert "created a store at" in project.err
    assert results() == [
        "docs/a.md 1 passed pass 100 0",
        "docs/a.md 2 passed pass 100 0",
        "docs/a.md 3 failed 1 3",
        "docs/b.md 1 passed pass 100 0",
        "docs/b.md 2 passed needs-work 50 1",
        "docs/b.md 3 skipped_condition",
    ]
    failed, gated = project.json("grade", "status")
    assert (failed["score"], failed["final"], gated["final"]) == (100, False, True)
    assert project.grade("list", "docs") == "docs/a.md\n"

    project.plan()
    project.grade("run", "docs", "--results", "results.tsv")
    assert project.calls()[5:] == ["a.md 3"]
    assert [row.split()[2] for row in results()] == [*["resumed_completed"] * 2, "passed"]
    assert (project.grade("run", "docs"), project.err) == ("nothing to do\n", "")


def test_an_exhausted_document_is_reported_until_it_is_revived(project):
    project.configure("max_failures = 1")
    project.plan({"a.md 2": 1})
    project.grade("run", "docs", code=1)
    assert "exhausted" in project.grade("run", "docs", "--results", "results.tsv")
    assert "\tretry_exhausted\t" in (project.folder / "results.tsv").read_text()
    assert [row["document"] for row in project.json("grade", "status", "--exhausted")] == [
        "docs/a.md"
    ]
    project.grade("run", "docs", "--max-stage-failures", "2", code=1)
    assert project.grade("reset", "docs") == "docs/a.md: reset; next is stage 2\n"
    project.plan()
    project.grade("run", "docs")
    assert [call[-1] for call in project.calls() if call[0] == "a"] == [*"12223"]


def test_a_rate_limit_exits_75_and_counts_no_failure(project):
    project.plan({"a.md 2": 75})
    project.grade("run", "docs", code=75)
    assert project.status() == {"docs/a.md": ("ready", 1, None, 0)}


@pytest.mark.parametrize("same_run_id", [False, True])
def test_after_kill_9_the_next_run_finishes_without_repeating_a_pass(project, same_run_id):
    project.configure(f"lease_seconds = {600 if same_run_id else 2}")
    project.plan({"a.md 2": "hang"})
    victim = project.start_run("docs", "--run-id", "first")
    project.wait_until((project.folder / "child.pid").exists)
    victim.kill()
    victim.wait()
    project.wait_until(lambda: child_is_gone(project))
    assert project.status() == {"docs/a.md": ("running", 1, None, 0)}

    project.plan()
    out = project.grade("run", "docs", "--run-id", "first" if same_run_id else "second")
    assert out.count("taking over a lost lease (1 of 3 failures)") == 1
    assert project.status() == {"docs/a.md": DONE, "docs/b.md": DONE}
    assert [call[-1] for call in project.calls() if call[0] == "a"] == [*"1223"]


def test_a_grader_that_moves_to_another_process_group_is_ended_too(project):
    move = "import os, sys; os.setpgid(0, 0); os.execv(sys.argv[1], sys.argv[1:])"  # As `timeout`.
    project.write("wrap.sh", f'{sys.executable} -S -c "{move}" "$@" &\nwait\n')
    project.configure(command=["sh", "wrap.sh", *GRADER])
    project.plan({"a.md 1": "hang"})
    run = project.start_run("docs")
    project.wait_until((project.folder / "child.pid").exists)
    run.terminate()
    project.wait_until(lambda: child_is_gone(project))


def test_a_rival_leaves_a_claim_that_is_being_renewed(project):
    project.configure("lease_seconds = 3")
    project.plan({"a.md 1": "wait"})
    first = project.start_run("docs/a.md")
    project.wait_until(project.calls)
    assert "is at work on it" in project.grade("run", "docs")
    project.write("go", "")
    assert first.wait(30) == 0
    assert sorted(project.calls()) == [f"{name}.md {stage}" for name in "ab" for stage in "123"]


def test_jobs_run_at_once(project):
    project.plan({"a.md 1": "wait", "b.md 1": "wait"})
    run = project.start_run("docs", "--jobs", "2")
    project.wait_until(lambda: len(project.calls()) == 2)
    project.write("go", "")
    assert run.wait(30) == 0


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_ends_the_graders_and_gives_up_the_claim(project, number):
    project.plan({"a.md 2": "hang"})
    run = project.start_run("docs")
    project.wait_until((project.folder / "child.pid").exists)
    run.send_signal(number)
    assert "Traceback" not in run.communicate(timeout=30)[1]
    assert (run.returncode, project.status()) == (130, {"docs/a.md": ("ready", 1, None, 0)})
    project.wait_until(lambda: child_is_gone(project))


def test_a_time_out_ends_the_whole_process_group(project):
    project.configure(each="timeout_seconds = 1.5")
    project.plan({"a.md 1": "hang"})
    assert "timed out after 1.5 s" in project.grade("run", "docs/a.md", code=1)
    project.wait_until(lambda: child_is_gone(project))


def test_a_child_that_holds_the_pipe_does_not_hold_up_the_grade(project):
    project.plan({"a.md 1": "leave a child"})
    project.grade("run", "docs/a.md")
    project.wait_until(lambda: child_is_gone(project))


def test_output_is_capped(project):
    project.plan({"a.md 1": "flood"})
    assert "more than 4194304 bytes of output" in project.grade("run", "docs", code=1)
    assert project.status() == {"docs/a.md": ("failed", 0, 1, 1), "docs/b.md": DONE}


def test_a_document_edited_while_it_is_graded_waits_for_the_next_run(project):
    project.plan({"a.md 2": "edit"})
    assert "discarded" in project.grade("run", "docs/a.md")
    assert project.status() == {"docs/a.md": ("ready", 1, None, 0)}
    project.grade("run", "docs/a.md")
    assert [call[-1] for call in project.calls()] == [*"12123"]


@pytest.mark.parametrize("first_line", ["#!/no/such/shell", "#!/usr/bin/env no-such-shell", "\x7f"])
def test_a_grader_that_turns_out_not_to_start_costs_no_attempt(project, first_line):
    project.write("broken", f"{first_line}\n").chmod(0o755)
    project.configure(command=["./broken", "{document}"])
    project.grade("run", "docs", code=2)
    assert "stage '1': can't start './broken'" in project.err
    assert project.status() == {"docs/a.md": ("ready", 0, None, 0)}


def test_a_run_id_regrades_once(project):
    for _ in range(2):
        project.grade("run", "docs/a.md", "--regrade", "--run-id", "first")
    assert len(project.calls()) == 3
    project.grade("run", "docs/a.md", "--regrade")
    assert len(project.calls()) == 6


def test_json_output_is_only_objects(project):
    project.plan({"a.md 1": 1})
    *rows, summary = project.json("grade", "run", "docs", "--config", "grade.toml", code=1)
    assert [(row["status"], row["final"]) for row in rows] == [
        ("failed", False),
        *[("passed", False)] * 2,
        ("passed", True),
    ]
    assert (summary["selected"], summary["complete"], summary["failed"]) == (2, 1, 1)


def test_a_terminal_gets_a_progress_bar(project):
    ours, theirs = os.openpty()
    env = os.environ | {"TERM": "xterm", "TTY_INTERACTIVE": "1"}
    out = project.grade("run", "docs", stderr=theirs, env=env)
    assert b"2/2" in os.read(ours, 1 << 16)
    assert "\x1b" not in out
    for handle in (ours, theirs):
        os.close(handle)


def test_four_runs_that_start_together_share_the_documents_and_run_each_stage_once(
    project, durable_url
):
    for number in range(10):
        project.write(f"docs/{number}.md", "")
    project.plan({f"{number}.md 1": "wait" for number in range(4)})
    runs = [project.start_run("docs", "--store", durable_url) for _ in range(4)]
    project.wait_until(lambda: len(project.calls()) == 4)  # One for each run.
    project.write("go", "")
    assert [run.wait(60) for run in runs] == [0] * 4
    assert len(project.calls()) == len(set(project.calls())) == 36


@pytest.mark.parametrize("words", [["-m", "no_such_module"], ["graders/gone"]])
def test_a_program_that_python_cannot_find_costs_no_attempt(project, words):
    project.configure(command=[sys.executable, *words, "{document}"])
    project.grade("run", "docs", code=2)
    assert project.status() == {"docs/a.md": ("ready", 0, None, 0)}


@pytest.mark.parametrize("command", [["cat"], ["sh", "-c", 'cat < "$1"', "sh", "{document}"]])
def test_a_document_arrives_on_standard_input_or_as_an_argument(project, command):
    project.write("docs/a.md", GOOD_TEXT)
    project.configure(command=command)
    project.grade("run", "docs", code=1)
    assert project.status() == {"docs/a.md": DONE, "docs/b.md": ("failed", 0, 1, 1)}


def test_a_grader_s_children_get_time_to_clean_up(project):
    project.write("child.sh", "trap 'sleep 0.2; touch cleaned; exit' TERM; sleep 120 & wait")
    project.configure(each="timeout_seconds = 1", command=["sh", "-c", "sh child.sh | cat"])
    project.grade("run", "docs/a.md", code=1)
    assert (project.folder / "cleaned").exists()


def test_a_document_that_becomes_unreadable_does_not_cost_the_others_their_work(project):
    project.plan({"a.md 1": "wait", "b.md 1": "wait"})
    run = project.start_run("docs", "--jobs", "2")
    project.wait_until(lambda: len(project.calls()) == 2)
    os.truncate(project.folder / "docs/a.md", 2**27)
    project.write("go", "")
    assert "a.md: larger than" in run.communicate(timeout=30)[1]
    project.write("docs/a.md", "alpha\n")
    first, second = project.status().values()
    assert (run.returncode, first, second[1] > 0) == (2, ("ready", 0, None, 0), True)


def test_a_regrading_that_is_cut_short_says_how_to_go_on(project):
    project.grade("run", "docs")
    project.plan({"b.md 1": 75})
    assert "rate limited: exit 75" in project.grade("run", "docs", "--regrade", code=75)
    project.plan()
    project.grade("run", "docs", "--regrade", *project.err.split()[-2:])
    assert project.calls()[10:] == ["b.md 1", "b.md 2", "b.md 3"]


def test_an_unfinished_document_that_include_leaves_out_is_reported(project):
    project.write("docs/c.txt", "")
    project.plan({"c.txt 1": 1})
    project.grade("run", "docs/c.txt", code=1)
    project.grade("run", "docs")
    assert project.err == "statekeel: docs/c.txt: unfinished, but left out by `include`\n"
