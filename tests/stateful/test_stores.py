"""All four stores take the same operations, and must agree with a few dictionaries."""

from collections import Counter, defaultdict

import pytest
from attrs import evolve
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule, run_state_machine_as_test

from statekeel.check.notebook import NOTEBOOK, Notebook, Shut, Write
from statekeel.core import Rejected, fold, step
from statekeel.host import Commit, Committed, connect, drafts, loader
from statekeel.host.urls import open_store
from statekeel.host.verifying import verify
from statekeel.memory import MemoryStore
from tests.samples import STORES, wait_until

MACHINES = {"notebook": NOTEBOOK, "other": evolve(NOTEBOOK, name="other")}
KEYS = [(machine, stream) for machine in MACHINES for stream in ("a", "A", "a\0🙂")]

keys = st.sampled_from(KEYS + KEYS[:1] * 4)
sides = st.integers(0, 1)
requests = st.tuples(
    keys,
    st.sampled_from([Write(text) for text in ("x", "y", "z", "\0\n", "")] * 3 + [Shut()]),
    st.sampled_from([None, None, None, "1", "2"]),
    st.dictionaries(st.sampled_from("kK"), st.none() | st.binary(max_size=3), max_size=2),
)


class Abort(Exception):
    pass


class Reference:
    def __init__(self, commits=(), attachments=(), answered=()):
        self.answered = defaultdict(dict, {key: {**held} for key, held in dict(answered).items()})
        self.commits = defaultdict(list, {key: [*held] for key, held in dict(commits).items()})
        self.attachments = defaultdict(
            dict, {key: {**held} for key, held in dict(attachments).items()}
        )

    def state(self, key, version=None):
        events = [event for commit in self.commits[key][:version] for event in commit.events]
        return fold(NOTEBOOK, Notebook(), events)

    def execute(self, key, command, command_id, attachments):
        commits, state = self.commits[key], self.state(key)
        for first in commits:
            if command_id and first.command_id == command_id:
                if first.command != command:
                    return Rejected("command_id_reused", "that id was spent on a different command")
                return Committed(state, first.events, first.version, repeated=True)
        if command_id in self.answered[key]:
            first, outcome, version = self.answered[key][command_id]
            if first != command:
                return Rejected("command_id_reused", "that id was spent on a different command")
            return outcome if isinstance(outcome, Rejected) else Committed(state, (), version, True)
        outcome = step(NOTEBOOK, state, command)
        if command_id and not getattr(outcome, "events", ()):
            self.answered[key][command_id] = (command, outcome, len(commits))
        if isinstance(outcome, Rejected):
            return outcome
        if outcome.events:
            commits.append(Commit(len(commits) + 1, command_id, 7, command, outcome.events))
            self.attachments[key] |= attachments
        return Committed(outcome.state, outcome.events, len(commits))


class Stores(RuleBasedStateMachine):
    def __init__(self, urls, seen):
        super().__init__()
        self.urls, self.seen, self.memory, self.reference = urls, seen, MemoryStore(), Reference()
        self.sides = [self.connect(), self.connect()]
        self.positions, self.unfollowed = [""] * len(urls), defaultdict(list)

    def connect(self):
        stores = (
            self.memory if url == "memory:" else open_store(url, create=True) for url in self.urls
        )
        return [connect(store, clock=lambda: 7, cache_size=3) for store in stores]

    def repositories(self, side, key):
        return [db.repository(MACHINES[key[0]]) for db in self.sides[side]]

    def expect(self, request):
        outcome = self.reference.execute(*request)
        if isinstance(outcome, Committed) and outcome.events and not outcome.repeated:
            self.unfollowed[request[0]].append(outcome.version)
            self.seen["long"] += outcome.version > 8
        self.seen[getattr(outcome, "code", None) or ("accepted", "repeated")[outcome.repeated]] += 1
        return outcome

    @rule(side=sides, request=requests)
    def execute(self, side, request):
        key, command, command_id, attachments = request
        expected = self.expect(request)
        for each in self.repositories(side, key):
            assert (
                each.execute(key[1], command, command_id=command_id, attachments=attachments)
                == expected
            )

    @rule(side=sides, batch=st.lists(requests, min_size=2, max_size=12), strict=st.booleans())
    def execute_together(self, side, batch, strict):
        """A strict batch gives up at its first rejection."""

        def work(into):
            outcomes = []
            for (machine, stream), command, command_id, attachments in batch:
                options = {"command_id": command_id, "attachments": attachments}
                outcomes.append(into.execute(MACHINES[machine], stream, command, **options))
                if strict and isinstance(outcomes[-1], Rejected):
                    raise Abort
            return outcomes

        rehearsal = Reference(
            self.reference.commits, self.reference.attachments, self.reference.answered
        )
        if strict and any(isinstance(rehearsal.execute(*each), Rejected) for each in batch):
            self.seen["aborted"] += 1
            for db in self.sides[side]:
                with pytest.raises(Abort):
                    db.atomically(work)
        else:
            expected = [self.expect(request) for request in batch]
            assert [db.atomically(work) for db in self.sides[side]] == [expected] * len(self.urls)

    @rule(side=sides, key=keys)
    def erase(self, side, key):
        existed = bool(self.reference.commits.pop(key, None))
        self.reference.attachments.pop(key, None)
        self.reference.answered.pop(key, None)
        self.unfollowed.pop(key, None)
        self.seen["erased"] += existed
        assert {each.erase(key[1]) for each in self.repositories(side, key)} == {existed}

    @rule(side=sides)
    def reopen(self, side):
        for db in self.sides[side]:
            db.close()
        self.sides[side] = self.connect()

    @rule(side=sides, key=keys, back=st.integers(0, 5))
    def read(self, side, key, back):
        commits, stream = self.reference.commits[key], key[1]
        kept = {k: v for k, v in self.reference.attachments[key].items() if v is not None}
        earlier = max(len(commits) - back, 0)
        for each in self.repositories(side, key):
            assert each.get(stream, version=earlier) == self.reference.state(key, earlier)
            assert each.load(stream) == (self.reference.state(key), len(commits))
            assert list(each.history(stream)) == commits
            assert {k: each.attachment(stream, k) for k in each.attachment_keys(stream)} == kept

    @rule(side=sides, key=keys, phase=st.sampled_from([None, "open", "shut"]))
    def list_streams(self, side, key, phase):
        known = (
            each for each in sorted(KEYS) if each[0] == key[0] and self.reference.commits[each]
        )
        phases = [(each[1], self.reference.state(each).phase) for each in known]
        expected = [pair for pair in phases if phase in (None, pair[1])]
        for each in self.repositories(side, key):
            assert list(each.streams(phase)) == expected

    @rule(side=sides)
    def follow(self, side):
        count = sum(map(len, self.unfollowed.values()))
        for index, db in enumerate(self.sides[side]):
            wait_until(lambda db=db, at=self.positions[index]: len(list(db.follow(at))) >= count)
            versions = defaultdict(list)
            for each in db.follow(self.positions[index]):
                versions[each.machine, each.stream].append(each.record.version)
                self.positions[index] = each.position
            assert versions == self.unfollowed
        self.unfollowed.clear()

    def teardown(self):
        problems = [v for db in self.sides[0] for v in verify(db._store, [NOTEBOOK]) if v.problem]
        for db in self.sides[0] + self.sides[1]:
            db.close()
        assert problems == []


def test_no_store_differs_from_the_reference(new_url, monkeypatch):
    for module in (loader, drafts):  # So that short histories meet snapshots.
        monkeypatch.setattr(module, "SNAPSHOT_EVERY", 2)
    seen = Counter()
    run_state_machine_as_test(
        lambda: Stores([new_url(kind) for kind in STORES], seen),
        settings=settings(max_examples=60, stateful_step_count=40),
    )
    rare = {"repeated", "command_id_reused", "wrong_phase", "aborted", "erased", "long"}
    assert rare <= set(+seen)
