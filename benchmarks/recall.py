"""Evidence-turn recall on LoCoMo (Maharana et al., 2024), which isn't shipped: it is CC BY-NC 4.0.

    python -m benchmarks.recall locomo10.json --questions questions.tsv

Each conversation is archived as a task, and each question is one search.
A question's recall is the share of its evidence turns that are delivered. Every ranking pays, in
WordPiece tokens, for all the JSON that a model would be sent. Ours is read from that very JSON.
"""

import argparse
import csv
import json
import re
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import apsw
import numpy as np
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from statekeel.continuity import Hit
from statekeel.continuity.packing import fill, fuse
from statekeel.continuity.state import MAX_HITS
from statekeel.drivers.continuity import Continuity, Embedder, Excerpt, OnnxEmbedder
from statekeel.drivers.continuity.embedding import DEFAULT_MODEL
from statekeel.drivers.continuity.prompt import render_hit, render_search
from statekeel.drivers.continuity.search.terms import STOP_WORDS
from statekeel.host import connect

BUDGETS = (1024, 4096)
TUNED_ON = ("conv-26", "conv-30", "conv-41")
# The plain ranking that each of the others is compared with.
RIVALS = {"statekeel": "plain BM25", "statekeel, dense": "plain fusion"}
ADVERSARIAL = 5

Count = Callable[[str], int]
Search = Callable[[str, int], set[str]]


class Turn(NamedTuple):
    id: str
    speaker: str
    text: str
    date: str

    @property
    def whole(self) -> str:
        return f"{self.speaker}: {self.text}"


class Result(NamedTuple):
    conversation: str
    question: str
    budget: int
    recall: dict[str, float]


def turns_of(conversation: dict[str, Any]) -> Iterator[Turn]:
    for key, turns in conversation.items():
        if re.fullmatch(r"session_\d+", key):
            date = datetime.strptime(
                f"{conversation[f'{key}_date_time']} Z", "%I:%M %p on %d %B, %Y %z"
            )
            for turn in turns:
                yield Turn(turn["dia_id"], turn["speaker"], with_caption(turn), date.isoformat())


def with_caption(turn: dict[str, str]) -> str:
    return turn["text"] + (f" [image: {turn['blip_caption']}]" if "blip_caption" in turn else "")


def plain(turns: Sequence[Turn], count: Count, embed: Embedder | None) -> Search:
    """Stemmed BM25 with our stop words, and with `embed`, its fusion with cosine similarity.

    Its hits are sent in our form, and so cost what ours do.
    """
    index = apsw.Connection(":memory:")
    index.execute("CREATE VIRTUAL TABLE turns USING fts5(text, tokenize = 'porter unicode61')")
    index.executemany(
        "INSERT INTO turns(rowid, text) VALUES (?, ?)", enumerate(t.whole for t in turns)
    )
    excerpts = (
        Excerpt(id=t.id, date=t.date, role="user", name=t.speaker, text=t.text) for t in turns
    )
    hits = [Hit(each.id, count(f"{render_hit(each, n)},")) for n, each in enumerate(excerpts, 1)]
    around = count(render_search("available", (), MAX_HITS))
    if embed:
        vectors = np.array(embed([turn.whole for turn in turns]))
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)

    def search(question: str, budget: int) -> set[str]:
        words = sorted(set(re.findall(r"[^\W_]+", question.lower())) - STOP_WORDS)
        match = " OR ".join(f'"{word}"' for word in words) or '""'
        rows = index.execute("SELECT rowid FROM turns(?) ORDER BY rank", (match,))
        ranking = [hits[row] for (row,) in rows]
        if embed:
            nearest = np.argsort(-(vectors @ embed([question])[0]))
            ranking = fuse(ranking, [hits[row] for row in nearest])
        return {hit.id for hit in fill(ranking, budget - around)}

    return search


def ours(turns: Sequence[Turn], count: Count, embed: Embedder | None) -> Search:
    task = Continuity(connect("memory:"), embedder=embed, count_tokens=count).task("conversation")
    task.enable()
    task.archive(
        {"role": "user", "id": t.id, "name": t.speaker, "content": t.text, "timestamp": t.date}
        for t in turns
    )

    def search(question: str, budget: int) -> set[str]:
        sent = task.dispatch("history_search", {"query": question, "max_tokens": budget})
        assert count(sent) <= budget
        return {turns[int(hit.split()[0]) - 1].id for hit in json.loads(sent)["hits"]}

    return search


def measure(sample: dict[str, Any], count: Count, embed: Embedder) -> Iterator[Result]:
    turns = list(turns_of(sample["conversation"]))
    searches = {
        "plain BM25": plain(turns, count, None),
        "statekeel": ours(turns, count, None),
        "plain fusion": plain(turns, count, embed),
        "statekeel, dense": ours(turns, count, embed),
    }
    for qa in sample["qa"]:
        evidence = set(re.findall(r"D\d+:\d+", " ".join(qa["evidence"]))) & {t.id for t in turns}
        for budget in BUDGETS if evidence and qa["category"] != ADVERSARIAL else ():
            found = {name: search(qa["question"], budget) for name, search in searches.items()}
            recall = {name: len(evidence & ids) / len(evidence) for name, ids in found.items()}
            yield Result(sample["sample_id"], qa["question"], budget, recall)


def report(title: str, results: Sequence[Result]) -> None:
    conversations, questions = {r.conversation for r in results}, len(results) // len(BUDGETS)
    print(f"\n{title}: {len(conversations)} conversations, {questions} questions\n")
    print("| Ranking |", *(f"{budget:,} tokens | Wins, losses |" for budget in BUDGETS))
    print("|---|" + "--:|--:|" * len(BUDGETS))
    for name in results[0].recall:
        cells = []
        for budget in BUDGETS:
            recalls = [each.recall for each in results if each.budget == budget]
            gains = [each[name] - each[RIVALS.get(name, name)] for each in recalls]
            mean = f"{fmean(each[name] for each in recalls):.1%}"
            record = f"{sum(gain > 0 for gain in gains)}, {sum(gain < 0 for gain in gains)}"
            cells += (
                [f"{mean} ({100 * fmean(gains):+.1f})", record] if name in RIVALS else [mean, ""]
            )
        print(f"| {name} | {' | '.join(cells)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description="Evidence-turn recall on LoCoMo.")
    parser.add_argument("path", type=Path, help="LoCoMo's JSON file")
    parser.add_argument("--questions", type=Path, help="write each question's result here, as TSV")
    parser.add_argument("--tuning", action="store_true", help="leave the held-out ones unseen")
    options = parser.parse_args()
    tokenizer = Tokenizer.from_file(hf_hub_download(DEFAULT_MODEL, "tokenizer.json"))
    tokenizer.padding = tokenizer.truncation = None
    encode, model = tokenizer.compile().encode, OnnxEmbedder()
    count = cache(lambda text: len(encode(text, add_special_tokens=False)))
    vector = cache(lambda text: model([text])[0])
    results = [
        result
        for sample in json.loads(options.path.read_bytes())
        if sample["sample_id"] in TUNED_ON or not options.tuning
        for result in measure(sample, count, lambda texts: [*map(vector, texts)])
    ]
    for title, tuned in (("Held out", {False}), ("Tuned on", {True}), ("All", {False, True})):
        if part := [each for each in results if (each.conversation in TUNED_ON) in tuned]:
            report(title, part)
    if options.questions:
        with options.questions.open("w", newline="", encoding="utf-8") as file:
            table = csv.writer(file, "excel-tab")
            outcomes = (f"{name} against {rival}" for name, rival in RIVALS.items())
            table.writerow(["conversation", "question", "tokens", *results[0].recall, *outcomes])
            for *about, recall in results:
                signs = (np.sign(recall[name] - recall[rival]) for name, rival in RIVALS.items())
                words = (("tie", "win", "loss")[int(sign)] for sign in signs)
                table.writerow([*about, *(f"{each:.2f}" for each in recall.values()), *words])


if __name__ == "__main__":
    main()
