"""What must always hold for the questions that a case asks, and for their order."""

from attrs import evolve, frozen

from statekeel.core import history_invariant, invariant, step_invariant
from statekeel.rectification import commands as c
from statekeel.rectification import events as e
from statekeel.rectification.commands import Command
from statekeel.rectification.focus import TARGET_KINDS, Focus
from statekeel.rectification.invariants.terms import (
    After,
    has_room,
    imbalances,
    invitations,
    is_listening,
    is_new_window,
    meets,
)
from statekeel.rectification.policy import OCCUPATION
from statekeel.rectification.state import State, inference_of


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


@step_invariant(
    "A case is paused from Pause until Resume or Abandon. Pausing and resuming change only the "
    "phase.",
    costly=True,
)
def pause_holds_the_case(before: State, command: Command, after: After) -> bool:
    is_paused = after.state.phase == "paused"
    if isinstance(command, c.Pause | c.Resume):
        is_same = evolve(after.state, phase=before.phase) == before
        return is_same and is_paused == isinstance(command, c.Pause)
    return is_paused == (before.phase == "paused" and not isinstance(command, c.Abandon))


@frozen
class _Closed:
    latest_focus: int = 0
    is_active: bool = False
    domains: frozenset[str] = frozenset()
    probes: frozenset[str] = frozenset()
    topics: frozenset[tuple[str, str | None]] = frozenset()
    """Each with its domain if it was declined, since reopening the domain reopens it too."""


@history_invariant(
    "A closed focus, a declined domain and, in one window, an answered probe are not asked again, "
    "unless the person takes back what they said.",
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
        topics |= {(asked.topic, asked.domain if _is_declining(command) else None)}
    if isinstance(command, c.DeclineDomain):
        domains |= {command.domain}
    if isinstance(command, c.Answer) and asked:
        if asked.probe:
            probes |= {asked.probe.semantic_key}
        elif _is_declining(command) and asked.domain:
            domains |= {asked.domain}
    if isinstance(command, c.ReopenDomain):
        domains -= {command.domain}
        topics = frozenset(each for each in topics if each[1] != command.domain)
    if isinstance(command, c.ReopenTopic):
        topics = frozenset(each for each in topics if each[0] != command.topic)
    if isinstance(command, c.WithdrawAnswer):
        probes -= {command.semantic_key}
    if is_new_window(before, after.state):
        probes = frozenset()
    focus = after.state.active_focus
    if focus:
        holds &= focus.id > latest or (active and named is None and focus.id == latest)
        holds &= focus.domain not in domains and focus.topic not in dict(topics)
        holds &= not (focus.probe and focus.probe.semantic_key in probes)
    return holds, _Closed(focus.id if focus else latest, bool(focus), domains, probes, topics)


@invariant("The opening question is asked only before any dated evidence or answer.")
def generic_only_at_opening(state: State) -> bool:
    focus = state.active_focus
    if focus is None or focus.collect_kind != "generic":
        return True
    dated = any(event and event.when for event in state.evidence)
    return not dated and not state.answers


@invariant(
    "A probe is asked only with its choice frame, and never as a collecting question.", costly=True
)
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
    earlier |= {OCCUPATION} & {*policy.order} if state.occupation is None else set()
    done = {event.domain for event in state.evidence if event and event.when}
    done |= {closed.topic.removeprefix("invite:") for closed in state.closed_topics}
    return earlier <= {*done, *state.declined_domains, policy.holdout}


@step_invariant(
    "Stop ends the questions, until Continue or a changed window takes it back.", costly=True
)
def stop_is_heeded(before: State, command: Command, after: After) -> bool:
    state = after.state
    goes_on = isinstance(command, c.Continue) or before.birth != state.birth
    stopped = isinstance(command, c.Stop) or (before.stopped and not goes_on)
    is_quiet = state.active_focus is None and state.work != "refreshing"
    return state.stopped == stopped and (is_quiet or not stopped)


@invariant(
    "Unless the person has stopped, nothing comes while an earlier step still has a question, and "
    "the card comes last.",
    costly=True,
)
def questions_come_in_order(state: State) -> bool:
    if state.stopped or state.rescore_due or state.engine_unavailable or not is_listening(state):
        return True
    order = ["anchor", "collection", "scoring", *state.policy.order, "card"]
    present = _present_step(state)
    return present == "generic" or (
        present in order and not any(_is_due(state, step) for step in order[: order.index(present)])
    )


@invariant(
    "The probe that is asked splits the survivors' weight most evenly, and is about neither the "
    "holdout nor a declined domain. One whose answer was withdrawn comes first.",
    costly=True,
)
def probe_is_most_even(state: State) -> bool:
    focus = state.active_focus
    if focus is None or focus.probe is None or state.stale:
        return True
    inference = inference_of(state)
    rivals = imbalances(state, inference.reopened_probes) or imbalances(state, inference.probes)
    return bool(rivals) and imbalances(state, (focus.probe,)) == [min(rivals)]


def _present_step(state: State) -> str:
    focus = state.active_focus
    if focus is None:
        return {"scoring": "scoring", "refreshing": "refresh", None: "card"}[state.work]
    if focus.collect_kind != "invite":
        return (focus.collect_kind or "probes").partition(":")[0]
    if focus.domain in (OCCUPATION, state.policy.holdout):
        return "occupation" if focus.domain == OCCUPATION else "holdout"
    return "domains" if meets(state, state.policy.to_adopt) else "collection"


def _is_due(state: State, step: str) -> bool:
    """Whether a step has something to ask. The refresh has a property of its own."""
    policy, declined = state.policy, state.declined_domains
    closed = {each.topic for each in state.closed_topics}

    match step:
        case "anchor":
            return any(
                event and not event.when and event.domain not in declined
                for number, event in enumerate(state.evidence, 1)
                if f"anchor:{number}" not in closed
            )
        case "collection":
            return not meets(state, policy.to_adopt) and _is_due(state, "domains")
        case "scoring":
            return state.stale
        case "probes":
            inference = inference_of(state)
            offered = (*inference.reopened_probes, *inference.probes)
            return has_room(state) and bool(imbalances(state, offered))
        case "domains":
            return bool({*invitations(state)} - {OCCUPATION, policy.holdout})
        case "occupation":
            return OCCUPATION in invitations(state)
    return step == "holdout" and policy.holdout in invitations(state)


def _is_declining(command: Command) -> bool:
    return isinstance(command, c.Answer) and command.choice == "declined"


def _newly_opened(after: After) -> Focus | None:
    last = after.events[-1] if after.events else None
    return last.focus if isinstance(last, e.FocusOpened) else None
