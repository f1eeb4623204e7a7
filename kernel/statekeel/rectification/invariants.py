"""What must always hold for a case."""

from typing import Final, TypeAlias

from attrs import frozen

from statekeel.core import Accepted, Rejected, history_invariant, invariant, step_invariant
from statekeel.rectification import commands as c
from statekeel.rectification import events as e
from statekeel.rectification.cards import cards
from statekeel.rectification.commands import Command
from statekeel.rectification.deciders.adoption import adopt
from statekeel.rectification.focus import TARGET_KINDS, Focus
from statekeel.rectification.inference import Inference
from statekeel.rectification.policy import OCCUPATION
from statekeel.rectification.queries import Delivery, view
from statekeel.rectification.state import State, birth_of, inference_of

After: TypeAlias = Accepted[State, e.Event]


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


@step_invariant("In one window, rescoring keeps every answer.")
def rescore_keeps_answers(before: State, command: Command, after: After) -> bool:
    return all(
        new.answered_probes[: len(old.answered_probes)] == old.answered_probes
        for old, new in _changes_in_one_window(before, after.state)
    )


@step_invariant("In one window, no eliminated minute returns.")
def range_never_widens(before: State, command: Command, after: After) -> bool:
    for old, new in _changes_in_one_window(before, after.state):
        was, now = old.credible_range, new.credible_range
        if not was.first <= now.first <= now.last <= was.last:
            return False
        pairs = zip(old.posterior, new.posterior, strict=True)
        return not any(later and not then for then, later in pairs)
    return True


@step_invariant(
    "Scoring writes a new inference over the window, and a transition that agrees with it.",
    on=c.ReportScores,
)
def every_scoring_writes_inference(before: State, command: c.ReportScores, after: After) -> bool:
    old, new, transition = (
        before.inference_state,
        after.state.inference_state,
        after.state.transition,
    )
    return isinstance(after.events[0], e.ScoringFailed) or bool(
        new
        and transition
        and new.window == birth_of(before).window
        and tuple(each.prior for each in new.candidates) == command.scores.priors
        and new.revision == transition.revision > (old.revision if old else 0)
        and new.candidate_set_id == transition.candidate_set_id
    )


@invariant("Shares follow from the priors and the answers, and sum to 100.", costly=True)
def cards_show_posterior(state: State) -> bool:
    if not state.delivered:
        return True
    inference = inference_of(state)
    weights = [
        each.prior * (count is not None)
        for each, count in zip(inference.candidates, inference.matches, strict=True)
    ]
    for answer in inference.answered_probes:
        for minute, expected in enumerate(answer.yes):
            if answer.choice == ("yes" if expected == "1" else "no"):
                weights[minute] *= 4
    total, shown = sum(weights), cards(inference)
    return sum(card.share for card in shown) == 100 and all(
        abs(card.share * total - 100 * sum(weights[card.first : card.last + 1])) < total
        for card in shown
    )


@invariant(
    "An open, unpaused case has exactly one of: an active focus, engine work, a delivered card, "
    "and an unavailable engine."
)
def never_a_dead_end(state: State) -> bool:
    going_on = (
        (state.active_focus is not None, state.phase == "asking"),
        (state.work is not None, state.phase == state.work),
        (state.delivered, state.phase in ("delivered", "adopted", "confirmed")),
        (state.engine_unavailable, state.phase == "engine_unavailable"),
    )
    if state.phase in ("unopened", "paused", "abandoned"):
        return True
    return [shown for present, shown in going_on if present] == [True]


@frozen
class _Closed:
    latest_focus: int = 0
    is_active: bool = False
    domains: frozenset[str] = frozenset()
    probes: frozenset[str] = frozenset()
    topics: frozenset[str] = frozenset()


@history_invariant(
    "A closed focus, a declined domain and, in one window, an answered probe are not asked again.",
    start=_Closed(),
)
def closed_focus_stays_closed(
    memory: _Closed, before: State, command: Command, after: After
) -> tuple[bool, _Closed]:
    latest, active, asked = memory.latest_focus, memory.is_active, before.focus
    domains, probes, topics = memory.domains, memory.probes, memory.topics
    named = getattr(command, "focus", None)
    holds = named is None or (active and named == latest)
    if named is not None and asked and asked.topic:
        topics |= {asked.topic}
    if isinstance(command, c.DeclineDomain):
        domains |= {command.domain}
    if isinstance(command, c.Answer) and asked:
        if asked.probe:
            probes |= {asked.probe.semantic_key}
        elif command.choice == "declined" and asked.domain:
            domains |= {asked.domain}
    old, new = before.inference_state, after.state.inference_state
    if old and new and old.window != new.window:
        probes = frozenset()
    focus = after.state.active_focus
    if focus:
        holds &= focus.id > latest or (active and named is None and focus.id == latest)
        holds &= focus.domain not in domains and focus.topic not in topics
        holds &= not (focus.probe and focus.probe.semantic_key in probes)
    return holds, _Closed(focus.id if focus else latest, bool(focus), domains, probes, topics)


@invariant("The opening question is asked only before any dated evidence or answer.")
def generic_only_at_opening(state: State) -> bool:
    focus, inference = state.active_focus, state.inference_state
    if focus is None or focus.collect_kind != "generic":
        return True
    dated = any(event and event.when for event in state.evidence)
    return not dated and not (inference and inference.answered_probes)


@invariant("A probe is asked only with its choice frame, and never as a collecting question.")
def frameless_is_never_asked(state: State) -> bool:
    focus = state.focus
    if focus is None or focus.intent == "collect_method_evidence":
        return focus is None or focus.probe is None
    return focus.probe is not None and focus.probe.is_framed


@invariant("A focus's target kind is on the published list, or null.")
def target_kind_is_legal(state: State) -> bool:
    return state.focus is None or state.focus.target_kind in (None, *TARGET_KINDS)


@step_invariant("The holdout is asked about only after the other domains and the occupation.")
def holdout_comes_last(before: State, command: Command, after: After) -> bool:
    state, policy, focus = after.state, after.state.policy, _newly_opened(after)
    if focus is None or (focus.collect_kind, focus.domain) != ("invite", policy.holdout):
        return True
    earlier = {*policy.domains} if "domains" in policy.order else set()
    earlier |= {OCCUPATION} & {*policy.order}
    done = {event.domain for event in state.evidence if event and event.when}
    done |= {closed.topic.removeprefix("invite:") for closed in state.closed_topics}
    return earlier <= {*done, *state.declined_domains, policy.holdout}


Requests: TypeAlias = frozenset[tuple[str, int]]


@history_invariant(
    "A refresh is claimed at most once for a candidate set and an answer count.", start=frozenset()
)
def refresh_at_most_once(
    claimed: Requests, before: State, command: Command, after: After
) -> tuple[bool, Requests]:
    if not isinstance(command, c.Claim) or before.phase != "refreshing":
        return True, claimed
    inference = inference_of(before)
    request = (inference.candidate_set_id, len(inference.answered_probes))
    return request not in claimed, claimed | {request}


@step_invariant("A refresh is about the surviving minutes, and no others.", on=c.Claim)
def refresh_uses_survivors(before: State, command: c.Claim, after: After) -> bool:
    if before.phase != "refreshing":
        return True
    alive = tuple(m for m, count in enumerate(inference_of(before).matches) if count is not None)
    return after.state.attempt is not None and after.state.attempt.minutes == alive


def _changes_in_one_window(before: State, after: State) -> list[tuple[Inference, Inference]]:
    old, new = before.inference_state, after.inference_state
    return [(old, new)] if old and new and old is not new and old.window == new.window else []


def _newly_opened(after: After) -> Focus | None:
    last = after.events[-1] if after.events else None
    return last.focus if isinstance(last, e.FocusOpened) else None


INVARIANTS: Final = (
    adopt_requires_inference_state,
    offered_card_is_adoptable,
    rescore_keeps_answers,
    range_never_widens,
    every_scoring_writes_inference,
    cards_show_posterior,
    never_a_dead_end,
    closed_focus_stays_closed,
    generic_only_at_opening,
    frameless_is_never_asked,
    target_kind_is_legal,
    holdout_comes_last,
    refresh_at_most_once,
    refresh_uses_survivors,
)
