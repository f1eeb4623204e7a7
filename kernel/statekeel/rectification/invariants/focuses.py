"""What must always hold for a single question: what it asks, and what becomes of it."""

from itertools import groupby
from typing import Final

from attrs import evolve

from statekeel.core import invariant, step_invariant
from statekeel.rectification import commands as c
from statekeel.rectification import events as e
from statekeel.rectification.commands import Command
from statekeel.rectification.focus import TARGET_KINDS, ClosedTopic, Closure
from statekeel.rectification.inference import DroppedProbe, Span
from statekeel.rectification.invariants.terms import After, invitations
from statekeel.rectification.policy import Policy
from statekeel.rectification.scores import Probe
from statekeel.rectification.state import State, inference_of

_KINDS: Final = dict(zip(Policy().domains, TARGET_KINDS, strict=True))


@step_invariant(
    "Focuses are numbered from 1. Each closes as the person answered it, or else as superseded "
    "when the plan changes. Its topic stays closed until it, or its declined domain, is reopened.",
    costly=True,
)
def focus_closes_as_answered(before: State, command: Command, after: After) -> bool:
    asked, state, topics = before.active_focus, after.state, before.closed_topics
    closed = [(x.focus, x.status) for x in after.events if isinstance(x, e.FocusClosed)]
    opened = [x.focus for x in after.events if isinstance(x, e.FocusOpened)]
    if opened and [each.id for each in opened] != [before.focus.id + 1 if before.focus else 1]:
        return False
    if asked and (status := _closure(before, command)):
        topics += (ClosedTopic(asked.topic, status),) if asked.topic else ()
        return closed == [(asked.id, status)] and state.closed_topics == topics
    if isinstance(command, c.ReopenTopic):
        topics = tuple(each for each in topics if each.topic != command.topic)
    if isinstance(command, c.ReopenDomain) and command.domain in before.declined_domains:
        domains = {f"anchor:{n}": x and x.domain for n, x in enumerate(before.evidence, 1)}
        about = {each: domains.get(each.topic, each.topic.partition(":")[2]) for each in topics}
        topics = tuple(t for t in topics if (t.status, about[t]) != ("declined", command.domain))
    is_gone = asked and asked != state.active_focus
    is_needless = asked and opened and evolve(opened[0], id=asked.id) == asked
    wanted = [(asked.id, "superseded")] if asked and is_gone else []
    return closed == wanted and state.closed_topics == topics and not is_needless


def _closure(state: State, command: Command) -> Closure | None:
    """How a command answers the active focus, if it does."""
    assert state.focus is not None
    match command:
        case c.Answer(choice="declined"):
            return "declined"
        case c.DeclineDomain(domain):
            return "declined" if domain == state.focus.domain else None
        case c.Answer(choice="unsure") if not state.focus.probe:
            return "skipped"
        case c.CannotPresent():
            return "skipped"
    return "resolved" if getattr(command, "focus", None) is not None else None


@step_invariant(
    "A domain is declined by DeclineDomain or by declining a collecting question about it, until "
    "it is reopened.",
    costly=True,
)
def domains_are_declined_as_said(before: State, command: Command, after: After) -> bool:
    domains, focus = {*before.declined_domains}, before.focus
    match command:
        case c.DeclineDomain(domain):
            domains.add(domain)
        case c.ReopenDomain(domain):
            domains.discard(domain)
        case c.Answer(choice="declined") if focus and focus.domain and not focus.probe:
            domains.add(focus.domain)
    return sorted(after.state.declined_domains) == sorted(domains)


@step_invariant(
    "A probe that was answered, or couldn't be presented, leaves the others to be asked. One whose "
    "answer is withdrawn joins them again, as it was.",
    on=c.Answer | c.CannotPresent | c.WithdrawAnswer,
    costly=True,
)
def probe_is_spent_by_its_answer(
    before: State, command: c.Answer | c.CannotPresent | c.WithdrawAnswer, after: After
) -> bool:
    old, new = before.inference_state, after.state.inference_state
    if old and new and isinstance(command, c.WithdrawAnswer):
        (x,) = (each for each in old.answered_probes if each.semantic_key == command.semantic_key)
        again = [] if x.domain is None else [Probe(x.semantic_key, x.domain, x.choice_frame, x.yes)]
        return new.reopened_probes == (*old.reopened_probes, *again)
    if not (old and new and before.focus and before.focus.probe):
        return new == old
    key, is_unfit = before.focus.probe.semantic_key, isinstance(command, c.CannotPresent)
    left = tuple(p for p in old.reopened_probes + old.probes if p.semantic_key != key)
    dropped = old.dropped_probes + (DroppedProbe(key, "unpresentable"),) * is_unfit
    return (new.reopened_probes + new.probes, new.dropped_probes) == (left, dropped)


@invariant(
    "A collecting question has its domain's target kind. The opening comes before anything is "
    "said, an anchor is for the first undated event, and an invitation for the first domain due.",
    costly=True,
)
def question_is_the_first_due(state: State) -> bool:
    focus, policy = state.active_focus, state.policy
    if focus is None or focus.probe or state.engine_unavailable:
        return True
    if focus.target_kind != _KINDS.get(focus.domain or ""):
        return False
    closed = {each.topic for each in state.closed_topics}
    if not (closed or any(state.evidence) or state.answers):
        return focus.collect_kind == "generic"
    undated = [
        (number, event.domain)
        for number, event in enumerate(state.evidence, 1)
        if event and not event.when and event.domain not in state.declined_domains
        if f"anchor:{number}" not in closed
    ]
    if focus.collect_kind == "anchor":
        return [(focus.evidence, focus.domain)] == undated[:1]
    if focus.collect_kind != "invite":
        return focus.collect_kind == f"targeted:{focus.domain}"
    due = invitations(state)
    ordinary = [each for each in due if each not in ("occupation", policy.holdout)]
    return focus.domain in {*due} - {*ordinary[1:]}


@invariant(
    "One targeted question comes before the card, in the first domain whose layer differs among "
    "the survivors. It names the heaviest stretch, and the heaviest that differs from it.",
    costly=True,
)
def targeted_question_separates(state: State) -> bool:
    focus = state.active_focus
    if state.delivered and not state.stopped and "targeted" in state.policy.order:
        return _target(state) is None
    if not (focus and focus.collect_kind == f"targeted:{focus.domain}"):
        return True
    return _target(state) == (focus.domain, focus.separates)


def _target(state: State) -> tuple[str, tuple[Span, ...]] | None:
    inference, barred = inference_of(state), (*state.declined_domains, state.policy.holdout)
    if any(each.topic.partition(":")[0] == "targeted" for each in state.closed_topics):
        return None
    for domain in (d for d in state.policy.domains if d in inference.layers and d not in barred):
        index, weights = inference.layers.index(domain), inference.posterior
        layer = {m: inference.candidates[m].signature[index] for m in inference.survivors()}
        groups = ([*minutes] for _, minutes in groupby(range(len(weights)), layer.get))
        ends = [(each[0], each[-1]) for each in groups if each[0] in layer]
        heaviest, *others = sorted(ends, key=lambda each: -sum(weights[each[0] : each[1] + 1]))
        if rivals := [each for each in others if layer[each[0]] != layer[heaviest[0]]]:
            return domain, (Span(*min(heaviest, rivals[0])), Span(*max(heaviest, rivals[0])))
    return None
