"""Mutation testing of a machine's own properties, and the vectors that come of it."""

import json
from pathlib import Path

import pytest
from attrs import evolve

from statekeel import check
from statekeel.check.mutation import isolating, judging
from statekeel.check.mutation.operators import faults_in, port_faults_in
from statekeel.check.porting.protocol import Reference
from statekeel.check.porting.vectors import Vectors
from statekeel.cli.main import run
from statekeel.core import Model, step
from statekeel.inputs import InputError
from tests.check import tickets
from tests.check.machines import DEEP, Add, Clear, counter
from tests.check.tickets import MACHINE, Buy


@pytest.fixture(scope="module", autouse=True)
def _little_effort():
    with pytest.MonkeyPatch.context() as patch:
        for name in ("_NEW_STEPS", "_WALK_STEPS"):
            patch.setattr(judging, name, 200)
        yield


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    return tmp_path_factory.mktemp("vectors") / "mutants.jsonl"


@pytest.fixture(scope="module")
def report(saved):
    source = Path(tickets.__file__).read_bytes()
    yield check.mutate(MACHINE, jobs=2, vectors=saved)
    assert Path(tickets.__file__).read_bytes() == source
    assert step(MACHINE, MACHINE.initial, Buy(3)).state.sold == 3


def mutant(report, change):
    (found,) = (each for each in report.mutants if each.change.startswith(change))
    return found


@pytest.mark.parametrize(
    ("change", "verdict", "rule"),
    [
        ("`command.seats > hall.free` becomes `False`", "killed", "never_oversold"),
        ("`SEATS` becomes `SEATS + 1`", "killed", "never_oversold"),
        ("`command.seats > hall.free` becomes `command.seats >= ", "killed", "fills"),
        ("`seats > 0` becomes `seats >= 0`", "survived", None),
        ("`hall.sold > 90` becomes `False`", "no_difference", None),
        ("`7` becomes `8`", "never_run", None),
    ],
)
def test_each_mutant_of_a_decider_and_of_what_it_calls_has_its_verdict(
    report, change, verdict, rule
):
    assert (mutant(report, change).verdict, mutant(report, change).rule) == (verdict, rule)


def test_a_survivor_has_its_line_and_a_short_trace_on_which_it_differs(report):
    survivor = mutant(report, "`seats > 0` becomes `seats >= 0`")
    lines = Path(tickets.__file__).read_text().splitlines()
    assert (lines[survivor.line - 1], survivor.commands) == ("    return seats > 0", (Buy(0),))
    assert str(survivor).endswith("rejected as no_seats, but the mutant: accepted")


def test_neither_properties_nor_messages_are_mutated(report):
    assert {each.function for each in report.mutants} == {
        "Hall.free",
        "is_sensible",
        "buy",
        "<lambda>",
    }
    assert not any("hall.free + 0" in each.change.partition(" in ")[0] for each in report.mutants)


def test_the_saved_trace_tells_every_mutant_that_differs(report, saved):
    vectors = Vectors(MACHINE, [saved])
    cases = [case for name, each in vectors.cases.items() if "/" in name for case in each]
    told = 0
    for fault in faults_in([tickets.buy, tickets.Hall.free.fget]):
        with fault.planted():
            reference = Reference(evolve(MACHINE, invariants=[]))
            differs = any(reference.case(c.before, c.command).reply != c.reply for c in cases)
        told += differs
        assert differs == (
            mutant(report, fault.change).verdict in ("killed", "survived", "crashed")
        )
    assert len(cases) < told
    assert check.replay(MACHINE, saved) <= len(cases)


@pytest.mark.parametrize("after", [[0], [0, 2], [0, -1], [0, 0, 0]])
def test_a_trace_that_branches_must_name_earlier_commands(after, tmp_path):
    lines = [{"trace": 1, "machine": "tickets", "after": after}, *[{"type": "Buy", "seats": 1}] * 2]
    (tmp_path / "t").write_text("\n".join(map(json.dumps, lines)))
    with pytest.raises(InputError, match="must name an earlier command"):
        check.replay(MACHINE, tmp_path / "t")


def test_a_machine_with_no_properties_scores_nothing_and_fails_the_gate(monkeypatch, capsys):
    monkeypatch.setattr(tickets, "BARE", evolve(MACHINE, invariants=[], goals=[]), raising=False)
    assert run(["mutate", "tests.check.tickets:BARE", "--min-score", "1", "--json"]) == 1
    result = json.loads(capsys.readouterr().out)
    assert (result["ok"], result["score"], "killed" in result["counts"]) == (False, 0, False)
    assert [{"type": "Buy", "seats": 0}] in [each["commands"] for each in result["mutants"]]


def test_a_machine_that_fails_already_is_not_mutated():
    with pytest.raises(check.Failure, match="under_forty"):
        check.mutate(DEEP)


def test_a_mutant_that_never_ends_is_stopped_and_code_without_source_is_named(monkeypatch):
    monkeypatch.setattr(isolating, "_STALL_SECONDS", 0.5)
    sourceless = eval("lambda command: [command]")

    def add(state, command):
        steps = iter("ab")
        while True:
            if next(steps, None) is None:
                break
        return sourceless(command)

    report = check.mutate(counter(add, model=Model(lambda s: [Add(int(s.total < 2)), Clear()])))
    assert mutant(report, "`break` is left out").rule == "every_step_ends"
    assert report.without_source == ("<lambda>",)


def changes(function, find=faults_in):
    results = []
    for fault in find([function]):
        with fault.planted():
            results.append(function())
    return results


def test_mutants_of_a_closure_and_of_two_lambdas_on_one_line_change_only_their_own():
    items = [3, 1, 2]
    first, second = (lambda: sorted(items)[-2:]), (lambda: 5)
    assert sorted(changes(first)) == [[1, 2], [1, 2], [1, 2, 3], [1, 2, 3], [3]]
    assert (changes(second), first()) == ([6], [2, 3])


def test_a_port_s_mistakes_with_text_and_division_are_planted_for_vectors():
    def sample():
        return min("\uff21", "\U0001f600"), len("\U0001f600"), "\x85".strip(), -3 // 2

    results = [
        [a != b for a, b in zip(each, sample(), strict=True)]
        for each in changes(sample, port_faults_in)
    ]
    assert results == [[row == column for column in range(4)] for row in range(4)]
