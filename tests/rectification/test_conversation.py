"""The conversation as a host uses it, with a new `Conversation` for every turn."""

import asyncio
import json
import re
import sys
from random import Random

import jsonschema
import msgspec
import pytest

from statekeel import check
from statekeel import rectification as r
from statekeel.drivers import InputError
from statekeel.drivers.rectification import Rectifying, conversation
from statekeel.drivers.rectification.conversation import Conversation, meanings_schema, read_reply
from statekeel.drivers.rectification.conversation.words import _SENTENCES
from statekeel.host import connect
from tests.rectification.cases import probe, scores
from tests.rectification.test_reading import SECTIONS

NOW_MS = 1_772_323_200_000  # 1 March 2026
BIRTH = ("3 April 1990", "8:30", "+8", "31.2, 121.5", "yes")
LIFE = "graduated in 2012, married in June 2015 and moved in 2018"


class Engine:
    def score(self, request):
        size, wording = request.window.minutes, "{}年呢？" if request.language == "zh" else "In {}?"
        cuts = {2016: size // 2, 2017: size // 3, 2019: size // 4}
        probes = [probe(str(y), range(n), size, frame=wording.format(y)) for y, n in cuts.items()]
        return scores(probes, size, signatures=tuple((m // 8, 0) for m in range(size)))

    def refresh(self, request):
        return []


class Person:
    def __init__(self, *replies, language="en", **options):
        self.db = connect("memory:", clock=lambda: NOW_MS)
        self.cases = Rectifying(self.db, Engine())
        self.options = {"policy": r.Policy(language=language), **options}
        self.turn, self.heard = self.talk.turn("case"), []
        self.says(*replies)

    @property
    def talk(self):
        return Conversation(self.db, **self.options)

    @property
    def state(self):
        return self.cases.state("case")

    @property
    def events(self):
        return [f"{each.domain} {each.when}" for each in self.state.evidence if each]

    def says(self, *replies):
        for reply in replies:
            self.turn = self.last = self.talk.reply("case", reply, self.turn.context)
            if isinstance(self.turn.view, r.Waiting):
                self.cases.advance("case")
                self.turn = self.talk.turn("case")
            self.heard += [self.last.text, self.turn.text]
        return self


def test_a_reply_is_said_back_and_the_card_leads_with_the_likeliest_row():
    person = Person(*BIRTH, LIFE)
    assert person.last.said[1] == "Event: relationship, June 2015."
    card = person.says("nope", "I want to stop").turn
    best = max(card.rows, key=lambda row: row.share)
    assert card.lines[0] == f"Likeliest: 08:31-08:38, at {best.share}% (row 4)"
    assert [line.split()[0] for line in card.lines if "← likeliest" in line] == ["4"]
    assert person.says("the likeliest").last.outcome == "adopted"
    assert person.state.adoption.minute == best.minute
    assert json.loads(msgspec.json.encode(person.turn))["view"]["kind"] == "card"


@pytest.mark.parametrize("reply", ["the first one", "第一个"])
def test_the_first_one_is_asked_about_when_the_card_leads_with_another_row(reply):
    person = Person(*BIRTH, LIFE, "nope", "stop", reply)
    assert person.state.adoption is None
    assert person.last.said[0].startswith("The likeliest is row 4.")
    assert person.says("1").state.adoption.minute == person.turn.rows[0].minute


@pytest.mark.parametrize(("reply", "stored"), [("yep", 1), ("no", 0), ("undo", 0), ("help", 0)])
def test_a_guess_is_stored_only_on_a_yes(reply, stored):
    person = Person(*BIRTH, "Raj got married in 2015")
    assert (person.last.outcome, person.last.said, person.events) == ("asked_again", (), [])
    assert "Event: relationship, 2015." in person.last.text
    assert len(person.says(reply).events) == stored
    assert len(person.says("hmm").events) == stored


def test_a_yes_to_a_guess_is_never_taken_for_the_answer_to_the_probe_behind_it():
    person = Person(*BIRTH, LIFE, "add Raj got married in 2020", "yes, go right ahead")
    assert (person.last.outcome, person.state.answers) == ("asked_again", ())


def test_a_reply_to_a_turn_that_is_no_longer_shown_is_not_taken():
    person = Person(*BIRTH, LIFE)
    context = person.turn.context
    again = person.says("yes").talk.reply("case", "yes", context)
    assert (again.outcome, len(person.state.answers)) == ("asked_again", 1)
    assert (again.question, "moved on" in again.said[0]) == (person.turn.question, True)


def test_a_reply_that_is_overtaken_while_it_is_read_is_not_taken():
    def slow(reply, asked):
        person.cases.send("case", r.Answer(person.state.focus.id, "no"))
        return read_reply(reply, asked)

    person = Person(*BIRTH, LIFE)
    person.options["reader"] = slow
    assert "moved on" in person.says("yes").last.said[0]
    assert [each.choice for each in person.state.answers] == ["no"]


def test_a_reply_is_taken_whole_or_not_at_all():
    person = Person(*BIRTH, "married in 2015, moved in 1985")
    assert (person.last.said, person.events) == (("1985 is before the birth.",), [])
    assert person.says("moved in 2027").last.said == ("2027 is in the future.",)


def told(state):
    return (
        sorted((each.domain, str(each.when)) for each in state.evidence if each),
        *(state.answers, state.occupation, state.declined_domains, state.closed_topics),
        *(state.stopped, state.birth),
    )


def test_undo_walks_back_one_reply_at_a_time_and_puts_each_question_again():
    person, trail = Person(*BIRTH), []
    for reply in (
        *("I got divorced", "2020", "no", "rather not say", "yes", "2016 and 2019", "no"),
        *("no, that was in 2013", "oops I meant yes", "fix 1 2021", "drop 2", "occupation Nurse"),
        *("drop answer 1", "decline money", "reopen money", "drop occupation", "stop"),
    ):
        trail.append((told(person.state), person.turn.question))
        assert person.says(reply).last.outcome == "taken", reply
    for was, question in reversed(trail):
        now = told(person.says("undo").state)
        # An answer that is given again goes to the end of the list.
        assert (now[0], set(now[1]), now[2:]) == (was[0], set(was[1]), was[2:])
        assert person.turn.question == question or len(was[1]) == 2
    assert person.says("undo").last.said == ("There is nothing to take back.",)


def test_a_mistyped_no_to_an_invitation_has_that_question_put_again():
    person = Person(*BIRTH, "no")
    question = person.turn.question
    assert person.says("no", "oops I meant yes").turn.question == question


def test_an_event_of_another_domain_leaves_the_question_open():
    person = Person(*BIRTH, "no")
    question = person.turn.question
    assert (person.says("I moved in 2018").turn.question, person.events) == (
        question,
        ["relocation 2018"],
    )


def test_a_new_time_of_birth_is_confirmed_if_it_would_drop_answers():
    person = Person(*BIRTH, LIFE, "actually I was born at 9:15 am", "yes", "I was born at 10 am")
    assert "go with the old window" in person.last.text
    assert (person.state.birth.window.start.clock, len(person.state.answers)) == ("09:00", 1)
    assert person.says("yes").state.birth.window.start.clock == "09:45"
    assert person.says("undo").state.birth.window.start.clock == "09:00"


def test_the_person_is_told_when_a_change_ends_their_adoption():
    person = Person(*BIRTH, LIFE, "add job 2020", "stop", "8:21", "drop 1")
    assert "please choose again" in person.last.said[-1]
    assert "Adopted" not in person.turn.text


@pytest.mark.parametrize("reply", ["I want to stop", "\N{IDEOGRAPHIC SPACE}", "can we be quick"])
def test_only_an_occupation_is_stored_as_one(reply):
    person = Person(*BIRTH, LIFE, policy=r.Policy(order=("occupation",)))
    assert person.says(reply).state.occupation is None


@pytest.mark.parametrize(
    ("output", "stored"),
    [
        ([{"type": "event", "domain": "career", "when": {"year": 2015}}], ["career 2015"]),
        ([{"type": "doubt"}, {"type": "event", "domain": "career"}], []),
        ([{"type": "event", "domain": "pets", "when": {"year": 2015}}], []),
        ([{"type": "event", "domain": "career", "when": {"year": 2999}}], []),
        ([{"type": "event", "domain": "career", "when": {"year": 2015, "month": 13}}], []),
        ([{"type": "event", "domain": "career", "when": "2015"}], []),
        ([{"type": "answer", "choice": "no"}, {"type": "answer", "choice": "unsure"}], []),
        ([{"type": "change_event", "number": 1, "when": None}], []),
        ([{"type": "occupation", "text": "\ud800"}], []),
        ([{"type": "unclear", "why": "two_dates"}], []),
        ([{"type": "pick", "number": 1}], []),
        ([r.Abandon()], []),
        ([object()], []),
        (None, []),
    ],
    ids=lambda value: ascii(value)[:60].partition(" at ")[0],
)
def test_a_host_s_reader_passes_the_same_checks(output, stored):
    person = Person(*BIRTH)
    before, person.options["reader"] = person.state, lambda reply, asked: output
    assert person.says("j'ai changé de travail").events == stored
    assert stored or (person.state, person.last.outcome) == (before, "asked_again")


def test_the_schema_describes_what_the_built_in_reader_gives():
    def spy(reply, asked):
        meanings = read_reply(reply, asked)
        jsonschema.validate(json.loads(msgspec.json.encode(meanings)), meanings_schema())
        return meanings

    assert len(Person(*BIRTH, LIFE, reader=spy).events) == 3


@pytest.mark.parametrize(
    "context",
    [
        "",
        "[]",
        "\ud800",
        '{"version": 0, "draft": {"date": {"year": 1990, "month": 13, "day": 1}}}',
    ],
    ids=ascii,
)
def test_a_context_that_no_turn_had_is_refused(context):
    with pytest.raises(InputError, match="not the context of a turn"):
        Person().talk.reply("case", "yes", context)


def test_the_async_twins_give_the_same_turns():
    async def first_reply(talk):
        turn = await talk.turn_async("case")
        return await talk.reply_async("case", BIRTH[0], turn.context)

    assert asyncio.run(first_reply(Person().talk)) == Person(BIRTH[0]).turn


def test_every_sentence_has_both_languages_with_the_same_blanks():
    for english, chinese in _SENTENCES.values():
        assert set(re.findall(r"{\d", english)) == set(re.findall(r"{\d", chinese))
        assert not re.search("[A-Za-z]", re.sub(r"statekeel\[places]|--engine", "", chinese))


@pytest.mark.parametrize("language", ["en", "zh"])
def test_any_replies_in_any_order_leave_a_sound_case(language):
    chance = Random(0)
    replies = [reply for title in SECTIONS if title != "birthplace" for reply in SECTIONS[title]]
    for _ in range(4):
        person = Person(*BIRTH, language=language)
        for reply in chance.sample(replies, 60):
            before = person.state
            if person.says(reply).last.outcome in ("asked_again", "shown"):
                assert person.state == before
            person.says(chance.choice(["yes", "no", "undo", "continue", "events"]))
        assert [each.name for each in check.audit(r.MACHINE, person.db)] == [None]
        if language == "zh":  # Only the person's own words are in Latin letters.
            assert not re.search("[A-Za-z]", re.sub("职业：.*", "", "\n".join(person.heard)))


def test_the_opening_can_be_corrected_undone_or_begun_again():
    person = Person("4 April 1990", "undo", BIRTH[0], "half past eight", "pm", *BIRTH[2:4])
    assert "1990-04-03 20:15 to 1990-04-03 20:45 +08:00, 31.2°N 121.5°E" in person.turn.text
    assert "08:00 to 1990-04-03 10:00" in person.says("no, 9 am", "give or take an hour").turn.text
    assert (person.says("no").turn, person.state.phase) == (
        Person(BIRTH[0], "undo").turn,
        "unopened",
    )


def test_a_person_who_cannot_say_how_good_the_time_is_gets_an_hour_each_side():
    assert "07:30 to 1990-04-03 09:30" in Person(*BIRTH[:4], "no idea").turn.text


def test_a_question_back_is_explained_and_a_yes_to_the_card_is_confirmed():
    person = Person(*BIRTH, LIFE, "does an internship count?")
    assert ("turning point" in person.last.said[0], person.state.answers) == (True, ())
    assert person.says("stop", "yes").state.adoption is None
    assert person.says("yes").last.outcome == person.says("8:21", "yes").last.outcome == "adopted"
    assert person.state.adoption.time.clock == "08:21"


def test_a_birthplace_beyond_the_engine_s_reach_is_asked_again():
    assert "within 66°" in Person(*BIRTH[:3], "78, 15", max_latitude=66).last.said[0]


def test_without_the_extra_a_zone_s_city_still_gives_the_zone(monkeypatch):
    monkeypatch.delattr(conversation, "towns", raising=False)
    monkeypatch.setitem(sys.modules, f"{conversation.__name__}.towns", None)
    person = Person(*BIRTH[:2], "Houston")
    assert "install statekeel[places]" in person.last.said[0]
    assert "-04:00 (America/New_York)" in person.says("New York", "40.7N 74W").turn.text
