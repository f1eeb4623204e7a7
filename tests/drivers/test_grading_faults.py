"""Outages, erasure, cancellation and secrets, through `Grading`."""

import asyncio
import threading
from collections import Counter

import pytest

from statekeel import grade
from statekeel.drivers.grade import Grading, Stage
from statekeel.grade import Finding, Viewpoint
from statekeel.host import connect
from tests.samples import GOOD, GOOD_TEXT, POOR


@pytest.fixture
def db():
    with connect("memory:") as db:
        yield db


def tree(size):
    return {f"docs/{number:03}.md": "" for number in range(size)}


def failures(grading, documents):
    return Counter(grading.state(name).consecutive_failures for name in documents)


def unauthorized(task):
    raise OSError(f"401 for {task.document}, request {id(task):x}0")


@pytest.mark.parametrize("first", [[], [Stage("draft", lambda task: GOOD)]], ids=["one", "two"])
def test_an_outage_costs_five_attempts_a_run_and_exhausts_nothing(db, first):
    documents, stages = tree(103), [*first, Stage("judge", unauthorized)]
    for _ in range(3):
        summary = Grading(db, stages).run(documents)
        assert (len(summary.failed), summary.outage.stage) == (5, len(stages))
        assert summary.outage.reason.startswith("OSError: 401")
    mended = Grading(db, [*first, Stage("judge", lambda task: GOOD)])
    assert failures(mended, documents) == {0: 88, 1: 15}
    summary = mended.run(documents)
    assert (len(summary.complete), summary.outage) == (103, None)


def test_an_outage_costs_no_more_when_every_document_is_under_way(db):
    documents, everyone = tree(20), threading.Barrier(20, timeout=30)
    grading = Grading(db, [Stage("judge", lambda task: (everyone.wait(), unauthorized(task)))])
    statuses = Counter()
    grading.run(documents, jobs=20, notify=lambda notice: statuses.update([notice.status]))
    assert failures(grading, documents) == {0: 15, 1: 5}
    assert (statuses["failed"], statuses["discarded"]) == (5, 15)


@pytest.mark.parametrize("jobs", [1, 8])
def test_bad_documents_reach_their_cap_and_the_others_get_their_turn(db, jobs):
    documents = tree(30)
    bad = list(documents)[:12]
    grading = Grading(db, [Stage("judge", lambda task: "No." if task.document in bad else GOOD)])
    for _ in range(8):  # Their 36 attempts, at five a run.
        grading.run(documents, jobs=jobs)
    assert list(grading.documents("exhausted")) == bad
    assert len(list(grading.documents("complete"))) == 18


def test_a_retry_is_told_why_its_answer_was_refused_and_nothing_else(db):
    answers, told = [GOOD_TEXT.replace("4", "high"), "", None, GOOD], []

    def grader(task):
        told.append(task.refusal)
        return answers.pop(0) if answers[0] is not None else unauthorized(answers.pop(0))

    grading = Grading(db, [Stage("judge", grader), Stage("next", grader)], max_failures=9)
    answers.append(GOOD)
    for _ in range(4):
        grading.run({"a": ""})
    assert told == [
        None,
        """line 2: malformed LEVEL, expected 'LEVEL: 0' to 'LEVEL: 4': "LEVEL: high\"""",
        "line 1: no VIEWPOINT block or JSON grade in the output",
        None,
        None,
    ]


@pytest.mark.parametrize("asynchronous", [False, True])
def test_a_grader_s_own_cancellation_fails_only_that_attempt(db, asynchronous):
    async def grader(task):
        if task.document == "a":
            request = asyncio.ensure_future(asyncio.sleep(60))
            request.cancel()
            await request
        return GOOD

    grading, documents = Grading(db, [Stage("judge", grader)]), {"a": "", "b": ""}
    summary = asyncio.run(grading.run_async(documents)) if asynchronous else grading.run(documents)
    assert (summary.failed, summary.complete) == (("a",), ("b",))
    assert "CancelledError" in grading.state("a").failure.reason


@pytest.mark.parametrize("ending", [GOOD, "rubbish"], ids=["pass", "failure"])
def test_an_attempt_from_before_an_erasure_cannot_end_the_new_stream_s(url, ending):
    def grader(task):
        # Another run takes the same token, in a stream that has begun again.
        grading.forget("a")
        grading.execute("a", grade.Begin(grading.source(""), pipeline))
        grading.execute("a", grade.Claim(1, "rival", 0, 60_000, db.now_ms()))
        return ending

    def notify(notice):
        if notice.status == "watching":
            grading.execute("a", grade.Report(1, grading.source(""), POOR, db.now_ms()))

    with connect(url) as db:
        pipeline = grade.Pipeline((grade.StageSpec("judge"),))
        grading = Grading(db, [Stage("judge", grader)])
        assert grading.run({"a": ""}, notify=notify).failed == ()
        assert grading.state("a").grade.viewpoints == POOR


KEY = "sk-live/Ab3+Zq9xT7"


@pytest.mark.parametrize(
    ("environment", "said", "stored"),
    [
        ({"OPENAI_API_KEY": KEY}, f"bad key {KEY}.", "bad key ***."),
        ({"GH_TOKEN": KEY}, "at sk-live%2FAb3%2BZq9xT7", "at ***"),
        ({"db_password": "swordfish"}, "swordfish, swordfishes", "***, swordfishes"),
        ({"LLM": "a1b2c3d4e5f6a7b8c9d0e1f2"}, "a1b2c3d4e5f6a7b8c9d0e1f2", "***"),
        ({"DATABASE_URL": "pg://me:p%40ss1@db/x"}, "wrong: p@ss1", "wrong: ***"),
        ({"MY_KEY": f"{'a' * 20}\n{'b' * 20}"}, "b" * 20, "***"),
        ({"API_KEY": KEY}, "x" * 480 + KEY, "x" * 480 + "***"),
        ({}, "https://me:p@s/s@host/v1?api-key=abc&x=1", "https://***@host/v1?api-key=***&x=1"),
        ({}, "Bearer abcdefghijklmnopqrstuvwxyz", "Bearer ***"),
        *(
            (names, said, said)
            for names, said in [
                ({"MAX_TOKENS": "4096", "GIT_AUTHOR_NAME": "Some One"}, "4096 by Some One"),
                ({"KEY_FILE": "/etc/key"}, "/etc/key, http://host:80/@me, Bearer of news"),
            ]
        ),
    ],
    ids=range(11),
)
def test_no_secret_is_stored_as_a_reason(db, monkeypatch, environment, said, stored):
    def grader(task):
        raise OSError(said)

    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    grading = Grading(db, [Stage("judge", grader)])
    grading.run({"a": ""})
    assert grading.state("a").failure.reason == f"OSError: {stored}"


def test_no_secret_is_stored_from_an_answer_but_its_prose_is_kept(db, monkeypatch):
    monkeypatch.setenv("API_KEY", KEY)
    monkeypatch.setenv("POSTGRES_PASSWORD", "postgres")
    finding = Finding("note", f"The postgres page has {KEY}.")
    answers = {"read": [Viewpoint(KEY, 4, (finding,))], "refused": f"Bad key: {KEY}"}
    grading = Grading(db, [Stage("judge", lambda task: answers[task.document])])
    grading.run(dict.fromkeys(answers, ""))
    assert grading.state("read").grade.findings[0].message == "The postgres page has ***."
    streams = db.repository(grade.MACHINE)
    assert KEY not in repr([list(streams.history(name)) for name in answers])
