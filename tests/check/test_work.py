"""The worker's moves and laws, which the checkers add to a machine that has `due`."""

import time

import pytest
from attrs import evolve, frozen

from statekeel import check, core, grade
from statekeel.check.traces import save
from statekeel.core import Job, Rejected, Retry, Send, Timer
from tests.check.steps import Ask, Go, never, with_due

SHUT = with_due("shut", b=lambda s: [Timer("shut", 1, Go("d"))])


def job(gave_up, **options):
    return lambda state: [Job("ask", Ask(), gave_up=gave_up, **options)]


def timer(command, at_ms=5):
    return lambda state: [Timer("t", at_ms, command)]


def send(replied):
    return lambda state: [Send("tell", SHUT, "other", Go("c"), replied=replied)]


def then_d(machine_due):
    """It is taken on to d, where every command is rejected."""
    return with_due(b=timer(Go("d")), d=machine_due)


def twice(state):
    return [Timer("t", 1, Go("c")), Timer("t", 2, Go("c"))]


@frozen
class Paid:
    pass


def paid_in_the_wrong_phase():
    machine = with_due(b=job(lambda why: Go("d")), model={"answers": lambda request: [Paid()]})
    table = [*machine.table, core.row("c", Paid, lambda *_: [Go("d")], to="d")]
    return evolve(machine, commands=Go | Paid, table=table)


FAULTS = {
    "an answer has no row": ("results_fit_the_table", paid_in_the_wrong_phase()),
    "a timer is rejected": ("due_is_accepted", then_d(timer(Go("c"), 6))),
    "giving up is rejected": ("due_is_accepted", then_d(job(lambda why: Go("c")))),
    "a reply is rejected": ("due_is_accepted", then_d(send(lambda outcome: Go("c")))),
    "a timer stays": ("due_ends", with_due(b=timer(Go("b", 1)))),
    "a job stays": ("due_ends", with_due(b=job(lambda why: Go("b", 1)))),
    "a send stays": ("due_ends", with_due(b=send(lambda outcome: Go("b", 1)))),
    "two timers take turns": ("work_comes_to_rest", with_due(b=timer(Go("c")), c=timer(Go("b")))),
    "one key twice": ("no_DefinitionError", with_due(b=twice)),
    "due raises": ("no_ZeroDivisionError", with_due(b=lambda state: [1 / 0])),
    "gave_up raises": ("no_ZeroDivisionError", with_due(b=job(lambda why: 1 / 0))),
    "due reads the clock": (
        "deciding_is_deterministic",
        with_due(b=lambda state: [Timer("t", 5 + int(time.time() < 0), Go("c"))]),
    ),
    "an answer": (
        "never_there",
        with_due(
            b=job(lambda why: Go("d")),
            invariants=never("c"),
            model={"answers": lambda request: [Go("d"), Go("c")]},
        ),
    ),
    "doubt": (
        "never_there",
        with_due(b=job(lambda why: Go("c" if why.in_doubt else "d")), invariants=never("c")),
    ),
    "a final error": (
        "never_there",
        with_due(
            b=job(lambda why: Go("c" if why.attempts < 3 else "d"), retry=Retry(3)),
            invariants=never("c"),
        ),
    ),
    "a receiver that its other users have shut": (
        "never_there",
        with_due(
            b=send(lambda outcome: Go("c" if isinstance(outcome, Rejected) else "d")),
            invariants=never("c"),
        ),
    ),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_found_by_the_search_and_the_walk_and_replays(fault, tmp_path):
    name, machine = FAULTS[fault]
    failure = check.explore(machine, model_only=True).failure
    assert failure.name == check.fuzz(machine, runs=200, model_only=True).failure.name == name
    path = save(machine, failure.commands, name, str(tmp_path / "trace.jsonl"))
    with pytest.raises(check.Failure, match=name):
        check.replay(machine, path)


def test_a_stream_s_timers_fire_in_order_of_time():
    def timers(late_ms):
        both = [Timer("late", late_ms, Go("c")), Timer("early", 5, Go("d"))]
        return with_due(b=lambda state: both, invariants=never("c"))

    assert check.explore(timers(6), model_only=True).ok
    assert check.explore(timers(5), model_only=True).failure.name == "never_there"


def test_timers_that_are_meant_to_recur_are_no_fault():
    listed = with_due(b=timer(Go("c")), c=timer(Go("b")), model={"recurring": [Go]})
    assert check.explore(listed, model_only=True).ok
    daily = with_due(
        b=lambda state: [Timer("t", state.at_ms, Go("b", state.at_ms + 1))],
        model={"bounds": [core.Bound("days", 3, lambda state: state.at_ms)]},
    )
    assert check.explore(daily, model_only=True).ok


def test_a_poll_comes_to_rest_unless_it_is_meant_to_recur():
    def polling(**model):
        model["answers"] = lambda request: [Go("b", 1), Go("d")]
        return check.explore(with_due(b=job(lambda why: Go("d")), model=model), model_only=True)

    assert "`recurring`" in polling().failure.statement
    assert polling(recurring=[Go]).ok


def test_a_machine_may_send_to_another_of_its_own_streams():
    def tell(state):
        return [Send("tell", machine, "peer", Go("c"), replied=lambda outcome: Go("d"))]

    machine = with_due(b=tell, invariants=never("c"))
    assert "steps peer gets Go(phase='c')" in str(check.explore(machine).failure)


def test_a_receiver_may_be_a_library_s_machine():
    def tell(state):
        return [Send("tell", grade.MACHINE, "doc", grade.Reset(), replied=lambda _: Go("d"))]

    assert "grade.wrong_phase" in check.fuzz(with_due(b=tell), runs=20, model_only=True).rejections


def test_a_receiver_that_the_code_hides_gets_advice():
    def tell(state):
        hidden = globals()["SHUT"]
        return [Send("tell", hidden, "other", Go("c"), replied=lambda _: Go("d"))]

    assert "check a System that has a stream" in str(check.explore(with_due(b=tell)).failure)


def test_a_goal_can_count_on_the_worker():
    @core.goal("The worker ends it.", by=[core.WorkerMove])
    def it_ends(state):
        return state.phase in "ad"

    def ending_in(phase):
        return check.explore(with_due(b=timer(Go(phase)), goals=[it_ends]), model_only=True)

    assert ending_in("d").ok
    assert ending_in("c").failure.name == "it_ends"


def test_a_job_with_no_answers_is_reported():
    report = check.explore(with_due(b=job(lambda why: Go("d"))))
    assert report.ok
    assert report.untested == ["any result of Ask, which has no `answers`"]


def test_an_answer_that_is_not_in_a_list_is_named():
    machine = with_due(b=job(lambda why: Go("d")), model={"answers": lambda request: Go("c")})
    assert "`answers` gave one Go, and not a list" in check.explore(machine).failure.statement


def test_a_model_can_do_without_the_worker():
    machine = with_due(b=timer(Go("c")), invariants=never("c"), model={"worker": False})
    assert check.explore(machine, model_only=True).states == 2


@pytest.mark.parametrize("name", ["steps", "another"])
def test_the_report_tells_of_answers_that_go_astray_and_of_a_receiver_s_goals(name):
    @core.goal("It ends.", by=[core.WorkerMove])
    def it_ends(state):
        return state.phase == "d"

    def tell_back(state):
        return [Send("back", asker, name, Go("c"), replied=lambda _: Go("d"))]

    def tell(state):
        return [Send("tell", teller, "other", Go("c"), replied=lambda _: Go("d"))]

    teller, asker = with_due("teller", c=tell_back, goals=[it_ends]), with_due(b=tell)
    joined, *astray = check.explore(asker, model_only=True).untested
    assert joined == "teller.it_ends in the streams that only joined"
    assert ["streams other than 'steps'" in each for each in astray] == [True] * (name != "steps")
