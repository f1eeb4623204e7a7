"""What a sentence means as the answer to a yes-or-no probe.

No guess is made here, since the person's yes or no to a guess could be taken for the answer itself.
"""

import re
from typing import Final

from statekeel.drivers.rectification.conversation import meanings as m
from statekeel.drivers.rectification.conversation.meanings import Asked, Meaning
from statekeel.drivers.rectification.conversation.reading.events import Story, Told
from statekeel.drivers.rectification.conversation.reading.vocabulary import HAPPENINGS
from statekeel.rectification.inference import Choice

_ELSEWHEN: Final = re.compile("later|before|after|earlier|ago|last|next|until|since|[前后]")
ALL_ALONG: Final = re.compile("since|all my life|always|for ?ever|到现在|至今|以来|一直")
_BARE_DATE: Final = {"date", "month", "preposition", "plain"}


def year_of(asked: Asked) -> int | None:
    """The year that a probe asks about, if its wording has just one."""
    years = re.findall("(?<![0-9])[0-9]{4}(?![0-9])", asked.text)
    return int(years[0]) if asked.kind == "probe" and len(years) == 1 else None


def answer_in(text: str, story: Story, choice: Choice | None, asked: Asked) -> list[Meaning]:
    """The answer, and any events of other years that are told with it.

    `choice` is the short answer that came with the sentence, which must not contradict it.
    """
    if story.is_guess or {"hedge", "someone"} & story.kinds:
        return []
    told = [each for each in story.told if not each.is_denied]
    own = [each for each in told if _is_asked(each, asked)]
    others = [each for each in told if each.is_news and each not in own]
    # "I was still at school" and "no, not for years" tell of no change, and date no event.
    if "steady" in story.kinds or ("stretch" in story.kinds and choice == "no"):
        is_lasting = choice is None and _is_unchanged_since_before(text, story, asked)
        affirms = "steady" not in story.kinds and any(each.is_happening for each in own)
        is_clear = "contrast" not in story.kinds and not affirms
        answer = "no" if is_lasting else choice if choice != "yes" and is_clear else None
        return [m.Answer(answer)] if answer else []
    if "stretch" in story.kinds and (choice is None or others or _ELSEWHEN.search(text)):
        return []
    if others and (story.has_strange_words or not all(each.when for each in others)):
        return []
    if "contrast" in story.kinds and not others:
        return []
    events = [m.Event(each.domain or asked.domain or "other", each.when) for each in others]
    if choice is None:
        choice = _implied(story, own, asked)
        if choice is None:
            return [] if own else [*events]
    if choice == "yes":
        fits = "negation" not in story.kinds and bool(own or not others)
    elif choice == "no":
        fits = not any(each.domain for each in own)
    else:
        fits = not others and not any(each.is_happening for each in own)
    return [m.Answer(choice), *events] if fits else []


def _is_asked(told: Told, asked: Asked) -> bool:
    is_then = told.when is None or told.when.year == year_of(asked)
    return is_then and told.domain in (None, asked.domain)


def _implied(story: Story, own: list[Told], asked: Asked) -> Choice | None:
    """The answer of a sentence that has no yes or no, such as "I was promoted that year"."""
    denies = story.wrong_dates or any(t.is_denied and _is_asked(t, asked) for t in story.told)
    if story.has_strange_words or (denies and own):
        return None
    is_told = any(each.is_happening for each in own) or (own and story.kinds <= _BARE_DATE)
    return "no" if denies else "yes" if is_told else None


def _is_unchanged_since_before(text: str, story: Story, asked: Asked) -> bool:
    """As in "I've had the same job since 2010", which says nothing of an earlier year."""
    return (
        bool(ALL_ALONG.search(text) and re.search("same|同一", text))
        and not {"negation", "contrast", *HAPPENINGS} & story.kinds
        and any(each.domain == asked.domain for each in story.told)
        and all(each.when.year < (year_of(asked) or 0) for each in story.told if each.when)
    )
