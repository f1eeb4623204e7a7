"""The whole driver on each store: two processes, a task and its branch, outages and crashes.

What it answers is checked against a plain record of what was said and spent, and against the bytes
that the store really holds. Each message has a word of its own, by which its text can be traced.
"""

import json
from contextlib import ExitStack, suppress
from itertools import count

import pytest
from attrs import Factory, define
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from statekeel import check
from statekeel.continuity import MACHINE, Grant, Interrupted, Limits, Step
from statekeel.continuity.identity import digest
from statekeel.core import Rejected
from statekeel.drivers.continuity import Continuity, capturing
from statekeel.drivers.continuity.records import check_archive
from statekeel.host import connect
from statekeel.host.urls import open_store
from statekeel.host.verifying import verify
from statekeel.store import Busy, UnknownOutcome
from tests.samples import STORES

LIMITS = Limits(batches=2, batch_records=2)
GRANT = Grant(steps=6, tokens=60, reserve_tokens=30)
KEPT = ("user", "tool", "clarification")
sides, names = st.integers(0, 1), st.sampled_from(["main", "main", "branch"])
kinds = st.lists(
    st.sampled_from([*KEPT, *KEPT, "system", "hidden", "junk"]), min_size=1, max_size=5
)
FATES = ["fails", "outage", "unknown", "killed before", "killed after"]


class Killed(BaseException):
    pass


class Faulty:
    """A store whose next writes meet the given fates."""

    def __init__(self, store):
        self.store, self.fates = store, []

    def __getattr__(self, name):
        return getattr(self.store, name)

    def append(self, batch):
        fate = self.fates.pop(0) if self.fates else None
        if fate in ("fails", "killed before"):
            raise Busy("The disk is full.") if fate == "fails" else Killed
        lives = self.store.append(batch)
        if fate:
            raise UnknownOutcome("The line went dead.") if fate == "unknown" else Killed
        return lives


@define
class Truth:
    enabled: bool | None = None
    batches: list = Factory(list)
    lost: bool = False
    notes: dict = Factory(dict)
    last: list = Factory(list)

    @property
    def words(self):
        return [word for batch in self.batches for word in batch]


def message(kind, word):
    return {
        "user": {"role": "user", "content": f"said {word}"},
        "tool": {"role": "tool", "tool_call_id": "call", "content": f"said {word}"},
        "clarification": {"role": "user", "content": word, "hidden": True, "clarification": True},
        "hidden": {"role": "user", "content": word, "hidden": True},
        "system": {"role": "system", "content": word},
        "junk": [word],
    }[kind]


def embed(texts):
    return [[1.0, sum(text.encode()) % 7, sum(text.encode()) % 3] for text in texts]


class World(RuleBasedStateMachine):
    def __init__(self, url, seen):
        super().__init__()
        self.url, self.seen, self.stack = url, seen, ExitStack()
        self.store = None
        self.store = self.open()
        self.links = [Faulty(self.store), Faulty(self.open())]
        self.processes = [None, None]
        self.restart(0), self.restart(1)
        self.truths = {"main": Truth(), "branch": Truth()}
        self.numbers, self.said, self.ids = count(), [], {}
        self.start_afresh()

    def open(self):
        if self.store and self.url == "memory:":
            return self.store
        store = open_store(self.url, create=True)
        self.stack.callback(store.close)
        return store

    def start_afresh(self):
        self.trace, self.spent, self.scores = [], [], []

    def task(self, side, name="main"):
        return self.processes[side].task(name)

    def teardown(self):
        with self.stack:
            try:
                inspectors = {"continuity": check_archive}
                assert [v for v in verify(self.store, [MACHINE], inspectors) if v.problem] == []
                # Every invariant, those about history too, on the commands that were committed.
                assert [a for a in check.audit(MACHINE, connect(self.store)) if a.name] == []
            finally:
                for name in self.truths:
                    self.store.erase("continuity", name)
                    self.store.erase("continuity-opt-out", digest(name))

    @initialize(branched=st.booleans())
    def begin(self, branched):
        self.enable(0, "main", default=False)
        self.compact(0, "main", ["user"], None)
        self.read_and_cite(1, "main", 0, "a")
        if branched:
            self.branch(0)

    @rule(side=sides)
    def restart(self, side):
        db = connect(self.links[side])
        self.processes[side] = Continuity(db, embedder=embed if side else None)

    @rule(side=sides, name=names, default=st.booleans())
    def enable(self, side, name, default):
        self.task(side, name).enable(LIMITS, unless_opted_out=default)
        truth = self.truths[name]
        truth.enabled = not (default and truth.enabled is False)

    @rule(side=sides, name=names, erase=st.booleans(), back=st.booleans())
    def leave(self, side, name, erase, back):
        if erase:
            self.task(side, name).erase()
            self.truths[name] = Truth(enabled=False if self.truths[name].enabled is False else None)
            if name == "main":
                self.start_afresh()
        else:
            self.task(side, name).opt_out()
            self.truths[name].enabled = False
        if back or self.truths["main"].enabled is None:
            self.enable(side, name, default=False)

    @rule(side=sides, name=names, kinds=kinds, fate=st.sampled_from([None, None, None, *FATES]))
    def compact(self, side, name, kinds, fate):
        truth, words = self.truths[name], [f"w{next(self.numbers)}w" for _ in kinds]
        messages = [*map(message, kinds, words)]
        kept = [word for kind, word in zip(kinds, words, strict=True) if kind in KEPT]
        self.said += words
        self.ids.update(zip(kept, self.task(side, name).ids(messages), strict=True))
        self.links[side].fates = ["fails", "fails"] if fate == "outage" else [fate]
        try:
            result = self.task(side, name).archive(messages)
        except Killed:
            self.restart(side)  # The host still has the messages, and compacts again.
            result = self.task(side, name).archive(messages)
        self.links[side].fates = []
        if not truth.enabled:
            assert result.code == "disabled"
        elif fate in ("fails", "outage") and result.error:
            truth.lost = True
            self.search(side, name, 0)  # It is the first to learn that the store is back.
            self.seen.add(fate)
        else:
            assert result.ids == tuple(self.ids[word] for word in kept)
            assert result.stored == (0 if fate == "killed after" else len(kept))
            batches = truth.batches + [kept[at : at + 2] for at in range(0, len(kept), 2)]
            truth.batches, truth.last = batches, messages
            evicts = len(truth.words) > 4
            while len(truth.words) > 4:
                del truth.batches[0]
            truth.lost |= evicts or "junk" in kinds
            self.seen |= {fate, *["evicted"] * evicts}

    @rule(side=sides, name=names)
    def compact_the_same_again(self, side, name):
        handle = self.task(side, name)
        before = handle.state()
        handle.archive(self.truths[name].last)
        assert handle.state() == before

    @rule(side=sides, name=names, age=st.integers(0, 7))
    def search(self, side, name, age):
        truth, word = self.truths[name], self.word(age)
        found = self.task(side, name).search(word, tokens=100)
        if not truth.enabled:
            assert found.code == "disabled"
            return
        words = [hit.text.split()[-1] for hit in found.hits]
        assert set(words) <= set(truth.words), "it found what is evicted, dropped or another's"
        assert (words[:1] == [word]) == (word in truth.words)
        assert found.tokens <= 100
        lost = "partially_expired" if truth.words else "unavailable"
        assert found.status == (lost if truth.lost else "available")
        self.seen.add(found.status)

    @rule(side=sides, name=names, age=st.integers(0, 7), key=st.sampled_from("ab"))
    def read_and_cite(self, side, name, age, key):
        truth, word, handle = self.truths[name], self.word(age), self.task(side, name)
        source = self.ids.get(word, "r" + "0" * 16)
        page, noted = handle.read(source), handle.note(key, f"Claim {age}.", [source])
        if truth.enabled and word in truth.words:
            assert page.text.endswith(word)
            truth.notes[key] = (f"Claim {age}.", word, False)
        else:
            assert (
                page.code == noted.code == ("source_unavailable" if truth.enabled else "disabled")
            )

    @rule(side=sides)
    def branch(self, side):
        parent, made = self.truths["main"], self.task(side).branch("branch")
        possible = parent.enabled and self.truths["branch"].enabled is None
        assert isinstance(made, Rejected) != bool(possible)
        if possible:
            notes = {key: (text, word, True) for key, (text, word, _) in parent.notes.items()}
            self.truths["branch"] = Truth(True, notes=notes)

    @rule(side=sides, costs=st.lists(st.sampled_from([5, 10, 25, "crash"]), max_size=5))
    def work(self, side, costs):
        account = self.task(side).budget
        if not self.spent:
            self.spent.append([])
            account.start(GRANT)
        for cost in costs:
            run, step = self.spent[-1], account.authorize("exploring", 10)
            assert isinstance(step, Step) == (len(run) < 2 and sum(run) + 10 <= 30)
            if isinstance(step, Rejected):
                step = account.authorize("finishing", 10)
            if isinstance(step, Step) and cost == "crash":
                self.restart(side)
                self.task(side).budget.interrupt()
                run.append(10)
            elif isinstance(step, Step):
                self.trace.append((f"action {len(self.trace)}", "result"))
                self.links[side].fates = ["unknown"]
                with suppress(UnknownOutcome):
                    account.settle(step, cost, *self.trace[-1])
                account.settle(step, cost, *self.trace[-1])
                run.append(cost)
                continue
            else:
                assert step == Interrupted("budget")
                assert len(run) == 6 or sum(run) + 10 > 60
            self.scores.append(self.task(side).score("task", passed=False))
            assert account.complete().code == "wrong_phase"
            assert account.resume(GRANT, [*self.trace, ("made up", "")]).code == "trace_mismatch"
            assert account.resume(GRANT, self.trace).phase == "working"
            self.spent.append([])
            self.seen.add(self.scores[-1].cause)

    @rule(side=sides, text=st.sampled_from("xy"))
    def validate_and_then_edit(self, side, text):
        self.work(side, [])
        account = self.task(side).budget
        account.record_artifact(text)
        account.record_validation(text, passed=True)
        account.record_artifact(text + "edited")
        assert account.complete().code == "not_validated"

    def word(self, age):
        return self.said[-1 - age % len(self.said)] if self.said else "nothing"

    @invariant()
    def the_store_has_just_the_text_that_is_held(self):
        commits = b"".join(e.record.command + e.record.events for e in self.store.follow("", 9999))
        assert not [word for word in self.said if word.encode() in commits]
        for name, truth in self.truths.items():
            keys = self.store.attachment_keys("continuity", name)
            stored = b"".join(self.store.attachment("continuity", name, key) for key in keys)
            assert [word for word in self.said if word.encode() in stored] == truth.words

    @invariant()
    def notes_stand_and_tell_the_truth_of_their_sources(self):
        for name, truth in self.truths.items():
            lines = self.task(0, name).render_notes().splitlines()[2:-1]
            expected = []
            for key, (text, word, inherited) in (
                sorted(truth.notes.items()) if truth.enabled else ()
            ):
                fate = "archived" if word in truth.words else "expired"
                sources = {self.ids[word]: "unverified" if inherited else fate}
                expected.append({"key": key, "content": text, "sources": sources})
                self.seen |= {*sources.values()}
            assert [*map(json.loads, lines)] == expected

    @invariant()
    def costs_and_scores_are_as_they_were(self):
        state = self.task(1).state()
        spent = [(run.spent.steps, run.spent.tokens) for run in state.runs]
        assert spent == [(len(run), sum(run)) for run in self.spent]
        assert list(state.outcomes) == self.scores


def exercise(url, examples):
    seen = set()
    chosen = settings(
        max_examples=examples,
        stateful_step_count=30,
        phases=[Phase.generate],
        report_multiple_bugs=False,
    )
    run_state_machine_as_test(lambda: World(url, seen), settings=chosen)
    return seen


def meet(url, fate):
    """Give the first compaction of a branch this fate, which random runs may happen to miss."""
    world = World(url, set())
    try:
        world.begin(branched=True)
        world.compact(0, "branch", ["user"], fate)
        world.the_store_has_just_the_text_that_is_held()
        world.notes_stand_and_tell_the_truth_of_their_sources()
    finally:
        world.teardown()
    return world.seen


@pytest.mark.parametrize("kind", STORES)
def test_each_fate_of_a_write_leaves_the_truth(kind, new_url):
    url = new_url(kind)
    for fate in FATES:
        assert fate in meet(url, fate)
    assert "unavailable" in meet(url, "outage")


@pytest.mark.parametrize("kind", STORES)
def test_the_driver_tells_the_truth_through_outages_and_crashes(kind, new_url):
    seen = exercise(new_url(kind), 40 if kind == "memory" else 10)
    assert seen >= {"fails", "killed after", "evicted", "expired", "unverified"}
    if kind == "memory":
        assert seen >= {"partially_expired", "budget", "operational"}


def test_a_driver_that_evicts_before_it_inserts_is_caught(monkeypatch):
    capture = capturing.Capturer.capture

    def evict_first(self, name, history):
        tasks = self._db.repository(MACHINE)
        if len(batches := tasks.get(name).archive.batches) == LIMITS.batches:
            self._db._store.store._index.stream("continuity", name).attachments.pop(
                f"batch-{batches[0].number}", None
            )
        return capture(self, name, history)

    monkeypatch.setattr(capturing.Capturer, "capture", evict_first)
    with pytest.raises(AssertionError):
        exercise("memory:", 60)
