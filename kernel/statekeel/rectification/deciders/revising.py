"""Changes of mind: about an answer, the occupation, or a domain that was declined."""

from typing import Final

from statekeel.core import Decision, Rejected
from statekeel.rectification import commands as c
from statekeel.rectification import events as e
from statekeel.rectification.deciders.conversation import unusable_occupation
from statekeel.rectification.deciders.following import and_next, changing, starting_over
from statekeel.rectification.events import Event
from statekeel.rectification.state import State

_UNKNOWN_ANSWER: Final = Rejected("unknown_answer", "that question has no answer to take back")


def change_answer(state: State, command: c.ChangeAnswer) -> Decision[Event]:
    key, limit = command.semantic_key, state.policy.max_moving_answers
    choices = {answer.semantic_key: answer.choice for answer in state.answers}
    if key not in choices:
        return _UNKNOWN_ANSWER
    if choices[key] == command.choice:
        return ()
    choices[key] = command.choice
    if sum(choice in ("yes", "no") for choice in choices.values()) > limit:
        return Rejected("too_many_answers", f"at most {limit} answers can be yes or no")
    return starting_over(state, e.AnswerChanged(key, command.choice))


def withdraw_answer(state: State, command: c.WithdrawAnswer) -> Decision[Event]:
    if all(answer.semantic_key != command.semantic_key for answer in state.answers):
        return _UNKNOWN_ANSWER
    return starting_over(state, e.AnswerChanged(command.semantic_key, None))


def reopen_topic(state: State, command: c.ReopenTopic) -> Decision[Event]:
    if all(closed.topic != command.topic for closed in state.closed_topics):
        return _UNKNOWN_ANSWER
    return and_next(state, e.TopicReopened(command.topic))


def change_occupation(state: State, command: c.ChangeOccupation) -> Decision[Event]:
    if refusal := unusable_occupation(command.occupation):
        return refusal
    if command.occupation == state.occupation:
        return ()
    return changing(state, e.OccupationGiven(command.occupation))


def withdraw_occupation(state: State, command: c.WithdrawOccupation) -> Decision[Event]:
    return () if state.occupation is None else changing(state, e.OccupationWithdrawn())


def reopen_domain(state: State, command: c.ReopenDomain) -> Decision[Event]:
    domain = command.domain
    if domain not in state.declined_domains:
        return ()
    topics = {f"invite:{domain}", f"targeted:{domain}"}
    topics |= {
        f"anchor:{number}"
        for number, event in enumerate(state.evidence, 1)
        if event and event.domain == domain
    }
    reopened = (
        e.TopicReopened(closed.topic)
        for closed in state.closed_topics
        if closed.status == "declined" and closed.topic in topics
    )
    return starting_over(state, e.DomainReopened(domain), *reopened)
