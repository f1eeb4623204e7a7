"""Requests that name something: an event, an answer, a domain or the window."""

import re
from collections.abc import Callable
from typing import Final, TypeAlias

from statekeel.drivers.rectification.conversation import meanings as m
from statekeel.drivers.rectification.conversation.meanings import AskAgain, Asked, Meaning
from statekeel.drivers.rectification.conversation.reading import times
from statekeel.drivers.rectification.conversation.reading.events import Story, Told, story_in
from statekeel.drivers.rectification.conversation.reading.numbers import (
    SMALL,
)
from statekeel.drivers.rectification.conversation.reading.phrases import kinds_of
from statekeel.drivers.rectification.conversation.reading.picks import counted
from statekeel.drivers.rectification.conversation.reading.text import either, plain
from statekeel.drivers.rectification.conversation.reading.vocabulary import NAMES
from statekeel.rectification import Interval
from statekeel.rectification.inference import Choice
from statekeel.rectification.window import MINUTES_A_DAY

_Rule: TypeAlias = Callable[[re.Match[str], Asked], list[Meaning]]

CHOICES: Final[dict[str, Choice]] = {
    "yes": "yes",
    "no": "no",
    "unsure": "unsure",
    "declined": "declined",
}
_LONGEST_COMMAND: Final = 300
_LEAD: Final = (
    "(?:(?:please|(?:can|could) (?:you|we|i)|i (?:want|need) to|id like to|lets|just) "
    "|请|麻烦|帮我|我[想要])*"
)
_TAIL: Final = r"(?: please| instead|[吧啊呀了]|一下|好了)*"
_N: Final = rf"(?:number |no\.? ?|#|第)?(?P<number>[0-9]{{1,9}}|{SMALL})[个条件题项]?"
_LAST: Final = either("""
    (?:my |the |that )?(?:last|previous)(?: one| answer| question)?|that (?:one|answer)
    我?(?:刚才|刚刚|上一?|前一|前面|上面)的?(?:那?一?[个题道条])?(?:问题|的?回答|的?答案)?
""")
_TO: Final = (
    "(?: to | should (?:be|have been) | was | is | |,? ?(?:应该|其实)?(?:改成|改为|是|为|选|答) ?)"
)


def command_in(text: str, asked: Asked) -> list[Meaning]:
    """The meaning of plain text if all of it is such a request, or else nothing."""
    for pattern, rule in _RULES if len(text) <= _LONGEST_COMMAND else ():
        found = re.fullmatch(f"{_LEAD}(?:{pattern}){_TAIL}", text)
        if found and (meanings := rule(found, asked)):
            return meanings
    return []


def event_named(asked: Asked, domain: str | None, when: Interval | None) -> int:
    """The number of the one event that fits; with nothing to go by, of the latest."""
    fitting = [
        count
        for count, event in enumerate(asked.events, 1)
        if event and domain in (None, event.domain)
        if when is None or (event.when and when in (event.when, *event.when.enclosing()))
    ]
    if not fitting or (len(fitting) > 1 and (domain or when)):
        raise AskAgain("which_event")
    return fitting[-1]


def sole(story: Story) -> Told | None:
    """The one thing that a story tells, if there is no doubt of it."""
    is_sole = story.is_sure and len(story.told) == 1 and not story.told[0].is_denied
    return story.told[0] if is_sole else None


def _choice(text: str) -> Choice | None:
    kinds = set(kinds_of(text.strip("\"'“”「」 ")) or ())
    return CHOICES.get(kinds.pop()) if len(kinds) == 1 else None


def _change_answer(found: re.Match[str], asked: Asked) -> list[Meaning]:
    parts = found.groupdict()
    choice, count = _choice(found["choice"]), parts.get("number")
    if choice is None or ((old := parts.get("old")) and _choice(old) in (None, choice)):
        return []
    if year := parts.get("year"):
        about = [n for n, each in enumerate(asked.answers, 1) if year in (each.choice_frame or "")]
        if len(about) != 1:
            raise AskAgain("which_answer")
        return [m.ChangeAnswer(choice, about[0])]
    return [m.ChangeAnswer(choice, counted(count) if count else None)]


def _redate(found: re.Match[str], asked: Asked) -> list[Meaning]:
    parts, story = found.groupdict(), story_in(found["date"], asked)
    new = sole(story)
    if new is None or new.when is None or new.domain:
        return []
    if count := parts.get("number"):
        return [m.ChangeEvent(counted(count), new.when)]
    old = sole(story_in(parts["what"], asked)) if parts.get("what") else Told(None, None)
    wrong = next(iter(story.wrong_dates), None)
    return (
        [m.ChangeEvent(event_named(asked, old.domain, old.when or wrong), new.when)] if old else []
    )


def _drop(found: re.Match[str], asked: Asked) -> list[Meaning]:
    old = sole(story_in(found["what"], asked))
    return [m.ChangeEvent(event_named(asked, old.domain, old.when), None)] if old else []


def _add(found: re.Match[str], asked: Asked) -> list[Meaning]:
    story = story_in(found["what"], asked)
    events: list[Meaning] = [
        m.Event(t.domain, t.when) for t in story.told if t.domain and not t.is_denied
    ]
    if len(events) < len(story.told) or story.wrong_dates or "hazard" in story.kinds:
        return []
    return events if story.is_sure or not events else [m.Doubt(), *events]


def _declining(*, declined: bool) -> _Rule:
    def rule(found: re.Match[str], asked: Asked) -> list[Meaning]:
        names = {domain: re.escape(plain(domain)) for domain in asked.domains} | NAMES
        named = [d for d, words in names.items() if re.fullmatch(words, found["domain"].strip())]
        return [m.Decline(domain, declined) for domain in named[:1]]

    return rule


def _widen(found: re.Match[str], asked: Asked) -> list[Meaning]:
    text = found["length"]
    minutes = int(text) if re.fullmatch("[0-9]{1,9}", text) else times.minutes_in(text)
    return [m.Widen(min(minutes, MINUTES_A_DAY))] if minutes else []


def _block(found: re.Match[str], asked: Asked) -> list[Meaning]:
    spans = [each for each in times.birth_time(found["time"]) if isinstance(each, m.BirthSpan)]
    if not spans:
        raise AskAgain("which_block")
    return [m.Block(spans[0])]


def _retime(found: re.Match[str], asked: Asked) -> list[Meaning]:
    text = re.sub(r"^(?:change|把)|(?<=time) to", " ", found["time"])
    if re.search("[0-9]{4}|[年月日号]", text):  # That is a date, and so somebody else's birth.
        return []
    return times.birth_time(text)


_ABOUT: Final = (
    "(?:my |the )?(?P<domain>.+?)(?:方面|相关)?的?(?:事情?|问题)?(?: again| anymore| questions)?"
)
_WHAT: Final = (
    "(?:刚才的?那[个条])?(?P<what>.+?)(?: (?:date|event|one|thing))?"
    "(?:的?那[个条件次]事?|的?(?:时间|日期|年份|事件?)|的)?"
)
_CHOICE: Final = "(?P<choice>.+?)"
_DATE: Final = "(?P<date>.+?)"
_ON_LAST: Final = f"(?: (?:to|for|on) {_LAST})"
_DROP: Final = "(?:drop|remove|delete|withdraw|forget(?: about)?|scratch|ignore|take (?:back|out))"
_HAN_DROP: Final = "(?:删除|删掉|去掉|撤回)"
_DECLINE: Final = either("""
    decline|(?:dont|do not|stop) ask(?:ing)?(?: me)? about|no more questions about
    (?:(?:id |i would )?(?:rather not|prefer not to)|(?:i )?dont want to) (?:talk about|discuss)
    不谈|我?不想(?:谈|聊|说)|(?:别|不要)再?问我?
""")
_BORN: Final = (
    "i was born|birth time|birth certificate|m[ou]m (?:says|said)|出生|生的|妈说|时间[说打写记]错"
)

# The first rule that makes sense of the text is taken.
_RULES: Final[tuple[tuple[str, _Rule], ...]] = (
    *(
        (pattern, _change_answer)
        for pattern in (
            f"(?:i )?meant(?: to (?:say|type|put))? {_CHOICE}(?:,? not (?P<old>.+?))?{_ON_LAST}?",
            f"我?(?:是想|想|本来想|要)(?:说|选|打|答)的?是?{_CHOICE}(?:,不是(?P<old>.+))?",
            f"(?:change |make |switch |把)?{_LAST}(?:[答说选打写]错了)?{_TO}(?:an? )?{_CHOICE}",
            f"(?:change|make|switch) (?:that|it|my answer)(?: to)? (?:an? )?{_CHOICE}",
            f"(?:(?:it |that )?should (?:be|have been) |改[成为]){_CHOICE}{_ON_LAST}?",
            f"{_CHOICE} (?:to|for|on) (?:the|that) (?:last|previous) (?:one|question)",
            f"(?:change |fix )?answer {_N}{_TO}{_CHOICE}",
            f"(?:把|修改)?(?:回答 ?|(?=第.{{1,3}}题)){_N}{_TO}{_CHOICE}",
            "(?:change |把)(?:my |the )?(?:answer (?:about|for|to) )?(?P<year>[0-9]{4})"
            f"(?: answer|年?的?那?[个道]?(?:问题|题|回答))?{_TO}{_CHOICE}",
        )
    ),
    (
        f"(?:{_DROP} answer |{_HAN_DROP}回答 ?){_N}",
        lambda found, _: [m.ChangeAnswer(None, counted(found["number"]))],
    ),
    (f"{_DROP} (?:my )?occupation|{_HAN_DROP}(?:我的)?职业", lambda *_: [m.Occupation(None)]),
    (
        f"(?:{_DROP}(?: event)? |{_HAN_DROP}(?:事件)? ?)(?![0-9]{{4}}){_N}",
        lambda found, _: [m.ChangeEvent(counted(found["number"]), None)],
    ),
    *(
        (pattern, _redate)
        for pattern in (
            "(?:(?:fix|change|correct)(?: event)? |(?:修改|更正|把)(?:事件)? ?)"
            f"(?![0-9]{{4}}){_N}{_TO}{_DATE}",
            f"(?:fix|change|correct) {_WHAT} to {_DATE}",
            f"把?{_WHAT}改[成为到]{_DATE}",
            f"{_WHAT}(?:[写说记打]错了|不对| (?:is|was) wrong),? ?{_DATE}",
            f"(?:(?:i )?meant|make (?:that|it)|改[成为]) ?{_DATE}",
        )
    ),
    (f"(?:{_DROP} |{_HAN_DROP}){_WHAT}", _drop),
    (f"把?{_WHAT}(?:帮我|给我)?(?:{_HAN_DROP}|删|不算)", _drop),
    ("(?:add |(?:添加|补充)(?:一[个条下])?[ :,]?)(?P<what>.+)", _add),
    (f"{_DECLINE} ?{_ABOUT}", _declining(declined=True)),
    (f"{_ABOUT}我?就?(?:不想(?:谈|聊|说)|不方便说|别问)", _declining(declined=True)),
    (
        f"(?:reopen |allow |(?:you can )?ask(?: me)? about |恢复 ?|可以(?:问|谈|聊)我?){_ABOUT}",
        _declining(declined=False),
    ),
    ("(?:widen(?: it| the window)?(?: by)? |(?:扩大|放宽)(?:范围)? ?)(?P<length>.+?)", _widen),
    ("(?:block |时段 ?)(?P<time>.+?)", _block),
    (f"(?P<time>.*(?:{_BORN}).*?)", _retime),
)
