"""What a sentence means as the answer to a case's question."""

import re
from typing import Final

from statekeel.drivers.rectification.conversation import meanings as m
from statekeel.drivers.rectification.conversation.meanings import AskAgain, Asked, Meaning
from statekeel.drivers.rectification.conversation.reading import probes
from statekeel.drivers.rectification.conversation.reading.commands import CHOICES, event_named, sole
from statekeel.drivers.rectification.conversation.reading.events import Story, Told, story_in
from statekeel.drivers.rectification.conversation.reading.occupations import names_work
from statekeel.drivers.rectification.conversation.reading.phrases import is_question, kinds_of
from statekeel.drivers.rectification.conversation.reading.text import plain
from statekeel.rectification.inference import Choice

_AS_IT_WAS: Final = re.compile("same|single|healthy|stable|同一|单身|稳定|[很挺]好")


def occupation(words: str) -> list[Meaning]:
    """The person's own words as their occupation, or as a guess at it."""
    if not re.search(r"[^\W\d_]", words) or is_question(plain(words)):
        return []
    return [m.Occupation(words)] if names_work(plain(words)) else [m.Doubt(), m.Occupation(words)]


def correction(text: str, asked: Asked) -> list[Meaning]:
    """The meaning of plain text that came with an "oops"."""
    kinds = kinds_of(re.sub("^(?:应该是?|其实是?|是(?=.))", "", text)) or []
    if len(kinds) == 1 and kinds[0] in CHOICES:
        return [m.ChangeAnswer(CHOICES[kinds[0]])]
    return _redating(story_in(text, asked), asked)


def told(text: str, choice: Choice | None, asked: Asked, *, is_afterthought: bool) -> list[Meaning]:
    """The meaning of plain text that came with `choice`, or with no short answer."""
    year = probes.year_of(asked)
    # Chinese says yes by repeating the question's verb: "换过工作吗？" "换了。"
    echo = re.match(r"(\w)[了过]+[的啊呀]?(?:,|$)", text)
    if (denial := re.fullmatch(r"没有?(\w)过?[啊呀]?", text)) and denial[1] in asked.text:
        return [m.Answer("no")] if choice in (None, "no") else []
    if echo and echo[1] in asked.text and choice in (None, "yes"):
        choice, text = "yes", text[echo.end() :]
        if not text:
            return [m.Answer(choice)]
    story = story_in(text, asked, year)
    if "hazard" in story.kinds or re.search("不是.*(?:就|便)是|要么", text):  # One or the other.
        return []
    is_on_topic = all(each.domain in (None, asked.domain) for each in story.told)
    if story.wrong_dates and not (is_on_topic and [w.year for w in story.wrong_dates] == [year]):
        return _redating(story, asked)
    # "Actually, I married in 2016" may correct the wedding that we have, or add another.
    new = sole(story) if is_afterthought and choice in (None, "no") else None
    if new and new.when and any(e and new.domain in (None, e.domain) for e in asked.events):
        return [m.Doubt(), *_redating(story, asked)]
    if asked.kind == "probe":
        return probes.answer_in(text, story, choice, asked)
    return _to_an_invitation(text, story, choice, asked)


def _redating(story: Story, asked: Asked) -> list[Meaning]:
    new = sole(story)
    if new is None or new.when is None or len(story.wrong_dates) > 1:
        return []
    old = next(iter(story.wrong_dates), None)
    if old and not any(asked.events) and (domain := new.domain or asked.domain):
        return [m.Event(domain, new.when)]
    return [m.ChangeEvent(event_named(asked, new.domain, old), new.when)]


def _to_an_invitation(
    text: str, story: Story, choice: Choice | None, asked: Asked
) -> list[Meaning]:
    told = [each for each in story.told if not each.is_denied]
    is_steady = "steady" in story.kinds and not any(each.is_happening for each in told)
    if is_steady or not any(each.is_news for each in told):
        if choice in ("no", "unsure", "declined"):
            return [] if "contrast" in story.kinds else [m.Answer(choice)]
        if asked.domain and choice is None and (is_steady or len(told) < len(story.told)):
            # "I never moved" says no, and so does "I've always been single".
            is_plain = all(not e.when and e.domain in (None, asked.domain) for e in story.told)
            is_unchanged = all(each.search(text) for each in (probes.ALL_ALONG, _AS_IT_WAS))
            is_unchanged &= not {"negation", "contrast", "hedge"} & story.kinds
            is_sure = story.is_sure and is_plain and (is_unchanged or not (told or is_steady))
            return [*([] if is_sure else [m.Doubt()]), m.Answer("no")]
    if not told or choice == "declined" or "stretch" in story.kinds:
        return []
    events = [m.Event(_domain(each, asked), each.when) for each in told]
    is_on_topic = any(event.domain == asked.domain for event in events)
    if choice == "no" and is_on_topic:
        return []
    doubts = (
        not story.is_sure or "steady" in story.kinds,
        # "Nothing at work, but I moved" stands. A denial after an event may take it back.
        any(each.is_denied for each in story.told[story.told.index(told[0]) :]),
        # "Yes, when I married in 2015" is about a move, if that was the question.
        choice == "yes" and asked.domain is not None and not is_on_topic,
        # A bare "career" names an event, and "work was fine" doesn't.
        len(story.kinds) > 1 and not all(each.is_news for each in told),
    )
    answer = [m.Answer("no")] if choice == "no" and asked.domain else []
    return [*([m.Doubt()] if any(doubts) else []), *answer, *events]


def _domain(told: Told, asked: Asked) -> str:
    if (domain := told.domain or asked.domain) is None:
        raise AskAgain("what_happened", told.when)
    return domain
