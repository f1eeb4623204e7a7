"""Two hosts on one store, against a plain list of everything that has happened."""

import sys
from collections import Counter, namedtuple
from contextlib import ExitStack

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, precondition, rule, run_state_machine_as_test

from statekeel import check, evidence
from statekeel.drivers.evidence import Memories
from statekeel.host import connect
from statekeel.host.urls import open_store
from statekeel.host.verifying import verify
from statekeel.store import Busy, UnknownOutcome
from tests.evidence.reference import summary, summary_of
from tests.samples import STORES, Clock
from tests.stateful.evidence_incidents import INCIDENTS

WINDOW, HOUR = 300_000, 3_600_000
MEMORIES = [f"mem_{digit * 32}" for digit in "abc"]
SECRET = "xyzzy"

Fact = namedtuple("Fact", "turn kind memory session workspace at_ms")
Call = namedtuple("Call", "verb turn session workspace at_ms uses wrong names")

memories = st.lists(st.sampled_from(MEMORIES), max_size=2)
places = st.sampled_from([("s1", "w"), ("s1", "w"), ("s1", "w"), ("s1", "x"), ("s2", "w")])
skews = st.sampled_from([None, None, None, -1, -WINDOW, WINDOW, 1, 24 * HOUR, -2 * HOUR])
uses = st.dictionaries(st.sampled_from(["seen", "read", "cite", "reuse"]), memories, max_size=2)
faults = st.sampled_from([None] * 6 + ["busy", "in doubt", "detector"])
hosts = st.integers(0, 1)


class Flaky:
    """A store whose next append may fail, before or after it lands. No secret may reach it."""

    def __init__(self, store):
        self.store, self.fault = store, None

    def __getattr__(self, name):
        return getattr(self.store, name)

    def append(self, batch):
        assert SECRET not in repr(batch)
        if self.fault == "busy":
            raise Busy("locked")
        self.store.append(batch)
        if self.fault == "in doubt":
            raise UnknownOutcome("the line went dead")


class Reference:
    def __init__(self, seen):
        self.facts, self.spent, self.seen = [], set(), seen
        self.recorded_ms, self.forgotten = {}, set()

    def of(self, memory):
        return [fact for fact in self.facts if fact.memory == memory]

    def play(self, call, now_ms, deaf):
        """The facts that `call` adds."""
        at_ms, start = now_ms if call.at_ms is None else call.at_ms, len(self.facts)
        place = (call.session, call.workspace)

        def add(kind, memory):
            fact = Fact(call.turn, kind, memory, *place, at_ms)
            if fact[:5] in (each[:5] for each in self.facts):
                return
            if kind in ("read", "cite", "correction"):
                for old in self.facts:
                    age = now_ms - max(old.at_ms, self.recorded_ms[old])
                    self.forgotten |= {old} if old.session == fact.session and age > HOUR else set()
            self.facts.append(fact)
            self.recorded_ms[fact] = now_ms

        for kind in ("seen", "read", "cite", "reuse"):
            for memory in call.uses.get(kind, ()):
                add(kind, memory)
        if call.verb == "record" or deaf or call[:4] in self.spent:
            return self.facts[start:]
        self.spent.add(call[:4])
        here = [f for f in self.facts if f[3:5] == place and f not in self.forgotten]
        window = [f for f in here if at_ms - WINDOW <= f.at_ms <= at_ms]
        used = [f for f in window if f.kind in ("read", "cite")]

        def order(fact):
            return fact.at_ms, self.facts.index(fact)

        known = [name for name in dict.fromkeys(call.names) if self.of(name)]
        if call.verb == "succeed":
            for memory in sorted({fact.memory for fact in used}):
                last = max(order(fact) for fact in used if fact.memory == memory)
                wrongs = (f for f in window if (f.kind, f.memory) == ("correction", memory))
                corrected = any(order(fact) > last for fact in wrongs)
                self.seen["passed over" if corrected else "credited"] += 1
                if not corrected:
                    add("success", memory)
        elif not call.wrong:
            for memory in known:
                self.seen["cited by name"] += 1
                add("cite", memory)
        elif len(set(call.names)) == len(known) == 1:
            self.seen["blamed by name"] += 1
            add("correction", known[0])
        elif used and not call.names:
            latest = max(used, key=order)
            self.seen["at the edge" if at_ms - latest.at_ms == WINDOW else "blamed"] += 1
            self.seen["a tie"] += len({f.memory for f in used if f.at_ms == latest.at_ms}) > 1
            self.seen["a future stamp"] += any(fact.at_ms > at_ms for fact in here)
            add("correction", latest.memory)
        else:
            self.seen["blamed nobody"] += 1
        return self.facts[start:]


class World(RuleBasedStateMachine):
    def __init__(self, url, seen):
        super().__init__()
        self.stack, self.clock, self.seen = ExitStack(), Clock(), seen
        self.clock.ms, self.fault, self.calls = 100 * HOUR, None, []
        self.reference = Reference(seen)
        first = open_store(url, create=True)
        self.stores = [
            Flaky(first),
            Flaky(first if url == "memory:" else open_store(url, create=True)),
        ]
        for store in self.stores:
            self.stack.callback(store.close)
        self.hosts = [self.start(store) for store in self.stores]

    def start(self, store):
        return Memories(connect(store, clock=self.clock), detector=self.detect)

    def detect(self, text):
        if self.fault == "detector":
            raise ValueError(text)
        return evidence.is_correction(text)

    def send(self, call, host, fault):
        self.fault = self.stores[host].fault = fault
        session = self.hosts[host].session(call.session, workspace=call.workspace)
        words = {"cite": "cited", "reuse": "reused"}
        lists = {words.get(kind, kind): ids for kind, ids in call.uses.items()}
        text = f"{'不对' if call.wrong else 'Thanks'}, {SECRET} {' '.join(call.names)}"
        receipt = getattr(session, call.verb)(
            *[text] * (call.verb == "observe"), turn=call.turn, at_ms=call.at_ms, **lists
        )
        self.stores[host].fault = None
        assert SECRET not in repr(receipt)
        assert receipt.recorded or fault in ("busy", "in doubt")
        deaf = fault == "detector" and call.verb == "observe"
        if receipt.recorded or fault == "in doubt":
            expected = [fact[1:] for fact in self.reference.play(call, self.clock.ms, deaf)]
            given = list(map(_fact, receipt.evidence))
            assert given == expected or not receipt.recorded, "the turn gave other evidence"
        self.seen[fault] += not receipt.recorded or deaf
        self.agrees(self.hosts[1 - host])

    def agrees(self, host):
        tallies = host.tallies(MEMORIES)
        for memory in MEMORIES:
            pieces = [(fact.kind, fact.session) for fact in self.reference.of(memory)]
            assert summary_of(tallies[memory]) == summary(pieces)

    def call(self, verb, place, skew, host, fault, uses=None, wrong=False, names=()):
        at_ms = None if skew is None else self.clock.ms + skew
        # Turns are numbered in each place, so that their ids alone don't tell them apart.
        turn = str(sum(each[2:4] == place for each in self.calls))
        self.calls.append(Call(verb, turn, *place, at_ms, uses or {}, wrong, names))
        self.send(self.calls[-1], host, fault)

    @rule(place=places, skew=skews, host=hosts, fault=faults, uses=uses)
    def record(self, **options):
        self.call("record", **options)

    @rule(
        place=places,
        skew=skews,
        host=hosts,
        fault=faults,
        uses=uses,
        wrong=st.booleans(),
        names=memories,
    )
    def observe(self, **options):
        self.call("observe", **options)

    @rule(
        place=places,
        host=hosts,
        cited=memories,
        skew=skews,
        wait=st.sampled_from([0, 1, WINDOW, WINDOW + 1]),
        then=st.booleans(),
    )
    def cite_and_be_corrected(self, place, host, cited, skew, wait, then):
        self.call("record", place, skew, host, None, {"cite": cited})
        self.clock.ms += wait
        self.call("observe", place, None, 1 - host, None, wrong=True)
        if then:
            self.call("succeed", place, None, host, None)

    @rule(place=places, skew=skews, host=hosts, fault=faults)
    def succeed(self, **options):
        self.call("succeed", **options)

    @precondition(lambda self: self.calls)
    @rule(age=st.integers(0, 30), host=hosts)
    def repeat(self, age, host):
        self.seen["repeated"] += 1
        self.send(self.calls[-1 - age % len(self.calls)], host, None)

    @rule(ms=st.sampled_from([1, WINDOW, HOUR + 1, -WINDOW]))
    def time_passes(self, ms):
        self.clock.ms += ms

    @rule(host=hosts)
    def restart(self, host):
        self.hosts[host] = self.start(self.stores[host])

    @rule(host=hosts, shuffler=st.randoms(use_true_random=False))
    def import_what_is_there(self, host, shuffler):
        log = [piece for memory in MEMORIES for piece in self.hosts[host].history(memory)]
        shuffler.shuffle(log)
        assert self.hosts[host].add(log).new == 0
        assert evidence.aggregate(log + log) == self.hosts[host].tallies()

    def teardown(self):
        with self.stack:
            if sys.exception() is None:
                store, machines = self.stores[0], (evidence.MACHINE, evidence.TALLY)
                for memory in MEMORIES:
                    stored = map(_fact, self.hosts[0].history(memory))
                    assert list(stored) == [fact[1:] for fact in self.reference.of(memory)]
                assert not any(each.problem for each in verify(store, machines))
                assert not any(a.name for m in machines for a in check.audit(m, connect(store)))


def _fact(piece):
    return piece.kind, piece.memory, piece.session, piece.workspace, piece.at_ms


def exercise(new_url, kind, **options):
    seen = Counter()
    run_state_machine_as_test(
        lambda: World(new_url(kind), seen), settings=settings(stateful_step_count=30, **options)
    )
    return seen


@pytest.mark.parametrize("kind", STORES)
def test_the_store_agrees_with_the_raw_events(new_url, kind):
    assert set(+exercise(new_url, kind, max_examples=120 if kind == "memory" else 30)) >= {
        *("blamed", "at the edge", "a tie", "a future stamp", "blamed nobody", "blamed by name"),
        *("cited by name", "credited", "passed over", "repeated", "busy", "in doubt", "detector"),
    }


@pytest.mark.parametrize("incident", list(INCIDENTS)[:2])
def test_the_raw_events_catch_what_a_host_s_own_checks_let_through(new_url, monkeypatch, incident):
    monkeypatch.setattr(evidence, "MACHINE", INCIDENTS[incident][0])
    with pytest.raises(AssertionError, match="other evidence"):
        exercise(
            new_url, "memory", max_examples=200, phases=[Phase.generate], report_multiple_bugs=False
        )
