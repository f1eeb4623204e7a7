"""Scores, and what is found out about them later."""

from statekeel.continuity.commands import Annotate, Score
from statekeel.continuity.deciders.memory import INVALID_SOURCE_ID
from statekeel.continuity.events import Annotated, Event, Scored
from statekeel.continuity.identity import is_record_id
from statekeel.continuity.queries import attribute
from statekeel.continuity.state import MAX_NOTE_CHARS, Cost, Outcome, State
from statekeel.core import Decision, Rejected


def score(state: State, command: Score) -> Decision[Event]:
    run = len(state.runs)
    if not 1 <= len(command.name) <= 200:
        return Rejected("invalid_outcome", "a score's name is 1 to 200 characters")
    if not all(map(is_record_id, command.evidence)):
        return INVALID_SOURCE_ID
    if first := state.outcome(command.name, run):
        if (first.passed, first.score) == (command.passed, command.score):
            return ()
        return Rejected("already_scored", "a recorded score never changes; annotate it")
    cost = state.runs[-1].spent if state.runs else Cost()
    cause = None if command.passed else attribute(state, command)
    return (Scored(Outcome(command.name, run, command.passed, command.score, cost, cause)),)


def annotate(state: State, command: Annotate) -> Decision[Event]:
    if not 1 <= len(command.text) <= MAX_NOTE_CHARS:
        return Rejected("invalid_outcome", f"an annotation is 1 to {MAX_NOTE_CHARS} characters")
    outcome = state.outcome(command.name, command.run)
    if outcome is None:
        return Rejected("no_such_outcome", "that run has no score of that name")
    if command.text in outcome.annotations:
        return ()
    return (Annotated(command.name, command.run, command.text),)
