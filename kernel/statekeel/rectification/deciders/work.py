"""The engine's work: claimed first, and then reported, failed, released or expired."""

from attrs import evolve

from statekeel.core import Decision, Lease, Rejected
from statekeel.core.lease import STALE_TOKEN
from statekeel.rectification import commands as c
from statekeel.rectification import events as e
from statekeel.rectification.deciders.following import and_next, drop_work, refresh_attempt
from statekeel.rectification.events import Event
from statekeel.rectification.inference import candidate_set_id, with_probes
from statekeel.rectification.planner import next_probe
from statekeel.rectification.scores import probes_problem, scores_problem, without_blank_frames
from statekeel.rectification.state import Attempt, Failure, State, birth_of, inference_of


def claim(state: State, command: c.Claim) -> Decision[Event]:
    if state.attempt:
        return Rejected("lease_held", "the work is claimed")
    lease = Lease.grant(command.worker, state.attempts + 1, command.at_ms, command.lease_ms)
    if isinstance(lease, Rejected):
        return lease
    minutes = inference_of(state).survivors() if state.work == "refreshing" else None
    return (e.WorkStarted(Attempt(lease, command.at_ms, minutes)),)


def report_scores(state: State, command: c.ReportScores) -> Decision[Event]:
    if state.work != "scoring":
        return STALE_TOKEN
    if refusal := _refusal(state, command.token, command.at_ms):
        return refusal
    birth, scores = birth_of(state), command.scores
    if problem := scores_problem(scores, birth.window.minutes):
        return _failed(state, Failure("invalid_output", problem, command.at_ms))
    set_id = candidate_set_id(birth.window, birth.place, scores.engine_version)
    scores = evolve(scores, probes=without_blank_frames(scores.probes))
    return and_next(state, e.Scored(set_id, scores))


def report_probes(state: State, command: c.ReportProbes) -> Decision[Event]:
    if state.work != "refreshing":
        return STALE_TOKEN
    if refusal := _refusal(state, command.token, command.at_ms):
        return refusal
    if problem := probes_problem(command.probes, birth_of(state).window.minutes):
        return _failed(state, Failure("invalid_output", problem, command.at_ms))
    probes = without_blank_frames(command.probes)
    found = next_probe(state, with_probes(inference_of(state), probes))
    attempt = refresh_attempt(state, "new_probes" if found else "no_new_probes")
    return and_next(state, e.RefreshEnded(attempt, probes))


def fail(state: State, command: c.Fail) -> Decision[Event]:
    failure = Failure(command.kind, command.reason, command.at_ms)
    return _refusal(state, command.token, command.at_ms) or _failed(state, failure)


def release(state: State, command: c.Release) -> Decision[Event]:
    return _refusal(state, command.token) or and_next(state, *drop_work(state))


def expire(state: State, command: c.Expire) -> Decision[Event]:
    if refusal := _refusal(state, command.token):
        return refusal
    if not _refusal(state, command.token, command.at_ms):
        return Rejected("lease_held", "the lease has not expired")
    return _failed(state, Failure("lease_lost", "the worker lost its lease", command.at_ms))


def retry(state: State, command: c.Retry) -> Decision[Event]:
    return and_next(state, e.FailuresCleared())


def _refusal(state: State, token: int, at_ms: int | None = None) -> Rejected | None:
    return state.attempt.lease.refusal(token, at_ms) if state.attempt else STALE_TOKEN


def _failed(state: State, failure: Failure) -> Decision[Event]:
    if state.work == "scoring":
        return (e.ScoringFailed(failure),)
    return and_next(state, e.RefreshEnded(refresh_attempt(state, "failed"), failure=failure))
