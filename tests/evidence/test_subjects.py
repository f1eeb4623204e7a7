"""Which memories a correction could be about."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from statekeel.evidence.subjects import could_be_about

TEXTS = {
    "port": "The API server listens on port 3000.",
    "home": "The user lives in Paris.",
    "name": "Their name is Tom.",
    "batch": "batchSize is small",
    "meeting": "每周例会在周二",
    "cat": "用户的猫叫咪咪",
    "deploy": "デプロイは金曜日",
}


@pytest.mark.parametrize(
    ("message", "about"),
    [
        ("The port is wrong", ("port",)),
        ("Those PORTS are out of date", ("port",)),
        ("No, I live in Berlin now.", ("home",)),
        ("My name is Sam not Tom", ("name",)),
        ("Wrong batch size.", ("batch",)),
        ("The server name and port are wrong.", ("port",)),
        ("例会时间不对", ("meeting",)),
        ("不是周二，是周三", ("meeting",)),
        ("我的猫不是那个名字", ("cat",)),
        ("デプロイの日が違います", ("deploy",)),
        ("no, it's 8080", ("port",)),
        ("不对，是8080", ("port",)),
        ("The font is wrong", ()),
        ("That's wrong, the invoice is due on Friday.", ()),
        ("字体不对", ()),
        *(
            (each, None)
            for each in ("That's not right.", "No, it's Tuesday", "你搞错了吧？", "違います")
        ),
    ],
)
def test_a_correction_is_about_the_memories_with_most_of_its_words(message, about):
    assert could_be_about(message, TEXTS) == about


@pytest.mark.parametrize(
    "message",
    [
        "That's wrong, I told you yesterday",
        "That's outdated, please update your memory",
        "You're mistaken.",
        "No, not Tuesday",
        "I'm sure you've misunderstood.",
        "你误解了",
        "这个说法不准确",
    ],
)
def test_talk_of_correcting_is_no_subject(message):
    assert could_be_about(message, TEXTS) is None


@pytest.mark.parametrize(
    "message",
    [
        "No, I'm Canadian",
        "We've moved",
        "The date is wrong",
        "The notification is wrong",
        "I am not married",
        "That's not my address",
    ],
)
def test_a_correction_of_something_else_blames_no_memory(message):
    assert could_be_about(message, {"diet": "I'm vegan, and we've a dog"}) == ()


def test_a_number_corrects_one_of_its_own_size_first():
    texts = {"port": "port 3000", "time": "standup at 9", "name": "Tom"}
    said = ("no, it's 8080", "no, it's 8", "no, it's 80", "Incorrect, please check again.")
    found = [could_be_about(each, texts) for each in said]
    assert found == [("port",), ("time",), ("port", "time"), None]


def test_a_memory_without_a_text_is_ruled_out_only_by_a_match():
    texts = {"port": "port eighty", "unknown": None}
    said = ("The port is wrong", "The font is wrong", "no, it's 8080")
    assert [could_be_about(each, texts) for each in said] == [("port",), ("unknown",), ("unknown",)]


@given(st.text(), st.dictionaries(st.sampled_from("abc"), st.none() | st.text()))
@settings(max_examples=50)
def test_any_text_is_about_some_of_the_memories_or_none(message, texts):
    assert set(could_be_about(message, texts) or ()) <= set(texts)
