"""Rules about rejections, what a property may answer, and how goals are declared."""

import pytest
from attrs import evolve

from approval import MACHINE, Approve, Draft, Drafted, Reply, Send
from statekeel import core
from statekeel.core import DefinitionError, Trial, Violation, step


def trying(command, *rules):
    return Trial.of(evolve(MACHINE, invariants=rules)).step(command)[1]


def named(name, declare, answer=True):
    return evolve(declare(lambda *arguments: answer), name=name)


def test_a_rule_can_be_for_several_classes_of_command():
    assert trying(Draft("a"), named("others", core.must_reject("No.", on=Send | Approve))).events
    with pytest.raises(Violation, match="broke both"):
        trying(Draft("a"), named("both", core.must_reject("No.", on=Send | Draft)))
    with pytest.raises(core.DefinitionError, match="Drafted, which is not a command"):
        trying(Send(), named("event", core.must_reject("No.", on=Send | Drafted)))


@pytest.mark.parametrize("command", [Draft(""), Send()])
def test_a_command_that_must_be_accepted_is_not_rejected_by_its_decider_or_the_table(command):
    always = named("always", core.must_accept("Yes."))
    assert trying(Draft("a"), always).events == (Drafted("a"),)
    assert trying(command, named("never", core.must_accept("Yes."), False)).code
    assert trying(command, named("other", core.must_accept("Yes.", on=Approve))).code
    with pytest.raises(Violation, match="broke always"):
        trying(command, named("fine", core.must_reject("No.")), always)


def test_a_command_that_must_be_rejected_is_not_accepted():
    assert trying(Draft("a"), named("never", core.must_reject("No."), False)).events
    with pytest.raises(Violation, match="Draft broke always"):
        trying(Draft("a"), named("always", core.must_reject("No.")))


def test_a_rejection_has_the_code_of_some_rule_that_applies():
    right, wrong = (named(c, core.must_reject("No.", code=c)) for c in ("empty_text", "too_long"))
    for rules in ([right], [right, wrong], [wrong, right], [wrong, evolve(right, code=None)]):
        assert trying(Draft(""), *rules).code == "empty_text"
    assert trying(Send(), wrong).code == "wrong_phase"
    with pytest.raises(Violation, match="The code must be too_long"):
        trying(Draft(""), wrong, evolve(right, applies=lambda state, command: False))


@pytest.mark.parametrize("answer", [iter([False]), (False, "why"), [True, False], lambda: False])
@pytest.mark.parametrize("declare", [core.invariant, core.step_invariant])
def test_an_answer_that_could_never_be_false_is_refused_even_in_production(declare, answer):
    machine = evolve(MACHINE, invariants=[named("rule", declare("Yes."), answer)])
    with pytest.raises(DefinitionError, match="rule must return True or False, not a"):
        step(machine, Reply(), Draft("a"))


@pytest.mark.parametrize("answer", ["overdrawn", 1, ("legal",)])
@pytest.mark.parametrize("declare", [core.invariant, core.step_invariant])
def test_any_other_truthy_answer_is_refused_only_under_test(declare, answer):
    rule = named("rule", declare("Yes."), answer)
    assert step(evolve(MACHINE, invariants=[rule]), Reply(), Draft("a")).events
    with pytest.raises(DefinitionError, match="rule must return True or False"):
        trying(Draft("a"), rule)


def test_a_falsy_answer_is_a_violation():
    with pytest.raises(Violation):
        trying(Draft("a"), named("rule", core.step_invariant("Yes."), None))


def test_fairness_covers_its_own_commands():
    weak = core.weakly_fair(Approve, Send, unless=lambda state, command: command == Approve("x"))
    commands = (Approve("a"), Send(), Approve("x"), Draft("a"))
    assert [weak.covers(Reply(), each) for each in commands] == [True, True, False, False]
    assert (weak.strong, core.strongly_fair(Send).strong) == (False, True)


def test_a_property_cannot_be_tied_to_what_is_not_a_command():
    goal = named("ends", core.eventually("It ends.", fair=[core.weakly_fair(Drafted)]))
    rule = named("rule", core.must_reject("No.", on=Drafted))
    for part in ({"goals": [goal]}, {"invariants": [rule]}):
        with pytest.raises(DefinitionError, match="names Drafted, which is not a command"):
            evolve(MACHINE, **part)
