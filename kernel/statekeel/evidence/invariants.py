"""What must always hold for a session, and what must be possible.

Those about history remember only as much as a session promises to. Beyond that, repeats are the
store's to catch.
"""

from typing import Final, TypeAlias

from attrs import astuple

from statekeel.core import Accepted, history_invariant, step_invariant, witness
from statekeel.evidence.attribution import MEMORY_ID
from statekeel.evidence.commands import Command, Observe, Record, Retract, Succeed, Turn, time_of
from statekeel.evidence.events import Event, Noted, Observed, Opened
from statekeel.evidence.pieces import Cause, Evidence, Kind
from statekeel.evidence.refusals import REFUSALS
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


def _is_retracted(piece: Evidence, command: Command) -> bool:
    return piece.kind == "correction" and command == Retract(piece.id)


def _logged(log: Log, command: Command, after: After) -> Log:
    """What a session promises to remember after this step."""
    if isinstance(command, Retract):
        return tuple(noted for noted in log if not _is_retracted(noted.evidence, command))
    new = [n for n in after.events if isinstance(n, Noted) and n.evidence.kind in KINDS_KEPT]
    if not new:
        return log
    oldest = command.at_ms - KEEP_MS
    fresh = [noted for noted in log if max(noted.at_ms, noted.evidence.at_ms) >= oldest]
    return (*fresh, *new)[-MAX_KEPT:]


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
    if isinstance(command, Retract):
        return not _given(after), known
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
    "A correction with no id in it blames just the memory last read or cited in its session, "
    "workspace and window, of those that it could be about.",
    start=(),
)
def unnamed_correction_blames_only_the_latest(
    log: Log, before: State, command: Command, after: After
) -> tuple[bool, Log]:
    if isinstance(command, Observe) and command.phrases and not (command.named or command.unknown):
        used = [each.memory for each in _latest_first(log, command) if each.kind != "correction"]
        suspects = [memory for memory in used if command.about is None or memory in command.about]
        if _given_as("correction", after) != suspects[:1]:
            return False, log
    return True, _logged(log, command, after)


@step_invariant(
    "A correction with one known id in it blames that memory. With several ids, or an unknown "
    "one, it blames nothing.",
    on=Observe,
)
def doubt_blames_nothing(before: State, command: Observe, after: After) -> bool:
    if not command.phrases or not (command.named or command.unknown):
        return True
    is_clear = len(set(command.named)) == 1 and not command.unknown
    return _given_as("correction", after) == ([command.named[0]] if is_clear else [])


@step_invariant(
    "A use is noted as it was reported, and a message that is no correction cites just the "
    "memories that it names.",
    costly=True,
)
def use_is_noted(before: State, command: Command, after: After) -> bool:
    given = [(each.kind, each.memory) for each in _given(after)]
    if isinstance(command, Record):
        return given == [(command.kind, command.memory)]
    if isinstance(command, Observe) and not command.phrases:
        return sorted(given) == sorted({("cite", memory) for memory in command.named})
    return True


@history_invariant(
    "A session keeps its last 1,000 reads, cites and unretracted corrections, each for an hour by "
    "the host's clock.",
    start=(),
)
def session_keeps_its_last_hour(
    log: Log, before: State, command: Command, after: After
) -> tuple[bool, Log]:
    log = _logged(log, command, after)
    return [kept.evidence for kept in after.state.recent] == [n.evidence for n in log], log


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
    if isinstance(command, Retract):
        uses = (kept for kept in before.recent if kept.evidence.kind != "correction")
        return set(after.state.recent).issuperset(uses)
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
    return sorted(_given_as("success", after)) == sorted(owed), _logged(log, command, after)


@step_invariant(
    "Evidence has its turn's session and workspace, and is dated when the thing happened.",
    costly=True,
)
def evidence_says_where_and_when(before: State, command: Command, after: After) -> bool:
    if isinstance(command, Retract):
        return True
    time = next(each for each in (command.dated_ms, command.at_ms) if each is not None)
    wanted = (command.turn.session, command.turn.workspace, time)
    return all((each.session, each.workspace, each.at_ms) == wanted for each in _given(after))


@step_invariant(
    "A correction's cause is its memory's name, or a read or a cite of it that the session had.",
    on=Observe,
    costly=True,
)
def correction_says_its_cause(before: State, command: Observe, after: After) -> bool:
    had = {
        (k.evidence.memory, k.evidence.kind, k.evidence.id, k.evidence.at_ms) for k in before.recent
    }
    return all(
        each.cause == Cause("name")
        if command.named
        else each.cause is not None and (each.memory, *astuple(each.cause)) in had
        for each in _given(after)
        if each.kind == "correction"
    )


@step_invariant(
    "A session opens once and counts its evidence. It remembers the last 64 turns whose message "
    "was a correction, and its history says which were.",
    costly=True,
)
def session_accounts_for_its_turns(before: State, command: Command, after: After) -> bool:
    corrected = [command.turn.key()] if isinstance(command, Observe) and command.phrases else []
    told = [e.turn_key for e in after.events if isinstance(e, Observed) and e.correction]
    return (
        any(isinstance(event, Opened) for event in after.events) == (before.session is None)
        and after.state.pieces - before.pieces == len(_given(after))
        and told == corrected
        and after.state.corrections == (*before.corrections, *corrected)[-64:]
    )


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
    return isinstance(command, Record) and not set(before.recent[:1]) <= set(after.state.recent)


@witness("A correction passes over the latest memory, for an earlier one that it is about.")
def correction_by_subject(before: State, command: Command, after: After) -> bool:
    if not (isinstance(command, Observe) and command.about and before.recent):
        return False
    return _given_as("correction", after) not in ([], [before.recent[-1].evidence.memory])


@witness("A session forgets a correction that is retracted.")
def correction_is_retracted(before: State, command: Command, after: After) -> bool:
    return isinstance(command, Retract) and len(after.state.recent) < len(before.recent)


INVARIANTS: Final = (
    evidence_counts_once,
    correcting_turn_never_raises_importance,
    unnamed_correction_blames_only_the_latest,
    doubt_blames_nothing,
    one_correction_a_turn,
    cite_is_never_rewritten,
    user_text_is_never_kept,
    success_goes_to_the_uncorrected,
    use_is_noted,
    session_keeps_its_last_hour,
    evidence_says_where_and_when,
    correction_says_its_cause,
    session_accounts_for_its_turns,
    *REFUSALS,
)
WITNESSES: Final = (
    correction_without_an_id,
    correction_by_name,
    correction_without_blame,
    success_passes_over_the_corrected,
    old_evidence_is_forgotten,
    correction_by_subject,
    correction_is_retracted,
)
