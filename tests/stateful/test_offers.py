"""What each machine's model offers along its vectors. The searches show what it all reaches."""

import json

import pytest
from attrs import evolve

from statekeel import continuity, evidence
from statekeel import rectification as r
from statekeel.core import Accepted, Trial, step
from statekeel.store import Codec
from tests.porting.oracle import vectors_in
from tests.porting.test_vectors import FOLDER, NAMES, machine_named
from tests.rectification.cases import Case


@pytest.mark.parametrize("name", NAMES)
def test_a_tour_takes_only_what_the_model_offers_and_starts_within_its_bounds(name):
    machine = machine_named(name)
    codec, model = Codec(machine), machine.model
    assert not model.at_bound(machine.initial)
    files = {path.name: path.read_bytes() for path in (FOLDER / name).iterdir()}
    for state, line in vectors_in(files):
        if line["vector"].startswith("tour-") and line["reply"] != {"rejected": "wrong_phase"}:
            offered = [*model.commands(codec.state.decode(json.dumps(state)))]
            assert codec.command.decode(json.dumps(line["command"])) in offered


def test_a_walk_under_the_default_policy_may_go_back_and_is_never_abandoned():
    offered = {type(command) for command in r.MACHINE.model.commands(Case().state)}
    assert {r.Continue, r.ChangeWindow} <= offered
    assert offered.isdisjoint({r.Abandon, r.Rescore})


def states_of(name):
    codec = Codec(machine_named(name))
    files = {path.name: path.read_bytes() for path in (FOLDER / name).iterdir()}
    texts = dict.fromkeys(json.dumps(state) for state, _ in vectors_in(files))
    return [*map(codec.state.decode, texts)]


@pytest.mark.parametrize("name", [n for n in NAMES if machine_named(n).model.queries])
def test_the_published_queries_are_those_that_the_model_asks(name):
    calls = [call for state in states_of(name) for call in machine_named(name).model.queries(state)]
    published = [*map(json.loads, (FOLDER / name / "queries.jsonl").read_bytes().splitlines())]
    assert {call.func.__name__ for call in calls} == {line["query"] for line in published}
    assert all(call() == call() for call in calls)


@pytest.mark.parametrize("name", [n for n in NAMES if machine_named(n).model.canonical])
def test_states_with_one_canonical_form_have_one_phase(name):
    phases, form = {}, machine_named(name).model.canonical
    assert all(phases.setdefault(form(s), s.phase) == s.phase for s in states_of(name))


def test_at_a_bound_a_task_is_known_by_what_its_run_has_left():
    run = continuity.Run(continuity.Grant(steps=5, tokens=10, reserve_tokens=6))
    state, form = continuity.State("working", runs=(run,) * 3), continuity.MACHINE.model.canonical
    assert form(state) == form(evolve(state, consent="enabled"))
    spent = evolve(run, spent=continuity.Cost(1, 2))
    assert form(state) != form(evolve(state, runs=(run, run, spent)))


def test_the_world_of_limits_offers_results_on_each_side_of_each():
    opening = next(
        c for c in r.MACHINE.model.commands(r.State()) if c.policy.order == ("targeted",)
    )
    trial = Trial.of(r.MACHINE).step(opening)[0]
    employed = trial.step(r.ChangeOccupation("Nurse"))[0].state
    assert r.ChangeWindow not in map(type, r.MACHINE.model.commands(employed))
    for _ in ("answer", "claim"):
        trial = trial.step(next(iter(r.MACHINE.model.commands(trial.state))))[0]
    reports = [c for c in r.MACHINE.model.commands(trial.state) if isinstance(c, r.ReportScores)]
    failures = [trial.step(report)[0].state.failure for report in reports]
    assert (failures.count(None), len({each.reason for each in failures if each})) == (8, 7)


def test_under_the_default_policy_all_endings_of_one_kind_have_one_form():
    form, state = r.MACHINE.model.canonical, Case().send(r.Pause()).state
    assert form(state) == form(evolve(state, occupation="Nurse")) != form(Case().state)


def test_a_stopped_case_is_not_offered_continue_as_a_mistake():
    offers = r.MACHINE.model.commands
    assert [*offers(Case().state)].count(r.Continue()) > [
        *offers(Case().send(r.Stop()).state)
    ].count(r.Continue())


def test_in_every_world_the_first_offers_lead_to_a_card():
    offers = r.MACHINE.model.commands
    outcomes = [step(r.MACHINE, r.State(), opening) for opening in offers(r.State())]
    for opened in (each for each in outcomes if isinstance(each, Accepted)):
        state = opened.state
        for _ in range(60):
            later = (step(r.MACHINE, state, command) for command in [*offers(state)])
            if not state.delivered:
                state = next(each.state for each in later if isinstance(each, Accepted))
        assert state.delivered


def test_one_state_of_a_session_is_offered_more_cites_than_it_keeps():
    machine = evidence.MACHINE
    outcomes = [step(machine, machine.initial, c) for c in machine.model.commands(machine.initial)]
    states = {outcome.state for outcome in outcomes if isinstance(outcome, Accepted)}
    offers = [command for state in states for command in machine.model.commands(state)]
    assert [len(c.named) for c in offers if len(getattr(c, "named", ())) > 9] == [1_000]


def test_a_case_that_has_left_its_window_is_offered_the_way_back():
    offers = r.MACHINE.model.commands
    opening = next(c for c in offers(r.State()) if c.policy.max_moving_answers == 1)
    opened = step(r.MACHINE, r.State(), opening).state
    away = step(r.MACHINE, opened, r.ChangeWindow(opening.window.widened(1))).state
    assert {r.ChangeWindow(opening.window), r.WithdrawAnswer("d")} <= {*offers(away)}
    assert r.WithdrawAnswer("d") not in offers(evolve(away, stale=False))
