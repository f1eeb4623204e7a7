"""From a command to evidence."""

from statekeel.core import Decision, Rejected
from statekeel.evidence.attribution import MEMORY_ID, attribute, deserving
from statekeel.evidence.commands import Observe, Record, Retract, Succeed, TurnCommand, time_of
from statekeel.evidence.events import Event, Noted, Observed, Opened, Retracted, Succeeded
from statekeel.evidence.pieces import Cause, Evidence, Kind
from statekeel.evidence.state import KEEP_MS, State


def record(state: State, command: Record) -> Decision[Event]:
    return _refusal(state, command) or (
        *_opening(state, command),
        note(command, command.kind, command.memory),
    )


def observe(state: State, command: Observe) -> Decision[Event]:
    if refusal := _refusal(state, command):
        return refusal
    if command.phrases < 0 or command.unknown < 0:
        return Rejected("invalid_count", "a count can't be negative")
    if not all(map(MEMORY_ID.fullmatch, command.named)):
        return Rejected("invalid_name", "a named memory is mem_ and 32 lower-case hex digits")
    key, named = command.turn.key(), tuple(dict.fromkeys(command.named))
    if key in state.corrections:
        return Rejected("already_corrected", "that turn's correction has been attributed")
    if command.phrases:
        notes = _blame(state, command, named)
    else:
        notes = [note(command, "cite", memory) for memory in named]
    return (*_opening(state, command), Observed(key, command.phrases > 0), *notes)


def succeed(state: State, command: Succeed) -> Decision[Event]:
    if refusal := _refusal(state, command):
        return refusal
    recent = state.recent_in(command.turn.workspace)
    memories = deserving(recent, time_of(command), command.window_ms)
    notes = [note(command, "success", memory) for memory in memories]
    return (*_opening(state, command), Succeeded(command.turn.key()), *notes)


def retract(state: State, command: Retract) -> Decision[Event]:
    corrections = [kept.evidence.id for kept in state.recent if kept.evidence.kind == "correction"]
    return (Retracted(command.id),) if command.id in corrections else ()


def note(command: TurnCommand, kind: Kind, memory: str, cause: Cause | None = None) -> Noted:
    turn = command.turn
    id_ = turn.evidence_id(kind, memory)
    evidence = Evidence(id_, kind, memory, turn.session, turn.workspace, time_of(command), cause)
    return Noted(evidence, command.at_ms)


def _blame(state: State, command: Observe, named: tuple[str, ...]) -> list[Noted]:
    # A false correction costs more than a missed one, so any doubt blames nobody.
    if command.unknown or len(named) > 1:
        return []
    if named:
        return [note(command, "correction", named[0], Cause("name"))]
    recent, about = state.recent_in(command.turn.workspace), command.about
    suspects = [each for each in recent if about is None or each.memory in about]
    used = attribute(suspects, time_of(command), command.window_ms)
    if used is None:
        return []
    cause = Cause("read" if used.kind == "read" else "cite", used.id, used.at_ms)
    return [note(command, "correction", used.memory, cause)]


def _opening(state: State, command: TurnCommand) -> tuple[Event, ...]:
    return (Opened(command.turn.session),) if state.phase == "new" else ()


def _refusal(state: State, command: TurnCommand) -> Rejected | None:
    turn = command.turn
    if not (turn.session and turn.id) or (isinstance(command, Record) and not command.memory):
        return Rejected("missing_id", "the ids of a session, a turn and a memory can't be empty")
    if state.session not in (None, turn.session):
        return Rejected("wrong_session", "this stream is another session's")
    if command.at_ms < 0 or time_of(command) < 0:
        return Rejected("invalid_time", "a time can't be before 1970")
    if not isinstance(command, Record) and not 0 <= command.window_ms <= KEEP_MS:
        return Rejected("invalid_window", "a window is from 0 ms to an hour")
    return None
