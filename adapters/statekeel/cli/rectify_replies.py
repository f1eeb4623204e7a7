"""From what a person types to a command."""

import re
from typing import Final

from statekeel import rectification as r
from statekeel.cli.rectify_view import rows
from statekeel.drivers import InputError
from statekeel.drivers.rectification.dates import parse_clock, parse_interval, plain
from statekeel.rectification.inference import Choice
from statekeel.rectification.policy import OCCUPATION
from statekeel.rectification.state import birth_of, inference_of
from statekeel.rectification.window import BLOCKS, Block

HELP: Final = """\
At any point:
  add DOMAIN DATE      tell of an event, such as: add career June 2015
  events               list the events, with their numbers
  fix NUMBER DATE      correct an event's date
  drop NUMBER          withdraw an event
  decline DOMAIN       never be asked about it
  block NAME           take early morning, morning, afternoon, evening or late night as the window
  widen MINUTES        widen the window on each side; this and `block` drop the yes-or-no answers
  stop, continue       go to the result now, or back to the questions
  quit                 leave; everything so far is kept"""

_CHOICES: Final[dict[Choice, str]] = {
    "yes": "y|yes|yeah|是|是的|有|对",
    "no": "n|no|nope|none|never|nothing|nothing more|no more|否|不是|没有|没有了",
    "unsure": r"u|\?|unsure|not sure|skip|(?:i )?don.?t know|不确定|不知道|不记得",
    "declined": "d|decline|declined|rather not say|不想说",
}
_DOMAIN_WORDS: Final = {
    "education": "school|study|studies|学业|教育",
    "relocation": "move|moved|搬家",
    "relationship": "marriage|married|感情|婚姻|结婚",
    "career": "job|work|事业|工作",
    "finance": "money|财务|收入",
    "health": "illness|健康",
    "family": "家庭",
    "other": "其他",
}


def block_named(text: str) -> Block | None:
    return next((block for block in BLOCKS if block.replace("_", " ") == plain(text)), None)


def hint(shown: r.Question | r.Delivery, policy: r.Policy) -> str:
    if isinstance(shown, r.Delivery):
        if shown.refusal:
            return f"It can't be adopted yet: {shown.refusal.message}. Try: add career June 2015"
        return "To adopt a time, type its row's number, or any time that is left."
    focus = shown.focus
    if focus.collect_kind == "generic":
        return f"Such as: career June 2015; family 2019. Domains: {', '.join(policy.domains)}."
    if focus.domain == OCCUPATION:
        return "Your words, skip or decline."
    if focus.collect_kind == "anchor":
        return "A date, unsure or decline."
    return "Yes, no, unsure or decline." if focus.probe else "Dates, no, unsure or decline."


def command_for(line: str, state: r.State, shown: r.Question | r.Delivery) -> r.Command:
    text = plain(line)
    if order := _order(text, state):
        return order
    if isinstance(shown, r.Delivery):
        return shown.adopt(_minute(text, inference_of(state)))
    focus, bare = shown.focus, text.rstrip(".。!")
    choice = next((each for each, words in _CHOICES.items() if re.fullmatch(words, bare)), None)
    if choice and (focus.probe or choice != "yes"):
        return r.Answer(focus.id, choice)
    if focus.probe or (choice and focus.domain in (None, OCCUPATION)):
        raise InputError("that doesn't answer the question")
    if focus.domain == OCCUPATION:
        return r.GiveOccupation(focus.id, line.strip())
    if focus.collect_kind == "anchor":
        return r.GiveDate(focus.id, parse_interval(text))
    if choice and focus.domain:
        return r.AddEvidence((r.LifeEvent(focus.domain),), focus.id)
    return r.AddEvidence(_events(text, state.policy, focus.domain), focus.id)


def _order(text: str, state: r.State) -> r.Command | None:
    window = birth_of(state).window
    offset = window.utc_offset_minutes
    match text.split():
        case ["stop"]:
            return r.Stop()
        case ["continue"]:
            return r.Continue()
        case ["add", _, *_]:
            return r.AddEvidence(_events(text.removeprefix("add "), state.policy, None))
        case ["fix", number, *date]:
            old = dict(enumerate(state.evidence, 1)).get(_number(number))
            if old is None:
                raise InputError("there is no event with that number")
            when = parse_interval(" ".join(date))
            return r.CorrectEvidence(int(number), r.LifeEvent(old.domain, when, old.note))
        case ["drop", number]:
            return r.WithdrawEvidence(_number(number))
        case ["decline", "occupation"]:
            return r.DeclineDomain(OCCUPATION)
        case ["decline", word]:
            return r.DeclineDomain(_event(word, state.policy, None).domain)
        case ["widen", minutes]:
            return r.ChangeWindow(window.widened(_number(minutes)))
        case ["block", *name]:
            if not (block := block_named(" ".join(name))):
                raise InputError(
                    "the blocks are early morning, morning, afternoon, evening, late night"
                )
            return r.ChangeWindow(r.Window.of_block(_day(state, block), block, offset))
    return None


def _day(state: r.State, block: Block) -> r.Date:
    """The day that a block starts on. A time in the small hours is in the night before."""
    birth = birth_of(state)
    time = birth.reported or birth.window.time_of(birth.window.minutes // 2)
    return time.plus(-4 * 60 if block == "late_night" or not birth.reported else 0).date


def _events(text: str, policy: r.Policy, domain: str | None) -> tuple[r.LifeEvent, ...]:
    # A comma within "June 3, 2015" follows no year, and so doesn't end an event.
    parts = re.split(r";|、| and |(?:(?<=\d{4})|(?<=\d{4}[-/]\d\d)|(?<=[年月日]))\s*,", text)
    if not (parts := [part.strip() for part in parts if part.strip()]):
        raise InputError("that doesn't answer the question")
    return tuple(_event(part, policy, domain) for part in parts)


def _event(text: str, policy: r.Policy, default: str | None) -> r.LifeEvent:
    for domain in dict.fromkeys((*policy.domains, *_DOMAIN_WORDS)):
        words = "|".join(filter(None, (re.escape(plain(domain)), _DOMAIN_WORDS.get(domain))))
        date, found = re.subn(
            rf"^(?:{words})(?![a-z])[:,]?|(?<![a-z])(?:{words})$", "", text, count=1
        )
        if found:
            return r.LifeEvent(domain, parse_interval(date) if date.strip() else None)
    if default is None:
        raise InputError(f"name a domain: {', '.join(policy.domains)} or other")
    return r.LifeEvent(default, parse_interval(text))


def _minute(text: str, inference: r.Inference) -> int:
    text, drawn, window = text.removeprefix("adopt "), rows(inference), inference.window
    if text.isdecimal():
        if not 1 <= _number(text) <= len(drawn):
            raise InputError("there is no row with that number")
        return drawn[int(text) - 1].minute
    hour, minute = parse_clock(text)
    return ((hour - window.start.hour) * 60 + minute - window.start.minute) % 1_440


def _number(word: str) -> int:
    if not re.fullmatch(r"[0-9]{1,4}", word):
        raise InputError("that takes a whole number, below 10,000")
    return int(word)
