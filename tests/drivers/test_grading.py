"""The grade driver as a library, on real threads and a real clock."""

import asyncio
import json
import os
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from statekeel.drivers import InputError
from statekeel.drivers.grade import GraderUnavailable, Grading, RateLimited, Stage
from statekeel.grade import MACHINE, Category, Finding, Rubric, Selection, Viewpoint
from statekeel.host import connect
from tests.samples import GATE, GOOD, GOOD_TEXT, POOR

TEXTS = {"a": "alpha", "b": "beta"}
AS_JSON = json.dumps({"viewpoints": [{"id": "clarity", "level": 4, "findings": []}]})


@pytest.fixture
def db(url):
    with connect(url) as db:
        yield db


def three(db, grader, **options):
    stages = [Stage("1", grader), Stage("2", grader), Stage("3", grader, when=GATE)]
    return Grading(db, stages, **options)


def raising(error):
    def grader(task):
        raise error

    return grader


def test_a_large_project_is_planned_from_snapshots_while_they_are_current(new_url, monkeypatch):
    monkeypatch.setattr("statekeel.drivers.grade.ledger._WORTH_SNAPSHOTS", 3)
    url, texts = new_url("sqlite"), {name: name for name in "abcd"}

    def anew(act):
        with connect(url) as db:
            return act(three(db, lambda task: GOOD)), db._executor.loader(MACHINE).snapshots(
                [*texts]
            )

    anew(lambda grading: grading.run(texts))
    assert anew(lambda grading: grading.plan(texts).picks) == ((), {})
    selected, saved = anew(lambda grading: grading.run(texts).selected)
    assert (selected, [*saved]) == ((), [*texts])
    anew(lambda grading: (grading.forget("a"), grading.run({"a": "other", "b": "other"})))
    picks, _ = anew(lambda grading: grading.plan(texts | {"c": "edited"}).picks)
    assert sorted((each.document, each.reason) for each in picks) == [(n, "changed") for n in "abc"]


def test_the_incident_four_of_ten_documents_resume_at_their_failed_stage(db):
    texts = {f"doc {number}": str(number) for number in range(10)}
    failures, calls = {"doc 0": "2", "doc 2": "2", "doc 3": "3", "doc 6": "3"}, []

    def grader(task):
        calls.append((task.document, task.stage))
        if failures.get(task.document) == task.stage:
            del failures[task.document]
            raise OSError("The model fell over.")
        return POOR if task.document in ("doc 5", "doc 7") else GOOD

    expected = [(document, int(stage)) for document, stage in failures.items()]
    grading = three(db, grader)
    first = grading.run(texts)
    assert (len(first.complete), first.failed) == (6, tuple(name for name, _ in expected))
    assert {(grading.state(n).grade.score, grading.state(n).final) for n in first.failed} == {
        (100, False)
    }
    assert [(pick.document, pick.stage) for pick in grading.plan(texts).picks] == expected

    calls.clear()
    assert grading.run(texts).complete == first.failed
    assert calls == [(name, str(s)) for name, failed in expected for s in range(failed, 4)]
    assert grading.run(texts).selected == ()


@pytest.mark.parametrize(
    "answer",
    [GOOD, list(GOOD), GOOD_TEXT, AS_JSON, f"\ufeff{AS_JSON}\r\n",
     f"Sure!\r\n```json\r\n{AS_JSON}\r\n```\r\nAnything else?", f'{{"log": 1}}\n{GOOD_TEXT}'],
    ids=range(7),
)  # fmt: skip
def test_a_grader_may_answer_with_values_markers_or_json(db, answer):
    grading = Grading(db, [Stage("only", lambda task: answer)])
    grading.run(TEXTS)
    assert grading.state("a").grade.viewpoints == GOOD


@pytest.mark.parametrize(
    ("grader", "kind", "reason"),
    [
        (raising(KeyError("x")), "error", "KeyError: 'x'"),
        (raising(OSError("\udcff" * 9999)), "error", "OSError: ???"),
        (lambda task: None, "invalid_output", "not NoneType"),
        (lambda task: AS_JSON.replace("4", '0, "level": 4'), "invalid_output", "given twice"),
        (lambda task: "", "invalid_output", "no VIEWPOINT block"),
        (lambda task: AS_JSON.replace("level", "score"), "invalid_output", "`level` is missing"),
        (lambda task: AS_JSON.replace("4", "3.9"), "invalid_output", "a whole number"),
        (lambda task: [{"id": "a", "level": 4}], "invalid_output", "not dict"),
        (lambda task: [Viewpoint("a", 4, (Finding("note", "\ud800"),))], "invalid_output", "lone"),
        (
            lambda task: [Viewpoint("a", 4, (Finding("minor", "x"),))],
            "invalid_output",
            "caps level",
        ),
    ],
    ids=range(10),
)
def test_a_bad_grader_fails_each_document_once_a_run_up_to_the_cap(db, grader, kind, reason):
    grading = Grading(db, [Stage("only", grader)], max_failures=2)
    runs = [grading.run(TEXTS) for _ in range(3)]
    assert [(len(run.failed), len(run.exhausted)) for run in runs] == [(2, 0), (2, 2), (0, 2)]
    failure = grading.state("a").failure
    assert (failure.kind, reason in failure.reason, len(failure.reason) <= 500) == (
        kind,
        True,
        True,
    )


def test_a_raised_cap_or_a_reset_resumes_at_the_failed_stage(db):
    calls = []

    def grader(task):
        calls.append(task.stage)
        return GOOD if task.stage == "1" else "rubbish"

    one = {"a": "alpha"}
    for cap in (1, 1, 2, 2):
        three(db, grader, max_failures=cap).run(one)
    assert calls == ["1", "2", "2"]
    assert [three(db, grader).reset("a") for _ in range(2)] == [True, False]
    three(db, grader, max_failures=2).run(one)
    assert calls == ["1", "2", "2", "2"]


def test_a_limit_starves_nobody(db):
    grading = Grading(db, [Stage("only", lambda task: time.sleep(0.002))], max_failures=9)
    runs = [grading.run(TEXTS, Selection(limit=1)).selected for _ in range(4)]
    assert runs == [("a",), ("b",), ("a",), ("b",)]


def test_a_rate_limit_ends_the_run_but_keeps_work_under_way(db):
    limited = threading.Event()

    def grader(task):
        if task.document == "a":
            raise RateLimited
        assert limited.wait(30)
        return GOOD

    def notify(notice):
        if notice.status == "rate_limited":
            limited.set()

    both_started = threading.Barrier(2, timeout=30)
    grading = three(db, lambda task: (both_started.wait(), grader(task))[1])
    summary = grading.run(TEXTS | {"c": ""}, jobs=2, notify=notify)
    assert (summary.rate_limited, summary.failed) == (True, ())
    states = [grading.state(name) for name in "abc"]
    assert [(s.phase, s.stage_completed, s.consecutive_failures) for s in states] == [
        ("ready", 0, 0),
        ("ready", 1, 0),
        ("ungraded", 0, 0),
    ]


@pytest.mark.parametrize("error", [GraderUnavailable("No API key."), KeyboardInterrupt()])
def test_a_fault_that_is_no_document_s_ends_the_run_and_costs_no_attempt(db, error):
    grading = three(db, raising(error))
    with pytest.raises(type(error)):
        grading.run(TEXTS)
    assert [grading.state(name).phase for name in TEXTS] == ["ready", "ungraded"]


def test_ctrl_c_gives_up_the_claim_and_tells_the_grader(db):
    told = []

    def grader(task):
        os.kill(os.getpid(), signal.SIGINT)
        told.append(task.cancelled.wait(30))

    grading = three(db, grader)
    with pytest.raises(KeyboardInterrupt):
        grading.run(TEXTS)
    assert (grading.state("a").phase, told) == ("ready", [True])


def test_ctrl_c_while_the_run_is_starting_stops_it_too(db, monkeypatch):
    start, grading_began = threading.Thread.start, threading.Event()

    def interrupted_start(thread):
        monkeypatch.setattr(threading.Thread, "start", start)
        start(thread)
        assert grading_began.wait(30)
        raise KeyboardInterrupt

    grading = three(db, lambda task: (grading_began.set(), task.cancelled.wait(30)))
    assert grading.state("a").phase == "ungraded"  # By now the store has any threads of its own.
    monkeypatch.setattr(threading.Thread, "start", interrupted_start)
    with pytest.raises(KeyboardInterrupt):
        grading.run(TEXTS)
    assert grading.state("a").phase == "ready"


@pytest.mark.parametrize("edit", ["content", "reference", "deletion"])
def test_a_result_is_discarded_if_what_it_graded_has_changed(db, edit):
    texts, references = {"a": "alpha"}, {"style": "old"}

    def grader(task):
        assert (task.content, task.references) == (texts["a"], references)
        if edit == "deletion":
            del texts["a"]
        else:
            (texts if edit == "content" else references).update(a="new")
        return GOOD

    grading = Grading(db, [Stage("only", grader, references=references)])
    assert grading.run(texts).failed == ()
    assert (grading.state("a").phase, grading.state("a").grades) == ("ready", ())


def test_the_round_is_the_content_and_the_pipeline_and_not_the_grader(db):
    def selected(texts=TEXTS, **options):
        return Grading(db, [Stage("only", lambda task: GOOD)], **options).run(texts).selected

    assert [selected(), selected()] == [("a", "b"), ()]
    assert selected(TEXTS | {"b": "edited"}) == ("b",)
    assert selected(rubric=Rubric((Category("all", 1, ("clarity",)),))) == ("a", "b")
    assert selected(name="another") == ("a", "b")
    assert selected({"c": "my own hash"}, content_hash=str) == ("c",)
    unnamed = three(db, print)
    assert list(unnamed.documents()) == ["a", "b", "c"]
    assert unnamed.state("c").round.source.content == "my own hash"
    with pytest.raises(InputError, match="another pipeline's"):
        unnamed.state("another//a")


def test_rival_runs_share_the_work_and_renew_their_leases(db):
    calls, texts = [], {str(number): "" for number in range(4)}

    def grader(task):
        calls.append((task.document, task.stage))
        time.sleep(2 if task.document + task.stage == "01" else 0.01)
        return GOOD

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda _: three(db, grader, lease_ms=1500).run(texts), range(3)))
    assert sorted(calls) == [(name, stage) for name in texts for stage in "123"]


def test_a_time_out_fails_the_attempt_and_cancels_an_async_grader(db):
    cancelled = []

    async def grader(task):
        try:
            await asyncio.sleep(60)
        finally:
            cancelled.append(task.document)

    grading = Grading(db, [Stage("only", grader, timeout_ms=20)])
    assert grading.run(TEXTS).failed == ("a", "b")
    assert (grading.state("a").failure.kind, sorted(cancelled)) == ("timeout", ["a", "b"])


def test_async_graders_run_together_on_the_caller_s_loop(db):
    async def main():
        loop, both = asyncio.get_running_loop(), asyncio.Barrier(2)

        async def grader(task):
            assert asyncio.get_running_loop() is loop
            await asyncio.wait_for(both.wait(), 30)
            return GOOD

        return await three(db, grader).run_async(TEXTS, jobs=2)

    assert sorted(asyncio.run(main()).complete) == ["a", "b"]


def test_cancelling_an_async_run_gives_up_its_claims(db):
    async def main():
        async def grader(task):
            run.cancel()
            await asyncio.sleep(60)

        grading = three(db, grader)
        run = asyncio.create_task(grading.run_async(TEXTS))
        with pytest.raises(asyncio.CancelledError):
            await run
        return grading.state("a").phase, len(asyncio.all_tasks())

    assert asyncio.run(main()) == ("ready", 1)


@pytest.mark.parametrize(
    ("stages", "options"),
    [
        ([], {}),
        ([Stage("a", print), Stage("a", print)], {}),
        ([Stage("a", print, when=GATE)], {}),
        ([Stage("a", "my-grader")], {}),
        ([Stage("a", print)], {"lease_ms": 0}),
        ([Stage("a", print)], {"lease_ms": 1e3}),
        ([Stage("a", print)], {"name": "a/b"}),
    ],
)
def test_a_pipeline_that_cannot_work_is_refused_at_once(db, stages, options):
    with pytest.raises(InputError):
        Grading(db, stages, **options)


def test_a_reference_s_text_is_never_stored(db):
    stage = Stage("only", lambda task: GOOD, references={"style": "private"})
    grading = Grading(db, [stage], content_hash=str)
    grading.run(TEXTS)
    assert "private" not in repr(grading.state("a"))
