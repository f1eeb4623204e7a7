"""What must always hold for a session, and what must be possible.

Those about history remember only as much as a session promises to. Beyond that, repeats are the
store's to catch.
"""

from typing import Final, TypeAlias

from statekeel.core import Accepted, history_invariant, step_invariant, witness
from statekeel.evidence.attribution import MEMORY_ID
from statekeel.evidence.commands import Command, Observe, Succeed, Turn, time_of
from statekeel.evidence.events import Event, Noted
from statekeel.evidence.pieces import Evidence, Kind
from statekeel.evidence.state import CORRECTIONS_KEPT, KEEP_MS, KINDS_KEPT, MAX_KEPT, State

After: TypeAlias = Accepted[State, Event]
Log: TypeAlias = tuple[Noted, ...]
Ids: TypeAlias = tuple[tuple[tuple[str, ...], ...], tuple[str, ...]]
"""Facts, and in the same order the ids that they were given."""

_IDS_REMEMBERED: Final = 64


def _given(after: After) -> list[Evidence]:
    return [event.evidence for event in after.events if isinstance(event, Noted)]


def _given_as(kind: Kind, after: After) -> list[str]:
    """The memories that were given evidence of that kind."""
    return [
        event.evidence.memory
        for event in after.events
        if isinstance(event, Noted) and event.evidence.kind == kind
    ]


def _logged(log: Log, after: After) -> Log:
    for event in after.events:
        if isinstance(event, Noted) and event.evidence.kind in KINDS_KEPT:
            oldest = event.at_ms - KEEP_MS
            fresh = [n for n in log if n.at_ms >= oldest or n.evidence.at_ms >= oldest]
            log = (*fresh, event)[-MAX_KEPT:]
    return log


def _latest_first(log: Log, command: Observe | Succeed) -> list[Evidence]:
    """What the command's own session and workspace logged within its window."""
    turn, end = command.turn, time_of(command)
    found = [
        (each.at_ms, order, each)
        for order, each in enumerate(noted.evidence for noted in log)
        if (each.session, each.workspace) == (turn.session, turn.workspace)
        and end - command.window_ms <= each.at_ms <= end
    ]
    return [each for _, _, each in sorted(found, reverse=True)]


@history_invariant(
    "Evidence has the same id just when it has the same turn, kind and memory.", start=((), ())
)
def evidence_counts_once(
    known: Ids, before: State, command: Command, after: After
) -> tuple[bool, Ids]:
    turn, (facts, ids) = command.turn, known
    for each in _given(after):
        fact = (turn.id, each.kind, each.memory, turn.session, turn.workspace)
        facts, ids = (*facts, fact), (*ids, each.id)
        if facts.index(fact) != ids.index(each.id):
            return False, known
        facts, ids = facts[-_IDS_REMEMBERED:], ids[-_IDS_REMEMBERED:]
    return True, (facts, ids)


@step_invariant("A message that is a correction gives no evidence but a correction.", on=Observe)
def correcting_turn_never_raises_importance(before: State, command: Observe, after: After) -> bool:
    return not command.phrases or all(each.kind == "correction" for each in _given(after))


@history_invariant(
    "A correction that names no memory blames at most the one last read or cited in its session, "
    "workspace and window.",
    start=(),
)
def unnamed_correction_blames_only_the_latest(
    log: Log, before: State, command: Command, after: After
) -> tuple[bool, Log]:
    if isinstance(command, Observe) and not command.named:
        blamed = _given_as("correction", after)
        used = [each.memory for each in _latest_first(log, command) if each.kind != "correction"]
        if blamed not in ([], used[:1]):
            return False, log
    return True, _logged(log, after)


@history_invariant("A turn gives at most one correction, even if it is sent again.", start=())
def one_correction_a_turn(
    turns: tuple[Turn, ...], before: State, command: Command, after: After
) -> tuple[bool, tuple[Turn, ...]]:
    blamed = len(_given_as("correction", after))
    if not (isinstance(command, Observe) and command.phrases):
        return not blamed, turns
    allowed = 0 if command.turn in turns else 1
    return blamed <= allowed, (*turns, command.turn)[-CORRECTIONS_KEPT:]


@step_invariant("A read or a cite stays as it is, until it is too old to keep.", costly=True)
def cite_is_never_rewritten(before: State, command: Command, after: After) -> bool:
    # At the limit the first recorded make way, one for each new piece.
    spare = max(len(before.recent) + len(_given(after)) - MAX_KEPT, 0)
    owed = [kept for kept in before.recent[spare:] if command.at_ms - kept.since_ms <= KEEP_MS]
    # In order, which also makes it one pass: each search goes on from where the last one ended.
    remaining = iter(after.state.recent)
    return all(kept in remaining for kept in owed)


@step_invariant("Nothing of a message is kept but counts and memory ids.", on=Observe)
def user_text_is_never_kept(before: State, command: Observe, after: After) -> bool:
    return all(map(MEMORY_ID.fullmatch, command.named))


@history_invariant(
    "A success goes once to each memory read or cited in its window and not corrected since.",
    start=(),
)
def success_goes_to_the_uncorrected(
    log: Log, before: State, command: Command, after: After
) -> tuple[bool, Log]:
    last: dict[str, str] = {}
    for each in _latest_first(log, command) if isinstance(command, Succeed) else ():
        last.setdefault(each.memory, each.kind)
    owed = [memory for memory, kind in last.items() if kind != "correction"]
    return sorted(_given_as("success", after)) == sorted(owed), _logged(log, after)


@witness("A correction is attributed from a message that has no id in it.")
def correction_without_an_id(before: State, command: Command, after: After) -> bool:
    unnamed = isinstance(command, Observe) and not command.named
    return unnamed and bool(_given_as("correction", after))


@witness("A correction blames the memory that it names, which was never read or cited.")
def correction_by_name(before: State, command: Command, after: After) -> bool:
    used = {kept.evidence.memory for kept in before.recent}
    return not used.issuperset(_given_as("correction", after))


@witness("A correction blames nobody, although the session has read or cited something.")
def correction_without_blame(before: State, command: Command, after: After) -> bool:
    correcting = isinstance(command, Observe) and command.phrases > 0
    return correcting and bool(before.recent) and not _given(after)


@witness("A success goes to one memory, and passes over another that was corrected.")
def success_passes_over_the_corrected(before: State, command: Command, after: After) -> bool:
    credited = set(_given_as("success", after))
    corrected = {k.evidence.memory for k in before.recent if k.evidence.kind == "correction"}
    return bool(credited and corrected - credited)


@witness("A read or a cite is forgotten after its hour.")
def old_evidence_is_forgotten(before: State, command: Command, after: After) -> bool:
    return bool(before.recent) and before.recent[0] not in after.state.recent


INVARIANTS: Final = (
    evidence_counts_once,
    correcting_turn_never_raises_importance,
    unnamed_correction_blames_only_the_latest,
    one_correction_a_turn,
    cite_is_never_rewritten,
    user_text_is_never_kept,
    success_goes_to_the_uncorrected,
)
WITNESSES: Final = (
    correction_without_an_id,
    correction_by_name,
    correction_without_blame,
    success_passes_over_the_corrected,
    old_evidence_is_forgotten,
)
