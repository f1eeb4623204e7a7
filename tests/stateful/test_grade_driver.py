"""The whole driver, with rival runs advanced by hand so that every interleaving is repeatable.

The checks are made where a grader is called, against the commits that the store really holds and
the answers that graders really gave. They never ask the machine's state.
"""

import sys
from collections import Counter
from contextlib import ExitStack

import pytest
from attrs import define
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    precondition,
    rule,
    run_state_machine_as_test,
)

from statekeel import grade
from statekeel.drivers.grade import Grading, RateLimited, Stage, Task
from statekeel.host import connect
from statekeel.host.urls import open_store
from tests.samples import GATE, GOOD, POOR, STORES, Clock
from tests.stateful.by_hand import ByHand, Later
from tests.stateful.grade_incidents import INCIDENTS
from tests.stateful.killing import Killed, Mortal

STAGES = ["draft", "review", "expert"]
DOCUMENTS = ["a.md", "b.md"]
CAP, LEASE_MS, TIMEOUT_MS = 2, 900, 2_000

ANSWERS = {
    "good": GOOD,
    "poor": POOR,
    "rubbish": "I can't help with that.",
    "error": OSError("It broke."),
    "limit": RateLimited(),
}
CAUSES = {"error": "error", "invalid_output": "rubbish"}
answers = st.sampled_from(["good", "good", "good", *ANSWERS])
indexes = st.integers(0, 5)


@define
class Call:
    task: Task
    future: Later
    answer: str | None = None


class World(RuleBasedStateMachine):
    def __init__(self, url, seen):
        super().__init__()
        self.url, self.seen, self.clock, self.stack = url, seen, Clock(), ExitStack()
        self.store, self.healing = None, False
        self.store = self.connect()
        self.commits = connect(self.store).repository(grade.MACHINE)
        self.texts = dict.fromkeys(DOCUMENTS, "0")
        self.runs, self.calls, self.regrade_ids = [], {}, set()

    def connect(self):
        if self.store and self.url == "memory:":
            return self.store
        store = open_store(self.url, create=True)
        self.stack.callback(store.close)
        return store

    def grading(self, store):
        stages = [
            Stage(name, self.grader, when=GATE if name == "expert" else None, timeout_ms=TIMEOUT_MS)
            for name in STAGES
        ]
        return Grading(
            connect(store, clock=self.clock), stages, max_failures=CAP, lease_ms=LEASE_MS
        )

    def grader(self, task):
        """Every call that any grader receives is checked here."""
        passed, failures, token = self.recorded(task.document)
        stage = STAGES.index(task.stage) + 1
        assert stage not in passed, "a retry reran a completed stage"
        assert list(passed) == list(range(1, stage)), "a stage was skipped"
        assert failures < CAP, "an attempt began past the cap"
        assert task.content == self.texts[task.document]
        assert all(call.task.content == task.content for call in passed.values())
        assert stage < 3 or passed[2].answer == "good", "a closed gate opened"
        assert (task.document, token) not in self.calls, "one claim made two calls"
        self.calls[task.document, token] = call = Call(task, Later())
        self.seen[f"retry at {stage}"] += failures > 0
        call.answer = "good" if self.healing else None
        return GOOD if self.healing else call.future

    def recorded(self, document):
        """The calls whose grades this round holds, its failures since, and the latest token."""
        passed, failures, token, source, regrades = {}, 0, None, None, set()
        for commit in self.commits.history(document):
            for event in commit.events:
                call = self.calls.get((document, token))
                match event:
                    case grade.RoundStarted(round=new, regrade=run_id):
                        assert new.source != source or run_id in self.regrade_ids - regrades
                        passed, failures, source = {}, 0, new.source
                        regrades.add(run_id)
                    case grade.StageStarted():
                        token = event.lease.token
                    case grade.StagePassed():
                        assert call.answer in ("good", "poor"), "a grade came from nowhere"
                        assert event.grade.viewpoints == ANSWERS[call.answer]
                        assert grade.content_hash(call.task.content) == source.content
                        passed[event.stage], failures = call, 0
                    case grade.StageFailed():
                        if cause := CAUSES.get(event.failure.kind):
                            assert call.answer == cause, "a failure came from nowhere"
                        self.seen[event.failure.kind] += 1
                        failures += 1
                    case grade.FailuresCleared():
                        failures = 0
        return passed, failures, token

    def advance(self, run):
        try:
            goes_on = run[0].advance()
        except Killed:
            goes_on = False
            self.seen["killed"] += 1
        if not goes_on:
            self.runs.remove(run)

    def note(self, notice):
        self.seen[notice.status] += 1

    def pending(self):
        return [call for call in self.calls.values() if call.answer is None]

    @initialize()
    def first_run(self):
        self.run_starts("", 1, False)

    @precondition(lambda self: len(self.runs) < 3)
    @rule(
        run_id=st.sampled_from(["", "", "nightly"]),
        jobs=st.integers(1, 2),
        regrade=st.sampled_from([False, False, False, True]),
    )
    def run_starts(self, run_id, jobs, regrade):
        self.clock.ms += 1
        run_id = run_id or f"run at {self.clock.ms}"
        if regrade:
            self.regrade_ids.add(run_id)
        store, selection = Mortal(self.connect()), grade.Selection(regrade=regrade)
        job = self.grading(store)._prepare(self.texts, selection, run_id, jobs, self.note)
        self.runs.append((ByHand(job, self.clock), store))
        self.advance(self.runs[-1])

    @precondition(pending)
    @rule(age=indexes, answer=answers)
    def grader_answers(self, age, answer):
        self.clock.ms += 1
        call = self.pending()[-1 - age % len(self.pending())]
        call.answer, value = answer, ANSWERS[answer]
        settle = (
            call.future.set_exception if isinstance(value, Exception) else call.future.set_result
        )
        settle(value)

    @rule(script=st.lists(answers, min_size=1, max_size=4))
    def work_goes_on(self, script):
        for answer in script:
            if not self.runs:
                self.run_starts("", 1, False)
            if self.pending():
                self.grader_answers(0, answer)
            for run in list(self.runs):
                self.advance(run)

    @precondition(lambda self: self.runs)
    @rule(which=indexes, fate=st.sampled_from(["goes on", "goes on", "interrupted", 0, 1, 2]))
    def one_run(self, which, fate):
        job, store = run = self.runs[which % len(self.runs)]
        if fate == "interrupted":
            store.writes_left = None
            job.interrupt()
        if fate in ("interrupted", 0):
            self.runs.remove(run)
        else:
            store.writes_left = store.writes_left if fate == "goes on" else fate
            self.advance(run)

    @rule(ms=st.sampled_from([LEASE_MS // 3, LEASE_MS]))
    def everything_stalls(self, ms):
        self.clock.ms += ms

    @rule()
    def graders_hang(self):
        for _ in range(TIMEOUT_MS // (LEASE_MS // 3) + 1):
            self.clock.ms += LEASE_MS // 3
            for run in list(self.runs):
                self.advance(run)

    @rule(document=st.sampled_from(DOCUMENTS), text=st.sampled_from("012"))
    def edit(self, document, text):
        self.texts[document] = text

    @rule(document=st.sampled_from(DOCUMENTS))
    def reset(self, document):
        self.grading(self.store).reset(document)

    def heal(self):
        """With every rival dead and every grader well, one run finishes or reports everything."""
        self.healing = True
        self.clock.ms += LEASE_MS
        grading = self.grading(self.store)
        summary = grading.run(self.texts)
        for document, text in self.texts.items():
            passed, failures, _ = self.recorded(document)
            finished = len(passed) == 3 or (len(passed) == 2 and passed[2].answer == "poor")
            assert finished or (failures >= CAP and document in summary.exhausted)
            assert all(call.task.content == text for call in passed.values())
            assert grading.state(document).final == finished
        assert grading.plan(self.texts).picks == ()

    def teardown(self):
        with self.stack:
            if sys.exception() is None:
                self.heal()


def exercise(new_url, kind, **options):
    seen = Counter()
    run_state_machine_as_test(
        lambda: World(new_url(kind), seen), settings=settings(stateful_step_count=25, **options)
    )
    return seen


@pytest.mark.parametrize("kind", STORES)
def test_graders_get_only_the_calls_that_are_due(new_url, kind):
    assert set(+exercise(new_url, kind, max_examples=200 if kind == "memory" else 70)) >= {
        *("retry at 1", "retry at 2", "retry at 3", "killed", "watching", "left", "discarded"),
        *("error", "timeout", "invalid_output", "lease_lost", "rate_limited"),
        *("retry_exhausted", "skipped_condition", "resumed_completed"),
    }


def test_the_record_of_calls_catches_a_retry_from_stage_one(new_url, monkeypatch):
    # That invariant is never checked by a host, so only the graders' own record can tell.
    monkeypatch.setattr(grade, "MACHINE", INCIDENTS["2: a retry starts from stage 1"][0])
    with pytest.raises(AssertionError, match="a retry reran a completed stage"):
        exercise(
            new_url, "memory", max_examples=500, phases=[Phase.generate], report_multiple_bugs=False
        )
