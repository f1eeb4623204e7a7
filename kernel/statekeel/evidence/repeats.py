"""What counts as repeated evidence.

A set of every id would grow for ever, so neither machine keeps one. Their host executes each
command under the id that `command_id` gives, which a stream can spend only once. A command whose id
is spent is a repeat, whatever else it says, and gives no evidence.
"""

from collections.abc import Callable, Iterable

from statekeel.core import Rejected
from statekeel.evidence.commands import Observe, Record, Retract, TurnCommand
from statekeel.evidence.events import Event, Noted
from statekeel.evidence.pieces import Evidence, digest


def command_id(command: TurnCommand | Evidence | Retract) -> str:
    """The id that makes a second `command` a repeat, however late it comes."""
    if isinstance(command, Evidence):
        return command.id
    if isinstance(command, Retract):
        return digest("retract", command.id)
    if isinstance(command, Record):
        return command.turn.key(command.kind, command.memory)
    return command.turn.key("observe" if isinstance(command, Observe) else "succeed")


def is_repeat(refusal: Rejected) -> bool:
    """Whether a command was refused only because it, or another form of it, came before."""
    return refusal.code in ("command_id_reused", "already_corrected")


def first_of_each(log: Iterable[Evidence], ids: dict[str, None]) -> list[Evidence]:
    """Those of one memory's pieces whose ids aren't yet among `ids`, to which they are added."""
    new = []
    for piece in log:
        if piece.id not in ids:
            ids[piece.id] = None
            new.append(piece)
    return new


def to_count(
    command: TurnCommand, events: Iterable[Event], has_evidence: Callable[[str], bool]
) -> list[Evidence]:
    """The evidence that goes on to the tallies, from a command that was no repeat.

    A window may remember a memory whose tally has since been erased, and mustn't bring it back.
    """
    given = [event.evidence for event in events if isinstance(event, Noted)]
    if isinstance(command, Record) or (isinstance(command, Observe) and command.named):
        return given
    return [each for each in given if has_evidence(each.memory)]
