"""Recall by meaning."""

import os
import subprocess
import sys

import pytest

from statekeel.drivers import InputError
from statekeel.drivers.continuity import Continuity, OnnxEmbedder
from tests.continuity.chat import filler, result, texts, user


def test_the_real_model_finds_what_keywords_miss(db, task):
    try:
        embedder = OnnxEmbedder()
    except InputError as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))
    task.archive(
        [*filler(10), user("My puppy chewed the sofa."), *filler(10, 10), user("word " * 3000)]
    )
    assert task.search("dog damaged furniture").hits == ()
    found = Continuity(db, embedder=embedder).task("t").search("dog damaged furniture")
    assert texts(found)[0] == "My puppy chewed the sofa."


def test_a_folder_without_a_model_gets_one_line(tmp_path):
    with pytest.raises(InputError, match=r"^can't load the model [^\n]*$"):
        OnnxEmbedder(str(tmp_path))


def test_each_text_is_embedded_once(db, task):
    embedded = []

    def embed(texts):
        embedded.extend(texts)
        return [[1, len(text)] for text in texts]

    dense = Continuity(db, embedder=embed).task("t")
    dense.search("a", live=[user("one")])
    dense.archive([user("one"), user("two")])
    dense.search("b"), dense.search("c")
    assert embedded == ["one", "a", "two", "b", "c"]


def test_a_service_is_sent_only_what_it_accepts_and_an_outage_loses_no_work(db, task):
    calls = []

    def embed(texts):
        calls.append(texts)
        assert len(calls) != 2, "an outage"
        return [[1, "puppy" in text or "dog" in text] for text in texts]

    task.archive([*filler(200), user("My puppy.", name="Ann"), result("c", "", status="error")])
    dense = Continuity(db, embedder=embed).task("t")
    assert dense.search("dog").hits == ()
    assert texts(dense.search("dog"))[0] == "My puppy."
    dense.search("Ann")
    assert [len(each) for each in calls] == [96, 96, 96, 10, 1, 1]
    assert all(text.strip() for each in calls for text in each)


@pytest.mark.parametrize(
    "embed", [lambda t: 1 / 0, lambda t: [], lambda t: [[float("nan")]] * len(t)]
)
def test_keywords_answer_when_the_embedder_fails(db, task, caplog, embed):
    task.archive([user("A zebra.")])
    assert texts(Continuity(db, embedder=embed).task("t").search("zebra")) == ["A zebra."]
    assert "keywords alone" in caplog.text


def test_a_missing_extra_gets_one_line():
    program = (
        "import sys; sys.modules['onnxruntime'] = None; from statekeel.cli import main; main()"
    )
    words = [sys.executable, "-c", program, "task", "search", "t", "zebra", "--dense"]
    done = subprocess.run(words, capture_output=True, text=True)
    line = "statekeel: dense recall needs an extra: install statekeel[dense]\n"
    assert (done.returncode, done.stderr) == (2, line)
