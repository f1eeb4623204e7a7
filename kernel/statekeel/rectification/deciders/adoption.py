"""Adopting a time, which can be changed, and confirming it, which can't."""

from statekeel.core import Decision, Rejected
from statekeel.rectification.cards import cards
from statekeel.rectification.commands import Adopt, Confirm
from statekeel.rectification.events import Event, TimeAdopted, TimeConfirmed
from statekeel.rectification.policy import Quorum
from statekeel.rectification.state import Adoption, State, inference_of


def adopt(state: State, command: Adopt) -> Decision[Event]:
    if refusal := _inconsistency(state, command):
        return refusal
    if state.stale:
        return Rejected("scores_stale", "the evidence or the window has changed since scoring")
    if state.phase not in ("delivered", "adopted", "confirmed"):
        return Rejected("no_card", "no card is on offer")
    if refusal := shortfall(state, state.policy.to_adopt):
        return refusal
    inference, minute = inference_of(state), command.minute
    if minute not in inference.survivors():
        return Rejected("minute_not_offered", "that minute is on no card")
    if state.adoption and state.adoption.minute == minute:
        return ()
    if state.phase == "confirmed":
        return Rejected("already_confirmed", "another time has been confirmed")
    window = inference.window
    return (TimeAdopted(Adoption(minute, window.time_of(minute), window.utc_offset_minutes)),)


def confirm(state: State, command: Confirm) -> Decision[Event]:
    policy, minute = state.policy, command.minute
    if refusal := _inconsistency(state, command):
        return refusal
    if not (state.adoption and state.adoption.minute == minute):
        return Rejected("minute_not_adopted", "that is not the adopted minute")
    if refusal := shortfall(state, policy.to_confirm):
        return refusal
    inference = inference_of(state)
    width = inference.credible_range.last - inference.credible_range.first + 1
    if width > policy.confirm_range_minutes:
        return Rejected("range_too_wide", f"the range still has {width} minutes")
    offered = cards(inference)
    own = sum(card.share for card in offered if card.first <= minute <= card.last)
    rival = max((c.share for c in offered if not c.first <= minute <= c.last), default=0)
    if own - rival < policy.confirm_lead_points:
        return Rejected("lead_too_small", f"its card has {own}%, and another {rival}%")
    if not command.validated:
        return Rejected("not_validated", "confirming needs outside validation")
    if not command.consent:
        return Rejected("no_consent", "confirming needs the person's consent")
    return (TimeConfirmed(),)


def shortfall(state: State, quorum: Quorum) -> Rejected | None:
    return None if state.has(quorum) else Rejected("too_little_evidence", f"this needs {quorum}")


def _inconsistency(state: State, command: Adopt | Confirm) -> Rejected | None:
    inference, transition = state.inference_state, state.transition
    if inference and inference.candidates and transition:
        parts = (inference, transition, command)
        if len({(part.revision, part.candidate_set_id) for part in parts}) == 1:
            return None
    return Rejected("candidate_state_inconsistent", "those are not the current candidates")
