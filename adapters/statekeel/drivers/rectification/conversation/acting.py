"""From what a reply means to the commands that do it. Every reader's output is checked here."""

from collections.abc import Sequence

from attrs import evolve

from statekeel import rectification as r
from statekeel.drivers.rectification.conversation import meanings as m
from statekeel.drivers.rectification.conversation.draft import MARGIN_MINUTES
from statekeel.drivers.rectification.conversation.meanings import AskAgain, Asked, Meaning
from statekeel.drivers.rectification.conversation.rows import likeliest, rows
from statekeel.rectification.inference import Choice
from statekeel.rectification.policy import OCCUPATION
from statekeel.rectification.state import birth_of, inference_of
from statekeel.rectification.window import MINUTES_A_DAY


def commands_for(meanings: Sequence[Meaning], state: r.State, asked: Asked) -> list[r.Command]:
    """Raises `AskAgain` if a meaning doesn't fit the question or the case."""
    answers = [each.choice for each in meanings if isinstance(each, m.Answer)]
    events = [_event(each, state, asked) for each in meanings if isinstance(each, m.Event)]
    timing = [each for each in meanings if isinstance(each, m.BirthTime | m.BirthSpan | m.Margin)]
    if len(answers) > 1:
        raise AskAgain("not_understood")
    # What names the focus goes first, since any other command may close it.
    commands = _answering(next(iter(answers), None), events, state, asked)
    if timing:
        commands.append(r.ChangeWindow(_retimed(timing, state, asked)))
    others = (each for each in meanings if not isinstance(each, m.Answer | m.Event | m.Doubt))
    return [*commands, *(_command(each, state, asked) for each in others if each not in timing)]


def _answering(
    choice: Choice | None, events: list[r.LifeEvent], state: r.State, asked: Asked
) -> list[r.Command]:
    focus = state.active_focus
    is_on_topic = any(asked.domain in (None, event.domain) for event in events)
    if focus and asked.kind == "events" and is_on_topic and choice in (None, "yes"):
        return [r.AddEvidence(tuple(events), focus.id)]
    commands: list[r.Command] = []
    if focus and asked.kind == "date" and is_on_topic and choice is None:
        own = next(event for event in events if event.domain == asked.domain)
        if own.when is None:
            raise AskAgain("which_year")
        commands, events = [r.GiveDate(focus.id, own.when)], [e for e in events if e is not own]
    elif choice:
        commands = [_answer(choice, state, asked)]
    return [*commands, r.AddEvidence(tuple(events))] if events else commands


def _answer(choice: Choice, state: r.State, asked: Asked) -> r.Command:
    focus, domain = state.active_focus, asked.domain
    if focus is None:
        raise AskAgain("not_understood")
    if focus.probe and choice == "declined" and state.policy.can_speak_of(focus.probe.domain):
        return r.DeclineDomain(focus.probe.domain)
    if focus.probe or choice != "yes":
        return r.Answer(focus.id, choice)
    if asked.kind != "events" or domain is None:
        raise AskAgain("go_ahead")
    return r.AddEvidence((r.LifeEvent(domain),), focus.id)  # Its date is asked next.


def _command(meaning: Meaning, state: r.State, asked: Asked) -> r.Command:
    focus, window, shown = state.active_focus, birth_of(state).window, r.view(state)
    match meaning:
        case m.Ask("stop"):
            return r.Stop()
        case m.Ask("continue"):
            if isinstance(shown, r.Delivery) and not state.stopped:
                raise AskAgain("no_more_questions")
            return r.Continue()
        case m.Occupation(None):
            return r.WithdrawOccupation()
        case m.Occupation(str(text)):
            is_asked = focus and asked.kind == "occupation"
            return (
                r.GiveOccupation(focus.id, text) if focus and is_asked else r.ChangeOccupation(text)
            )
        case m.ChangeAnswer(choice, number):
            if not 1 <= (number := number or len(state.answers)) <= len(state.answers):
                raise AskAgain("which_answer")
            key = state.answers[number - 1].semantic_key
            return r.ChangeAnswer(key, choice) if choice else r.WithdrawAnswer(key)
        case m.ChangeEvent(number, when):
            if (old := dict(enumerate(state.evidence, 1)).get(number)) is None:
                raise AskAgain("unknown_evidence")
            if when is None:
                return r.WithdrawEvidence(number)
            return r.CorrectEvidence(number, evolve(old, when=_lived(when, state, asked)))
        case m.Decline(domain, declined):
            if domain != OCCUPATION and not state.policy.can_speak_of(domain):
                raise AskAgain("invalid_spoken_prompt")
            return r.DeclineDomain(domain) if declined else r.ReopenDomain(domain)
        case m.Widen(minutes):
            return r.ChangeWindow(window.widened(minutes))
        case m.Block(span):
            return r.ChangeWindow(_retimed([span], state, asked))
        case m.Pick() | m.PickTime() if isinstance(shown, r.Delivery):
            return shown.adopt(_minute(meaning, inference_of(state)))
    raise AskAgain("not_understood")


def _event(event: m.Event, state: r.State, asked: Asked) -> r.LifeEvent:
    return r.LifeEvent(event.domain, event.when and _lived(event.when, state, asked))


def _lived(when: r.Interval, state: r.State, asked: Asked) -> r.Interval:
    if not when.exists():
        raise AskAgain("no_such_date")
    if when.first > asked.today:
        raise AskAgain("future", when)
    if when.last < birth_of(state).window.start.date:
        raise AskAgain("before_birth", when)
    return when


def _retimed(timing: Sequence[Meaning], state: r.State, asked: Asked) -> r.Window:
    birth = birth_of(state)
    window, date = birth.window, asked.born or birth.window.start.date
    offset = window.utc_offset_minutes
    for meaning in sorted(timing, key=lambda each: isinstance(each, m.Margin)):
        match meaning:
            case m.BirthTime(hour, minute):
                window = r.Window.around(r.LocalTime(date, hour, minute), offset, MARGIN_MINUTES)
            case m.BirthSpan(hour, minute, minutes):
                window = r.Window(r.LocalTime(date, hour, minute), offset, minutes)
            case m.Margin(minutes):
                window = r.Window.around(window.time_of(window.minutes // 2), offset, minutes)
    return window


def _minute(pick: m.Pick | m.PickTime, inference: r.Inference) -> int:
    if isinstance(pick, m.Pick):
        drawn = rows(inference)
        if pick.number and pick.number > len(drawn):
            raise AskAgain("no_such_number")
        return (drawn[pick.number - 1] if pick.number else likeliest(drawn)).minute
    start = inference.window.start
    first = (pick.hour - start.hour) * 60 + pick.minute - start.minute
    readings = {first % MINUTES_A_DAY, (first + 720 * pick.either_half) % MINUTES_A_DAY}
    left = readings & set(inference.survivors())
    if len(left) != 1:
        raise AskAgain("which_half" if left else "minute_not_offered")
    return left.pop()
