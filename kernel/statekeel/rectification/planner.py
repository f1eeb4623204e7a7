"""What should happen next, from the state alone. There is always something, if only the card."""

from collections.abc import Callable, Iterable, Sequence
from typing import Final, TypeAlias

from statekeel.rectification.cards import runs, weigh
from statekeel.rectification.events import CardDelivered, FocusOpened, WorkRequested
from statekeel.rectification.focus import TARGET_KIND_OF, Focus
from statekeel.rectification.inference import Inference, Span, most_even
from statekeel.rectification.policy import OCCUPATION, Stage
from statekeel.rectification.scores import Probe
from statekeel.rectification.state import State, inference_of

Plan: TypeAlias = FocusOpened | WorkRequested | CardDelivered


def plan(state: State) -> Plan:
    if not (state.stopped or state.rescore_due):
        question = _opening(state) or _anchor(state) or _dated_collection(state)
        if question:
            return question
    if state.stale:
        return WorkRequested("scoring")
    for stage in () if state.stopped else state.policy.order:
        if planned := _STAGES[stage](state):
            return planned
    return CardDelivered()


def barred_domains(state: State) -> tuple[str, ...]:
    """Those that no probe or targeted question may be about."""
    holdout = state.policy.holdout
    return state.declined_domains if holdout is None else (*state.declined_domains, holdout)


def next_probe(state: State, inference: Inference) -> Probe | None:
    barred = barred_domains(state)
    for probes in (inference.reopened_probes, inference.probes):
        if probe := most_even(inference, [p for p in probes if p.domain not in barred]):
            return probe
    return None


def _opening(state: State) -> Plan | None:
    has_spoken = any(state.evidence) or state.closed_topics or state.answers
    return None if has_spoken else _collect(state, "generic", None)


def _anchor(state: State) -> Plan | None:
    for number, event in enumerate(state.evidence, 1):
        if event and not event.when and _may_ask(state, f"anchor:{number}", event.domain):
            return _collect(state, "anchor", event.domain, evidence=number)
    return None


def _dated_collection(state: State) -> Plan | None:
    return None if state.has(state.policy.to_adopt) else _domains(state)


def _probes(state: State) -> Plan | None:
    probe = next_probe(state, inference_of(state)) if _has_answers_left(state) else None
    if probe is None:
        return None
    return FocusOpened(Focus(_next_id(state), "distinguish_candidates", probe.domain, probe=probe))


def _refresh(state: State) -> Plan | None:
    inference = inference_of(state)
    if inference.is_refreshed():
        return None
    signatures = {inference.candidates[minute].signature for minute in inference.survivors()}
    return WorkRequested("refreshing") if len(signatures) > 1 and _has_answers_left(state) else None


def _domains(state: State) -> Plan | None:
    return _invite(state, (d for d in state.policy.domains if d != state.policy.holdout))


def _occupation(state: State) -> Plan | None:
    return _invite(state, [OCCUPATION]) if state.occupation is None else None


def _holdout(state: State) -> Plan | None:
    return None if state.policy.holdout is None else _invite(state, [state.policy.holdout])


def _targeted(state: State) -> Plan | None:
    if any(closed.topic.startswith("targeted:") for closed in state.closed_topics):
        return None
    inference, barred = inference_of(state), barred_domains(state)
    for domain in state.policy.domains:
        if domain not in barred and (spans := _separable(inference, domain)):
            return _collect(state, f"targeted:{domain}", domain, separates=spans)
    return None


_STAGES: Final[dict[Stage, Callable[[State], Plan | None]]] = {
    "probes": _probes,
    "refresh": _refresh,
    "domains": _domains,
    "occupation": _occupation,
    "holdout": _holdout,
    "targeted": _targeted,
}


def _separable(inference: Inference, domain: str) -> Sequence[Span]:
    """The heaviest stretch in the domain's layer, and the heaviest that differs from it there."""
    if domain not in inference.layers:
        return ()
    index = inference.layers.index(domain)
    layer = [candidate.signature[index] for candidate in inference.candidates]
    heaviest, *others = sorted(
        runs(inference, layer.__getitem__), key=lambda s: -weigh(inference, s)
    )
    for rival in others:
        if layer[rival.first] != layer[heaviest.first]:
            return sorted((heaviest, rival), key=lambda span: span.first)
    return ()


def _invite(state: State, domains: Iterable[str]) -> Plan | None:
    covered = {event.domain for event in state.dated_events()}
    for domain in domains:
        if domain not in covered and _may_ask(state, f"invite:{domain}", domain):
            return _collect(state, "invite", domain)
    return None


def _may_ask(state: State, topic: str, domain: str) -> bool:
    is_closed = any(closed.topic == topic for closed in state.closed_topics)
    return not is_closed and domain not in state.declined_domains


def _has_answers_left(state: State) -> bool:
    answers, policy = inference_of(state).answered_probes, state.policy
    moving = sum(answer.moves_weight for answer in answers)
    return moving < policy.max_moving_answers and len(answers) < policy.max_answers


def _collect(
    state: State,
    kind: str,
    domain: str | None,
    evidence: int | None = None,
    separates: Sequence[Span] = (),
) -> Plan:
    focus = Focus(
        _next_id(state),
        "collect_method_evidence",
        domain,
        collect_kind=kind,
        target_kind=TARGET_KIND_OF.get(domain or ""),
        evidence=evidence,
        separates=tuple(separates),
    )
    return FocusOpened(focus)


def _next_id(state: State) -> int:
    return state.focus.id + 1 if state.focus else 1
