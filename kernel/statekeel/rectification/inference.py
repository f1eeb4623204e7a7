"""What the answers say about each minute.

A minute's weight is its prior, times 4 for each answer that it expected. That is exact Bayes for
answers that are right four times in five.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from hashlib import sha256
from typing import Literal

from attrs import evolve, frozen

from statekeel.rectification.scores import MAX_PROBES, Probe, Scores
from statekeel.rectification.window import Place, Window

Choice = Literal["yes", "no", "unsure", "declined"]


@frozen
class Span:
    """Minutes of a window, both ends included."""

    first: int
    last: int


@frozen
class Candidate:
    prior: int
    signature: tuple[int, ...]


@frozen
class AnsweredProbe:
    """`yes` is as it was when asked, so the answer outlives any change to the engine's probe."""

    semantic_key: str
    yes: str
    choice: Choice
    domain: str | None = None
    choice_frame: str | None = None
    """Like `domain`, it is None in an answer that revision 1 of the machine stored."""

    @property
    def moves_weight(self) -> bool:
        return self.choice in ("yes", "no")


@frozen
class DroppedProbe:
    semantic_key: str
    reason: Literal["frameless_distinguish", "unpresentable"]


@frozen
class RefreshAttempt:
    candidate_set_id: str
    answer_count: int
    result: Literal["new_probes", "no_new_probes", "failed"]
    at_ms: int
    """When it was claimed."""


@frozen
class Inference:
    """The engine's scores with the person's answers applied: how likely each candidate is."""

    window: Window
    candidate_set_id: str
    revision: int
    layers: tuple[str, ...]
    candidates: tuple[Candidate, ...]
    matches: tuple[int | None, ...]
    """For each candidate, how many answers it expected, or None once it is eliminated."""
    posterior: tuple[int, ...]
    """Each candidate's weight, or 0 once it is eliminated."""
    credible_range: Span
    answered_probes: tuple[AnsweredProbe, ...]
    probes: tuple[Probe, ...]
    """Those that are framed and unasked."""
    dropped_probes: tuple[DroppedProbe, ...]
    refresh_attempts: tuple[RefreshAttempt, ...]
    reopened_probes: tuple[Probe, ...] = ()
    """Those whose answers were withdrawn. They are asked before any other."""

    def is_refreshed(self) -> bool:
        """Whether the refresh for this set and this count of answers is spent."""
        now = (self.candidate_set_id, len(self.answered_probes))
        return any((a.candidate_set_id, a.answer_count) == now for a in self.refresh_attempts)

    def survivors(self) -> tuple[int, ...]:
        """The minutes that aren't eliminated, in order."""
        return tuple(minute for minute, weight in enumerate(self.posterior) if weight)


def candidate_set_id(window: Window, place: Place, engine_version: str) -> str:
    parts = (
        *(window.start, window.utc_offset_minutes, window.minutes),
        *(place.latitude_microdegrees, place.longitude_microdegrees, engine_version),
    )
    return sha256("|".join(map(str, parts)).encode()).hexdigest()[:16]


def rescored(
    old: Inference | None, window: Window, set_id: str, scores: Scores, gap: int
) -> Inference:
    """The one way from an engine's scores to an inference, whatever asked for them."""
    same = old if old and old.window == window else None
    answers = same.answered_probes if same else ()
    matches = _tally([0] * window.minutes, answers, gap)
    candidates = tuple(map(Candidate, scores.priors, scores.signatures))
    fresh = Inference(
        window,
        set_id,
        old.revision + 1 if old else 1,
        scores.layers,
        candidates,
        tuple(matches),
        _posterior(candidates, matches),
        _credible_range(matches),
        answers,
        (),
        tuple(d for d in same.dropped_probes if d.reason == "unpresentable") if same else (),
        old.refresh_attempts if old else (),
        same.reopened_probes if same else (),
    )
    # If this count's one refresh is spent, its probes can't be had again.
    kept = same.probes if same and fresh.is_refreshed() else ()
    return with_probes(fresh, (*kept, *scores.probes))


def answered(inference: Inference, answer: AnsweredProbe, gap: int) -> Inference:
    answers, matches = (
        (*inference.answered_probes, answer),
        _tally(inference.matches, [answer], gap),
    )
    return without_probe(_revised(inference, answers, matches), answer.semantic_key)


def reanswered(inference: Inference, key: str, choice: Choice | None, gap: int) -> Inference:
    """With one answer changed or, for None, withdrawn, and all of them replayed as in scoring."""
    answers, reopened = [], inference.reopened_probes
    for answer in inference.answered_probes:
        if answer.semantic_key != key:
            answers.append(answer)
        elif choice:
            answers.append(evolve(answer, choice=choice))
        elif answer.domain is not None:
            reopened = (*reopened, Probe(key, answer.domain, answer.choice_frame, answer.yes))
    matches = _tally([0] * inference.window.minutes, answers, gap)
    return evolve(_revised(inference, answers, matches), reopened_probes=reopened)


def without_probe(inference: Inference, key: str) -> Inference:
    return evolve(
        inference,
        probes=tuple(p for p in inference.probes if p.semantic_key != key),
        reopened_probes=tuple(p for p in inference.reopened_probes if p.semantic_key != key),
    )


def with_probes(inference: Inference, offered: Sequence[Probe]) -> Inference:
    """With these in place of its own, but for any that was answered or couldn't be presented."""
    spent = {answer.semantic_key for answer in inference.answered_probes}
    spent |= {d.semantic_key for d in inference.dropped_probes if d.reason == "unpresentable"}
    by_key = {probe.semantic_key: probe for probe in offered if probe.semantic_key not in spent}
    new = list(by_key.values())[:MAX_PROBES]
    frameless = (probe.semantic_key for probe in new if probe.choice_frame is None)
    dropped = (
        *(each for each in inference.dropped_probes if each.semantic_key not in by_key),
        *(DroppedProbe(key, "frameless_distinguish") for key in frameless),
    )
    framed = tuple(probe for probe in new if probe.choice_frame is not None)
    return evolve(inference, probes=framed, dropped_probes=dropped)


def most_even(inference: Inference, probes: Sequence[Probe]) -> Probe | None:
    """The probe that splits the survivors' weight most evenly, if any splits it at all."""
    if not probes:
        return None
    # For each binary digit, the minutes whose weight has it. A probe then costs a few counts of
    # bits, where adding up its minutes would cost hundreds of steps.
    minutes_of, having = defaultdict[int, int](int), defaultdict[int, int](int)
    for bit, weight in enumerate(reversed(inference.posterior)):
        minutes_of[weight] |= 1 << bit
    for weight, minutes in minutes_of.items():
        for digit in range(weight.bit_length()):
            if weight >> digit & 1:
                having[digit] |= minutes

    def weigh(bits: int) -> int:
        return sum([(bits & minutes).bit_count() << digit for digit, minutes in having.items()])

    total = weigh(-1)
    imbalance, _, best = min(
        (abs(2 * weigh(int(probe.yes, 2)) - total), probe.semantic_key, probe) for probe in probes
    )
    return best if imbalance < total else None


def _revised(
    inference: Inference, answers: Sequence[AnsweredProbe], matches: Sequence[int | None]
) -> Inference:
    return evolve(
        inference,
        revision=inference.revision + 1,
        matches=tuple(matches),
        posterior=_posterior(inference.candidates, matches),
        credible_range=_credible_range(matches),
        answered_probes=tuple(answers),
    )


def _tally(
    matches: Sequence[int | None], answers: Iterable[AnsweredProbe], gap: int
) -> Sequence[int | None]:
    for answer in answers:
        if answer.moves_weight:
            given = "1" if answer.choice == "yes" else "0"
            matches = [
                None if count is None else count + (expected == given)
                for count, expected in zip(matches, answer.yes, strict=True)
            ]
            best = max(count for count in matches if count is not None)
            matches = [None if count is None or best - count >= gap else count for count in matches]
    return matches


def _posterior(candidates: Sequence[Candidate], matches: Sequence[int | None]) -> tuple[int, ...]:
    pairs = zip(candidates, matches, strict=True)
    return tuple([0 if count is None else each.prior << 2 * count for each, count in pairs])


def _credible_range(matches: Sequence[int | None]) -> Span:
    survivors = [minute for minute, count in enumerate(matches) if count is not None]
    return Span(survivors[0], survivors[-1])
