"""What must always hold for the engine's results, and for how its work is recorded."""

from collections.abc import Sequence
from hashlib import sha256

from attrs import astuple

from statekeel.core import step_invariant
from statekeel.core.values import MAX_INT
from statekeel.rectification import commands as c
from statekeel.rectification import events as e
from statekeel.rectification.commands import Command
from statekeel.rectification.inference import DroppedProbe, RefreshAttempt
from statekeel.rectification.invariants.terms import After, imbalances, moment
from statekeel.rectification.scores import Probe, Scores
from statekeel.rectification.state import State, birth_of, inference_of


@step_invariant(
    "A claim has its worker, a token that is new, and the length that it asked for. It lasts "
    "until the work ends or is dropped, and a failure is kept until scoring succeeds or Retry.",
    costly=True,
)
def claim_is_as_asked(before: State, command: Command, after: After) -> bool:
    state, attempt = after.state, after.state.attempt
    if (state.failure is None) != (state.consecutive_failures == 0):
        return False
    if not isinstance(command, c.Claim):
        is_kept = attempt == before.attempt and state.work == before.work
        has_ended = isinstance(command, c.ReportScores | c.ReportProbes | c.Fail | c.Release)
        return state.attempts == before.attempts and (not attempt or (is_kept and not has_ended))
    lease = (command.worker, before.attempts + 1, min(command.at_ms + command.lease_ms, MAX_INT))
    return (
        attempt is not None
        and astuple(attempt.lease) == lease
        and (attempt.at_ms, state.attempts) == (command.at_ms, attempt.lease.token)
        and (attempt.minutes is None) == (state.work == "scoring")
    )


@step_invariant(
    "Work fails just when its worker says so, its lease is lost, or its result is nonsense. The "
    "failure says which, and when.",
    on=c.ReportScores | c.ReportProbes | c.Fail | c.Expire,
    costly=True,
)
def nonsense_is_a_failure(
    before: State, command: c.ReportScores | c.ReportProbes | c.Fail | c.Expire, after: After
) -> bool:
    size, first = birth_of(before).window.minutes, after.events[0]
    failure = first.failure if isinstance(first, e.ScoringFailed | e.RefreshEnded) else None
    match command:
        case c.ReportScores():
            kind = None if _is_sound(command.scores, size) else "invalid_output"
        case c.ReportProbes():
            kind = None if _are_sound(command.probes, size) else "invalid_output"
        case _:
            kind = command.kind if isinstance(command, c.Fail) else "lease_lost"
    if failure is None:
        return kind is None
    is_kept = before.work == "refreshing" or after.state.failure == failure
    return is_kept and (failure.kind, failure.at_ms) == (kind, command.at_ms)


def _is_sound(scores: Scores, size: int) -> bool:
    return (
        [prior in range(10, 41) for prior in scores.priors] == [True] * size
        and [*map(len, scores.signatures)] == [len(scores.layers)] * size
        and _are_names([scores.engine_version], 1)
        and _are_names(scores.layers, 32)
        and _are_sound(scores.probes, size)
    )


def _are_sound(probes: Sequence[Probe], size: int) -> bool:
    return _are_names([probe.semantic_key for probe in probes], 1_000) and all(
        (len(probe.yes), probe.yes.strip("01")) == (size, "")
        and len(probe.domain) <= 200
        and len(probe.choice_frame or "") <= 2_000
        for probe in probes
    )


def _are_names(names: Sequence[str], most: int) -> bool:
    return len(names) <= min(most, len({name for name in names if len(name) in range(1, 201)}))


@step_invariant(
    "A claimed refresh is recorded when it ends: as failed unless it reports, and otherwise by "
    "whether it found a probe to ask.",
    costly=True,
)
def refresh_is_recorded(before: State, command: Command, after: After) -> bool:
    if before.work != "refreshing" or not before.attempt or after.state.attempt:
        return True
    old, new, result = inference_of(before), inference_of(after.state), "failed"
    if isinstance(command, c.ReportProbes) and _are_sound(command.probes, old.window.minutes):
        found = imbalances(after.state, new.probes + new.reopened_probes)
        result = "new_probes" if found else "no_new_probes"
    wanted = (old.candidate_set_id, len(old.answered_probes), result, before.attempt.at_ms)
    ended: list[RefreshAttempt] = [x.attempt for x in after.events if isinstance(x, e.RefreshEnded)]
    is_kept = new.refresh_attempts in ((), (*old.refresh_attempts, *ended))
    return is_kept and [*map(astuple, ended)] == [wanted]


@step_invariant(
    "A case holds the probes that the engine last offered, but for those that were answered or "
    "couldn't be presented. One without a choice frame is listed as dropped, once. Rescoring keeps "
    "the probes of a refresh that can't be made again.",
    on=c.ReportScores | c.ReportProbes,
    costly=True,
)
def offered_probes_are_held(
    before: State, command: c.ReportScores | c.ReportProbes, after: After
) -> bool:
    first, old = after.events[0], before.inference_state
    if isinstance(first, e.ScoringFailed) or (isinstance(first, e.RefreshEnded) and first.failure):
        return True
    new = inference_of(after.state)
    same = old if old and old.window == new.window else None
    unfit = {d for d in (same.dropped_probes if same else ()) if d.reason == "unpresentable"}
    spent = {d.semantic_key for d in unfit} | {a.semantic_key for a in new.answered_probes}
    offered = command.probes if isinstance(command, c.ReportProbes) else command.scores.probes
    if isinstance(command, c.ReportScores) and same and new.is_refreshed():
        offered = same.probes + offered
    latest = [*{p.semantic_key: p for p in offered if p.semantic_key not in spent}.values()][:1_000]
    bare = {p.semantic_key for p in latest if not (p.choice_frame or "").strip()}
    dropped = unfit | {DroppedProbe(key, "frameless_distinguish") for key in bare}
    keys = [each.semantic_key for each in new.dropped_probes]
    return (
        [*new.probes] == [p for p in latest if p.semantic_key not in bare]
        and dropped <= {*new.dropped_probes}
        and (isinstance(command, c.ReportProbes) or len(dropped) == len(keys))
        and len({*keys, *(p.semantic_key for p in new.probes)}) == len(keys) + len(new.probes)
        and new.reopened_probes == (same.reopened_probes if same else ())
    )


@step_invariant(
    "The set id is the digest of the window, the place and the engine's version, as published.",
    on=c.ReportScores,
    costly=True,
)
def set_id_names_its_grounds(before: State, command: c.ReportScores, after: After) -> bool:
    window, (north, east) = birth_of(before).window, astuple(birth_of(before).place)
    text = f"{moment(window.start):%Y-%m-%d %H:%M}|{window.utc_offset_minutes}|{window.minutes}"
    digest = sha256(f"{text}|{north}|{east}|{command.scores.engine_version}".encode()).hexdigest()
    return after.state.stale or inference_of(after.state).candidate_set_id == digest[:16]
