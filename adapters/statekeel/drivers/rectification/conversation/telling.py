"""Saying back what a command does, and listing what a case holds."""

from collections.abc import Iterator

from statekeel import rectification as r
from statekeel.drivers.rectification.conversation.meanings import Language
from statekeel.drivers.rectification.conversation.words import domain_text, offset_text, say
from statekeel.rectification.inference import AnsweredProbe
from statekeel.rectification.state import birth_of


def said_back(command: r.Command, state: r.State) -> Iterator[str]:
    """What `command` does to a case in `state`, in the case's language."""
    language, focus = state.policy.language, state.active_focus
    answers = {answer.semantic_key: answer for answer in state.answers}
    match command:
        case r.Answer(choice="declined") if focus and focus.domain and not focus.probe:
            yield say("did_decline", language, domain_text(focus.domain, language))
        case r.Answer(choice=choice) if focus and focus.probe:
            yield say("did_answer", language, say(choice, language))
        case r.Answer(choice=choice):
            yield say("did_have_none" if choice == "no" else "did_skip", language)
        case r.AddEvidence(events=events):
            yield from (say("did_add", language, _event_text(event, state)) for event in events)
        case r.GiveDate(when=when) if focus and focus.domain:
            yield say("did_add", language, _event_text(r.LifeEvent(focus.domain, when), state))
        case r.CorrectEvidence(number=number, event=event):
            old = _event_text(state.evidence[number - 1] or event, state)
            yield say("did_fix", language, old, _event_text(event, state))
        case r.WithdrawEvidence(number=number) if withdrawn := state.evidence[number - 1]:
            yield say("did_drop", language, _event_text(withdrawn, state))
        case r.GiveOccupation(occupation=text) | r.ChangeOccupation(occupation=text):
            yield say("did_name_work", language, text)
        case r.ChangeAnswer(semantic_key=key, choice=choice):
            yield say("did_change", language, _asked_text(answers[key]), say(choice, language))
        case r.WithdrawAnswer(semantic_key=key):
            yield say("did_withdraw", language, _asked_text(answers[key]))
        case r.DeclineDomain(domain=domain) | r.ReopenDomain(domain=domain):
            key = "did_decline" if isinstance(command, r.DeclineDomain) else "did_reopen"
            yield say(key, language, domain_text(domain, language))
        case r.ChangeWindow(window=window):
            yield say("did_change_window", language, window)
            if answers and window != birth_of(state).window:
                yield say("answers_dropped", language)
        case r.Adopt(minute=minute):
            window = birth_of(state).window
            yield say(
                "adopted", language, window.time_of(minute), offset_text(window.utc_offset_minutes)
            )
        case r.WithdrawOccupation():
            yield say("did_drop_work", language)
        case r.Stop() | r.Continue():
            yield say("did_stop" if isinstance(command, r.Stop) else "did_continue", language)


def adoption_lines(card: r.Delivery, state: r.State) -> list[str]:
    if card.adoption is None or (card.refusal and not card.confirmed):
        return []
    time, offset = card.adoption.time, offset_text(card.adoption.utc_offset_minutes)
    return [say("confirmed" if card.confirmed else "adopted", state.policy.language, time, offset)]


def told(request: str, state: r.State, language: Language) -> list[str]:
    """The reply to a request that changes nothing: for a list, for help, or to wait."""
    if request == "events":
        return [*_event_lines(state)] or [say("no_events", language)]
    if request == "answers":
        return [
            f"{number}  {_asked_text(answer)}  {say(answer.choice, language)}"
            for number, answer in enumerate(state.answers, 1)
        ] or [say("no_answers", language)]
    return say(request, language).split("\n")


def _event_lines(state: r.State) -> Iterator[str]:
    language, counted = state.policy.language, state.dated_events()
    for number, event in enumerate(state.evidence, 1):
        if event and (event.when is None or event in counted):
            counted = [each for each in counted if each != event]
            yield f"{number}  {_event_text(event, state)}"
        elif event:
            yield f"{number}  {say('not_counted', language, _event_text(event, state))}"
    if state.occupation is not None:
        yield say("did_name_work", language, state.occupation)
    for domain in state.declined_domains:
        yield say("did_decline", language, domain_text(domain, language))


def _event_text(event: r.LifeEvent, state: r.State) -> str:
    language = state.policy.language
    when = event.when or say("undated", language)
    return say("event", language, domain_text(event.domain, language), when)


def _asked_text(answer: AnsweredProbe) -> str:
    return answer.choice_frame or answer.semantic_key
