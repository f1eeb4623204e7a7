"""Goals, fairness and canonical forms, against published results and a brute-force oracle."""

from itertools import combinations
from random import Random
from typing import Literal

import pytest
from attrs import evolve, frozen

from statekeel import check, core
from statekeel.check.search.cycles import Duty, Move, fair_cycle
from statekeel.check.traces import save
from statekeel.core import Bound, Model, strongly_fair, weakly_fair
from tests.check import protocols as p
from tests.check.protocols import alternating_bit, command, of_actions, two_phase_commit

PUBLISHED = [
    *(weakly_fair(p.Resend), weakly_fair(p.SendAck)),
    *(strongly_fair(p.Receive), strongly_fair(p.ReceiveAck)),
]


@pytest.mark.parametrize(
    ("size", "symmetric", "states"), [(3, False, 288), (5, False, 8_832), (5, True, 314)]
)
def test_two_phase_commit_has_its_published_number_of_states(size, symmetric, states):
    report = check.explore(two_phase_commit(size, symmetric=symmetric))
    assert (report.ok, report.states) == (True, states)


def test_a_counterexample_under_symmetry_is_a_real_trace_and_a_shortest_one(tmp_path):
    hasty, plain = (two_phase_commit(3, symmetric=each, may_commit=any) for each in (True, False))
    failure = check.explore(hasty).failure
    assert len(failure.commands) == len(check.explore(plain).failure.commands) == 5
    with pytest.raises(check.Failure, match="consistent"):
        check.replay(plain, save(hasty, failure.commands, failure.name, str(tmp_path / "t")))


def test_the_alternating_bit_protocol_holds_under_its_published_fairness():
    report = check.explore(alternating_bit(PUBLISHED))
    assert (report.ok, report.unproved) == (True, {})


@pytest.mark.parametrize(
    ("fair", "cause"),
    [
        ([], "may stop there"),
        *((PUBLISHED[:at] + PUBLISHED[at + 1 :], "") for at in range(4)),
        ([*PUBLISHED[:2], weakly_fair(p.Receive), PUBLISHED[3]], "round for ever"),
        ([*PUBLISHED[:3], weakly_fair(p.ReceiveAck)], "round for ever"),
    ],
)
def test_it_fails_with_any_less_and_the_trace_fails_until_the_fairness_is_back(
    fair, cause, tmp_path
):
    machine = alternating_bit(fair)
    failure = check.explore(machine).failure
    assert failure.name.endswith(("is_received", "is_acknowledged"))
    assert cause in failure.statement
    path = save(machine, failure.commands, failure.name, str(tmp_path / "trace"))
    with pytest.raises(check.Failure, match=failure.name):
        check.replay(machine, path)
    assert check.replay(alternating_bit(PUBLISHED), path) == len(failure.commands)


def is_fair(moves, states, taken):
    done = {duty for move in taken for duty in move.duties}
    possible = [{duty for move in moves[state] for duty in move.duties} - done for state in states]
    return not set.intersection(*possible) and not any(d.is_strong for d in set.union(*possible))


def has_fair_cycle(moves):
    for states in (each for size in range(len(moves)) for each in combinations(moves, size + 1)):
        reach = {n: {move.target for move in moves[n]} & {*states} for n in states}
        for _ in states:
            reach = {n: onward.union(*map(reach.get, onward)) for n, onward in reach.items()}
        taken = [move for n in states for move in moves[n] if move.target in states]
        if all(onward == {*states} for onward in reach.values()) and is_fair(moves, states, taken):
            return True
    return False


def test_a_fair_cycle_is_found_just_when_brute_force_finds_one():
    chance, found = Random(0), 0
    duties = [Duty(name, name > 1) for name in range(4)]
    for _ in range(1_000):
        moves = {
            state: [
                Move(
                    chance.randrange(7),
                    frozenset(chance.sample(duties, chance.randrange(2))),
                    state,
                )
                for _ in range(chance.randint(1, 4))
            ]
            for state in range(5)
        }
        cycle = fair_cycle(moves)
        assert bool(cycle) == has_fair_cycle(moves)
        if cycle:
            found, (home, tour) = found + 1, cycle
            assert [move.command for move in tour] + [home] == [home] + [m.target for m in tour]
            assert is_fair(moves, [move.target for move in tour], tour)
    assert 100 < found < 900


@frozen
class Job:
    phase: Literal["on"] = "on"
    status: Literal["waiting", "running", "done", "stuck"] = "waiting"
    token: int = 0
    failures: int = 0


Start, Pass, Fail = command("Start"), command("Pass", token=int), command("Fail", token=int)


@core.goal("The job ends.", by=[Start, Pass, Fail])
def ends(job):
    return job.status == "done"


def retrying(after_failure, goals=(ends,), invariants=(), **model):
    def is_current(job, command):
        return job.status == "running" and command.token == job.token

    actions = {
        Start: lambda s, c: (
            s.status == "waiting" and evolve(s, status="running", token=s.token + 1)
        ),
        Pass: lambda s, c: is_current(s, c) and evolve(s, status="done"),
        Fail: lambda s, c: is_current(s, c) and evolve(s, **after_failure(s)),
    }
    model = Model(lambda s: [Start(), Pass(s.token), Fail(s.token), Fail(s.token - 1)], **model)
    return of_actions("job", Job(), actions, model, goals=goals, invariants=invariants)


def for_ever(job):
    return {"status": "waiting"}


def counting(limit, last):
    return lambda s: {
        "status": last if s.failures == limit else "waiting",
        "failures": s.failures + 1,
    }


BOUNDED = {"bounds": [Bound("tokens", 3, lambda job: job.token)]}
WITHOUT_TOKENS = {"canonical": lambda job: evolve(job, token=0)}


def test_a_canonical_form_shows_a_cycle_whose_tokens_never_repeat_as_a_real_trace(tmp_path):
    machine = retrying(for_ever, **WITHOUT_TOKENS)
    failure = check.explore(machine).failure
    assert failure.commands == (Start(), Fail(1))
    assert "From step 1, this can go round for ever" in failure.statement
    path = save(machine, failure.commands, failure.name, str(tmp_path / "trace"))
    with pytest.raises(check.Failure, match="round for ever"):
        check.replay(machine, path)
    assert check.replay(retrying(counting(2, "done"), **WITHOUT_TOKENS), path) == 2


def test_a_bound_hides_neither_a_dead_end_nor_work_without_end():
    assert "dead end" in check.explore(retrying(counting(9, "stuck"), **BOUNDED)).failure.statement
    assert "not proved" in check.explore(retrying(for_ever, **BOUNDED)).failure.statement
    report = check.explore(retrying(counting(9, "done"), **BOUNDED))
    assert (report.ok, report.unproved) == (True, {})


def test_a_goal_that_a_bound_cuts_off_is_not_proved_there():
    goal = core.eventually("It ends.", fair=[weakly_fair(Start, Pass, Fail)])(ends.reached)
    report = check.explore(retrying(for_ever, [goal], **BOUNDED))
    assert (report.ok, report.unproved) == (True, {"ends": 1})


@pytest.mark.parametrize("part", ["reached", "whenever"])
def test_a_goal_that_is_never_true_or_never_called_for_fails(part):
    goal = evolve(ends, fair=(weakly_fair(Start, Pass),), **{part: lambda job: job.token > 99})
    machine = retrying(
        for_ever, [evolve(goal, whenever=goal.whenever or (lambda s: s.token == 3))], **BOUNDED
    )
    assert "true in no state" in check.explore(machine).failure.statement


@pytest.mark.parametrize("limit", [1, 20, 300])
def test_a_canonical_form_that_drops_a_counter_which_matters_is_caught(limit):
    machine = retrying(counting(limit, "done"), canonical=lambda job: job.status)
    assert check.explore(machine).failure.name == "canonical_form_keeps_behaviour"


def test_a_canonical_form_cannot_hide_a_dead_end_past_the_bounds():
    def start(job, _):
        after = "done" if job.token else "running"
        return job.status == "waiting" and evolve(job, status=after, token=1)

    def end_as(status):
        return lambda job, _: job.status == "running" and evolve(job, status=status)

    model = Model(
        lambda job: [Start(), Pass(0), Fail(0)],
        bounds=[Bound("started", 1, lambda job: job.token)],
        canonical=lambda job: (job.token, job.status.replace("stuck", "waiting")),
    )
    actions = {Start: start, Pass: end_as("waiting"), Fail: end_as("stuck")}
    failure = check.explore(of_actions("job", Job(), actions, model, goals=[ends])).failure
    assert (failure.name, failure.commands) == (
        "canonical_form_keeps_behaviour",
        (Start(), Fail(0)),
    )


def test_a_canonical_form_cannot_hide_a_state_from_an_invariant_or_a_goal():
    small = core.invariant("Tokens are small.")(lambda job: job.token < 7)
    failure = check.explore(retrying(for_ever, (), [small], **WITHOUT_TOKENS)).failure
    assert failure.commands[-3:] == (Start(), Fail(6), Start())
    goal = evolve(ends, reached=lambda job: job.status == "done" and job.token < 3)
    failure = check.explore(retrying(for_ever, [goal], **WITHOUT_TOKENS)).failure
    assert (failure.name, "differ on ends" in failure.statement) == (
        "canonical_form_keeps_behaviour",
        True,
    )


def test_a_memory_has_a_canonical_form_of_its_own():
    def fresh(latest, before, command, after):
        return not isinstance(command, Start) or after.state.token > latest, after.state.token

    rules = [
        core.history_invariant("Tokens rise.", start=0, canonical=form)(fresh)
        for form in (lambda latest, job: latest - job.token, None)
    ]
    machines = (retrying(for_ever, (), [rule], **WITHOUT_TOKENS) for rule in rules)
    assert [check.explore(each, max_states=50).complete for each in machines] == [True, False]


@frozen
class Pair:
    phase: Literal["on"] = "on"
    lit: tuple[bool, bool] = (False, False)


def test_each_group_of_commands_can_be_treated_fairly():
    flip = command("Flip", at=int)
    actions = {
        flip: lambda s, c: Pair("on", tuple(v != (c.at == at) for at, v in enumerate(s.lit)))
    }

    def explore(**options):
        goal = core.eventually("It is lit.", fair=[weakly_fair(flip, **options)])(
            lambda s: s.lit[1]
        )
        model = Model(lambda state: [flip(0), flip(1)])
        return check.explore(of_actions("pair", Pair(), actions, model, goals=[goal]))

    assert explore().failure.commands == (flip(0), flip(0))
    assert explore(each=lambda command: command.at).ok
    assert explore(unless=lambda state, command: command.at == 0).ok
