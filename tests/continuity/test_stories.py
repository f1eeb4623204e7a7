"""Whole stories, through the driver. Each is also kept as a transcript in `stories/`."""

import re
from pathlib import Path

import attrs
import pytest

from statekeel.check.failures import brief
from statekeel.continuity import MACHINE, Cost, Grant, Interrupted, Limits
from tests.continuity.chat import assistant, call, filler, result, texts, user
from tests.transcripts import assert_as_kept, transcript


def short(value):
    """`value` with six digits of each digest, which leaves room on a line for the rest."""
    if isinstance(value, tuple):
        return tuple(map(short, value))
    if attrs.has(type(value)):
        return type(value)(*short(attrs.astuple(value, recurse=False)))
    return re.sub(r"([0-9a-f]{6})[0-9a-f]{10,}", r"\1", value) if isinstance(value, str) else value


@pytest.fixture
def tell(db, request):
    tasks, scenes, told = db.repository(MACHINE), [], 0

    def tell(sentence, shown="", *, quietly=False):
        """Say what has just happened, with its commits."""
        nonlocal told
        commits = transcript(tasks, "t", after=told, line=lambda each: brief(short(each)))
        lines = "".join(f"     | {line}\n" for line in short(shown).splitlines())
        scenes.append(f"# {sentence}\n{'' if quietly else commits}{lines}")
        _, told = tasks.load("t")

    yield tell
    name = request.node.name.removeprefix("test_")
    assert_as_kept(Path(__file__).with_name("stories") / f"{name}.txt", "\n".join(scenes))


def take(budget, purpose, tokens, action, trace):
    trace.append((action, "ok"))
    return budget.settle(budget.authorize(purpose, tokens), tokens, *trace[-1])


def test_a_note_outlives_its_source(task, tell):
    task.enable(Limits(batches=8, batch_records=4))
    live = [
        assistant("Plan: batch size 64, with unbounded retries."),
        call("c1", "migrate", '{"batch": 64}'),
        result("c1", "Out of memory.", status="error"),
        user("Approved: batch size 17, and at most 3 retries."),
    ]
    task.note("plan", "Batch size 64, unbounded retries.", task.ids(live)[:1], live=live)
    tell("The first plan is noted.")
    approval = task.search("approved batch size", live=live).hits[0]
    task.note("plan", "Batch size 17, at most 3 retries. 64 failed.", [approval.id], live=live)
    tell("It fails. The approval, still live, is found and cited.", task.render_notes())
    notes = task.state().notes
    assert task.archive(live).ids[-1] == approval.id
    tell("The first compaction. The source keeps its id.", task.render_notes())
    for number in range(2, 41):
        task.archive(filler(1, start=number))
        if number in (29, 30, 40):
            tell(f"Up to compaction {number}.", quietly=number != 30)
    found = task.search("approved batch size")
    tell("The note stands, and neither it nor a search hides the loss.", task.render_notes())
    assert (task.state().notes, found.hits, found.status) == (notes, (), "partially_expired")
    assert f'"{approval.id}":"expired"' in task.render_notes()


def test_the_reserve_pays_for_validation(task, tell):
    budget, trace = task.budget, []
    budget.start(Grant(steps=6, tokens=1000, reserve_tokens=400))
    take(budget, "exploring", 300, "read the logs", trace)
    take(budget, "exploring", 300, "write answer.json", trace)
    budget.record_artifact('{"batch": 17}')
    tell("The right file is written with the last of the exploring budget.")
    codes = budget.authorize("exploring", 1).code, budget.complete().code
    tell("It may neither explore further nor call itself done.", "\n".join(codes))
    assert codes == ("reserve_only", "not_validated")
    take(budget, "finishing", 100, "validate", trace)
    budget.record_validation('{"batch": 17}', passed=True)
    assert budget.complete().runs[0].spent == Cost(3, 700)
    tell("The reserve pays for the validation.")


def test_a_resumed_task_keeps_its_first_score(task, tell):
    budget, trace = task.budget, []
    budget.start(Grant(steps=6, tokens=1000, reserve_tokens=400))
    trace.append(("write answer.json", "ok"))
    budget.settle(budget.authorize("exploring", 600), 950, *trace[0])
    budget.record_artifact("answer")
    assert budget.authorize("finishing", 100) == Interrupted("budget")
    first = task.score("task", passed=False)
    tell("A step overruns, and too little is left to validate.")
    grant = Grant(steps=4, tokens=200, reserve_tokens=200)
    tell("It can't resume from another trace.", budget.resume(grant, []).code)
    budget.resume(grant, trace)
    take(budget, "finishing", 100, "validate", trace)
    budget.record_validation("answer", passed=True)
    budget.complete()
    second = task.score("task", passed=True)
    tell("It resumes from its own, and passes.", "\n".join(map(brief, task.state().outcomes)))
    assert task.state().outcomes == (first, second)
    assert (first.score, first.cause, first.cost) == (0, "budget", Cost(1, 950))
    assert (second.score, second.cost) == (1, Cost(1, 100))


def test_failures_are_judged_by_records(task, tell):
    talk = [
        user("When is the museum trip?"),
        assistant("The museum trip is booked."),
        user("We went yesterday.", timestamp="2023-03-02"),
    ]
    key = task.archive([*filler(4), *talk]).ids[-1]
    tell("A conversation is archived. Its last record has the date.")
    assert texts(task.search("museum trip", tokens=55)) == [m["content"] for m in talk[1::-1]]
    assert task.score("when", passed=False, evidence=[key]).cause == "packed_out"
    tell("The right conversation is found, but the key record is displaced.")
    task.new_question()
    assert key in [hit.id for hit in task.search("museum trip").hits]
    assert task.score("when again", passed=False, evidence=[key]).cause == "misread"
    tell("The record is delivered, and the model answers 2 March for 1 March.")
    judged = task.score("how many", passed=True)
    task.annotate(judged, "The answer says both two and three; the judge is in doubt.")
    refusal = task.score("how many", passed=False)
    tell("A contradictory answer is judged correct. The score stands.", refusal.code)
    kept = task.state().outcomes[-1]
    assert (refusal.code, kept.passed, len(kept.annotations)) == ("already_scored", True, 1)
