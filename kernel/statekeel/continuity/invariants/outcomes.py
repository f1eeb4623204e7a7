"""The promises about scores, and the causes of failures."""

from typing import TypeAlias

from attrs import evolve

from statekeel.continuity import commands as c
from statekeel.continuity import events as e
from statekeel.continuity.state import (
    TRAIL_KEPT,
    Cost,
    State,
)
from statekeel.core import (
    Accepted,
    step_invariant,
    witness,
)

After: TypeAlias = Accepted[State, e.Event]


@step_invariant("A recorded score, and the cost of a run that has ended, never change.")
def resume_keeps_original_score(before: State, command: c.Command, after: After) -> bool:
    state, ended = after.state, len(before.runs) - (before.phase in ("working", "stepping"))
    if state.runs[:ended] != before.runs[:ended] or len(state.outcomes) < len(before.outcomes):
        return False
    return state.outcomes is before.outcomes or all(
        new is old or evolve(new, annotations=new.annotations[: len(old.annotations)]) == old
        for old, new in zip(before.outcomes, state.outcomes, strict=False)
    )


@step_invariant(
    "Until a new question, a task remembers what its searches found and what it delivered.",
    costly=True,
)
def trail_follows_recall(before: State, command: c.Command, after: After) -> bool:
    found, delivered = set(before.trail.retrieved), set(before.trail.delivered)
    if isinstance(command, c.NewQuestion):
        found, delivered = set(), set()
    elif isinstance(command, c.Read):
        delivered.add(command.id)
    elif isinstance(command, c.Recall):
        found.update(hit.id for hit in (*command.keyword, *command.dense))
        delivered.update(*(event.ids for event in after.events if isinstance(event, e.Packed)))
    trail = after.state.trail
    return all(
        set(kept) <= wanted and len(kept) == min(len(wanted), TRAIL_KEPT)
        for kept, wanted in ((trail.retrieved, found), (trail.delivered, delivered))
    )


@step_invariant(
    "A failure is put down to how its run ended, or else to the earliest stage that a needed "
    "record didn't pass.",
    on=c.Score,
    costly=True,
)
def failure_has_its_first_cause(before: State, command: c.Score, after: After) -> bool:
    outcome = after.state.outcome(command.name, len(before.runs))
    if not outcome or (outcome.passed, outcome.score) != (command.passed, command.score):
        return False
    if outcome in before.outcomes:
        return True
    if command.passed:
        return outcome.cause is None
    ended = "operational" if command.operational else before.runs and before.runs[-1].ended
    if ended in ("operational", "budget"):
        return outcome.cause == ended
    stages = (before.archive.ids, before.trail.retrieved, before.trail.delivered)
    reached = [
        max((number for number, ids in enumerate(stages, 1) if record in ids), default=0)
        for record in command.evidence
    ]
    causes = ("not_archived", "not_retrieved", "packed_out", "misread")
    return outcome.cause == (causes[min(reached)] if reached else "unknown")


@step_invariant(
    "A finding is kept with the score that it is about, and no other.", on=c.Annotate, costly=True
)
def annotation_is_kept(before: State, command: c.Annotate, after: After) -> bool:
    outcome = after.state.outcome(command.name, command.run)
    changed = {each for each in after.state.outcomes if each not in before.outcomes}
    is_kept = outcome is not None and outcome.annotations.count(command.text) == 1
    return is_kept and changed <= {outcome}


@step_invariant("A new score has the cost that its run has then.", on=c.Score, costly=True)
def score_has_its_run_s_cost(before: State, command: c.Score, after: After) -> bool:
    cost = next((run.spent for run in reversed(before.runs)), Cost())
    return all(each.cost == cost for each in after.state.outcomes[len(before.outcomes) :])


@witness("A failure is put down to a record that was found but didn't fit.")
def evidence_is_packed_out(before: State, command: c.Command, after: After) -> bool:
    return any(isinstance(x, e.Scored) and x.outcome.cause == "packed_out" for x in after.events)
