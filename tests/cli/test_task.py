"""`statekeel task`, and what the `store` commands do for an archive."""

import json

import pytest

from statekeel.continuity import MACHINE, Grant, OptOut
from statekeel.drivers.continuity import Continuity
from statekeel.host import connect
from tests.continuity.chat import assistant, texts, user

TALK = [user("Which size?"), assistant("批量 17 \x1b[2J\nis approved.")]
LINES = "".join(f"{json.dumps(each)}\n" for each in TALK)


@pytest.fixture
def task(project):
    with connect(f"sqlite:///{project.folder}/.statekeel/state.db") as db:
        task = Continuity(db).task("t")
        task.enable()
        yield task


def test_a_task_from_start_to_erasure(project):
    assert project("task", "enable", "t", "--batches", "5") == "t: enabled\n"
    (archived,) = project.json("task", "archive", "t", "-", stdin=LINES)
    source = archived["ids"][1]
    assert project.json("task", "search", "t", "批量")[0]["hits"][0]["id"] == source
    assert "  批量 17 \\x1b[2J is approved.\n" in project("task", "search", "t", "--", "-approved*")
    assert project("task", "read", "t", source).endswith(
        "assistant\n批量 17 \\x1b[2J\nis approved.\n"
    )
    project("task", "note", "t", "plan", "Use 17.", "--source", source)
    (branch,) = project.json("task", "branch", "t", "b")
    assert (branch["records"], branch["limits"]["batches"]) == (0, 5)
    assert branch["notes"][0]["sources"] == {source: "unverified"}
    assert project.json("task", "read", "b", source, code=1)[0]["code"] == "source_unavailable"
    project("task", "opt-out", "t")
    project("task", "search", "t", "approved", code=1)
    assert project.err == "statekeel: t: disabled: continuity is not enabled for this task\n"
    project("store", "erase", "continuity", "t")
    assert b"approved" not in b"".join(filter(None, project.contents().values()))
    assert project("task", "status", "t").startswith("t: opted out, open\n")
    assert "there is no task 'u'" in project.refuses("task", "status", "u")


def test_a_transcript_is_the_same_however_it_is_saved(project, task):
    task.archive(TALK)
    for text in (
        "\ufeff\r\n" + LINES.replace("\n", "\r\n\r\n"),
        json.dumps(TALK, ensure_ascii=False),
        json.dumps({"model": "m", "messages": TALK}, indent=2),
    ):
        project.write("talk.json", text)
        out = project("task", "archive", "t", "talk.json")
        assert out == "t: records: 2, stored: 0, evicted: 0, malformed: 0\n"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (LINES + '{"role": "us', "talk.json:3: not JSON"),
        ('[\n{"role": "user",}\n]', "talk.json:2: not JSON"),
        ('{"name": "a package"}', "talk.json: no messages"),
        ("[" * 10**5, "talk.json: nested too deeply"),
    ],
    ids=lambda text: text[-20:],
)
def test_a_file_that_is_no_transcript_is_refused_whole(project, text, cause):
    project.write("talk.json", text)
    assert cause in project.refuses("task", "archive", "t", "talk.json")


def test_a_malformed_message_is_named_and_another_process_sees_the_rest(project, task):
    assert task.search("size").hits == ()
    project("task", "archive", "t", "-", stdin=LINES + '\n{"role": "wizard"}', code=1)
    assert "<stdin>:4: left a gap: its role must be one of" in project.err
    found = task.search("size")
    assert (texts(found)[0], found.status) == ("Which size?", "partially_expired")


def test_status_shows_runs_and_scores(project, task):
    task.budget.start(Grant(10, 100, 40))
    task.budget.settle(task.budget.authorize("exploring", 50), 120, "look")
    task.budget.authorize("finishing", 1)
    task.annotate(task.score("answer", passed=False), "Unlucky.")
    assert project("task", "status", "t").splitlines() == [
        "t: enabled, interrupted",
        "history: available, batches: 0, records: 0, evicted: 0, cut: 0, dropped: 0, gaps: 0",
        "RUN  STEPS  TOKENS   OVERRUN  ENDED",
        "1    1/10   120/100  70       budget",
        "OUTCOME  RUN  RESULT  SCORE  ANNOTATIONS",
        "answer   1    budget  0      Unlucky.",
    ]


def test_copy_moves_the_text_and_then_its_eviction(project, task, durable_url):
    project("task", "enable", "t", "--batches", "1", "--batch-records", "1")
    for text in ("An old zebra.", "A new zebra."):
        task.archive([user(text)])
        project("store", "copy", durable_url)
    with connect(durable_url) as db:
        assert texts(Continuity(db).task("t").search("zebra")) == ["A new zebra."]
        assert db.repository(MACHINE).attachment_keys("t") == ["batch-2"]


def test_verify_notices_text_that_is_missing_altered_or_left_behind(project, task):
    for number in range(3):
        task.archive([user(f"Use 17, not {number}.")])
    assert project("store", "verify").endswith("replayed: 1, problems: 0\n")
    altered = task._tasks.attachment("t", "batch-2").replace(b"Use 17", b"Use 64")
    damage = {"batch-1": None, "batch-2": altered, "batch-9": b""}
    task._tasks.execute("t", OptOut(), attachments=damage)
    assert project.json("store", "verify", code=1)[0]["problem"] == (
        "continuity stream 't': the text of batch 1 is missing; the text of batch 2 is altered; "
        "batch-9 is not in the ledger, and should have been deleted"
    )


def test_a_long_message_from_a_framework_is_read_part_by_part(project, task):
    project("task", "enable", "t", "--record-chars", "10")
    saved = json.dumps([{"type": "human", "data": {"content": "The first part, and more."}}])
    first, second, _ = project.json("task", "archive", "t", "-", stdin=saved)[0]["ids"]
    assert project("task", "read", "t", first).endswith(f"The first \n(more in {second})\n")


def test_store_erase_keeps_an_opt_out_that_did_not_come_through_the_driver(project, task):
    task._tasks.execute("t", OptOut())
    project("store", "erase", "continuity", "t")
    assert task.enable(unless_opted_out=True).code == "opted_out"
