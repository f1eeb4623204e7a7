import pytest
from attrs import evolve, field, make_class
from attrs.validators import matches_re
from hypothesis import settings

import approval
from statekeel import check, grade
from statekeel.check.traces import save
from statekeel.core import Bound, DefinitionError, Model, Rejected, row
from statekeel.host import connect
from statekeel.inputs import InputError
from statekeel.memory import MemoryStore
from statekeel.store import Page
from tests.check import machines
from tests.check.machines import CYCLE, DEAD_END, DEEP, LAWLESS, SOUND, Add, Clear, counter
from tests.samples import THREE, A
from tests.stateful.grade_incidents import INCIDENTS
from tests.stateful.incident_table import SEEDS, by_hypothesis

TestGrade = check.state_machine(grade.MACHINE).TestCase
TestGrade.settings = settings(TestGrade.settings, max_examples=25)


@pytest.fixture(autouse=True)
def _traces_go_to_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("incident", INCIDENTS)
def test_each_checker_catches_each_incident_and_the_walk_s_trace_is_nearly_shortest(incident):
    machine, _ = INCIDENTS[incident]
    names = {rule.name for rule in machine.invariants}
    shortest = check.explore(machine).failure
    assert shortest.name in names
    assert by_hypothesis(machine).name in names
    for seed in SEEDS[:3]:
        failure = check.fuzz(machine, seed=seed, runs=2_000, seconds=600).failure
        assert failure.name in names
        assert 0 <= len(failure.commands) - len(shortest.commands) <= 2


@pytest.mark.parametrize("law", LAWLESS)
def test_each_checker_enforces_the_laws_of_every_machine(law):
    machine = LAWLESS[law]
    found = [check.explore(machine).failure, check.fuzz(machine, runs=200).failure]
    assert [failure and failure.name for failure in found] == [law] * 2
    assert by_hypothesis(machine).name in (law, "values_survive_the_codec")


def test_a_state_that_json_cannot_tell_from_another_breaks_replay():
    def add(state, event):  # It sees what the stored event will have lost: which object it is.
        return evolve(state, total=state.total + (event is offered))

    offered = Add(1)
    machine = counter(model=Model(lambda state: [offered], machines.BOUNDS))
    machine = evolve(
        machine, reducers=[evolve(machine.reducers[0], reduce=add), machine.reducers[1]]
    )
    assert check.explore(machine).failure.name == "replay_equals_live"


def test_wide_values_find_what_the_model_does_not_offer():
    assert check.explore(DEEP).ok
    for machine in (evolve(DEEP, model=None), counter(amounts=[0], invariants=DEEP.invariants)):
        assert sum(command.amount for command in by_hypothesis(machine).commands) >= 40


def test_the_walk_goes_deep_past_the_bounds_and_is_repeatable():
    report = check.fuzz(DEEP, runs=500, jobs=2, model_only=True)
    assert report.failure.commands == (Add(1),) * 40
    for jobs in (1, 2):
        one, two, other = (check.fuzz(grade.MACHINE, seed=s, runs=40, jobs=jobs) for s in (1, 1, 2))
        assert one == two != other


def test_a_search_finds_dead_ends_and_cycles():
    assert (check.explore(SOUND).ok, check.explore(SOUND).states) == (True, 10)
    far = evolve(machines.gets_to_five, reached=lambda state: state.total >= 99)
    assert check.explore(counter(goals=[far])).ok
    dead_end, cycle = (check.explore(machine).failure for machine in (DEAD_END, CYCLE))
    assert (dead_end.commands, dead_end.statement[-9:]) == ((Add(1),) * 3, "dead end.")
    assert (cycle.commands, "From step 2," in cycle.statement) == ((Add(1),) * 4, True)


def test_a_witness_out_of_reach_fails_a_search_and_a_search_cut_short_is_no_pass():
    assert check.explore(machines.UNWITNESSED).failure.name == "goes_negative"
    assert check.explore(counter(amounts=(1, -1), witnesses=[machines.goes_negative])).ok
    for limit in ({"max_states": 5}, {"seconds": 0}):
        report = check.explore(machines.UNWITNESSED, **limit)
        assert (report.ok, report.complete, report.failure) == (False, False, None)


def test_a_machine_with_nothing_to_try_cannot_pass():
    for model in (None, Model(lambda state: [])):
        for checker in (check.explore, check.fuzz):
            with pytest.raises(DefinitionError, match="needs a model"):
                checker(counter(model=model))


@pytest.mark.parametrize("machine", [DEAD_END, CYCLE, LAWLESS["no_ZeroDivisionError"]])
def test_a_trace_fails_until_the_machine_is_mended(machine, tmp_path):
    failure = check.explore(machine).failure
    path = tmp_path / save(machine, failure.commands, failure.name)
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n\r\n"))
    with pytest.raises(check.Failure, match=failure.name):
        check.replay(machine, path)
    assert check.replay(SOUND, path) == len(failure.commands)
    with pytest.raises(InputError, match="a trace of counter, not of grade"):
        check.replay(grade.MACHINE, path)


def test_checking_through_a_store_leaves_it_as_it_was(url):
    with connect(url) as db:
        db.repository(grade.MACHINE).execute("mine", grade.Begin(A, THREE))
        assert check.fuzz(grade.MACHINE, runs=4, store=url).ok
        assert by_hypothesis(grade.MACHINE, url, max_examples=5) is None
        assert db._store.machines() == ["grade"]
        assert list(db.repository(grade.MACHINE).streams()) == [("mine", "ready")]


def first_commits(store, wanted):
    """A `find` that gives the wrong commit for an id that is spent."""
    streams = [store._index.stream(machine, stream) for machine, stream, _ in wanted]
    return [s.by_id.get(key[2]) and s.records[0] for s, key in zip(streams, wanted, strict=True)]


@pytest.mark.parametrize(
    ("method", "fault", "law"),
    [
        ("find", first_commits, "repeats_change_nothing"),
        (
            "read_many",
            lambda store, wanted, limit: [Page(0, 0, 0, 0, [])] * len(wanted),
            "store_agrees",
        ),
    ],
)
def test_a_faulty_store_is_caught(monkeypatch, method, fault, law):
    monkeypatch.setattr(MemoryStore, method, fault)
    monkeypatch.setattr("statekeel.store.waiting.BUSY_SECONDS", 0)
    assert check.fuzz(grade.MACHINE, runs=20, store="memory:").failure.name in (law, "store_agrees")


def test_an_audit_names_the_first_commit_of_each_stream_that_today_s_code_would_not_make():
    with connect("memory:") as db:
        for stream, commands in {"a": [Add(1)] * 5, "b": [Add(39), Add(1)], "c": [Clear()]}.items():
            for command in commands:
                db.repository(SOUND).execute(stream, command)
        today = counter(machines.stuck_at_three, invariants=[machines.under_forty])
        assert [(each.stream, each.version, each.name) for each in check.audit(today, db)] == [
            ("a", 4, "decided_alike"),
            ("b", 2, "under_forty"),
            ("c", 1, None),
        ]


def test_an_audit_sees_a_changed_phase_and_names_fields_without_their_values():
    with connect("memory:") as db:
        db.repository(approval.MACHINE).execute("r", approval.Draft("private"))
        draft, *table = approval.MACHINE.table
        drafted, *reducers = approval.MACHINE.reducers
        louder = evolve(
            draft, decide=lambda state, command: [approval.Drafted(command.text.upper())]
        )
        hasty = {
            "table": [evolve(draft, to=("in_review", "sent")), *table],
            "reducers": [evolve(drafted, reduce=lambda s, e: approval.Reply("sent")), *reducers],
        }
        changed = (
            evolve(approval.MACHINE, **each) for each in ({"table": [louder, *table]}, hasty)
        )
        assert [each.statement for machine in changed for each in check.audit(machine, db)] == [
            "Draft now gives Drafted with another text.",
            "Draft led to in_review, and now leads to sent.",
        ]


@pytest.mark.parametrize(
    ("model", "complaint"),
    [
        (Model(lambda state: [Clear]), "not a command"),
        (Model(lambda state: [Clear()], [Bound("left", 3, lambda s: 3 - s.total)]), "at a bound"),
    ],
)
def test_a_model_that_would_check_nothing_is_refused(model, complaint):
    for checker in (check.explore, check.fuzz, check.state_machine):
        with pytest.raises(DefinitionError, match=complaint):
            checker(counter(model=model))
    assert not check.fuzz(SOUND, runs=0).ok


def test_a_search_checks_the_laws_on_steps_that_lead_nowhere_new():
    def dither(state, command):
        return Rejected(f"code_{next(machines.ticks)}", "")

    def overflow(state, command):
        return [Add(2**60), Add(-(2**60))]

    names = [check.explore(counter(decide)).failure.name for decide in (dither, overflow)]
    assert names == ["deciding_is_deterministic", "values_survive_the_codec"]


@pytest.mark.parametrize("part", ["model", "goals", "witnesses"])
def test_a_property_that_raises_is_a_failure_with_a_story(part):
    def explode(state, *step):
        return 1 // (2 - state.total) > 9

    parts = {
        "model": Model(lambda state: [Add(1 + explode(state))], machines.BOUNDS),
        "goals": [evolve(machines.gets_to_five, reached=explode)],
        "witnesses": [evolve(machines.goes_negative, happens=explode)],
    }
    failure = check.explore(counter(**{part: parts[part]})).failure
    assert (failure.name, failure.commands[:2]) == ("no_ZeroDivisionError", (Add(1), Add(1)))


def test_replaying_a_goal_that_now_runs_away_ends(monkeypatch):
    monkeypatch.setattr("statekeel.check.search.liveness._MAX_REPLAY_STATES", 99)
    failure = check.explore(DEAD_END).failure
    path = save(DEAD_END, failure.commands, failure.name)
    never = evolve(machines.gets_to_five, reached=lambda state: False)
    with pytest.raises(check.Failure, match="no end within 99 states"):
        check.replay(counter(goals=[never], model=Model(lambda state: [Add(1)])), path)


def test_hypothesis_skips_a_command_that_its_validators_refuse():
    picky = make_class("Tag", {"code": field(type=str, validator=matches_re("x{9}"))}, frozen=True)
    machine = evolve(
        SOUND,
        commands=Add | Clear | picky,
        table=[*SOUND.table, row("counting", picky, lambda s, c: [])],
    )
    machine = evolve(machine, table=[row("counting", Add, lambda s, c: []), *machine.table[1:]])
    assert by_hypothesis(machine, max_examples=20) is None
    with pytest.raises(DefinitionError, match="Tag may refuse"):
        check.state_machine(evolve(machine, model=None))
