"""The rules of jobs, timers and sends, with no store and no worker."""

from itertools import count

import pytest
from attrs import evolve

from statekeel.core import Accepted, DefinitionError, Job, Rejected, Retry, Send, Timer, Violation
from statekeel.core.agenda import MAX_DUE, Agenda, Outlook, due_in, with_changes
from statekeel.core.attempts import Moment
from statekeel.core.due import Claimable, Failed, Progress, Released
from statekeel.core.lease import Lease
from tests.work.machines import (
    ORDER,
    STOCK,
    Ask,
    Go,
    Note,
    Order,
    Place,
    Quote,
    Reserve,
    give_up,
    order_with,
    quoting,
)

_commits = count()


def at(at_ms):
    return Moment(at_ms, f"commit {next(_commits)}", "trace")


def after(agenda, *commands, at_ms=0):
    for command in commands:
        agenda = agenda.make(command, at(at_ms)).agenda
    return agenda


def placed(machine=ORDER):
    return after(Agenda.of(machine, Order(), {}), Place("tea"))


def claimed(agenda, at_ms=0):
    return after(agenda, agenda.work("quote", at(at_ms)).claim("w", 30_000, at_ms))


def ended(agenda, ending, at_ms=0):
    return agenda.conclude(agenda.work("quote", at(at_ms)), ending, at(at_ms))


def lapse(agenda, at_ms=0):
    return agenda.lapse(agenda.work("quote", at(at_ms)), at(at_ms))


def test_a_job_waits_then_runs_then_is_forgotten():
    agenda = placed()
    work = agenda.work("quote", at(5))
    assert (work.key, work.request(), work.timeout_ms) == ("quote", Ask("tea"), 60_000)
    assert work.progress()[:6] == (Ask, 0, None, 0, "", 0)
    assert agenda.jobs["quote"].trace == "trace"
    running = claimed(agenda, 5)
    assert running.work("quote", at(6)).progress().lease == Lease("w", 1, 30_005)
    assert running.wake() == (30_005, True)
    move = ended(running, Quote(3, until_ms=99), 7)
    assert [job.status for job in move.changes] == ["done"]
    assert (move.command, move.agenda.jobs, move.agenda.wake()) == (Quote(3, 99), {}, (99, False))
    assert with_changes(running.jobs, move.changes) == {}
    assert move.agenda.work("lapse", at(7)) is None


def test_a_renewal_never_shortens_a_lease():
    agenda = claimed(placed(), 1_000)
    work = agenda.work("quote", at(0))
    assert [work.renew(30_000, at_ms).at_ms for at_ms in (0, 2_000)] == [31_000, 32_000]


def test_failures_back_off_under_one_key_and_then_give_up():
    agenda, waits, keys = placed(), [], set()
    for _ in range(3):
        agenda = ended(claimed(agenda), Failed("error", "x" * 600), 10).agenda
        waits.append(agenda.wake()[0] - 10)
        keys.add(agenda.jobs["quote"].occurrence)
    assert 1_000 <= waits[0] < 1_250
    assert 2_000 <= waits[1] < 2_500
    assert (waits[2], len(keys), agenda.jobs["quote"].status) == (-10, 1, "exhausted")
    move = agenda.lapse(agenda.work("quote", at(11)), at(11))
    assert (move.command, move.changes[0].status) == (Go("failed", "x" * 500, False), "gave_up")


def test_waits_are_spread_out_and_capped():
    retry = Retry(attempts=1_000, first_ms=1_000, max_ms=5_000)
    assert len({retry.wait_ms(1, str(seed)) for seed in range(100)}) > 50
    assert {retry.wait_ms(failures, "") for failures in (4, 999)} == {5_000}


@pytest.mark.parametrize("numbers", [(0, 1, 1), (1, -1, 1), (1, 1, -1), (1, 0.5, 1)])
def test_a_senseless_retry_is_refused(numbers):
    with pytest.raises(DefinitionError, match="whole numbers"):
        Retry(*numbers)


def test_doubt_from_any_attempt_is_told():
    agenda = claimed(placed())
    agenda = lapse(agenda, 30_000).agenda
    agenda = ended(claimed(agenda), Failed("error", "no such item", final=True)).agenda
    move = agenda.lapse(agenda.work("quote", at(0)), at(0))
    assert move.command == Go("failed", "no such item", in_doubt=True)


def test_a_release_costs_no_attempt():
    job = ended(claimed(placed()), Released("rate_limited", 500), 10).agenda.jobs["quote"]
    assert (job.status, job.at_ms, job.failures, job.in_doubt) == ("waiting", 500, 0, False)
    stopped = Released("interrupted", in_doubt=True)
    job = ended(claimed(placed()), stopped, 10).agenda.jobs["quote"]
    assert (job.at_ms, job.failures, job.in_doubt) == (0, 0, True)


@pytest.mark.parametrize(
    ("result", "code"), [(Quote(0), "free"), (Note(""), "no_effect"), (Reserve(1), "not_a_command")]
)
def test_a_result_that_is_refused_is_a_failure_in_doubt(result, code):
    move = ended(claimed(placed()), result)
    (job,) = move.changes
    assert (move.command, job.status, job.failures, job.in_doubt) == (None, "waiting", 1, True)
    assert f"rejected as {code}" in job.error


def test_a_job_keeps_its_key_only_while_it_stays_due_with_the_same_request():
    agenda = claimed(placed())
    first = agenda.jobs["quote"]
    assert after(agenda, Note("hurry"), Place("tea")).jobs["quote"] == first
    for commands in ([Go("cancelled"), Place("tea")], [Place("coffee")]):
        job = after(agenda, *commands, at_ms=9).jobs["quote"]
        assert (job.status, job.since_ms, job.occurrence == first.occurrence) == (
            "waiting",
            9,
            False,
        )


def test_a_job_that_is_due_again_after_its_result_is_a_new_one_and_waits():
    agenda = claimed(placed())
    done, again = ended(agenda, Note("still looking"), 50).changes
    assert (done.status, again.status, again.at_ms) == ("done", "waiting", 1_050)
    assert again.occurrence != done.occurrence


def test_older_code_leaves_a_job_that_it_does_not_know():
    agenda = claimed(placed())
    older = Agenda.of(evolve(ORDER, due=None), agenda.state, agenda.jobs)
    assert after(older, Note("hello")).jobs == agenda.jobs
    # Whoever sees the job become due again knows that what was left is of an earlier occurrence.
    left = after(older, Go("cancelled"))
    newer = after(Agenda.of(ORDER, left.state, left.jobs), Place("tea"))
    assert newer.jobs["quote"].occurrence != agenda.jobs["quote"].occurrence


def test_a_job_that_a_deploy_made_due_is_ready_at_once():
    agenda = Agenda.of(ORDER, Order("quoting", "tea"), {})
    assert agenda.wake() == (0, True)
    assert claimed(agenda, 7).jobs["quote"].status == "running"


def test_an_operator_can_hurry_a_job_or_abandon_it():
    agenda = ended(claimed(placed()), Failed("error", "down")).agenda
    assert after(agenda, agenda.work("quote", at(3)).hurry()).wake() == (0, True)
    for start, in_doubt in ((agenda, False), (claimed(agenda), True)):
        left = after(start, start.work("quote", at(3)).abandon("enough"))
        move = left.lapse(left.work("quote", at(3)), at(3))
        assert move.command == Go("failed", "enough", in_doubt)


def test_the_earliest_of_what_is_due_wakes_the_stream():
    timers = [Timer("b", 30, Go("lapsed")), Timer("a", 20, Go("done")), Timer("c", 40, Go("new"))]
    assert placed(order_with(*timers)).wake() == (20, False)
    assert after(placed(), Go("reserving")).wake() == (0, True)
    assert after(placed(), Go("done")).wake() == (None, False)


def test_the_outlook_puts_the_earliest_timer_first_and_says_what_must_wait():
    late, early = Timer("late", 30, Go("lapsed")), Timer("early", 20, Go("done"))
    send = Send("send", STOCK, "tea", Reserve(1), replied=lambda _: Go("done"))
    agenda = placed(order_with(send, late, early, Timer("last", 31, Go("new")), quoting(Order())))
    seen = [agenda.outlook(at(at_ms)) for at_ms in (19, 20, 40)]
    assert [(o.next, o.later_ms) for o in seen] == [(send, 20), (early, 30), (early, None)]
    assert [(work.key, kind) for work, kind in seen[0].ready] == [("quote", Ask)]
    assert not seen[0].unfinished


def test_the_outlook_offers_a_lease_only_once_it_has_expired():
    agenda = claimed(placed())
    assert agenda.outlook(at(29_999)) == Outlook(None, [], 30_000, True)
    assert agenda.outlook(at(30_000)).next.key == "quote"


def test_a_timer_fires_and_a_send_is_replied_to():
    agenda = after(placed(), Quote(3, 99))
    assert agenda.fire(agenda.due["lapse"], at(99)).agenda.state.phase == "lapsed"
    agenda = after(agenda, Go("reserving"))
    outcomes = (Accepted(STOCK.initial, ()), Rejected("sold_out", ""))
    replies = [agenda.reply(agenda.due["reserve"], outcome, at(0)).command for outcome in outcomes]
    assert replies == [Go("done"), Go("failed")]


def test_a_stream_receives_only_its_own_machine_s_commands():
    def receive(command):
        send = Send("reserve", STOCK, "tea", command, replied=None)
        return Agenda.of(STOCK, STOCK.initial, {}).receive(send, at(0))

    move, outcome = receive(Reserve(7))
    assert (move.events, move.agenda.state.held) == (outcome.events, 7)
    move, outcome = receive(Reserve(101))
    assert (move.events, outcome.code) == ((), "sold_out")
    with pytest.raises(DefinitionError, match="'reserve' sends Note"):
        receive(Note("x"))


@pytest.mark.parametrize(
    ("command", "rule"), [(Note("x"), "due_ends"), (Quote(0), "due_is_accepted")]
)
def test_what_is_due_must_be_ended_by_its_own_command(command, rule):
    timer = Timer("quote", 5, command)
    send = Send("quote", STOCK, "tea", Reserve(1), replied=lambda _: command)
    job = Job("quote", Ask("tea"), gave_up=lambda _: command)
    final = Failed("error", "no", final=True)
    for item, act in (
        (timer, lambda agenda: agenda.fire(timer, at(5))),
        (send, lambda agenda: agenda.reply(send, None, at(5))),
        (job, lambda agenda: lapse(ended(claimed(agenda), final).agenda)),
    ):
        with pytest.raises(Violation, match="'quote'") as raised:
            act(placed(order_with(item)))
        assert (raised.value.name, raised.value.command) == (rule, command)


def test_a_timer_may_come_back_later():
    def due(order):
        yield Timer("tick", len(order.note), Note(order.note + "."))

    agenda = placed(evolve(ORDER, due=due))
    assert agenda.fire(agenda.due["tick"], at(50)).agenda.wake() == (1, False)


@pytest.mark.parametrize(
    ("items", "cause"),
    [
        (["quote"], "gave str"),
        ([Timer("a", 1, Note("")), Timer("a", 2, Note(""))], "two things .* 'a'"),
        ([Timer("", 1, Note(""))], "key"),
        ([Timer("a", 1.5, Note(""))], "timer 'a'"),
        ([Job("a", object(), gave_up=give_up)], "'a' must compare by value"),
        ([Job("a", 1, gave_up=give_up, timeout_ms=0)], "timeout_ms of job 'a'"),
        ([Job("a", 1, gave_up=Go("failed"))], "'a' needs"),
        ([Timer(str(n), 1, Note("")) for n in range(MAX_DUE + 1)], "over 10,000"),
    ],
)
def test_a_due_that_gives_something_amiss_is_told_why(items, cause):
    with pytest.raises(DefinitionError, match=cause):
        due_in(order_with(*items), Order("quoting"))


def test_a_due_that_raises_loses_neither_the_command_nor_the_job():
    def due(order):
        return 1 / 0 if order.note == "bad" else ORDER.due(order)

    agenda = claimed(placed(evolve(ORDER, due=due)))
    faulty = after(agenda, Note("bad"))
    assert isinstance(faulty.fault, ZeroDivisionError)
    assert (faulty.state.note, faulty.jobs, faulty.wake()) == ("bad", agenda.jobs, (0, True))
    assert after(faulty, Note("good")).jobs == agenda.jobs
    assert after(faulty, Go("done")).jobs == {}


def test_a_machine_can_keep_its_own_claims():
    class Own(Claimable):
        key, timeout_ms = "quote", 1
        request = claim = renew = report = fail = release = expire = None

        def progress(self):
            return Progress(Ask, 12, None)

    own = Own()
    agenda = placed(order_with(own))
    assert (agenda.work("quote", at(0)), agenda.wake(), agenda.jobs) == (own, (12, True), {})
    own.progress = lambda: Progress(Ask, None, None)
    assert agenda.wake() == (None, False)
