"""What each event does to a case."""

from typing import Final

from attrs import evolve

from statekeel.core import on
from statekeel.rectification import events as e
from statekeel.rectification.focus import ClosedTopic
from statekeel.rectification.inference import (
    DroppedProbe,
    answered,
    reanswered,
    rescored,
    with_probes,
    without_probe,
)
from statekeel.rectification.state import Phase, State, Transition, birth_of, inference_of


def case_opened(state: State, event: e.CaseOpened) -> State:
    return evolve(state, birth=event.birth, policy=event.policy)


def focus_opened(state: State, event: e.FocusOpened) -> State:
    return evolve(state, phase=_unless_paused(state, "asking"), focus=event.focus)


def focus_closed(state: State, event: e.FocusClosed) -> State:
    assert state.focus is not None
    focus, topics, inference = state.focus, state.closed_topics, state.inference_state
    if focus.topic and event.status != "superseded":
        topics = (*topics, ClosedTopic(focus.topic, event.status))
    if focus.probe and inference and event.status == "skipped":
        key = focus.probe.semantic_key
        dropped = (*inference.dropped_probes, DroppedProbe(key, "unpresentable"))
        inference = evolve(without_probe(inference, key), dropped_probes=dropped)
    closed = evolve(focus, status=event.status)
    return evolve(state, focus=closed, closed_topics=topics, inference_state=inference)


def probe_answered(state: State, event: e.ProbeAnswered) -> State:
    inference = answered(inference_of(state), event.answer, state.policy.elimination_gap)
    adoption = state.adoption
    return evolve(
        state,
        inference_state=inference,
        transition=Transition("answer", inference.revision, inference.candidate_set_id),
        adoption=adoption if adoption and inference.posterior[adoption.minute] else None,
    )


def answer_changed(state: State, event: e.AnswerChanged) -> State:
    gap = state.policy.elimination_gap
    inference = reanswered(inference_of(state), event.semantic_key, event.choice, gap)
    transition = Transition("answer", inference.revision, inference.candidate_set_id)
    return evolve(
        state, inference_state=inference, transition=transition, stale=True, rescore_due=True
    )


def topic_reopened(state: State, event: e.TopicReopened) -> State:
    others = tuple(closed for closed in state.closed_topics if closed.topic != event.topic)
    return evolve(state, closed_topics=others)


def evidence_changed(state: State, event: e.EvidenceChanged) -> State:
    before, after = state.evidence[: event.number - 1], state.evidence[event.number :]
    return evolve(state, evidence=(*before, event.event, *after), stale=True)


def occupation_given(state: State, event: e.OccupationGiven) -> State:
    return evolve(state, occupation=event.occupation, stale=True)


def occupation_withdrawn(state: State, event: e.OccupationWithdrawn) -> State:
    return evolve(state, occupation=None, stale=True)


def domain_declined(state: State, event: e.DomainDeclined) -> State:
    return evolve(state, declined_domains=(*state.declined_domains, event.domain))


def domain_reopened(state: State, event: e.DomainReopened) -> State:
    others = tuple(domain for domain in state.declined_domains if domain != event.domain)
    return evolve(state, declined_domains=others, stale=True)


def window_changed(state: State, event: e.WindowChanged) -> State:
    birth = evolve(birth_of(state), window=event.window)
    return evolve(state, birth=birth, stale=True, rescore_due=True, stopped=False, adoption=None)


def rescore_requested(state: State, event: e.RescoreRequested) -> State:
    return evolve(state, stale=True, rescore_due=True)


def stop_changed(state: State, event: e.StopChanged) -> State:
    return evolve(state, stopped=event.stopped)


def pause_changed(state: State, event: e.PauseChanged) -> State:
    if event.paused:
        return evolve(state, phase="paused")
    if state.delivered:
        return evolve(state, phase=_card_phase(state))
    idle: Phase = "engine_unavailable" if state.engine_unavailable else "asking"
    return evolve(state, phase=state.work or idle)


def case_abandoned(state: State, event: e.CaseAbandoned) -> State:
    return evolve(state, phase="abandoned")


def work_requested(state: State, event: e.WorkRequested) -> State:
    return evolve(state, phase=_unless_paused(state, event.work), work=event.work)


def work_started(state: State, event: e.WorkStarted) -> State:
    return evolve(state, attempt=event.attempt, attempts=event.attempt.lease.token)


def work_dropped(state: State, event: e.WorkDropped) -> State:
    return evolve(state, work=None, attempt=None)


def scored(state: State, event: e.Scored) -> State:
    window, gap = birth_of(state).window, state.policy.elimination_gap
    inference = rescored(state.inference_state, window, event.candidate_set_id, event.scores, gap)
    return evolve(
        state,
        inference_state=inference,
        transition=Transition("scoring", inference.revision, event.candidate_set_id),
        stale=False,
        rescore_due=False,
        work=None,
        attempt=None,
        consecutive_failures=0,
        failure=None,
    )


def scoring_failed(state: State, event: e.ScoringFailed) -> State:
    failures = state.consecutive_failures + 1
    state = evolve(state, attempt=None, consecutive_failures=failures, failure=event.failure)
    if state.engine_unavailable:
        return evolve(state, phase=_unless_paused(state, "engine_unavailable"), work=None)
    return state


def refresh_ended(state: State, event: e.RefreshEnded) -> State:
    inference = with_probes(inference_of(state), event.probes)
    inference = evolve(inference, refresh_attempts=(*inference.refresh_attempts, event.attempt))
    return evolve(state, inference_state=inference, work=None, attempt=None)


def refreshes_cleared(state: State, event: e.RefreshesCleared) -> State:
    return evolve(state, inference_state=evolve(inference_of(state), refresh_attempts=()))


def failures_cleared(state: State, event: e.FailuresCleared) -> State:
    return evolve(state, consecutive_failures=0, failure=None)


def card_delivered(state: State, event: e.CardDelivered) -> State:
    return evolve(state, phase=_unless_paused(state, _card_phase(state)), delivered=True)


def card_withdrawn(state: State, event: e.CardWithdrawn) -> State:
    return evolve(state, delivered=False)


def time_adopted(state: State, event: e.TimeAdopted) -> State:
    return evolve(state, phase="adopted", adoption=event.adoption)


def adoption_ended(state: State, event: e.AdoptionEnded) -> State:
    phase: Phase = "delivered" if state.phase == "adopted" else state.phase
    return evolve(state, phase=phase, adoption=None)


def time_confirmed(state: State, event: e.TimeConfirmed) -> State:
    return evolve(state, phase="confirmed")


def _card_phase(state: State) -> Phase:
    return "adopted" if state.adoption else "delivered"


def _unless_paused(state: State, phase: Phase) -> Phase:
    return "paused" if state.phase == "paused" else phase


REDUCERS: Final = (
    on(e.CaseOpened, case_opened),
    on(e.FocusOpened, focus_opened),
    on(e.FocusClosed, focus_closed),
    on(e.ProbeAnswered, probe_answered),
    on(e.AnswerChanged, answer_changed),
    on(e.TopicReopened, topic_reopened),
    on(e.EvidenceChanged, evidence_changed),
    on(e.OccupationGiven, occupation_given),
    on(e.OccupationWithdrawn, occupation_withdrawn),
    on(e.DomainDeclined, domain_declined),
    on(e.DomainReopened, domain_reopened),
    on(e.WindowChanged, window_changed),
    on(e.RescoreRequested, rescore_requested),
    on(e.StopChanged, stop_changed),
    on(e.PauseChanged, pause_changed),
    on(e.CaseAbandoned, case_abandoned),
    on(e.WorkRequested, work_requested),
    on(e.WorkStarted, work_started),
    on(e.WorkDropped, work_dropped),
    on(e.Scored, scored),
    on(e.ScoringFailed, scoring_failed),
    on(e.RefreshEnded, refresh_ended),
    on(e.RefreshesCleared, refreshes_cleared),
    on(e.FailuresCleared, failures_cleared),
    on(e.CardDelivered, card_delivered),
    on(e.CardWithdrawn, card_withdrawn),
    on(e.TimeAdopted, time_adopted),
    on(e.AdoptionEnded, adoption_ended),
    on(e.TimeConfirmed, time_confirmed),
)
