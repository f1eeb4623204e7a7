"""The tally machine, with each known incident planted in it."""

from attrs import evolve

from statekeel.evidence import TALLY, Counted, Evidence
from statekeel.evidence.tally import with_session
from statekeel.evidence.tally_machine import count, counted
from tests.stateful.planting import with_decider, with_reducer


def with_sessions(choose):
    def reduce(tally, event):
        return evolve(counted(tally, event), sessions=choose(tally.sessions, event))

    return with_reducer(TALLY, Counted, reduce)


def first_three(sessions, event):
    return sessions if len(sessions) == 3 else with_session(sessions, event.kind, event.session)


INCIDENTS = {
    "1: a correction's own session counts": (
        with_sessions(lambda sessions, event: with_session(sessions, "seen", event.session)),
        "order_does_not_matter",
    ),
}

OTHER_FAULTS = {
    "the first three sessions are kept": (with_sessions(first_three), "order_does_not_matter"),
    "a piece is counted twice": (
        with_decider(TALLY, Evidence, lambda tally, piece: 2 * count(tally, piece)),
        "evidence_counts_once",
    ),
    "sessions have no cap": (
        with_sessions(lambda sessions, event: tuple("abcdefg")),
        "importance_is_bounded",
    ),
    "a correction is counted as a success": (
        with_decider(
            TALLY,
            Evidence,
            lambda _, piece: [Counted(piece.kind.replace("correction", "success"), piece.session)],
        ),
        "correcting_turn_never_raises_importance",
    ),
}
