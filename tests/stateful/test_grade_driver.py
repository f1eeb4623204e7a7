"""The whole driver in a simulation: rival runs that crash, stall and lose the store.

The checks compare the commits that the store really holds with the calls that graders really
received, and the answers that they gave. They never ask the machine's state.
"""

import asyncio
from collections import Counter
from contextlib import suppress
from functools import partial

import pytest
from attrs import evolve

from statekeel import grade
from statekeel.check import Failure, simulate
from statekeel.check.simulation import searching
from statekeel.drivers.grade import Grading, RateLimited, Stage
from tests.samples import GATE, GOOD, POOR
from tests.stateful.grade_incidents import INCIDENTS

STAGES = ["draft", "review", "expert"]
DOCUMENTS = ["a.md", "b.md"]
CAP, LEASE_MS, TIMEOUT_MS = 2, 900, 2_000

ANSWERS = {"good": GOOD, "poor": POOR, "rubbish": "I can't help with that."}
FATES = ["good"] * 6 + ["poor", "rubbish", "error", "limit", "hangs"]
CAUSES = {"error": "error", "invalid_output": "rubbish"}


class Desk:
    """The documents, the graders, and the record of every call that they received."""

    def __init__(self, world, seen):
        self.world, self.seen, self.is_well = world, seen, False
        self.texts = dict.fromkeys(DOCUMENTS, "0")
        self.runs, self.tasks, self.answers, self.regrade_ids = [], {}, {}, set()

    def grading(self, db):
        stages = [
            Stage(name, self.grader, when=GATE if name == "expert" else None, timeout_ms=TIMEOUT_MS)
            for name in STAGES
        ]
        return Grading(db, stages, max_failures=CAP, lease_ms=LEASE_MS)

    async def grader(self, task):
        # A task doesn't say which claim it is under, but the attempt's key does.
        attempts = (call.attempt for call in self.world._monitor.calls)
        (key,) = (each.key for each in attempts if each.cancelled is task.cancelled)
        claim = (task.document, int(key.split("-")[1]))
        assert claim not in self.tasks, "one claim made two calls"
        self.tasks[claim], fate = task, "good" if self.is_well else self.world.choose(FATES)
        await asyncio.sleep(9 if fate == "hangs" else self.world.choose([0, 0.1, 0.1, 1]))
        self.answers[claim] = fate
        if fate not in ANSWERS:
            raise RateLimited if fate == "limit" else OSError("It broke.")
        return ANSWERS[fate]

    def recorded(self, document):
        """Checks a whole history. Returns the claims whose grades stand, and the failures since."""
        passed, failures, claim, source, regrades, claims = {}, 0, None, None, set(), set()
        for commit in self.world.db.repository(grade.MACHINE).history(document):
            for event in commit.events:
                answer = self.answers.get(claim)
                match event:
                    case grade.RoundStarted(round=new, regrade=run_id):
                        assert new.source != source or run_id in self.regrade_ids - regrades
                        passed, failures, source = {}, 0, new.source
                        regrades.add(run_id)
                    case grade.StageStarted():
                        claims.add(claim := (document, event.lease.token))
                        if task := self.tasks.get(claim):
                            self.check_call(task, passed, failures, source)
                    case grade.StagePassed():
                        assert answer in ("good", "poor"), "a grade came from nowhere"
                        assert event.grade.viewpoints == ANSWERS[answer]
                        assert self.tasks[claim].stage == STAGES[event.stage - 1]
                        passed[event.stage], failures = claim, 0
                    case grade.StageFailed(failure=failure):
                        if failure.kind in CAUSES and "a simulated" not in failure.reason:
                            assert answer == CAUSES[failure.kind], "a failure came from nowhere"
                        self.seen[failure.kind] += 1
                        failures += 1
                    case grade.FailuresCleared():
                        failures = 0
        assert {each for each in self.tasks if each[0] == document} <= claims
        return passed, failures

    def check_call(self, task, passed, failures, source):
        stage = STAGES.index(task.stage) + 1
        assert stage not in passed, "a retry reran a completed stage"
        assert list(passed) == list(range(1, stage)), "a stage was skipped"
        assert failures < CAP, "an attempt began past the cap"
        assert grade.content_hash(task.content) == source.content
        assert stage < 3 or self.answers[passed[2]] == "good", "a closed gate opened"
        self.seen[f"retry at {stage}"] += failures > 0

    def start_run(self):
        choose = self.world.choose
        run_id, jobs = choose([f"run {len(self.runs)}"] * 2 + ["nightly"]), choose([1, 2])
        if regrade := choose([False, False, False, True]):
            self.regrade_ids.add(run_id)
        selection = grade.Selection(regrade=regrade)
        options = {"run_id": run_id, "jobs": jobs, "notify": lambda n: self.seen.update([n.status])}

        async def interrupted(db):
            work = self.grading(db).run_async(self.texts, selection, **options)
            task = asyncio.ensure_future(work)
            await asyncio.wait([task], timeout=choose([0.05, 0.5]))
            self.seen["interrupted"] += task.cancel()
            with suppress(asyncio.CancelledError):
                await task

        def whole(db):
            self.grading(db).run(self.texts, selection, **options)

        self.runs.append(self.world.start_process(choose([whole, whole, interrupted])))

    def edit(self):
        self.texts[self.world.choose(DOCUMENTS)] = self.world.choose("012")

    def reset(self):
        self.grading(self.world.db).reset(self.world.choose(DOCUMENTS))


def rival_runs(world, seen):
    desk = Desk(world, seen)
    desk.start_run()
    for _ in range(world.choose([2, 4, 6])):
        world.sleep_up_to(seconds=5)
        world.choose([desk.start_run, desk.start_run, desk.edit, desk.reset])()
    world.settle()
    # With every rival gone and every grader well, one run finishes or reports everything.
    desk.is_well, grading = True, desk.grading(world.db)
    world.sleep(minutes=2)  # Longer than any clock was ahead.
    summary = grading.run(desk.texts, run_id="last")
    for document, text in desk.texts.items():
        passed, failures = desk.recorded(document)
        finished = len(passed) == 3 or (len(passed) == 2 and desk.answers[passed[2]] == "poor")
        assert finished or (failures >= CAP and document in summary.exhausted)
        assert all(desk.tasks[claim].content == text for claim in passed.values())
        assert grading.state(document).final == finished
    assert grading.plan(desk.texts).picks == ()


def exercise(tmp_path, **options):
    seen = Counter()
    report = simulate(partial(rival_runs, seen=seen), save=tmp_path / "failure.json", **options)
    return {*+seen, *report.faults}


def test_graders_get_only_the_calls_that_are_due(url, tmp_path):
    seen = exercise(tmp_path, runs=60 if url == "memory:" else 8, store=url)
    assert seen >= {"crash", "lease_lost", "resumed_completed"}
    assert url != "memory:" or seen >= {
        *("retry at 1", "retry at 2", "retry at 3", "watching", "left", "discarded"),
        *("error", "timeout", "invalid_output", "rate_limited", "interrupted"),
        *("retry_exhausted", "skipped_condition", "pause", "unknown_commit", "clock_skew"),
    }


def test_the_record_of_calls_catches_a_retry_from_stage_one(tmp_path, monkeypatch):
    # The simulator would catch it by the invariant, so that goes, and only the record can tell.
    machine = evolve(INCIDENTS["2: a retry starts from stage 1"][0], invariants=())
    monkeypatch.setattr(grade, "MACHINE", machine)
    monkeypatch.setattr(searching, "_SHRINKING_STEPS", -1)
    with pytest.raises(Failure, match="a retry reran a completed stage"):
        exercise(tmp_path)


def test_a_run_never_takes_the_claim_of_another_with_its_id_for_its_own(tmp_path):
    """It could, after a commit with an unknown outcome: both would have the same token."""

    def twins(world):
        desk = Desk(world, Counter())
        desk.is_well = True
        for _ in range(2):
            world.start_process(lambda db: desk.grading(db).run(desk.texts, run_id="nightly"))
        world.settle()
        for document in DOCUMENTS:
            desk.recorded(document)

    simulate(twins, runs=12, faults=["unknown_commit"], save=tmp_path / "failure.json")
