"""The events in a sentence.

Life can't be listed, so a sentence may have words that we don't know. Where they stand decides
whether they matter. After "moved to" they are a place, and change nothing. Before "got married"
they may be somebody else, and make the reading a guess that the person must confirm.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import Final, NamedTuple

from attrs import Factory, define, evolve

from statekeel.drivers.rectification.conversation.meanings import AskAgain, Asked
from statekeel.drivers.rectification.conversation.reading.dates import Dated, pieces
from statekeel.drivers.rectification.conversation.reading.text import plain
from statekeel.drivers.rectification.conversation.reading.vocabulary import (
    HAPPENINGS,
    LIFE,
    LOOSE,
    NAMES,
    OBJECTLESS,
)
from statekeel.rectification import Interval

_DATES: Final = ("date", "short", "age", "month")
_LONGEST_NAME: Final = 8  # In words or Chinese characters: of a place, an employer or an illness.
_WITH: Final = ("with", "跟", "跟着", "和", "与", "随")
_UNTIL: Final = re.compile(r" ?(?:-|~|to|until|till|through|到|至) ?")


class _Word(NamedTuple):
    kind: str
    text: str = ""
    when: Interval | None = None
    until: Interval | None = None

    @property
    def is_cue(self) -> bool:
        return self.kind in HAPPENINGS or self.kind.startswith("about_")


@define
class Told:
    """What one clause says. It may have only a domain, or only a date."""

    domain: str | None
    when: Interval | None
    is_happening: bool = False
    is_denied: bool = False
    is_date_first: bool = False

    @property
    def is_news(self) -> bool:
        """Whether it tells of an event, and doesn't merely mention a subject."""
        return self.is_happening or self.when is not None


@define
class Story:
    """All that a reply tells, and each reason not to be sure of it."""

    told: list[Told] = Factory(list)
    wrong_dates: list[Interval] = Factory(list)
    """Those after "not", as in "2016, not 2015"."""
    kinds: set[str] = Factory(set)
    has_strange_words: bool = False
    is_guess: bool = False

    @property
    def is_sure(self) -> bool:
        """Whether its events can be stored without asking."""
        doubts = {"hazard", "stretch", "someone"} & self.kinds
        return not (self.is_guess or self.has_strange_words or doubts)


def story_in(text: str, asked: Asked, year: int | None = None) -> Story:
    """What plain text tells, where "that year" is `year`. Raises `AskAgain` for an unclear date."""
    story, words = Story(), _words(text, asked, year)
    story.kinds = {word.kind for word in words}
    is_of_kin = False
    for pause, clause in _clauses(_without_wrong_dates(words, story)):
        kinds = [word.kind for word in clause]
        told = _clause(clause, asked, story)
        # "My father fell ill in 2018, and had surgery in 2019" may still be about him.
        story.is_guess |= (
            is_of_kin and "self" not in kinds and any(t.domain == "health" for t in told)
        )
        is_of_kin = bool({"kin", "partner"} & {*kinds}) or (is_of_kin and "self" not in kinds)
        is_joined = pause == "conjunction" and not {"self", "kin", "partner"} & {*kinds}
        for each in told:
            _join(story, each, is_month="month" in kinds, is_joined=is_joined)
    return story


def _words(text: str, asked: Asked, year: int | None) -> list[_Word]:
    own = {plain(domain): domain for domain in asked.domains if domain not in NAMES}
    own_names = re.compile(f"(?<![a-z])({'|'.join(map(re.escape, own)) or '(?!)'})(?![a-z])")
    words, between = list[_Word](), ""
    for piece in pieces(text, asked, year):
        if not isinstance(piece, Dated):
            between = piece
            for index, part in enumerate(own_names.split(piece)):
                if index % 2:
                    words.append(_Word(f"about_{own[part]}"))
                else:
                    words += (_Word(kind, said) for kind, said in LIFE.phrases(part))
        elif _UNTIL.fullmatch(between) and (dated := [n for n, w in enumerate(words) if w.when]):
            words[dated[-1] :] = [words[dated[-1]]._replace(until=piece.when)]
        else:
            if between in ("和", "跟", "与") and words[-2:-1] and words[-2].when:
                words[-1] = _Word("conjunction")
            words.append(_Word(piece.form, when=piece.when))
    for index, (word, after) in enumerate(pairwise(words)):
        is_object = after.kind in ("unknown", "article") or after.is_cue
        if word.text in OBJECTLESS and is_object:
            words[index] = word._replace(kind="unknown")
    return words


def _without_wrong_dates(words: list[_Word], story: Story) -> list[_Word]:
    kept = list[_Word]()
    for word in words:
        back = 2 if kept[-1:] and kept[-1].text in ("in", "在") else 1
        if word.when and len(kept) >= back and kept[-back].kind == "negation":
            del kept[-back:]
            story.wrong_dates.append(word.when)
        else:
            kept.append(word)
    return kept


def _clauses(words: list[_Word]) -> Iterator[tuple[str, list[_Word]]]:
    """Each clause, after the kind of pause before it. A clause has at most one date."""
    pause = "pause"
    for is_pause, run in groupby(words, lambda w: w.kind in ("pause", "conjunction", "contrast")):
        clause = list(run)
        if is_pause:
            pause = clause[0].kind
            continue
        dates = [index for index, word in enumerate(clause) if word.when]
        # In a list without commas, every date is on the same side of its event as the first is.
        date_leads = not any(word.is_cue for word in clause[: dates[0] if dates else 0])
        cuts = dates[1:] if date_leads else [index + 1 for index in dates[:-1]]
        parts = [clause[start:end] for start, end in pairwise([0, *cuts, len(clause)])]
        if cuts and not all(any(word.is_cue for word in part) for part in parts):
            raise AskAgain("one_date")
        yield from ((pause, part) for part in parts)


def _clause(words: list[_Word], asked: Asked, story: Story) -> list[Told]:
    kinds = [word.kind for word in words]
    date = next((word for word in words if word.when), _Word("none"))
    cues = [index for index, word in enumerate(words) if word.is_cue]
    domains = _domains(words, asked, story, is_dated=bool(date.when))
    is_happening = any(kind in HAPPENINGS for kind in kinds)
    # With no date to bear it out, a cue among unknown words may be a mere coincidence.
    story.has_strange_words |= _has_strange_words(words) or (
        is_happening and "unknown" in kinds and not {*_DATES} & story.kinds
    )
    if date.when:
        story.is_guess |= _is_date_in_doubt(words, kinds.index(date.kind))
    # With "after" or "when", the date may belong to something else that is mentioned.
    story.is_guess |= "link" in kinds and (len(cues) == 1 or len(domains) > 1)
    if date.until:
        story.is_guess |= is_happening and domains != ["education"]
        story.is_guess |= date.when is not None and date.until.year - date.when.year < 2
    whens = [date.when, *filter(None, [date.until])]
    # "工作没变" denies a change as much as "I didn't change jobs" does.
    is_denied = any(word.kind == "negation" or word.text.startswith("没变") for word in words)
    if kinds.count("negation") > 1:
        story.kinds.add("hazard")
    if not domains:
        return [Told(None, when, False, is_denied) for when in whens if when or is_denied]
    is_first = bool(date.when) and kinds.index(date.kind) < cues[0]
    return [
        Told(each, when, is_happening, is_denied, is_first) for each in domains for when in whens
    ]


def _is_date_in_doubt(words: list[_Word], at: int) -> bool:
    """Raises `AskAgain` if the date at that place only bounds the event, as in "before 2015"."""
    before, date, after = [word.text for word in words[:at]], words[at], words[at + 1 : at + 2]
    is_bound = any(word.kind == "link" and not word.text.isascii() for word in after)
    if is_bound or before[-1:] in (["after"], ["before"]):
        raise AskAgain("one_date")
    # "结婚15年" is fifteen years of marriage, and "15年结婚" a wedding in 2015.
    may_be_a_length = any(word.is_cue for word in words[:at]) and "是" not in before
    return date.kind == "age" or (date.kind == "short" and may_be_a_length)


def _domains(words: list[_Word], asked: Asked, story: Story, *, is_dated: bool) -> list[str]:
    happenings = [word for word in words if word.kind in HAPPENINGS]
    topics = [index for index, word in enumerate(words) if word.kind.startswith("about_")]
    if happenings:
        domains = [_whose(word, words, asked, story) for word in happenings]
        # "Graduated from law school" is one event, and so is "moved to Boston to start a job".
        story.is_guess |= len({*domains}) > 1 and any(word.text.isascii() for word in happenings)
        return list(dict.fromkeys(domains))
    if not topics:
        story.is_guess |= any(word.kind in ("kin", "partner") for word in words) and (
            asked.domain not in ("family", "relationship")
        )
        return []
    named = list(dict.fromkeys(words[index].kind.removeprefix("about_") for index in topics))
    is_aside = any(
        word.kind == "preposition" and not after.when
        for word, after in pairwise(words[: topics[0] + 1])
    )
    if asked.domain in named:
        named = [asked.domain]
    elif is_aside and (asked.domain or not is_dated):  # "For work" is why, and not what.
        return []
    story.is_guess |= len(named) > 1 or any(word.kind in ("kin", "partner") for word in words)
    return named[:1]


def _whose(happening: _Word, words: list[_Word], asked: Asked, story: Story) -> str:
    """The domain of a happening, which is the family's if it happened to a relative."""
    options = {"divorce": ["relationship"], "fate": ["family"]}.get(happening.kind)
    options = options or happening.kind.split("_")
    domain = asked.domain if asked.domain in options else options[0]
    at = words.index(happening)
    follows = [word for word in words[at + 1 :] if word.kind != "article" and word.text != "of"]
    if happening.text in LOOSE and domain != asked.domain:
        story.is_guess |= [word.kind for word in follows[:1]] == ["unknown"]
    subjects = {
        word.kind
        for before, word in pairwise([_Word("none"), *words[:at]])
        if before.text not in _WITH
    }
    if "kin" in subjects or ("partner" in subjects and domain != "relationship"):
        is_family_matter = happening.kind in ("fate", "health", "divorce", "family")
        story.is_guess |= not is_family_matter and asked.domain != "family"
        return "family"
    # "My ex remarried", "the company moved" and "I moved my mother" are about somebody else.
    is_ours = "self" in subjects or happening.text in ("left me", "proposed", "dumped")
    topics = {kind.removeprefix("about_") for kind in subjects if kind.startswith("about_")}
    story.is_guess |= not is_ours and ("partner" in subjects or bool(topics - {domain, "family"}))
    story.is_guess |= domain == "relocation" and [w.kind for w in follows[:1]] in (
        ["kin"],
        ["partner"],
    )
    objects = {word.kind for word in words[at:]}
    if happening.kind == "fate":
        story.is_guess |= not {"kin", "partner"} & objects
    elif domain not in ("relocation", "family", "finance"):
        story.is_guess |= "kin" in objects or ("partner" in objects and domain != "relationship")
    return domain


def _has_strange_words(words: Sequence[_Word]) -> bool:
    """Whether an unknown word stands anywhere but in a short name after a preposition or a cue."""
    may_name, length = False, 0
    for word in words:
        if word.kind == "unknown":
            length += 1
            if not may_name or length > _LONGEST_NAME or word.text.isdecimal():
                return True
        elif word.kind == "preposition" or word.is_cue:
            # After a mere subject, the unknown words are what happened: "单位分了房".
            may_name, length = not word.kind.startswith("about_"), 0
        elif word.kind not in ("article", "plain"):
            may_name = False
    return False


def _join(story: Story, told: Told, *, is_month: bool, is_joined: bool) -> None:
    """Add a clause to the story, or complete the clause before it."""
    last = story.told[-1] if story.told else None
    if last is None or last.is_denied or told.is_denied:
        story.told.append(told)
    elif told.domain is None and last.when is None:  # "I got married. That was in 2015."
        last.when = told.when
    elif told.when is None and last.domain is None:  # "In 2015, I got married."
        last.domain, last.is_happening, last.is_date_first = told.domain, told.is_happening, True
    elif told.domain is None and is_month and last.when and last.when.month is None:
        last.when = told.when  # "2015, in June."
    elif told.when is None and told.domain == last.domain:
        pass  # It says more about the same event.
    elif told.when is None and last.is_date_first:  # "In 2019 I quit my job and moved."
        story.is_guess |= not is_joined
        story.told.append(evolve(told, when=last.when, is_date_first=True))
    else:
        if last.when is None and is_joined:  # "I married and moved in 2015."
            last.when = told.when
        if last.when and told.when and told.domain is None:  # "I moved in 2015, and in 2018."
            is_close = told.when.month is None and abs(told.when.year - last.when.year) <= 1
            story.is_guess |= is_close and not is_joined
            told.domain = last.domain
        if is_month and last.when and told.when:  # A month that goes back is in the next year.
            story.is_guess |= told.when.last < last.when.first
        story.told.append(told)
