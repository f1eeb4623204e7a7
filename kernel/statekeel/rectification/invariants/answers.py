"""What must always hold for the answers to probes, and for what is made of them."""

from collections import Counter
from typing import TypeAlias

from statekeel.core import (
    history_invariant,
    invariant,
    step_invariant,
)
from statekeel.rectification import commands as c
from statekeel.rectification.cards import cards
from statekeel.rectification.commands import Command
from statekeel.rectification.inference import Inference
from statekeel.rectification.invariants.terms import (
    REVISING,
    After,
    is_new_window,
)
from statekeel.rectification.state import State, Transition, inference_of


@step_invariant("In one window, rescoring keeps every answer.")
def rescore_keeps_answers(before: State, command: Command, after: After) -> bool:
    return isinstance(command, REVISING) or all(
        new.answered_probes[: len(old.answered_probes)] == old.answered_probes
        for old, new in _changes_in_one_window(before, after.state)
    )


@step_invariant(
    "In one window, an eliminated minute returns only when the person changes or withdraws an "
    "answer."
)
def range_never_widens(before: State, command: Command, after: After) -> bool:
    if isinstance(command, REVISING):
        return True
    for old, new in _changes_in_one_window(before, after.state):
        was, now = old.credible_range, new.credible_range
        if not was.first <= now.first <= now.last <= was.last:
            return False
        pairs = zip(old.posterior, new.posterior, strict=True)
        return not any(later and not then for then, later in pairs)
    return True


_Given: TypeAlias = tuple[tuple[str, str, str], ...]


@history_invariant(
    "The inference holds the answers that the person gave in its window, as they last put them.",
    start=(),
)
def answers_are_as_given(
    given: _Given, before: State, command: Command, after: After
) -> tuple[bool, _Given]:
    if isinstance(command, c.Answer) and before.focus and (probe := before.focus.probe):
        given = (*given, (probe.semantic_key, probe.yes, command.choice))
    elif isinstance(command, c.ChangeAnswer):
        key, choice = command.semantic_key, command.choice
        given = tuple((key, each[1], choice) if each[0] == key else each for each in given)
    elif isinstance(command, c.WithdrawAnswer):
        given = tuple(each for each in given if each[0] != command.semantic_key)
    elif is_new_window(before, after.state):
        given = ()
    held = after.state.inference_state.answered_probes if after.state.inference_state else ()
    return given == tuple((each.semantic_key, each.yes, each.choice) for each in held), given


@step_invariant(
    "Each scoring, answer and change of an answer raises the revision by one, and the transition "
    "says which it was.",
    costly=True,
)
def revision_counts_changes(before: State, command: Command, after: After) -> bool:
    old, new = before.inference_state, after.state.inference_state
    if new is None:
        return after.state.transition is None
    is_scored = before.stale and not after.state.stale
    if not is_scored and old and old.answered_probes == new.answered_probes:
        return (new.revision, after.state.transition) == (old.revision, before.transition)
    revision = old.revision + 1 if old else 1
    wanted = Transition("scoring" if is_scored else "answer", revision, new.candidate_set_id)
    return (new.revision, after.state.transition) == (revision, wanted)


@invariant("No more probes are answered, or move weight, than the policy allows.", costly=True)
def answers_are_limited(state: State) -> bool:
    choices, policy = Counter(answer.choice for answer in state.answers), state.policy
    moving = choices["yes"] + choices["no"]
    return choices.total() <= policy.max_answers and moving <= policy.max_moving_answers


@invariant(
    "A minute is eliminated exactly if some answer left it the policy's gap behind the best. Any "
    "other weighs its prior times 4 for each answer that it expected.",
    costly=True,
)
def elimination_follows_answers(state: State) -> bool:
    inference = state.inference_state
    if inference is None:
        return True
    alive = dict.fromkeys(range(inference.window.minutes), 0)
    for answer in inference.answered_probes:
        for minute in alive:
            alive[minute] += answer.choice == ("yes" if answer.yes[minute] == "1" else "no")
        floor = max(alive.values()) - state.policy.elimination_gap
        alive = {minute: matches for minute, matches in alive.items() if matches > floor}
    span = inference.credible_range
    weights = {m: inference.candidates[m].prior * 4**matches for m, matches in alive.items()}
    held = {minute: weight for minute, weight in enumerate(inference.posterior) if weight}
    return held == weights and (span.first, span.last) == (min(alive), max(alive))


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


@invariant("A card is a longest stretch of survivors that nothing tells apart.", costly=True)
def cards_are_stretches(state: State) -> bool:
    if not state.delivered:
        return True
    inference = inference_of(state)
    masks = [each.yes for each in inference.answered_probes if each.choice in ("yes", "no")]
    marks = {
        minute: (inference.candidates[minute].signature, [yes[minute] for yes in masks])
        for minute in inference.survivors()
    }
    firsts = [minute for minute, mark in marks.items() if marks.get(minute - 1) != mark]
    lasts = [minute for minute, mark in marks.items() if marks.get(minute + 1) != mark]
    shown = cards(inference)
    return ([card.first for card in shown], [card.last for card in shown]) == (firsts, lasts)


@invariant(
    "Shares are rounded up for the largest remainders, the earliest first. A card suggests the "
    "middle one of its heaviest minutes.",
    costly=True,
)
def cards_are_rounded_fairly(state: State) -> bool:
    if not state.delivered:
        return True
    weights, ranked, is_central = inference_of(state).posterior, [], True
    for card in cards(inference_of(state)):
        own = weights[card.first : card.last + 1]
        whole, remainder = divmod(100 * sum(own), sum(weights))
        ranked.append((-remainder, card.first, card.share - whole))
        heaviest = [minute for minute, weight in enumerate(own, card.first) if weight == max(own)]
        is_central &= card.minute == heaviest[-1 - len(heaviest) // 2]
    extras = [extra for _, _, extra in sorted(ranked)]
    return is_central and extras == sorted(extras, reverse=True)


def _changes_in_one_window(before: State, after: State) -> list[tuple[Inference, Inference]]:
    old, new = before.inference_state, after.inference_state
    return [(old, new)] if old and new and old is not new and old.window == new.window else []
