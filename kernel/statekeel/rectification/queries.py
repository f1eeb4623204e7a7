"""What to show the person, and what to ask the engine. Neither changes anything."""

import re
from typing import Literal, TypeAlias

from attrs import frozen

from statekeel.core import Lease, Rejected
from statekeel.rectification.cards import Card, cards
from statekeel.rectification.commands import Adopt, Claim, Confirm, Expire
from statekeel.rectification.deciders.adoption import shortfall
from statekeel.rectification.evidence import LifeEvent
from statekeel.rectification.focus import Focus
from statekeel.rectification.inference import Span
from statekeel.rectification.planner import barred_domains
from statekeel.rectification.policy import OCCUPATION
from statekeel.rectification.state import Adoption, State, WorkKind, birth_of, inference_of
from statekeel.rectification.window import Place, Window


@frozen
class Question:
    """The view of a case that waits for the person's answer."""

    focus: Focus
    text: str
    kind: Literal["question"] = "question"


@frozen
class Waiting:
    """The view of a case that waits for the engine."""

    work: WorkKind
    deadline_ms: int | None
    """When other workers will give up on the one that has the work. None while none has it."""
    kind: Literal["collect_waiting"] = "collect_waiting"


@frozen
class Delivery:
    """The range card. `refusal` says why it can't be adopted, if it can't."""

    window: Window
    credible_range: Span
    cards: tuple[Card, ...]
    revision: int
    candidate_set_id: str
    refusal: Rejected | None
    adoption: Adoption | None
    confirmed: bool
    kind: Literal["card"] = "card"

    def adopt(self, minute: int) -> Adopt:
        """The command that adopts a minute of this card."""
        return Adopt(minute, self.revision, self.candidate_set_id)

    def confirm(self, minute: int, *, validated: bool, consent: bool) -> Confirm:
        """The command that confirms a minute of this card."""
        return Confirm(minute, self.revision, self.candidate_set_id, validated, consent)


@frozen
class Unavailable:
    """The view of a case whose engine keeps failing."""

    reason: str
    kind: Literal["engine_unavailable"] = "engine_unavailable"


@frozen
class Inactive:
    """The view of a case in which nothing is asked or under way."""

    kind: Literal["unopened", "paused", "abandoned"]


View: TypeAlias = Question | Waiting | Delivery | Unavailable | Inactive


def view(state: State) -> View:
    """What to show the person now."""
    match state.phase:
        case "unopened" | "paused" | "abandoned":
            return Inactive(state.phase)
        case "asking":
            assert state.focus is not None
            return Question(state.focus, _wording(state, state.focus))
        case "scoring" | "refreshing":
            return Waiting(state.phase, state.attempt.lease.expires_ms if state.attempt else None)
        case "engine_unavailable":
            assert state.failure is not None
            return Unavailable(state.failure.reason)
    inference = inference_of(state)
    return Delivery(
        inference.window,
        inference.credible_range,
        cards(inference),
        inference.revision,
        inference.candidate_set_id,
        shortfall(state, state.policy.to_adopt),
        state.adoption,
        state.phase == "confirmed",
    )


@frozen
class Request:
    """All that an engine is told. The holdout's events are not among `events`."""

    window: Window
    place: Place
    events: tuple[LifeEvent, ...]
    occupation: str | None
    minutes: tuple[int, ...]
    """For scoring, all of the window's. For a refresh, the survivors."""
    answered_keys: tuple[str, ...]
    barred_domains: tuple[str, ...]
    """A probe about one of these won't be asked."""
    language: str
    at_ms: int


def due(state: State, *, worker: str, lease_ms: int, at_ms: int) -> Claim | Expire | Lease | None:
    """A worker's next move, or the lease that is in its way, or None if there is no work."""
    if state.phase not in ("scoring", "refreshing"):
        return None
    if state.attempt is None:
        return Claim(worker, lease_ms, at_ms)
    lease = state.attempt.lease
    return Expire(lease.token, at_ms) if lease.expired(at_ms) else lease


def request(state: State) -> Request | None:
    """What the claimed work asks of the engine, if any is claimed."""
    if state.attempt is None:
        return None
    birth = birth_of(state)
    return Request(
        birth.window,
        birth.place,
        tuple(state.scored_events()),
        state.occupation,
        state.attempt.minutes or tuple(range(birth.window.minutes)),
        tuple(answer.semantic_key for answer in state.answers),
        barred_domains(state),
        state.policy.language,
        state.attempt.at_ms,
    )


def span_text(window: Window, first: int, last: int) -> str:
    """Such as "08:04-08:11", or for a single minute "08:04"."""
    return "-".join(window.time_of(minute).clock for minute in sorted({first, last}))


def _wording(state: State, focus: Focus) -> str:
    if focus.probe:
        return focus.probe.choice_frame or ""
    blanks = {"{topic}": state.policy.prompt(f"topic:{focus.domain}")}
    for name, span in zip(("{first}", "{second}"), focus.separates, strict=False):
        blanks[name] = span_text(birth_of(state).window, span.first, span.last)
    prompt = state.policy.prompt(_prompt_key(state, focus))
    return re.sub(r"\{\w+\}", lambda blank: blanks.get(blank[0], blank[0]), prompt)


def _prompt_key(state: State, focus: Focus) -> str:
    """A question about a domain owns up to what the person has already said about it."""
    kind = OCCUPATION if focus.domain == OCCUPATION else str(focus.collect_kind).partition(":")[0]
    choices = {answer.choice for answer in state.answers if answer.domain == focus.domain}
    is_covered = choices or any(event.domain == focus.domain for event in state.dated_events())
    if kind not in ("invite", "targeted") or not is_covered:
        return kind
    key = "invite_after_yes" if kind == "invite" and "yes" in choices else f"{kind}_again"
    # A host that words the plain question itself, perhaps in a third language, keeps its wording.
    own = dict(state.policy.prompts)
    return kind if kind in own and key not in own else key
