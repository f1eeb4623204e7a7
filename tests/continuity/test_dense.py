"""Recall by meaning."""

import json
import os
import subprocess
import sys

import pytest
from huggingface_hub import hf_hub_download

from statekeel.continuity import MACHINE, Limits, NewQuestion
from statekeel.drivers import InputError
from statekeel.drivers.continuity import Continuity, OnnxEmbedder
from statekeel.drivers.continuity.embedding import DEFAULT_MODEL
from statekeel.host import connect
from tests.continuity.chat import filler, result, texts, user


@pytest.fixture(scope="module")
def embedder():
    try:
        return OnnxEmbedder()
    except InputError as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))


def test_the_real_model_finds_what_keywords_miss(db, task, embedder):
    task.archive(
        [*filler(10), user("My puppy chewed the sofa."), *filler(10, 10), user("word " * 3000)]
    )
    assert task.search("dog damaged furniture").hits == ()
    found = Continuity(db, embedder=embedder).task("t").search("dog damaged furniture")
    assert texts(found)[0] == "My puppy chewed the sofa."


@pytest.fixture
def model(tmp_path, embedder):
    """Makes a folder with the default model's weights, and these files of settings."""
    for name in ("tokenizer.json", "onnx/model.onnx"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).symlink_to(hf_hub_download(DEFAULT_MODEL, name))

    def with_files(files):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(json.dumps(content))
        return str(tmp_path)

    return with_files


POOLING, PROMPTS = "1_Pooling/config.json", "config_sentence_transformers.json"
MEAN = {POOLING: {"pooling_mode_mean_tokens": True, "pooling_mode_cls_token": False}}


def test_a_model_s_own_prefixes_and_pooling_are_followed(db, task, model, embedder):
    ours = OnnxEmbedder(model(MEAN | {PROMPTS: {"prompts": {"query": "q: ", "passage": "p: "}}}))
    assert [ours.embed_query("cat"), *ours(["cat"])] == embedder(["q: cat", "p: cat"])
    first = OnnxEmbedder(model({POOLING: {"pooling_mode_cls_token": True}}))
    assert first(["cat"]) == OnnxEmbedder(pooling="cls")(["p: cat"]) != ours(["cat"])
    asked, ours.embed_query = [], lambda text: asked.append(text) or embedder([text])[0]
    Continuity(db, embedder=ours).task("t").search("cat", live=[user("A kitten.")])
    assert asked == ["cat"]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "doesn't declare its pooling"),
        ({POOLING: {"pooling_mode_weightedmean_tokens": True}}, "weightedmean"),
        ({POOLING: {"pooling_mode": "mean", "include_prompt": False}}, "out of its pooling"),
        (MEAN | {"modules.json": [{"path": "2", "type": "models.Dense"}]}, "a Dense layer"),
        (MEAN | {"README.md": "Start each text with 'query: '"}, "need prefixes"),
        (MEAN | {"config.json": {"_name_or_path": "intfloat/e5-small"}}, "need prefixes"),
        (MEAN | {PROMPTS: {"prompts": {"retrieval": "r: "}}}, "need prefixes"),
    ],
)
def test_a_model_that_would_be_misused_is_refused(model, files, cause):
    with pytest.raises(InputError, match=cause):
        OnnxEmbedder(model(files))


def test_vectors_are_stored_for_the_same_model_and_go_with_their_text(url, open_again):
    store, embedded = open_again(url), []

    def in_a_new_process(scale=1):
        def embed(texts):
            embedded.extend(texts)
            return [[1, scale * len(text) / 50, "puppy" in text or "dog" in text] for text in texts]

        embedded.clear()
        return Continuity(connect(store), embedder=embed).task("t")

    task = in_a_new_process()
    (
        task.enable(Limits(2, 5)),
        task.archive([*filler(9), user("The first sentence. My puppy, in the second.")]),
    )
    found = task.search("dog")
    assert ("puppy" in found.hits[0].text, len(embedded)) == (True, 13)
    assert (in_a_new_process().search("dog"), len(embedded)) == (
        found,
        2,
    )  # A probe, and the query.
    assert (bool(in_a_new_process(scale=3).search("dog").hits), len(embedded)) == (True, 13)
    connect(store).repository(MACHINE).execute("t", NewQuestion(), attachments={"vectors-2": b"x"})
    assert (bool(in_a_new_process(scale=3).search("dog").hits), len(embedded)) == (True, 8)
    task.archive(filler(1, start=9))
    assert store.attachment_keys("continuity", "t") == ["batch-2", "batch-3", "vectors-2"]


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
    assert embedded[1:] == ["one", "a", "two", "b", "c"]


def test_a_service_is_sent_only_what_it_accepts_and_an_outage_loses_no_work(db, task):
    calls = []

    def embed(texts):
        calls.append(texts)
        assert len(calls) != 3, "an outage"
        return [[1, "puppy" in text or "dog" in text] for text in texts]

    task.archive([*filler(200), user("My puppy.", name="Ann"), result("c", "", status="error")])
    dense = Continuity(db, embedder=embed).task("t")
    assert dense.search("dog").hits == ()
    assert texts(dense.search("dog"))[0] == "My puppy."
    dense.search("Ann")
    assert [len(each) for each in calls] == [1, 96, 96, 96, 10, 1, 1]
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
