"""The promises about runs, steps and validation."""

from typing import TypeAlias

from statekeel.continuity import commands as c
from statekeel.continuity import events as e
from statekeel.continuity.identity import digest
from statekeel.continuity.state import Cost, State
from statekeel.core import (
    Accepted,
    goal,
    history_invariant,
    invariant,
    step_invariant,
    witness,
)

After: TypeAlias = Accepted[State, e.Event]
Validation: TypeAlias = tuple[str | None, bool]
Repeats: TypeAlias = tuple[tuple[str, str], ...]
Failures: TypeAlias = tuple[tuple[str, ...], int]


def _same_as_the_state(memory: object, state: State) -> None:
    """While these invariants hold, their memories say no more than the state does."""


@invariant("Every run has a reserve of at least four steps and one token.", costly=True)
def run_has_a_reserve(state: State) -> bool:
    return all(
        run.grant.steps >= run.grant.reserve_steps >= 4
        and run.grant.tokens >= run.grant.reserve_tokens >= 1
        for run in state.runs
    )


@history_invariant(
    "A run has spent what its steps really cost, and for an abandoned one, all that it asked for.",
    start=(Cost(), 0),
    canonical=_same_as_the_state,
)
def every_step_is_charged(
    account: tuple[Cost, int], before: State, command: c.Command, after: After
) -> tuple[bool, tuple[Cost, int]]:
    spent, overrun = account
    if isinstance(command, c.Start | c.Resume):
        spent, overrun = Cost(), 0
    elif before.step and isinstance(command, c.Settle | c.Interrupt):
        cost = command.tokens if isinstance(command, c.Settle) else before.step.tokens
        spent = Cost(spent.steps + 1, spent.tokens + cost)
        overrun += max(cost - before.step.tokens, 0)
    runs = after.state.runs[-1:]
    return all((r.spent, r.overrun_tokens) == (spent, overrun) for r in runs), (spent, overrun)


@step_invariant(
    "A step is authorized only within the grant. A run is interrupted only when a finishing step "
    "doesn't fit, or nothing is left.",
    on=c.Authorize,
    costly=True,
)
def running_out_interrupts(before: State, command: c.Authorize, after: After) -> bool:
    run = before.runs[-1]
    steps, tokens = run.grant.steps - run.spent.steps, run.grant.tokens - run.spent.tokens
    if step := after.state.step:
        return steps >= 1 and tokens >= step.tokens == command.tokens
    needed = command.tokens if command.purpose == "finishing" else 1
    return (steps < 1 or tokens < needed) and after.state.runs[-1].ended == "budget"


@history_invariant(
    "A run stalls when four steps in a row have the same action and the same result, and not for "
    "fewer.",
    start=(),
    canonical=_same_as_the_state,
)
def only_repeats_stall(
    repeats: Repeats, before: State, command: c.Command, after: After
) -> tuple[bool, Repeats]:
    if isinstance(command, c.Resume):
        return (after.state.progress.action, after.state.progress.repeats) == (None, 0), ()
    if not isinstance(command, c.Settle):
        return True, repeats
    step = (command.action, command.result)
    repeats = (*repeats, step) if step in repeats else (step,)
    ended = after.state.runs[-1].ended
    is_timely = ended == "no_new_evidence" or (ended == "repeated_action") == (len(repeats) >= 4)
    return is_timely and after.state.progress.repeats == len(repeats), repeats


@history_invariant(
    "A run stalls when a validation fails with new evidence and three more fail with none, as soon "
    "as no step is under way.",
    start=((), 0),
    canonical=_same_as_the_state,
)
def failing_without_news_stalls(
    failures: Failures, before: State, command: c.Command, after: After
) -> tuple[bool, Failures]:
    known, count = failures
    if isinstance(command, c.Resume) or (
        isinstance(command, c.RecordValidation) and command.passed
    ):
        known, count = (), 0
    elif isinstance(command, c.RecordValidation) and command.evidence in known:
        count += 1
    elif isinstance(command, c.RecordValidation):
        known, count = (*known, command.evidence)[-16:], 1
    if (after.state.progress.evidence, after.state.progress.failures) != (known, count):
        return False, failures
    if not isinstance(command, c.RecordValidation | c.Settle):
        return True, (known, count)
    is_due = count >= 4 and after.state.step is None
    return is_due == (after.state.runs[-1].ended == "no_new_evidence"), (known, count)


@history_invariant(
    "A task resumes from exactly the steps that were settled.",
    start="",
    canonical=_same_as_the_state,
)
def resume_needs_the_settled_steps(
    trace: str, before: State, command: c.Command, after: After
) -> tuple[bool, str]:
    if isinstance(command, c.Settle):
        trace = digest(trace, command.action, command.result)
    is_kept = after.state.progress.trace == trace
    return is_kept and (not isinstance(command, c.Resume) or command.trace == trace), trace


@history_invariant(
    "No exploring step is authorized to spend the reserve.",
    start=Cost(),
    canonical=_same_as_the_state,
)
def exploring_never_spends_reserve(
    free: Cost, before: State, command: c.Command, after: After
) -> tuple[bool, Cost]:
    if isinstance(command, c.Start | c.Resume):
        grant = command.grant
        return True, Cost(grant.steps - grant.reserve_steps, grant.tokens - grant.reserve_tokens)
    if isinstance(command, c.Settle):
        return True, Cost(free.steps - 1, free.tokens - command.tokens)
    if isinstance(command, c.Authorize) and command.purpose == "exploring" and after.state.step:
        return free.steps >= 1 and free.tokens >= command.tokens, free
    return True, free


@history_invariant(
    "A task counts as validated just when its current artifact passed its latest validation, and "
    "completes only then.",
    start=(None, False),
    canonical=_same_as_the_state,
)
def completion_needs_current_validation(
    latest: Validation, before: State, command: c.Command, after: After
) -> tuple[bool, Validation]:
    artifact, passed = latest
    if isinstance(command, c.RecordArtifact) and command.digest != artifact:
        artifact, passed = command.digest, False
    elif isinstance(command, c.RecordValidation) and command.artifact == artifact:
        passed = command.passed
    is_shown = (after.state.progress.artifact, after.state.progress.validated) == (artifact, passed)
    return is_shown and (passed or after.state.phase != "complete"), (artifact, passed)


@step_invariant(
    "Steps are numbered from 1 over all of a task's runs, and it counts those that were settled. "
    "Only starting or resuming adds a run.",
    costly=True,
)
def steps_are_numbered(before: State, command: c.Command, after: After) -> bool:
    state = after.state
    taken = sum(run.spent.steps for run in state.runs)
    settled = before.progress.settled + isinstance(command, c.Settle)
    return (
        len(state.runs) == len(before.runs) + isinstance(command, c.Start | c.Resume)
        and state.progress.settled == settled
        and (not state.step or state.step.number == taken + 1)
    )


@witness("The reserve pays for a finishing step after exploring has had its share.")
def reserve_pays_for_finishing(before: State, command: c.Command, after: After) -> bool:
    if not (isinstance(command, c.Authorize) and after.state.step):
        return False
    run = before.runs[-1]
    return 0 < run.grant.steps - run.grant.reserve_steps <= run.spent.steps


@witness("A task that was interrupted completes.")
def resumed_task_completes(before: State, command: c.Command, after: After) -> bool:
    return isinstance(command, c.Complete) and before.runs[0].ended in ("budget", "operational")


@goal("By steps alone, every run comes to an end.", by=(c.Authorize, c.Settle))
def every_run_ends(state: State) -> bool:
    return state.phase not in ("working", "stepping")
