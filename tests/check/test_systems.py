"""Systems of machines under each checker."""

import json
from pathlib import Path
from shutil import copy

import pytest
from attrs import evolve, frozen
from hypothesis import settings

from statekeel import check, core
from statekeel.check.subjects import system_of
from statekeel.check.traces import save
from statekeel.core import DefinitionError, Effect, Job, Retry, Stream, System, Timer
from statekeel.drivers import InputError
from statekeel.worker import DontRetry, RateLimited
from tests.check.steps import Ask, Go, never, with_due
from tests.check.support import BUGS, support
from tests.cli.conftest import quick  # noqa: F401

ONE = ("run-a",)
WORLD = with_due("world")


def replayed(system, failure, tmp_path):
    path = save(system, failure.commands, failure.name, str(tmp_path / "trace.jsonl"))
    with pytest.raises(check.Failure) as caught:
        check.replay(system, path)
    return caught.value


def counting(answers, limit=9, attempts=2, **rules):
    """A job whose effect is a `Go` in the world, which ends in d if given up in doubt."""

    def gave_up(why):
        return Go("d" if why.in_doubt else "c")

    asker = with_due(b=lambda s: [Job("ask", Ask(), gave_up=gave_up, retry=Retry(9))], **rules)
    counter = evolve(
        WORLD, table=[evolve(WORLD.table[0], decide=lambda s, c: [Go("a", s.at_ms + 1)])], due=None
    )

    @core.invariant("The world isn't called too often.")
    def few_calls(states):
        return states[counter]["world"].at_ms <= limit

    return System(
        name="counting",
        streams=[Stream(asker, "asker"), Stream(counter, "world", commands=[])],
        effects={
            Ask: lambda ask, key: Effect(counter, "world", Go("a"), answers=lambda _: answers)
        },
        invariants=[few_calls],
        attempts=attempts,
    )


@pytest.mark.slow
def test_two_runs_a_budget_and_a_bank_are_searched_completely():
    report = check.explore(support())
    assert report.ok
    assert report.states > 10_000
    assert not report.unproved
    assert {"bank.rate_limited", "budget.over_budget"} <= report.rejections
    assert report.never_accepted == ["run.Throttled"]


@pytest.mark.parametrize(
    "bug", [pytest.param(bug, marks=[pytest.mark.slow] * ("endless" in bug)) for bug in BUGS]
)
def test_the_search_finds_each_planted_bug_and_its_trace_replays(bug, tmp_path):
    system = support(bug) if bug == "overspend" else support(bug, ONE)
    failure = check.explore(system).failure
    assert failure.name == replayed(system, failure, tmp_path).name == BUGS[bug]


def test_a_story_names_the_streams_and_can_be_drawn():
    system = support("money", ONE)
    failure = check.explore(system).failure
    story = str(failure)
    for line in (
        "run-a: Cancel()",
        "run-a: job 'refund' takes effect\n       bank gets Pay(",
        "run-a: job 'refund' loses its attempt",
        "rejected: rate_limited",
        "budget gets Unreserve(run='run-a')",
    ):
        assert line in story
    drawn = check.diagram(system, trace=failure)
    assert "participant p3 as budget" in drawn
    assert "p1->>p3: Unreserve(run='run-a')" in drawn
    assert "p3-->>p1: Go(phase='cancelled')" in drawn


@pytest.mark.parametrize("attempts", [1, 2, 3])
def test_an_effect_happens_once_for_each_attempt_at_most(attempts):
    assert check.explore(counting([Go("c")], attempts, attempts)).ok
    assert check.explore(counting([Go("c")], attempts - 1, attempts)).failure.name == "few_calls"


@pytest.mark.parametrize(
    ("error", "move"),
    [
        (RateLimited(), "is rate limited"),
        (TimeoutError(), "fails in doubt"),
        (OSError(), "fails w"),
    ],
)
def test_a_handler_s_error_is_recorded_and_the_job_is_tried_again(error, move, tmp_path):
    system = counting([error], limit=1)
    subject, made = system_of(system), []
    node = subject.start()
    for _ in range(5):  # The client, a claim, the effect, its ending and the next claim.
        made.append(subject.offers(node)[0])
        node, _ = subject.step(node, made[-1])
    failure = subject.play([*made, subject.offers(node)[0]])
    assert f"4. asker: job 'ask' {move}" in str(replayed(system, failure, tmp_path))


def test_an_error_that_is_final_leaves_only_giving_up():
    subject = system_of(counting([DontRetry("no")]))
    node = subject.start()
    for _ in range(4):
        node, _ = subject.step(node, subject.offers(node)[0])
    assert [type(move).__name__ for move in subject.offers(node)] == ["GiveUp"]


def test_symmetry_keeps_the_verdict_with_fewer_states():
    machine = with_due(b=lambda s: [Timer("t", 1, Go("c"))], c=lambda s: [Timer("u", 1, Go("d"))])
    plain = System(name="three", streams=[Stream(machine, name) for name in "xyz"])
    assert check.explore(plain).states == 4**3
    assert check.explore(evolve(plain, symmetric=[[*"xyz"]])).states == 20


def test_a_false_symmetry_is_caught():
    @core.invariant("Only y stays put.")
    def y_stays(states):
        return states[WORLD]["y"].phase == "a" or states[WORLD]["x"].phase == "b"

    streams = [Stream(WORLD, "x"), Stream(WORLD, "y")]
    favoured = System(name="s", streams=streams, invariants=[y_stays], symmetric=[["x", "y"]])
    assert not check.explore(favoured).ok
    streams = [Stream(WORLD, n, commands=[Go("b"), Go(to)]) for n, to in ("xc", "yd")]
    unlike = System(name="s", streams=streams, symmetric=[["x", "y"]])
    assert check.explore(unlike).failure.name == "canonical_form_keeps_behaviour"


@pytest.mark.parametrize("symmetric", [[], [["x", "y"]]])
def test_goals_of_the_system_and_of_its_members_are_checked(symmetric):
    def verdict(end, goals=(), own=()):
        machine = with_due(b=lambda s: [Timer("t", 1, Go(end))], goals=own)

        @core.eventually("All end.", fair=[core.weakly_fair(core.WorkerMove, Go)])
        def all_end(states):
            return all(each.phase == "d" for each in states[machine].values())

        streams = [Stream(machine, name) for name in "xy"]
        system = System(name="s", streams=streams, goals=goals and [all_end], symmetric=symmetric)
        report = check.explore(system)
        return report.failure.name if report.failure else report.ok

    @core.goal("It ends.", by=[core.WorkerMove], whenever=lambda state: state.phase == "b")
    def it_ends(state):
        return state.phase == "d"

    assert (verdict("d", goals=True), verdict("c", goals=True)) == (True, "all_end")
    assert (verdict("d", own=[it_ends]), verdict("c", own=[it_ends])) == (True, "it_ends")


def test_given_commands_come_first_and_must_be_accepted():
    machine = with_due(c=lambda s: [Timer("t", 1, Go("b"))], invariants=never("b"))
    system = System(name="s", streams=[Stream(machine, "x", given=[Go("c")], commands=[])])
    assert len(check.explore(system).failure.commands) == 1
    with pytest.raises(DefinitionError, match=r"x: Go.*is rejected as over"):
        check.explore(System(name="s", streams=[Stream(WORLD, "x", given=[Go("d"), Go("a")])]))
    with pytest.raises(DefinitionError, match="nothing can happen"):
        check.fuzz(System(name="s", streams=[Stream(WORLD, "x", commands=[])]))


def test_the_walk_finds_and_shrinks_a_bug():
    failure = check.fuzz(support("cancel drops the refund", ONE), runs=5_000, seconds=600).failure
    assert (failure.name, len(failure.commands)) == ("money_is_held", 10)


def test_the_walk_can_go_through_a_store(tmp_path):
    report = check.fuzz(support(), runs=5, seconds=600, store=f"sqlite:///{tmp_path}/s.db")
    assert report.ok


def test_hypothesis_runs_a_system(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(limit, examples):
        case = check.state_machine(counting([Go("c")], limit)).TestCase
        case.settings = settings(case.settings, max_examples=examples, derandomize=True)
        case().runTest()

    run(2, 5)
    with pytest.raises(check.Failure, match="few_calls"):
        run(1, 200)


@pytest.mark.slow
def test_mutants_of_what_is_due_are_killed_by_a_system_s_invariant():
    def gave_up(why):
        return Go("d") if why.in_doubt else Go("c")

    asker = with_due(b=lambda state: [Job("ask", Ask(), gave_up=gave_up)])

    @core.invariant("It is sure only if nothing happened.")
    def sure_means_untouched(states):
        return states[asker]["x"].phase != "c" or states[WORLD]["world"].phase == "a"

    system = System(
        name="s",
        streams=[Stream(asker, "x"), Stream(WORLD, "world", commands=[])],
        effects={
            Ask: lambda ask, key: Effect(WORLD, "world", Go("b"), answers=lambda _: [Go("d")])
        },
        invariants=[sure_means_untouched],
    )
    mutants = check.mutate(system).mutants
    assert "sure_means_untouched" in {m.rule for m in mutants if "gave_up" in m.function}
    assert not any("Executed" in str(mutant) for mutant in mutants)
    assert not any("'askx'" in mutant.change for mutant in mutants)


def test_an_effect_on_a_misspelt_stream_is_reported():
    system = counting([Go("c")])
    counter = system.streams[1].machine
    effects = {Ask: lambda ask, key: Effect(counter, "wrold", Go("a"), answers=lambda _: [Go("c")])}
    assert check.explore(system).untested == []
    assert check.explore(evolve(system, effects=effects)).untested == [
        "any client of world 'wrold', which isn't a listed stream"
    ]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ({"type": "Go", "phase": "b"}, "needs a `stream`"),
        ({"machine": "steps", "stream": "asker", "move": "jump"}, "must be one of"),
        ({"machine": "steps", "stream": "asker", "move": "fire"}, "missing required field"),
        ({"machine": "steps", "stream": "asker", "move": "act", "key": "k", "x": 1}, "no field"),
        ([], "invalid move"),
    ],
)
def test_a_bad_line_of_a_trace_is_named(line, cause, tmp_path):
    path = tmp_path / "t.jsonl"
    path.write_text(f'{{"trace": 1, "machine": "counting"}}\n{json.dumps(line)}\n')
    with pytest.raises(InputError, match=f":2: .*{cause}"):
        check.replay(counting([Go("c")]), path)


def test_the_command_line_takes_a_system(quick):  # noqa: F811
    copy(Path(__file__).with_name("support.py"), quick.folder / "agent_system.py")
    quick.write("one_run.py", "from agent_system import *\nS = support('never released', ['r'])")
    for verb in ("explore", "fuzz"):
        assert "r: Start(id='r')" in quick(verb, "one_run:S", "--trace", "t.jsonl", code=1)
        assert "only_refunds_are_held" in quick("replay", "one_run:S", "t.jsonl", code=1)
    assert quick("diagram", "one_run:S", "--trace", "t.jsonl").startswith("sequenceDiagram")
    for words, cause in {
        ("diagram", "one_run:S"): "a system has no table",
        ("diagram", "one_run:S", "--trace", "t.jsonl", "--format", "dot"): "only as mermaid",
        ("audit", "one_run:S"): "is a System",
    }.items():
        quick(*words, code=2)
        assert cause in quick.err


def trying_again(fair, answers):
    """Giving up leads to c, whose timer starts the job afresh. Only its result leads to d."""

    @frozen
    class Done:
        pass

    @core.eventually(
        "It ends.", fair=[core.weakly_fair(core.WorkerMove), fair(Done)], whenever=in_b
    )
    def it_ends(state):
        return state.phase == "d"

    machine = with_due(
        b=lambda s: [Job("ask", Ask(), gave_up=lambda why: Go("c"))],
        c=lambda s: [Timer("again", 1, Go("b"))],
        model={"recurring": [Go]},
    )
    done = core.row("b", Done, lambda state, command: [Go("d")], to="d")
    machine = evolve(machine, commands=Go | Done, table=[*machine.table, done], goals=[it_ends])

    def effect(ask, key):
        return Effect(WORLD, "world", Go("a"), answers=lambda _: [*answers, Done()])

    streams = [Stream(machine, "x", given=[Go("b")], commands=[])]
    return System(name="s", streams=streams, effects={Ask: effect})


def in_b(state):
    return state.phase == "b"


@pytest.mark.parametrize("answers", [[], [TimeoutError()]])
def test_strong_fairness_to_a_job_s_result_is_not_met_by_mere_attempts(answers):
    assert check.explore(trying_again(core.strongly_fair, answers)).ok
    assert check.explore(trying_again(core.weakly_fair, answers)).failure.name == "it_ends"


def test_fairness_to_one_command_promises_no_effect_that_leads_to_another():
    system = counting([RateLimited()], attempts=1)
    asker, world = system.streams

    def verdict(kind):
        @core.eventually("It is called, or over.", fair=[core.strongly_fair(kind, unless=gives_up)])
        def is_called(states):
            is_over = states[asker.machine]["asker"].phase != "b"
            return is_over or states[world.machine]["world"].at_ms > 0

        streams = [Stream(asker.machine, "asker", given=[Go("b")], commands=[]), world]
        return check.explore(evolve(system, streams=streams, goals=[is_called])).ok

    def gives_up(states, command):
        return command.phase in "cd"

    assert (verdict(core.WorkerMove), verdict(Go)) == (True, False)


def test_a_search_that_is_cut_short_names_what_was_still_growing():
    streams = [Stream(WORLD, "x", commands=lambda at: [Go("b", at.at_ms + 1)])]
    assert check.explore(System(name="s", streams=streams), max_states=50).growing == [
        "world.at_ms"
    ]
    machine = evolve(WORLD, due=None, model=core.Model(streams[0].commands))
    assert check.explore(machine, max_states=50).growing == ["world.at_ms"]
