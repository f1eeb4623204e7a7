"""A person who may say anything, against the pure machine and against the driver on each store.

Besides the machine's own invariants, both are compared with a record kept here: what the person
really answered, and which calls the engine really received.
"""

import asyncio
import sys
from collections import Counter
from fractions import Fraction
from functools import partial
from random import Random

import pytest
from attrs import evolve
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from statekeel import check
from statekeel import rectification as r
from statekeel.check.simulation import searching
from statekeel.core import Accepted, Rejected, Trial, Violation
from statekeel.drivers.rectification import Rectifying, engine_handlers
from statekeel.rectification import cards
from statekeel.rectification.invariants.refusals import REFUSALS
from tests.rectification.cases import PLACE, THREE, events, probe, scores, window
from tests.stateful.planting import with_only
from tests.stateful.rectification_incidents import (
    BROKEN_PROMISES,
    FAULTS_IN_VECTORS,
    INCIDENTS,
    OTHER_FAULTS,
)

TIMEOUT_MS, LEASE_MS = 100, 5_100
REPLIES = ["yes", "no"] * 3 + ["unsure", "declined", "unpresentable"]
FATES = ["works"] * 5 + ["repeats", "raises", "nonsense", "hangs", "dies", "dies"]
DOMAINS = [*r.Policy().domains, "other"]
STARTING_OVER = (r.ChangeAnswer, r.WithdrawAnswer, r.ReopenDomain, r.ChangeWindow)


class Person(RuleBasedStateMachine):
    """A subclass gives `state`, `execute` and `engine_goes_on`."""

    def __init__(self, seen):
        super().__init__()
        self.seen, self.version, self.chance = seen, 1, Random(0)
        self.answers, self.scored_window, self.refreshes, self.declined = [], None, set(), set()

    def send(self, command):
        before = self.state
        if isinstance(outcome := self.execute(command), Rejected):
            return outcome
        if isinstance(command, r.Answer) and before.focus.probe:
            self.answers.append((before.focus.probe, command.choice))
        if isinstance(command, r.DeclineDomain):
            self.declined.add(command.domain)
        if isinstance(command, r.ReopenDomain):
            self.declined.discard(command.domain)
        if isinstance(command, r.ChangeAnswer | r.WithdrawAnswer):
            key, new = command.semantic_key, getattr(command, "choice", None)
            revised = ((p, new if p.semantic_key == key else old) for p, old in self.answers)
            self.answers = [(asked, choice) for asked, choice in revised if choice]
        if isinstance(command, STARTING_OVER) and before != self.state:
            self.refreshes.clear()
        return outcome

    def likelihoods(self):
        """Bayes, by the book, and 0 for a minute that has fallen too far behind."""
        odds = [Fraction(1)] * self.scored_window.minutes
        for asked, choice in self.answers:
            if choice in ("yes", "no"):
                right = [(expected == "1") == (choice == "yes") for expected in asked.yes]
                odds = [p * Fraction(4 if ok else 1, 5) for p, ok in zip(odds, right, strict=True)]
                odds = [p if p * 4**self.gap > max(odds) else 0 for p in odds]
        return odds

    def engine(self, request, work, fate):
        """Every call that the engine receives is checked here."""
        size, chance = request.window.minutes, self.chance
        assert all(event.when and event.domain != "health" for event in request.events)
        if work == "refreshing":
            self.note_scoring()
            key = (request.window, self.state.inference_state.candidate_set_id, len(self.answers))
            assert key not in self.refreshes, "the engine was asked for one refresh twice"
            assert request.minutes == tuple(m for m, p in enumerate(self.likelihoods()) if p)
            self.refreshes.add(key)
            self.seen["narrowed refresh"] += len(request.minutes) < size
        self.seen[f"{work} {fate}"] += 1
        if fate == "raises":
            return OSError("It broke.")
        if fate == "nonsense":
            return scores(size=size + 1) if work == "scoring" else [probe("a", {0}, size + 1)]
        keys = request.answered_keys if fate == "repeats" else chance.sample("abcdefghijkl", 3)
        cuts = {key: range(chance.choice([1, size // 2, size // 2, size])) for key in keys}
        probes = [probe(key, yes, size, chance.choice(DOMAINS)) for key, yes in cuts.items()]
        probes.append(probe("frameless", {0}, size, frame=None))
        priors = [chance.randint(10, 40) for _ in range(size)]
        return scores(probes, size, str(self.version), priors) if work == "scoring" else probes

    def note_scoring(self):
        if (inference := self.state.inference_state) and inference.window != self.scored_window:
            self.answers, self.scored_window = [], inference.window

    def reply(self, reply):
        focus = self.state.focus
        if reply == "unpresentable":
            return self.send(r.CannotPresent(focus.id))
        if reply != "yes" or focus.probe:
            return self.send(r.Answer(focus.id, reply))
        if focus.collect_kind == "anchor":
            return self.send(r.GiveDate(focus.id, r.Interval(2015, 6)))
        if focus.domain == "occupation":
            return self.send(r.GiveOccupation(focus.id, "Teacher"))
        return self.send(r.AddEvidence(events(focus.domain) if focus.domain else THREE, focus.id))

    def one_move(self, reply, fate):
        if self.state.phase == "asking":
            assert not isinstance(self.reply(reply), Rejected)
        elif self.state.work:
            self.engine_goes_on(fate)
        self.the_case_agrees_with_the_record()

    @initialize(
        size=st.sampled_from([6, 1, 2, 3, 9]),
        seed=st.integers(0, 9_999),
        early=st.sampled_from([False, False, True]),
    )
    def opens(self, size, seed, early):
        self.chance, self.gap = Random(seed), 1 if seed % 2 else 3
        self.send(
            r.Open(window(size), PLACE, None, r.Policy(max_failures=2, elimination_gap=self.gap))
        )
        if not early:
            self.reply("yes")
            self.the_case_goes_on(12)

    @rule(moves=st.sampled_from([8, 1, 2, 4, 16]))
    def the_case_goes_on(self, moves):
        for _ in range(moves):
            if self.state.engine_unavailable and self.chance.random() < 0.7:
                self.send(r.Retry())
            self.one_move(self.chance.choice(REPLIES), self.chance.choice(FATES))

    @rule(domain=st.sampled_from(DOMAINS), dated=st.booleans(), stops=st.booleans())
    def volunteers(self, domain, dated, stops):
        self.send(r.AddEvidence(events(domain) if dated else (r.LifeEvent(domain),)))
        if stops:
            self.send(r.Stop())

    @rule(
        command=st.sampled_from([r.Stop(), r.Continue(), r.Retry(), r.Resume(), r.Rescore()])
        | st.builds(r.WithdrawEvidence, st.integers(1, 4))
        | st.builds(r.CorrectEvidence, st.integers(1, 4), st.just(events("family")[0]))
        | st.builds(r.DeclineDomain, st.sampled_from(DOMAINS))
        | st.sampled_from([r.ChangeOccupation("Nurse"), r.WithdrawOccupation()])
        | st.builds(r.ChangeWindow, st.sampled_from([window(4), window(6)])),
        paused=st.booleans(),
    )
    def interrupts(self, command, paused):
        for each in [r.Pause(), command, r.Resume()] if paused else [command]:
            self.send(each)

    @precondition(lambda self: self.state.answers)
    @rule(which=st.integers(0, 9), choice=st.sampled_from(["yes", "no", "unsure", None]))
    def revises_an_answer(self, which, choice):
        key, left = self.answers[which % len(self.answers)][0].semantic_key, self.likelihoods()
        self.send(r.ChangeAnswer(key, choice) if choice else r.WithdrawAnswer(key))
        pairs = zip(left, self.likelihoods(), strict=True)
        self.seen["minute restored"] += any(now and not was for was, now in pairs)

    @precondition(lambda self: self.state.closed_topics)
    @rule(which=st.integers(0, 9))
    def reopens(self, which):
        state = self.state
        options = [
            *map(r.ReopenDomain, state.declined_domains),
            *(r.ReopenTopic(closed.topic) for closed in state.closed_topics),
        ]
        assert not isinstance(self.send(options[which % len(options)]), Rejected)

    @rule()
    def the_engine_is_upgraded(self):
        self.version += 1
        self.send(r.Rescore())

    @rule(age=st.integers(1, 3))
    def answers_late(self, age):
        assert isinstance(self.send(r.Answer(self.state.focus.id - age, "no")), Rejected)

    @precondition(lambda self: self.state.transition)
    @rule(minute=st.integers(0, 8), age=st.sampled_from([0, 0, 0, 1]), stops=st.booleans())
    def adopts(self, minute, age, stops):
        if stops:
            self.send(r.Stop())
        shown, latest = r.view(self.state), self.state.transition
        outcome = self.send(r.Adopt(minute, latest.revision - age, latest.candidate_set_id))
        odds = dict(enumerate(self.likelihoods()))
        if age:
            assert outcome.code == "candidate_state_inconsistent"
        elif isinstance(shown, r.Delivery) and not shown.refusal and odds.get(minute):
            assert self.state.adoption.time == self.scored_window.time_of(minute)
            self.seen["adopted after answers"] += bool(self.answers)
        else:
            assert isinstance(outcome, Rejected)

    @invariant()
    def the_case_agrees_with_the_record(self):
        self.note_scoring()
        shown, inference = r.view(self.state), self.state.inference_state
        self.seen[shown.kind] += 1
        if isinstance(shown, r.Question):
            assert shown.focus.domain not in self.declined
            answered = {asked.semantic_key for asked, _ in self.answers}
            assert not shown.focus.probe or shown.focus.probe.semantic_key not in answered
            self.seen[str(shown.focus.collect_kind).partition(":")[0]] += 1
        if isinstance(shown, r.Delivery):
            pairs = zip(inference.candidates, self.likelihoods(), strict=True)
            weights = [each.prior * odds for each, odds in pairs]
            offered = [m for card in shown.cards for m in range(card.first, card.last + 1)]
            assert offered == [m for m, weight in enumerate(weights) if weight]
            for card in shown.cards:
                exact = 100 * sum(weights[card.first : card.last + 1]) / sum(weights)
                assert abs(card.share - exact) < 1

    def teardown(self):
        """With no Stop and no new probe, answers and engine outcomes alone must end the case."""
        if sys.exception() is None and self.state.birth:
            moves = 0
            while r.view(self.state).kind not in ("card", "engine_unavailable"):
                self.one_move("no", "repeats")
                assert (moves := moves + 1) < 100
            if self.state.delivered:
                self.adopts(r.view(self.state).cards[-1].minute, 0, False)


class Pure(Person):
    def __init__(self, seen, machine):
        super().__init__(seen)
        self.trial = Trial.of(machine)

    @property
    def state(self):
        return self.trial.state

    def execute(self, command):
        self.trial, outcome = self.trial.step(command)
        return outcome

    def engine_goes_on(self, fate):
        assert isinstance(self.send(r.Claim("worker", LEASE_MS, 0)), Accepted)
        token, work = self.state.attempts, self.state.work
        answer = self.engine(r.request(self.state), work, fate)
        if fate == "dies":
            self.send(r.Expire(token, LEASE_MS))
        elif fate in ("raises", "hangs"):
            self.send(r.Fail(token, "error", "It broke.", 1))
        elif work == "scoring":
            self.send(r.ReportScores(token, answer, 1))
        else:
            self.send(r.ReportProbes(token, tuple(answer), 1))


class Driven(Person):
    """The same person in a simulation, where rival requests, sweeps and workers meet faults."""

    def __init__(self, seen, world):
        super().__init__(seen)
        self.world, self.fate, self.tokens, self.is_patient = world, "works", [], False
        self.cases = Rectifying(world.db, self)
        self.handlers = {
            kind: partial(self.handle, each) for kind, each in engine_handlers(self).items()
        }

    @property
    def state(self):
        return self.cases.state("case")

    def execute(self, command):
        return self.cases.send("case", command, wait=False)

    def handle(self, handler, asked, attempt):
        token = int(attempt.key.split("-")[1])
        assert token not in self.tokens, "one claim made two calls"
        self.tokens.append(token)
        if not (self.state.attempt and self.state.attempts == token):
            raise OSError("The case has moved on, so the record has nothing to say of this call.")
        return handler(asked, attempt)

    def score(self, request):
        return self.later(self.engine(request, "scoring", self.fate), self.fate)

    def refresh(self, request):
        return self.later(self.engine(request, "refreshing", self.fate), self.fate)

    async def later(self, answer, fate):
        await asyncio.sleep(9 if fate == "hangs" else 0.01)
        if isinstance(answer, Exception):
            raise answer
        return answer

    def engine_goes_on(self, fate):
        self.fate, sweeps = fate, self.chance.random() < 0.5

        def main(db):
            cases = Rectifying(db, self, timeout_ms=TIMEOUT_MS)
            cases._handlers = self.handlers
            return cases.sweep() if sweeps else cases.advance("case")

        process = self.world.start_process(main)
        if self.is_patient or self.chance.random() < 0.7:
            process.wait()
            self.world.wait_until(lambda: not self.state.attempt, ms=LEASE_MS)
        else:
            self.world.sleep_up_to(ms=LEASE_MS)

    def acts(self):
        """One of the rules, as Hypothesis would pick it."""
        pick, state = self.chance.choice, self.state
        either = partial(pick, [False, True])
        commands = [r.Stop(), r.Continue(), r.Retry(), r.Rescore(), r.ChangeWindow(window(4))]
        commands += [r.WithdrawEvidence(pick([1, 2, 3])), r.DeclineDomain(pick(DOMAINS))]
        rules = [
            *[lambda: self.the_case_goes_on(pick([1, 2, 4, 8]))] * 3,
            lambda: self.volunteers(pick(DOMAINS), either(), either()),
            lambda: self.interrupts(pick(commands), either()),
            lambda: state.answers and self.revises_an_answer(pick([0, 1]), pick(["no", None])),
            lambda: state.closed_topics and self.reopens(pick([0, 1, 2])),
            lambda: state.transition and self.adopts(pick(range(9)), pick([0, 0, 1]), either()),
            self.the_engine_is_upgraded,
        ]
        pick(rules)()
        self.the_case_agrees_with_the_record()


def one_case(world, seen):
    person = Driven(seen, world)
    if world.choose([False, False, True]):
        world.start_workers([r.MACHINE], person.handlers, count=1, lease_ms=TIMEOUT_MS)
    size, seed = world.choose([6, 1, 3, 9]), world.choose(range(10_000))
    person.opens(size, seed, early=world.choose([False, False, True]))
    for _ in range(world.choose([2, 6])):
        person.acts()
    person.is_patient = True
    person.teardown()
    world.settle()
    assert [each.name for each in check.audit(r.MACHINE, world.db)] == [None]
    assert max(person.tokens, default=0) <= person.state.attempts, "a call had no claim"
    for commit in world.db.repository(r.MACHINE).history("case"):
        for event in commit.events:
            if failure := getattr(event, "failure", None):
                seen[f"{type(event).__name__} {failure.kind}"] += 1


def simulated(tmp_path, **options):
    seen = Counter()
    report = check.simulate(partial(one_case, seen=seen), save=tmp_path / "failure.json", **options)
    return {*+seen, *report.faults}


REACHED = {
    *("generic", "invite", "anchor", "targeted", "card", "collect_waiting", "engine_unavailable"),
    *("narrowed refresh", "adopted after answers", "refreshing repeats", "scoring nonsense"),
    "minute restored",
}


def exercise(make, **options):
    seen = Counter()
    run_state_machine_as_test(
        lambda: make(seen), settings=settings(stateful_step_count=15, **options)
    )
    return set(+seen)


def test_the_pure_machine_keeps_every_invariant_and_agrees_with_the_record():
    assert exercise(lambda seen: Pure(seen, r.MACHINE), max_examples=150) >= REACHED


def test_so_does_the_driver_through_kills_and_rival_workers(url, tmp_path):
    seen = simulated(tmp_path, runs=60 if url == "memory:" else 8, store=url)
    kinds = ("error", "timeout", "invalid_output", "lease_lost")
    failures = {f"{event} {kind}" for event in ("ScoringFailed", "RefreshEnded") for kind in kinds}
    assert seen >= {"crash", "narrowed refresh", "adopted after answers"}
    assert url != "memory:" or seen >= REACHED | failures


ONLY_FIND = {"max_examples": 1_000, "phases": [Phase.generate], "report_multiple_bugs": False}


@pytest.mark.parametrize("incident", INCIDENTS)
def test_a_planted_incident_is_caught_under_the_default_policy(incident):
    machine, catcher = INCIDENTS[incident]
    with pytest.raises((Violation, AssertionError), match=f"{catcher}|refresh twice"):
        exercise(lambda seen: Pure(seen, with_only(machine, catcher)), **ONLY_FIND)


def test_the_record_of_calls_catches_a_refresh_that_is_made_again(tmp_path, monkeypatch):
    # The simulator would catch it by an invariant, so those go, and only the record can tell.
    machine, _ = INCIDENTS["7: an empty refresh isn't recorded, and is made again"]
    monkeypatch.setattr(r, "MACHINE", evolve(machine, invariants=()))
    monkeypatch.setattr(searching, "_SHRINKING_STEPS", -1)
    with pytest.raises(AssertionError, match="one refresh twice"):
        simulated(tmp_path)


@pytest.mark.parametrize("fault", [*INCIDENTS, *OTHER_FAULTS])
def test_the_search_catches_a_planted_fault(fault):
    machine, catcher = (INCIDENTS | OTHER_FAULTS)[fault]
    assert check.explore(with_only(machine, catcher)).failure.name == catcher


@pytest.mark.slow
@pytest.mark.parametrize("promise", BROKEN_PROMISES)
def test_the_search_catches_a_broken_promise(promise):
    assert check.explore(with_only(BROKEN_PROMISES[promise], promise)).failure.name == promise


QUERY_FAULTS = {
    "cards_are_rounded_fairly": (cards, "_suggestion", lambda _, span: span.last),
    "cards_are_stretches": (cards, "runs", lambda i, _: [r.Span(m, m) for m in i.survivors()]),
    "engine_hears_each_event_once": (
        r.State,
        "dated_events",
        lambda state: [event for event in state.evidence if event and event.when],
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("promise", QUERY_FAULTS)
def test_the_search_catches_a_faulty_query(promise, monkeypatch):
    monkeypatch.setattr(*QUERY_FAULTS[promise])
    assert check.explore(with_only(r.MACHINE, promise)).failure.name == promise


def test_every_invariant_catches_some_planted_fault():
    catchers = {catcher for _, catcher in (INCIDENTS | OTHER_FAULTS).values()}
    catchers |= {*BROKEN_PROMISES, *QUERY_FAULTS, *dict(FAULTS_IN_VECTORS)}
    # The search shows that each rule of refusal applies, and then a wrong outcome must break it.
    assert catchers >= {rule.name for rule in r.MACHINE.invariants if rule not in REFUSALS}


def test_the_search_is_complete_and_no_bound_hides_a_dead_end():
    report = check.explore(r.MACHINE)
    assert (report.ok, report.at_bound) == (True, 1)  # The one is the default policy's opening.
    assert not report.unproved
    assert not [each for each in report.untested if "never applied" in each]
    assert report.rows == {(p, row.command.__name__) for row in r.MACHINE.table for p in row.phases}
