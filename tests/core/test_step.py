import pickle

import pytest
from attrs import evolve

from approval import MACHINE, Approve, Approved, Draft, Drafted, Reply, Send
from statekeel import core
from statekeel.core import Accepted, Lease, Rejected, Trial, Violation, on, step

IN_REVIEW = Reply("in_review", "hello", ("legal",))


def with_drafted(reduce):
    return evolve(MACHINE, reducers=[on(Drafted, reduce), *MACHINE.reducers[1:]])


def test_an_accepted_command_gives_its_events_and_the_next_state():
    assert step(MACHINE, IN_REVIEW, Approve("support")) == Accepted(
        Reply("approved", "hello", ("legal", "support")), (Approved("support"),)
    )


def test_a_pair_outside_the_table_is_rejected():
    assert step(MACHINE, IN_REVIEW, Send()) == Rejected(
        "wrong_phase", "Send is not allowed in phase in_review"
    )


def test_a_no_op_may_stay_in_a_phase_that_its_row_does_not_name():
    approved = Reply("approved", "hello", ("legal", "support"))
    assert step(MACHINE, approved, Draft("hello")) == Accepted(approved, ())


def test_landing_in_an_undeclared_phase_is_a_violation_that_carries_the_step():
    with pytest.raises(Violation, match="No row leads from in_review to sent") as caught:
        step(with_drafted(lambda state, event: Reply("sent")), IN_REVIEW, Draft("private"))
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.state, error.command) == (IN_REVIEW, Draft("private"))
    assert error.events == (Drafted("private"),)
    assert "private" not in str(error)


@pytest.mark.parametrize("costly", [False, True])
@pytest.mark.parametrize("of_step", [False, True])
def test_step_checks_cheap_invariants_and_a_trial_checks_all(costly, of_step):
    def is_short(*arguments):
        return len(arguments[-1].state.text if of_step else arguments[0].text) < 3

    declare = core.step_invariant if of_step else core.invariant
    machine = evolve(MACHINE, invariants=[declare("Text is short.", costly=costly)(is_short)])
    with pytest.raises(Violation, match=r"Draft broke is_short: Text is short\."):
        Trial.of(machine).step(Draft("long"))
    if costly:
        assert step(machine, Reply(), Draft("long")).state.text == "long"
    else:
        with pytest.raises(Violation):
            step(machine, Reply(), Draft("long"))


@pytest.mark.parametrize("costly", [False, True])
def test_a_step_invariant_sees_only_its_own_command(costly):
    never = core.step_invariant("Never.", on=Approve, costly=costly)(lambda *step: False)
    trial, _ = Trial.of(evolve(MACHINE, invariants=[never])).step(Draft("hello"))
    with pytest.raises(Violation):
        trial.step(Approve("legal"))


def test_a_history_invariant_catches_what_the_state_has_forgotten():
    trial = Trial.of(with_drafted(lambda s, e: evolve(s, phase="in_review", text=e.text)))
    for command in (Draft("yes"), Approve("legal"), Draft("no"), Approve("support")):
        trial, _ = trial.step(command)
    with pytest.raises(Violation, match="sent_text_was_approved"):
        trial.step(Send())


@pytest.mark.parametrize(
    ("decision", "complaint"),
    [(Drafted("a"), "Drafted, not a list"), (None, "NoneType, not a"), ([Send()], "not an event")],
)
def test_a_deciding_function_that_returns_the_wrong_thing_is_named(decision, complaint):
    first = evolve(MACHINE.table[0], decide=lambda state, command: decision)
    with pytest.raises(core.DefinitionError, match=f"deciding Draft gave .*{complaint}"):
        step(evolve(MACHINE, table=[first, *MACHINE.table[1:]]), Reply(), Draft("a"))


def test_a_reducer_that_returns_no_state_is_named():
    with pytest.raises(core.DefinitionError, match="a reducer returned NoneType"):
        step(with_drafted(lambda state, event: None), Reply(), Draft("a"))


def test_a_rejection_code_is_snake_case():
    with pytest.raises(ValueError, match="snake_case"):
        Rejected("Too late", "too_late")


def test_a_lease_holds_until_just_before_it_expires():
    lease = Lease.grant("me", 7, at_ms=100, lease_ms=10)
    assert lease.refusal(7, 109) is None
    assert lease.refusal(7, 110).code == "lease_expired"
    assert lease.refusal(6, 109).code == "stale_token"
    assert lease.renew(7, 109, 10) == Lease("me", 7, 119)
    assert lease.renew(7, 50, 10) == lease
    assert lease.renew(7, 110, 10).code == "lease_expired"
    assert lease.renew(7, 109, 0).code == "invalid_lease"
    assert Lease.grant("me", 1, 2**53 - 2, 10).expires_ms == 2**53 - 1
