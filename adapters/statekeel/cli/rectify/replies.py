"""From what a person types to a command."""

import re
from datetime import UTC, datetime, timedelta

from attrs import evolve

from statekeel import rectification as r
from statekeel.cli.rectify.view import rows
from statekeel.cli.rectify.words import BLOCKS, CHOICES, DOMAINS, ORDERS, meaning, said
from statekeel.drivers import InputError
from statekeel.drivers.rectification.dates import parse_clock, parse_interval, plain
from statekeel.rectification.policy import OCCUPATION
from statekeel.rectification.state import birth_of, inference_of
from statekeel.rectification.window import MINUTES_A_DAY


def hint(shown: r.Question | r.Delivery, language: str) -> str:
    if isinstance(shown, r.Delivery):
        if shown.refusal:
            return f"It can't be adopted yet: {shown.refusal.message}. Try: add career June 2015"
        return said("card?", language)
    focus = shown.focus
    kind = OCCUPATION if focus.domain == OCCUPATION else focus.collect_kind or "probe"
    return said("invite?" if focus.separates else f"{kind}?", language)


def command_for(
    line: str, state: r.State, shown: r.Question | r.Delivery, born: r.Date
) -> r.Command:
    text = plain(line)
    if order := _order(text, state, born):
        return order
    if isinstance(shown, r.Delivery):
        return shown.adopt(_minute(text, inference_of(state)))
    focus, choice = shown.focus, meaning(text, CHOICES)
    if focus.probe and choice == "declined" and state.policy.can_speak_of(focus.probe.domain):
        return r.DeclineDomain(focus.probe.domain)
    if choice and (focus.probe or choice != "yes"):
        return r.Answer(focus.id, choice)
    if focus.probe or (choice and focus.domain in (None, OCCUPATION)):
        raise InputError("that doesn't answer the question")
    if focus.domain == OCCUPATION:
        return r.GiveOccupation(focus.id, line.strip())
    if focus.collect_kind == "anchor":
        return r.GiveDate(focus.id, past(parse_interval(text)))
    if choice and focus.domain:
        return r.AddEvidence((r.LifeEvent(focus.domain),), focus.id)
    dates = re.sub(rf"^(?:{CHOICES['yes']})(?:[,.。]| ) ?", "", text)
    return r.AddEvidence(_events(dates, state.policy, focus.domain), focus.id)


def block_window(text: str, born: r.Date, offset: int) -> r.Window | None:
    if block := meaning(text, BLOCKS):
        return r.Window.of_block(born, block, offset)
    # Late night spans two dates, and the person has named only one.
    if meaning(text, {True: "late night|深夜"}):
        raise InputError(
            f"say before midnight (午夜前) or after midnight (午夜后), if it was on {born}; "
            f"or whole night (整夜), which runs on into {born.next()}"
        )
    part = meaning(text, {(23, 60): "before midnight|午夜前", (0, 240): "after midnight|午夜后"})
    return part and r.Window(r.LocalTime(born, part[0], 0), offset, part[1])


def past(when: r.Interval) -> r.Interval:
    latest = datetime.now(UTC) + timedelta(hours=14)  # It is already that late somewhere.
    if when.first > r.Date(latest.year, latest.month, latest.day):
        raise InputError(f"{when} is in the future")
    return when


def _order(text: str, state: r.State, born: r.Date) -> r.Command | None:
    window = birth_of(state).window
    match (meaning(text, ORDERS) or text).split():
        case ["stop"]:
            return r.Stop()
        case ["continue"]:
            return r.Continue()
        case ["add", _, *_]:
            return r.AddEvidence(_events(text.removeprefix("add "), state.policy, None))
        case ["fix", number, *date] if _is_number(number):
            old = dict(enumerate(state.evidence, 1)).get(int(number))
            if old is None:
                raise InputError("there is no event with that number")
            when = past(parse_interval(" ".join(date)))
            return r.CorrectEvidence(int(number), evolve(old, when=when))
        case ["drop", number] if _is_number(number):
            return r.WithdrawEvidence(int(number))
        case ["decline", "occupation"]:
            return r.DeclineDomain(OCCUPATION)
        case ["decline", word]:
            return r.DeclineDomain(_event(word, state.policy, None).domain)
        case ["widen", minutes] if _is_number(minutes):
            return r.ChangeWindow(window.widened(int(minutes)))
        case ["block", *name]:
            if block := block_window(" ".join(name), born, window.utc_offset_minutes):
                return r.ChangeWindow(block)
            raise InputError("name early morning, morning, afternoon, evening or late night")
    return None


def _is_number(word: str) -> bool:
    return word.isdecimal() and len(word) <= 9


def _events(text: str, policy: r.Policy, domain: str | None) -> tuple[r.LifeEvent, ...]:
    # A comma ends an event only once that has a year, which the one in "June 3, 2015" hasn't.
    parts = [""]
    for piece, mark in re.findall(r"(.*?)(;|、| and |,|$)", text):
        parts[-1] += f"{piece} "
        if mark != "," or re.search(r"\d{4}|年", parts[-1]):
            parts.append("")
    if not (parts := [plain(part) for part in parts if part.strip()]):
        raise InputError("that doesn't answer the question")
    return tuple(_event(part, policy, domain) for part in parts)


def _event(text: str, policy: r.Policy, default: str | None) -> r.LifeEvent:
    for domain in dict.fromkeys((*policy.domains, *DOMAINS)):
        words = "|".join(filter(None, (re.escape(plain(domain)), DOMAINS.get(domain))))
        named = rf"^(?:{words})(?![a-z]):?|(?<![a-z])(?:{words})$"
        date, found = re.subn(named, "", text, count=1)
        if found:
            return r.LifeEvent(domain, past(parse_interval(date)) if date.strip() else None)
    if default is None:
        raise InputError(f"name a domain: {', '.join(policy.domains)} or other")
    return r.LifeEvent(default, past(parse_interval(text)))


def _minute(text: str, inference: r.Inference) -> int:
    text, drawn, window = text.removeprefix("adopt "), rows(inference), inference.window
    if _is_number(text):
        if not 1 <= int(text) <= len(drawn):
            raise InputError("there is no row with that number")
        return drawn[int(text) - 1].minute
    hour, minute = parse_clock(text)
    return ((hour - window.start.hour) * 60 + minute - window.start.minute) % MINUTES_A_DAY
