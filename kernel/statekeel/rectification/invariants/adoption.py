"""What must always hold for adopting a time and confirming it."""

from datetime import timedelta
from typing import Final

from statekeel.core import Rejected, invariant, must_reject, step_invariant
from statekeel.rectification import commands as c
from statekeel.rectification.cards import cards
from statekeel.rectification.commands import Command
from statekeel.rectification.deciders.adoption import adopt
from statekeel.rectification.invariants.terms import (
    After,
    counted,
    meets,
    naive,
    spans,
)
from statekeel.rectification.queries import Delivery, view
from statekeel.rectification.state import State, birth_of, inference_of


@step_invariant(
    "An adoption names the revision and set id of the inference and of the latest transition.",
    on=c.Adopt,
)
def adopt_requires_inference_state(before: State, command: c.Adopt, after: After) -> bool:
    inference, transition = before.inference_state, before.transition
    return bool(
        inference
        and inference.candidates
        and transition
        and inference.revision == transition.revision == command.revision
        and inference.candidate_set_id == transition.candidate_set_id == command.candidate_set_id
    )


@invariant("If a card says that it can be adopted, adopting it succeeds.", costly=True)
def offered_card_is_adoptable(state: State) -> bool:
    shown = view(state)
    if not isinstance(shown, Delivery) or shown.refusal or shown.confirmed:
        return True
    minutes = (minute for card in shown.cards for minute in (card.first, card.minute, card.last))
    return not any(isinstance(adopt(state, shown.adopt(m)), Rejected) for m in minutes)


@must_reject(
    "In any phase, a choice among other candidates than the present ones is called that.",
    on=c.Adopt | c.Confirm,
    code="candidate_state_inconsistent",
)
def inconsistent_adoption_is_named(state: State, command: c.Adopt | c.Confirm) -> bool:
    return not _is_current(state, command)


@invariant(
    "An adopted time is a surviving minute of the present window, and has the evidence it needs.",
    costly=True,
)
def adoption_is_well_founded(state: State) -> bool:
    adoption = state.adoption
    if adoption is None:
        return state.phase not in ("adopted", "confirmed")
    window = birth_of(state).window
    return (
        meets(state, state.policy.to_adopt)
        and adoption.minute in inference_of(state).survivors()
        and naive(adoption.time) - naive(window.start) == timedelta(minutes=adoption.minute)
        and adoption.utc_offset_minutes == window.utc_offset_minutes
    )


@step_invariant(
    "An adoption ends when its minute is eliminated, its window changes, or a counted event, an "
    "answer or the occupation is changed or withdrawn; and only then.",
    costly=True,
)
def adoption_ends_with_its_grounds(before: State, command: Command, after: After) -> bool:
    adoption, state = before.adoption, after.state
    if adoption is None or isinstance(command, c.Adopt):
        return True
    stands = (
        birth_of(before).window == birth_of(state).window
        and adoption.minute in inference_of(state).survivors()
        and counted(before) <= {*spans(state.evidence)}
        and set(before.answers) <= set(state.answers)
        and (before.occupation is None or before.occupation == state.occupation)
    )
    return state.adoption == (adoption if stands else None)


@must_reject("While the scores are stale, no time is adopted.", on=c.Adopt, code="scores_stale")
def stale_scores_are_not_adopted(state: State, command: c.Adopt) -> bool:
    return _is_current(state, command) and state.stale


@must_reject("A time is adopted only from a card that is on offer.", on=c.Adopt, code="no_card")
def adopting_needs_a_card(state: State, command: c.Adopt) -> bool:
    is_offered = state.delivered and state.phase != "paused"
    return _is_current(state, command) and not (is_offered or state.stale)


@must_reject(
    "Adopting and confirming each need the policy's events and domains.",
    on=c.Adopt | c.Confirm,
    code="too_little_evidence",
)
def choosing_needs_evidence(state: State, command: c.Adopt | c.Confirm) -> bool:
    quorum = state.policy.to_adopt if isinstance(command, c.Adopt) else state.policy.to_confirm
    return _is_current(state, command) and not meets(state, quorum)


@must_reject("Only a surviving minute is adopted.", on=c.Adopt, code="minute_not_offered")
def only_a_survivor_is_adopted(state: State, command: c.Adopt) -> bool:
    return _is_current(state, command) and command.minute not in inference_of(state).survivors()


@must_reject("A confirmed time gives way to no other.", on=c.Adopt, code="already_confirmed")
def confirmed_time_stands(state: State, command: c.Adopt) -> bool:
    return (
        state.phase == "confirmed" and _is_current(state, command) and not _is_own(state, command)
    )


@must_reject("Only the adopted minute is confirmed.", on=c.Confirm, code="minute_not_adopted")
def only_the_adoption_is_confirmed(state: State, command: c.Confirm) -> bool:
    return _is_current(state, command) and not _is_own(state, command)


@must_reject(
    "Confirming needs a range of at most the policy's minutes.", on=c.Confirm, code="range_too_wide"
)
def confirming_needs_a_narrow_range(state: State, command: c.Confirm) -> bool:
    left = inference_of(state).survivors() if _is_current(state, command) else (0,)
    return left[-1] - left[0] >= state.policy.confirm_range_minutes


@must_reject(
    "Confirming needs the policy's lead for the adopted card.", on=c.Confirm, code="lead_too_small"
)
def confirming_needs_a_lead(state: State, command: c.Confirm) -> bool:
    if not (_is_current(state, command) and _is_own(state, command)):
        return False
    own, *rivals = sorted(
        cards(inference_of(state)), key=lambda card: not card.first <= command.minute <= card.last
    )
    return any(own.share < rival.share + state.policy.confirm_lead_points for rival in rivals)


@must_reject("Confirming needs outside validation.", on=c.Confirm, code="not_validated")
def confirming_needs_validation(state: State, command: c.Confirm) -> bool:
    return _is_current(state, command) and not command.validated


@must_reject("Confirming needs the person's consent.", on=c.Confirm, code="no_consent")
def confirming_needs_consent(state: State, command: c.Confirm) -> bool:
    return _is_current(state, command) and not command.consent


@step_invariant(
    "Adopt adopts its minute, Confirm confirms it, and Abandon leaves nothing going on. A "
    "confirmed or abandoned case never changes.",
    costly=True,
)
def an_ending_is_final(before: State, command: Command, after: After) -> bool:
    state = after.state
    if before.phase in ("confirmed", "abandoned"):
        return state == before
    if isinstance(command, c.Abandon):
        going_on = (state.active_focus, state.work, state.attempt, state.delivered)
        return state.phase == "abandoned" and not any(going_on)
    if isinstance(command, c.Adopt | c.Confirm):
        phase = "adopted" if isinstance(command, c.Adopt) else "confirmed"
        return state.phase == phase and _is_own(state, command)
    return True


def _is_current(state: State, command: c.Adopt | c.Confirm) -> bool:
    inference, named = state.inference_state, (command.revision, command.candidate_set_id)
    return inference is not None and named == (inference.revision, inference.candidate_set_id)


def _is_own(state: State, command: c.Adopt | c.Confirm) -> bool:
    return state.adoption is not None and state.adoption.minute == command.minute


REASONS: Final = (
    *(inconsistent_adoption_is_named, stale_scores_are_not_adopted, adopting_needs_a_card),
    *(choosing_needs_evidence, only_a_survivor_is_adopted, confirmed_time_stands),
    *(only_the_adoption_is_confirmed, confirming_needs_a_narrow_range, confirming_needs_a_lead),
    *(confirming_needs_validation, confirming_needs_consent),
)
