"""The pure machine, under workers that edit, fail, stall and report late."""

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

from statekeel import grade
from statekeel.core import Accepted, Trial, Violation, fold
from statekeel.grade.invariants import INVARIANTS
from statekeel.store import Codec
from tests.samples import GOOD, INVALID, POOR, THREE, TWO, A, B
from tests.stateful.grade_incidents import INCIDENTS, OTHER_FAULTS

LEASE_MS = 10
CODEC = Codec(grade.MACHINE)

endings = st.sampled_from([GOOD, GOOD, POOR, INVALID, "error", "rate_limited", "edited"])


class Document(RuleBasedStateMachine):
    def __init__(self, machine, witnessed):
        super().__init__()
        self.trial, self.witnessed = Trial.of(machine), witnessed
        self.now, self.tokens, self.events = 100, [], []

    @property
    def state(self):
        return self.trial.state

    def send(self, command):
        before = self.state
        self.trial, outcome = self.trial.step(command)
        assert CODEC.command.decode(CODEC.command.encode(command)) == command
        if isinstance(outcome, Accepted):
            self.events += CODEC.events.decode(CODEC.events.encode(outcome.events))
            witnesses = self.trial.machine.witnesses
            self.witnessed |= {w.name for w in witnesses if w.happens(before, command, outcome)}
        return outcome

    @initialize(cap=st.integers(1, 3))
    def open(self, cap):
        self.send(grade.SetCap(cap))
        self.send(grade.Begin(A, THREE))

    @rule(
        source=st.sampled_from([A, B]),
        pipeline=st.sampled_from([THREE, TWO]),
        regrade=st.sampled_from([None, None, "first", "second"]),
    )
    def begin(self, source, pipeline, regrade):
        self.send(grade.Begin(source, pipeline, regrade))

    @rule()
    def claim(self):
        outcome = self.send(
            grade.Claim(self.state.round.number, "run", self.now, LEASE_MS, self.now)
        )
        if isinstance(outcome, Accepted):
            assert outcome.state.lease.token not in self.tokens
            self.tokens.append(outcome.state.lease.token)

    @precondition(lambda self: self.tokens)
    @rule(ending=endings, age=st.integers(1, 2))
    def finish(self, ending, age):
        token, source = self.tokens[-age:][0], self.state.round.source
        if ending == "error":
            self.send(grade.Fail(token, source, "error", "It broke.", self.now))
        elif ending == "rate_limited":
            self.send(grade.Release(token, "rate_limited"))
        elif ending == "edited":
            self.send(grade.Report(token, grade.Source("edited"), GOOD, self.now))
        else:
            self.send(grade.Report(token, source, ending, self.now))

    @rule(script=st.lists(endings, min_size=1, max_size=4))
    def attempts(self, script):
        for ending in script:
            self.claim()
            if self.tokens:
                self.finish(ending, 1)

    @rule(ms=st.sampled_from([1, LEASE_MS - 1, LEASE_MS]))
    def time_passes(self, ms):
        self.now += ms

    @rule()
    def renew(self):
        self.send(grade.Renew(self.state.attempts, LEASE_MS, self.now))

    @rule(run_id=st.sampled_from(["run", "rival"]))
    def take_over(self, run_id):
        self.send(grade.Expire(self.state.attempts, run_id, self.now))
        self.claim()

    @rule(data=st.data())
    def whatever_the_model_suggests(self, data):
        commands = list(self.trial.machine.model.commands(self.state))
        self.send(data.draw(st.sampled_from(commands)))

    @rule(command=st.just(grade.Reset()) | st.builds(grade.SetCap, st.integers(0, 4)))
    def intervene(self, command):
        self.send(command)

    @invariant()
    def stored_events_give_the_same_state(self):
        assert fold(self.trial.machine, self.trial.machine.initial, self.events) == self.state
        assert CODEC.state.decode(CODEC.state.encode(self.state)) == self.state


def exercise(machine, **options):
    witnessed = set()
    run_state_machine_as_test(
        lambda: Document(machine, witnessed), settings=settings(stateful_step_count=30, **options)
    )
    return witnessed


def test_every_invariant_holds_and_every_witness_is_reached():
    witnessed = exercise(grade.MACHINE, max_examples=200)
    assert witnessed == {witness.name for witness in grade.MACHINE.witnesses}


@pytest.mark.parametrize("fault", [*INCIDENTS, *OTHER_FAULTS])
def test_a_planted_fault_is_caught(fault):
    machine, catcher = (INCIDENTS | OTHER_FAULTS)[fault]
    machine = evolve(machine, invariants=INVARIANTS)
    with pytest.raises(Violation) as caught:
        exercise(machine, max_examples=1000, phases=[Phase.generate], report_multiple_bugs=False)
    assert caught.value.name == catcher


def test_every_invariant_catches_some_planted_fault():
    # `make mutants` does the same for the promises.
    catchers = {catcher for _, catcher in (INCIDENTS | OTHER_FAULTS).values()}
    assert catchers == {rule.name for rule in INVARIANTS}
