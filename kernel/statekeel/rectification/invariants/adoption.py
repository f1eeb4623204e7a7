"""What must always hold for adopting a time and confirming it."""

from statekeel.core import Rejected, invariant, must_accept, must_reject, step_invariant
from statekeel.rectification import commands as c
from statekeel.rectification.cards import cards
from statekeel.rectification.commands import Command
from statekeel.rectification.deciders.adoption import adopt
from statekeel.rectification.invariants.terms import (
    After,
    counted,
    meets,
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
    "In any phase, an Adopt that names other candidates than the present ones is called that.",
    on=c.Adopt,
    code="candidate_state_inconsistent",
)
def inconsistent_adoption_is_named(state: State, command: c.Adopt) -> bool:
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
        and adoption.time == window.start.plus(adoption.minute)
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
    told = {(x.domain, x.when.first, x.when.last) for x in state.evidence if x and x.when}
    stands = (
        birth_of(before).window == birth_of(state).window
        and adoption.minute in inference_of(state).survivors()
        and counted(before) <= told
        and set(before.answers) <= set(state.answers)
        and (before.occupation is None or before.occupation == state.occupation)
    )
    return state.adoption == (adoption if stands else None)


@must_reject(
    "Confirming needs the policy's evidence, range and lead, and validation and consent.",
    on=c.Confirm,
)
def confirming_has_conditions(state: State, command: c.Confirm) -> bool:
    return not _is_confirmable(state, command)


@must_accept("An adoption that meets those conditions can be confirmed.", on=c.Confirm)
def confirming_needs_no_more(state: State, command: c.Confirm) -> bool:
    return _is_confirmable(state, command)


@step_invariant("A confirmed or abandoned case never changes.", costly=True)
def an_ending_is_final(before: State, command: Command, after: After) -> bool:
    return before.phase not in ("confirmed", "abandoned") or after.state == before


def _is_current(state: State, command: c.Adopt | c.Confirm) -> bool:
    inference, named = state.inference_state, (command.revision, command.candidate_set_id)
    return inference is not None and named == (inference.revision, inference.candidate_set_id)


def _is_confirmable(state: State, command: c.Confirm) -> bool:
    adoption, policy = state.adoption, state.policy
    if not (adoption and state.phase == "adopted" and _is_current(state, command)):
        return False
    inference = inference_of(state)
    left = inference.survivors()
    own, *rivals = sorted(
        cards(inference), key=lambda card: not card.first <= adoption.minute <= card.last
    )
    return (
        command.minute == adoption.minute
        and command.validated
        and command.consent
        and meets(state, policy.to_confirm)
        and left[-1] - left[0] < policy.confirm_range_minutes
        and all(own.share >= rival.share + policy.confirm_lead_points for rival in rivals)
    )
