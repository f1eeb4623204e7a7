"""Which commands a session must refuse, and that it must take all the others."""

import re
from typing import Final

from statekeel.core import must_accept, must_reject
from statekeel.evidence.commands import Command, Observe, Record, Retract, Succeed
from statekeel.evidence.state import State

_HOUR_MS: Final = 3_600_000


@must_reject("A session, a turn and a memory each need an id.", code="missing_id")
def ids_are_needed(state: State, command: Command) -> bool:
    if isinstance(command, Record) and command.memory == "":
        return True
    return not isinstance(command, Retract) and "" in (command.turn.session, command.turn.id)


@must_reject("A stream takes the turns of only one session.", code="wrong_session")
def sessions_stay_apart(state: State, command: Command) -> bool:
    if isinstance(command, Retract):
        return False
    return state.phase == "open" and command.turn.session != state.session


@must_reject("No time is before 1970.", code="invalid_time")
def times_are_not_negative(state: State, command: Command) -> bool:
    return not isinstance(command, Retract) and min(command.at_ms, command.dated_ms or 0) < 0


@must_reject("A window is at most the hour that a session remembers.", code="invalid_window")
def window_is_within_the_hour(state: State, command: Command) -> bool:
    return isinstance(command, Observe | Succeed) and command.window_ms not in range(_HOUR_MS + 1)


@must_reject("A message's counts aren't negative.", on=Observe, code="invalid_count")
def counts_are_not_negative(state: State, command: Observe) -> bool:
    return min(command.phrases, command.unknown) < 0


@must_reject("A message names memories only by their ids.", on=Observe, code="invalid_name")
def names_are_only_ids(state: State, command: Observe) -> bool:
    return any(re.fullmatch("mem_[0-9a-f]{32}", name) is None for name in command.named)


@must_reject(
    "A turn whose message was a correction takes no other.", on=Observe, code="already_corrected"
)
def correction_is_attributed_once(state: State, command: Observe) -> bool:
    return command.turn.key() in state.corrections


_REASONS: Final = (
    ids_are_needed,
    sessions_stay_apart,
    times_are_not_negative,
    window_is_within_the_hour,
    counts_are_not_negative,
    names_are_only_ids,
    correction_is_attributed_once,
)


@must_accept("A turn is refused for no other reason, and a retraction in an open session for none.")
def nothing_else_is_refused(state: State, command: Command) -> bool:
    is_in_phase = state.phase == "open" or not isinstance(command, Retract)
    reasons = (rule for rule in _REASONS if isinstance(command, rule.on))
    return is_in_phase and not any(rule.applies(state, command) for rule in reasons)


REFUSALS: Final = (*_REASONS, nothing_else_is_refused)
