"""The built-in reader, on the replies in `replies.txt` and on any text at all."""

from collections import Counter
from pathlib import Path
from random import Random

import pytest
from attrs import evolve
from hypothesis import given
from hypothesis import strategies as st

from statekeel import rectification as r
from statekeel.drivers.rectification.conversation import Asked, read_reply
from statekeel.drivers.rectification.conversation import meanings as m
from statekeel.rectification.inference import AnsweredProbe
from tests.rectification import fresh

TOLD = (
    r.LifeEvent("relationship", r.Interval(2015, 6)),
    r.LifeEvent("relocation", r.Interval(2018)),
)
ANSWERS = tuple(AnsweredProbe(str(y), "", "no", "career", f"In {y}?") for y in (2012, 2020))


def asked(kind, domain=None):
    text = "In 2015, was there a change in your work?" if kind == "probe" else ""
    return Asked(
        kind,
        text,
        r.Date(2026, 3, 1),
        "en",
        domain,
        born=r.Date(1990, 4, 3),
        events=TOLD,
        answers=ANSWERS,
    )


def brief(meaning):
    match meaning:
        case m.Answer(word) | m.Ask(word):
            return word
        case m.Event(domain, when):
            return f"{domain} {when or 'undated'}"
        case m.BirthTime(hour, minute):
            return f"at {hour}:{minute:02}"
        case m.BirthSpan(hour, minute, minutes):
            return f"from {hour}:{minute:02} for {minutes}"
        case m.PickTime(hour, minute, either_half):
            return f"time {hour}:{minute:02}{' or later' * either_half}"
        case m.ChangeAnswer(new, number):
            return f"change answer {number} to {new}"
        case m.ChangeEvent(number, new):
            return f"change event {number} to {new}"
        case m.Decline(domain, declined):
            return f"{'decline' if declined else 'reopen'} {domain}"
        case m.Block(span):
            return f"block {brief(span)}"
        case m.Unclear(why):
            return f"unclear {why}"
    names = {m.BirthDate: "born", m.Birthplace: "place", m.Coordinates: "at", m.Pick: "row"}
    name = (names | {m.Occupation: "work"}).get(type(meaning), type(meaning).__name__.lower())
    return " ".join([name, *(str(getattr(meaning, f)) for f in meaning.__struct_fields__)])


def sections():
    text = Path(__file__).with_name("replies.txt").read_text("utf-8")
    for section in text.split("\n\n")[1:]:
        title, *lines = section.strip().split("\n")
        yield title.strip("[]"), dict(line.split(" => ") for line in lines)


SECTIONS = dict(sections())


@pytest.mark.parametrize("title", SECTIONS)
def test_replies_are_read_as_they_were_meant(title):
    def read(reply, meant):
        said = "; ".join(map(brief, read_reply(reply, asked(*title.split()))))
        return (
            "asks" if meant == "asks" and said.startswith(("doubt", "unclear")) else said or "asks"
        )

    expected = SECTIONS[title]
    assert {reply: read(reply, meant) for reply, meant in expected.items()} == expected


def test_no_fresh_reply_is_misread_and_nine_clear_ones_in_ten_are_understood():
    counts = sum(map(fresh.tally, ("first", "second", "third", "fourth")), Counter())
    assert counts[True, "misread"] == counts[False, "misread"] == 0
    assert counts[True, "understood"] >= 9 * counts[True, "asked"]


def test_a_lone_part_of_the_day_completes_the_time_that_was_asked_again():
    again = evolve(asked("birth_time"), earlier="about half past eight")
    assert [read_reply(reply, again) for reply in ("pm", "in the morning", "晚上")] == [
        [m.BirthTime(hour, 30)] for hour in (20, 8, 20)
    ]


def test_a_host_s_own_domain_is_known_by_its_name():
    own = evolve(asked("events"), domains=("legal",))
    assert read_reply("Legal 2015", own) == [m.Event("legal", r.Interval(2015))]


def test_replies_that_are_cut_up_and_mixed_give_meanings_that_fit_the_schema():
    chance, replies = Random(0), [reply for section in SECTIONS.values() for reply in section]
    for _ in range(1_500):
        parts = (
            each[chance.randrange(len(each)) :][: chance.randrange(30)]
            for each in chance.sample(replies, 3)
        )
        meanings = read_reply(
            chance.choice(["", " "]).join(parts), asked(*chance.choice([*SECTIONS]).split())
        )
        assert m.checked(meanings) == meanings


@given(st.text(), st.sampled_from([*SECTIONS]))
def test_so_does_any_text(text, title):
    meanings = read_reply(text, asked(*title.split()))
    assert m.checked(meanings) == meanings
