"""The built-in reader of replies.

A wrong reading that nobody notices is the worst outcome. So every word of a reply must be accounted
for, or stand where it can't change the meaning. Otherwise the reader gives a guess for the person
to confirm, or nothing.

A reply is taken apart from the outside in. Short answers and requests are peeled from its ends
(`phrases`), once its slips are mended (`slips`). What is left is a command (`commands`), or is read
as the question needs (`birth`, `answering`), less any words that can't matter (`asides`).
"""

import re
from typing import Final

from statekeel.drivers.rectification.conversation import meanings as m
from statekeel.drivers.rectification.conversation.meanings import AskAgain, Asked, Meaning
from statekeel.drivers.rectification.conversation.reading import (
    answering,
    asides,
    birth,
    commands,
    picks,
    times,
)
from statekeel.drivers.rectification.conversation.reading.phrases import is_question, peeled
from statekeel.drivers.rectification.conversation.reading.slips import mended
from statekeel.drivers.rectification.conversation.reading.text import plain
from statekeel.rectification import Interval
from statekeel.rectification.inference import Choice
from statekeel.rectification.window import MINUTES_A_DAY

_REQUESTS: Final[dict[str, m.Request]] = {
    "stop": "stop",
    "go_on": "continue",
    "undo": "undo",
    "help": "help",
    "events": "events",
    "answers": "answers",
    "quit": "quit",
}
_OPENING: Final = ("birth_date", "birth_time", "birthplace", "option", "agreement", "confirmation")
_LEANING: Final = re.compile(
    r"(?:probably|sort of|kind of|kinda|sorta|(?:可能|好像|大概|似乎|算)[是有]?吧?)[.?]*"
)
_NOT_ME: Final = re.compile(r"(?:not me|i (?:didnt|did not|havent)|我没有?)\W*$")
_REMOVING: Final = re.compile("^(?:remove|delete|drop)|删|去掉")
_AFTERTHOUGHT: Final = re.compile("wait|actually|sorry|等等|其实|不好意思|抱歉")
_OCCUPATION: Final = re.compile(
    r"(?is)\s*(?:(?:change )?(?:my )?occupation(?: to| is|:)? "
    r"|(?:我的)?职业(?:改[成为]|是|[ :：]))\s*(\S.*)"
)


def read_reply(reply: str, asked: Asked) -> list[Meaning]:
    """What `reply` means as an answer to `asked`, in English or Chinese. It is a `Reader`.

    The list is empty if the reply isn't understood. If it is understood to be ambiguous, like
    03/04/2015, the list has one `unclear` meaning that says why. Nothing is raised.
    """
    text = mended(plain(reply))
    try:
        meanings = _read(reply, text, asked)
    except AskAgain as unclear:
        meanings = [
            m.Unclear(unclear.why, tuple(b for b in unclear.blanks if isinstance(b, Interval)))
        ]
    is_sure = meanings and not isinstance(meanings[0], m.Doubt | m.Unclear | m.Birthplace)
    return [m.Ask("explain")] if not is_sure and is_question(text) else meanings


def _read(reply: str, text: str, asked: Asked) -> list[Meaning]:
    if text == "?":
        return [m.Ask("help")]
    if asked.kind == "probe" and _LEANING.fullmatch(text):
        raise AskAgain("leaning")
    opening, rest, closing = peeled(text)
    said = {*opening, *closing}
    requests = _requests(said)
    if not rest:
        return _short(said, asked, has_query="?" in text)
    is_denial = said == {"no"} and asked.domain not in (None, "family") and _NOT_ME.search(text)
    if is_denial and asides.is_about_somebody_else(rest):  # "My wife did, not me."
        return [m.Answer("no")]
    # A later "no" or "oops" takes back something in the middle, and we can't tell what.
    takes_back = {"no", "yes"} if _REMOVING.search(rest) else {"no", "yes", "oops"}
    if takes_back & {*closing} - {*opening} or len(requests) > 1:
        return []
    if requests and re.fullmatch("dont|do not|not|never|不要|别", rest):
        return []
    meanings = _sentence(reply, rest, said, asked, is_afterthought=bool(_AFTERTHOUGHT.search(text)))
    is_sure = meanings and not isinstance(meanings[0], m.Doubt | m.Birthplace)
    if not is_sure and said - {"okay"} <= asides.HARMLESS:
        # The rest gives a reason, as in "this is too wide, ask me more". No fact hangs on it.
        within = asides.gist(rest)
        if within or (said - {"okay"} and not asides.may_matter(rest)):
            return _short(said | within, asked, has_query=False)
    if meanings and "?" in text and not requests and asked.kind not in _OPENING:
        is_told = any(isinstance(each, m.Answer | m.Event) for each in meanings)
        if is_told and (asked.kind == "probe" or not re.search("maybe|think|可能|好像|吧", text)):
            return [] if asked.kind == "probe" else [m.Doubt(), *meanings]
    return meanings and [*meanings, *(each for each in requests if each != m.Ask("undo"))]


def _sentence(
    reply: str, text: str, said: set[str], asked: Asked, *, is_afterthought: bool
) -> list[Meaning]:
    """The meaning of the `text` that is left of a reply, once short phrases are peeled off."""
    if asked.kind in _OPENING:
        return [] if said & {"declined", *_REQUESTS} else _of_birth(text, asked)
    if found := _OCCUPATION.fullmatch(reply):
        return answering.occupation(found[1].strip())
    if command := commands.command_in(text, asked):
        return command if said <= {"no", "oops", "wait", "okay", "nod", "undo"} else []
    if "oops" in said or "undo" in said:
        return answering.correction(text, asked)
    is_agreeable = said <= {"yes", "okay", "nod"}
    if asked.kind == "card" and is_agreeable and (pick := picks.pick_in(text)):
        return pick
    if asked.kind == "occupation":
        return answering.occupation(reply.strip()) if is_agreeable else []
    choices = _choices(said, asked)
    if len(choices) > 1 or said & {"help", "events", "answers"}:
        return []
    return answering.told(text, next(iter(choices), None), asked, is_afterthought=is_afterthought)


def _requests(said: set[str]) -> list[Meaning]:
    if {"stop", "quit"} <= said:  # "Let's stop, I have to go" keeps the questions for later.
        return [m.Ask("quit")]
    return [m.Ask(_REQUESTS[kind]) for kind in _REQUESTS if kind in said]


def _choices(said: set[str], asked: Asked) -> set[Choice]:
    choices = {commands.CHOICES[kind] for kind in said if kind in commands.CHOICES}
    if "done" in said and asked.kind == "events" and "yes" not in said:
        choices.add("no")
    # "No, I'd rather not say" declines, and "yes, but I forget the month" is no answer yet.
    if "declined" in choices:
        return choices - {"no", "unsure"}
    if "unsure" in choices:
        return choices - ({"no"} if asked.kind == "probe" else {"no", "yes"})
    return choices


def _short(said: set[str], asked: Asked, *, has_query: bool) -> list[Meaning]:
    """The meaning of a reply that is nothing but short answers and requests."""
    choices, requests = _choices(said, asked), _requests(said)
    if said == {"yes", "unsure"} and asked.kind == "events":  # Skipping would lose an event.
        raise AskAgain("rough_year")
    if "oops" in said and said <= {"oops", "wait", "undo", "yes", "no", "unsure"}:
        if len(choices) == 1 and asked.kind not in _OPENING:
            sure: list[Meaning] = [] if "no" not in said else [m.Doubt()]
            return [*sure, m.ChangeAnswer(choices.pop())]
        return [m.Ask("undo")] if len(choices) < 2 else []
    if requests:
        is_answered = asked.kind == "probe" and choices and requests[0] != m.Ask("undo")
        return [] if len(requests) > 1 or is_answered else requests
    if (has_query and choices != {"unsure"}) or len(choices) > 1 or "oops" in said:
        return []
    if "wait" in said and said - {"wait", "okay", "nod"}:  # "Wait, no" may be about the last one.
        return []
    if "wait" in said:
        return [m.Ask("wait")]
    if not choices and "done" in said and asked.kind not in _OPENING:
        return [m.Ask("stop")] if asked.kind == "card" else [m.Doubt(), m.Ask("stop")]
    is_agreement = asked.kind in ("agreement", "confirmation")
    if not choices and (said == {"nod"} or (said & {"nod", "okay"} and is_agreement)):
        choices = {"yes"}
    if asked.kind == "birth_time" and choices == {"unsure"}:
        return [m.BirthSpan(0, 0, MINUTES_A_DAY)]
    return [m.Answer(choice) for choice in choices]


def _of_birth(text: str, asked: Asked) -> list[Meaning]:
    match asked.kind:
        case "birth_date":
            return birth.birth_date(text, asked)
        case "birth_time":
            return times.birth_time(text, earlier=peeled(plain(asked.earlier))[1])
        case "confirmation":
            return []
        case "birthplace":
            return birth.birthplace(text)
        case "option":
            picked = [] if birth.position(text) else picks.pick_in(text)
            is_row = [type(each) for each in picked] == [m.Pick]
            return picked if is_row else birth.birthplace(text)
    # What was said back may be corrected in any part.
    if re.search("[0-9]{4}|年", text) and not birth.position(text):
        return birth.birth_date(text, asked)
    if re.fullmatch("[a-z ]*(?:2[4-9]|[3-9][0-9])", text):  # It is no hour, and has no unit.
        raise AskAgain("how_far")
    earlier = peeled(plain(asked.earlier))[1]
    return birth.position(text) or times.birth_time(text, earlier=earlier) or birth.birthplace(text)
