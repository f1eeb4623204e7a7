"""Which commands a task must refuse, and that it must take the others.

The limits are the manual's own numbers, so that a change to one of the code's constants is noticed.
"""

import re
from collections.abc import Iterable
from typing import Final

from statekeel.continuity import commands as c
from statekeel.continuity.state import Note, State
from statekeel.core import must_accept, must_reject

_MOST: Final = 10**12
_RECORD_ID: Final = re.compile(r"r[0-9a-f]{16}(\.[0-9]{1,9})?(-[0-9]{1,3})?")
_KEY: Final = re.compile(r"[\w-]{1,40}", re.ASCII)


def _notes_in(command: c.Command) -> Iterable[Note]:
    if isinstance(command, c.WriteNote):
        return [Note(command.key, command.content, tuple(set(command.sources)))]
    return command.notes if isinstance(command, c.Branch) else ()


def _ids_in(command: c.Command) -> Iterable[str]:
    if isinstance(command, c.Capture):
        spoken = (e for e in command.entries if e.kind in ("user", "assistant", "tool"))
        replies = (e for e in command.entries if e.kind == "clarification")
        return [*(e.id for e in spoken if not e.hidden), *(e.id for e in replies)]
    if isinstance(command, c.Recall):
        return [hit.id for hit in command.keyword + command.dense]
    if isinstance(command, c.Score):
        return command.evidence
    if isinstance(command, c.Read):
        return [command.id]
    return [source for note in _notes_in(command) for source in note.sources]


@must_reject("Memory needs consent.", code="disabled")
def memory_needs_consent(state: State, command: c.Command) -> bool:
    is_memory = isinstance(command, c.WriteNote | c.Capture | c.FailCapture | c.Recall | c.Read)
    return is_memory and state.consent != "enabled"


@must_reject("A host's default never undoes an opt-out.", on=c.Enable, code="opted_out")
def default_yields_to_an_opt_out(state: State, command: c.Enable) -> bool:
    return state.consent == "opted_out" and command.unless_opted_out


@must_reject("A branch is a new task.", on=c.Branch, code="task_exists")
def branch_is_new(state: State, command: c.Branch) -> bool:
    return state.consent in ("enabled", "opted_out")


@must_reject(
    "An archive has 1 to 256 batches, of 1 to 256 records, of 1 to 16,000 characters.",
    code="invalid_limits",
)
def archive_has_limits(state: State, command: c.Command) -> bool:
    if not (isinstance(command, c.Enable | c.Branch) and (limits := command.limits)):
        return False
    counts = (limits.batches, limits.batch_records)
    return (
        min(*counts, limits.record_chars) < 1 or max(counts) > 256 or limits.record_chars > 16_000
    )


@must_reject(
    "A note has a key of 1 to 40 ASCII letters, digits, _ or -, and up to 750 characters and 4 "
    "sources.",
    code="invalid_note",
)
def note_has_limits(state: State, command: c.Command) -> bool:
    return any(
        not _KEY.fullmatch(note.key) or len(note.content) > 750 or len(note.sources) > 4
        for note in _notes_in(command)
    )


@must_reject("A notebook takes no ninth note.", code="note_capacity")
def notebook_has_limits(state: State, command: c.Command) -> bool:
    notes = (*(state.notes if isinstance(command, c.WriteNote) else ()), *_notes_in(command))
    return sum(map(bool, {note.key: note.content for note in notes}.values())) > 8


@must_reject("Only a record's id can stand for a record.", code="invalid_source_id")
def records_go_by_their_ids(state: State, command: c.Command) -> bool:
    return not all(map(_RECORD_ID.fullmatch, _ids_in(command)))


@must_reject(
    "A record can be read or cited only if it is live, or in a batch that isn't damaged.",
    code="source_unavailable",
)
def lost_record_is_unavailable(state: State, command: c.Command) -> bool:
    if isinstance(command, c.Read) and not command.live:
        needed = {command.id}
    elif isinstance(command, c.WriteNote) and command.content:
        needed = set(command.sources) - set(command.live)
    else:
        return False
    sound = (batch.ids for batch in state.archive.batches if batch.number not in command.damaged)
    return bool(needed.difference(*sound))


@must_reject(
    "A ranking has up to 1,024 distinct records, and each has one positive cost.",
    on=c.Recall,
    code="invalid_ranking",
)
def ranking_is_consistent(state: State, command: c.Recall) -> bool:
    hits = {*command.keyword, *command.dense}
    return len({hit.id for hit in hits if hit.tokens > 0}) < len(hits) or any(
        len(each) > min(len(set(each)), 1024) for each in (command.keyword, command.dense)
    )


@must_reject(
    "A search or a step asks for 1 to 10^12 tokens, and a step costs 0 to 10^12.",
    code="invalid_tokens",
)
def tokens_have_limits(state: State, command: c.Command) -> bool:
    if isinstance(command, c.Settle):
        return command.tokens not in range(_MOST + 1)
    return isinstance(command, c.Recall | c.Authorize) and command.tokens not in range(1, _MOST + 1)


@must_reject(
    "A grant is at most 10^12 of each, and includes a reserve of at least four steps and a token.",
    code="invalid_grant",
)
def grant_includes_a_reserve(state: State, command: c.Command) -> bool:
    if not isinstance(command, c.Start | c.Resume):
        return False
    grant = command.grant
    return (
        max(grant.steps, grant.tokens) > _MOST
        or grant.reserve_steps not in range(4, grant.steps + 1)
        or grant.reserve_tokens not in range(1, grant.tokens + 1)
    )


@must_reject(
    "While a finishing step is still possible, exploring that would reach the reserve is refused, "
    "and the run goes on.",
    on=c.Authorize,
    code="reserve_only",
)
def reserve_is_kept_for_finishing(state: State, command: c.Authorize) -> bool:
    if not state.runs or command.purpose == "finishing":
        return False
    grant, spent = state.runs[-1].grant, state.runs[-1].spent
    steps, tokens = grant.steps - spent.steps, grant.tokens - spent.tokens
    reaches = steps <= grant.reserve_steps or tokens - command.tokens < grant.reserve_tokens
    return reaches and min(steps, tokens) > 0


@must_reject("Only the step under way can be settled.", on=c.Settle, code="stale_step")
def only_the_current_step_settles(state: State, command: c.Settle) -> bool:
    return command.step != (state.step and state.step.number)


@must_reject(
    "Only the current artifact can be validated.", on=c.RecordValidation, code="stale_artifact"
)
def only_the_current_artifact_is_validated(state: State, command: c.RecordValidation) -> bool:
    return state.progress.artifact != command.artifact


@must_reject("Completion needs a passing validation.", on=c.Complete, code="not_validated")
def unvalidated_work_is_incomplete(state: State, command: c.Complete) -> bool:
    return not state.progress.validated


@must_reject("A task can't resume from other steps.", on=c.Resume, code="trace_mismatch")
def other_steps_are_not_resumed(state: State, command: c.Resume) -> bool:
    return state.progress.trace != command.trace


@must_reject(
    "A score's name has 1 to 200 characters, and a finding 1 to 750.", code="invalid_outcome"
)
def outcome_has_limits(state: State, command: c.Command) -> bool:
    if isinstance(command, c.Score):
        return len(command.name) not in range(1, 201)
    return isinstance(command, c.Annotate) and len(command.text) not in range(1, 751)


@must_reject("A run can't be given another score of one name.", on=c.Score, code="already_scored")
def score_is_not_replaced(state: State, command: c.Score) -> bool:
    return any(
        (each.passed, each.score) != (command.passed, command.score)
        for each in state.outcomes
        if each.name == command.name and each.run == len(state.runs)
    )


@must_reject("A finding needs a score to be about.", on=c.Annotate, code="no_such_outcome")
def finding_needs_a_score(state: State, command: c.Annotate) -> bool:
    return (command.name, command.run) not in {(each.name, each.run) for each in state.outcomes}


_REASONS: Final = (
    memory_needs_consent,
    default_yields_to_an_opt_out,
    branch_is_new,
    archive_has_limits,
    note_has_limits,
    notebook_has_limits,
    records_go_by_their_ids,
    lost_record_is_unavailable,
    ranking_is_consistent,
    tokens_have_limits,
    grant_includes_a_reserve,
    reserve_is_kept_for_finishing,
    only_the_current_step_settles,
    only_the_current_artifact_is_validated,
    unvalidated_work_is_incomplete,
    other_steps_are_not_resumed,
    outcome_has_limits,
    score_is_not_replaced,
    finding_needs_a_score,
)
_UNDER_WAY: Final = ("working", "stepping")
# Any other command is allowed in every phase.
_PHASES: Final[dict[type, tuple[str, ...]]] = {
    c.Branch: ("open",),
    c.Start: ("open",),
    c.Authorize: ("working",),
    c.Settle: ("stepping",),
    c.RecordArtifact: _UNDER_WAY,
    c.RecordValidation: _UNDER_WAY,
    c.Complete: ("working",),
    c.Interrupt: _UNDER_WAY,
    c.Resume: ("interrupted", "stalled"),
    c.Score: ("open", "working", "interrupted", "stalled", "complete"),
}


@must_accept(
    "In its phases, a command is refused for no other reason. So memory works in every phase, and "
    "the budget and scores work without consent."
)
def nothing_else_is_refused(state: State, command: c.Command) -> bool:
    if state.phase not in _PHASES.get(type(command), (state.phase,)):
        return False
    return not any(isinstance(command, r.on) and r.applies(state, command) for r in _REASONS)


REFUSALS: Final = (*_REASONS, nothing_else_is_refused)
