"""The session machine's limits, which its model is too small to reach."""

from statekeel import evidence
from statekeel.core import Trial, step
from statekeel.evidence import Evidence, Noted, Observe, Record, Turn, attribute
from statekeel.evidence.repeats import command_id
from statekeel.evidence.state import CORRECTIONS_KEPT, KEEP_MS, MAX_KEPT


def turn(number):
    return Turn("s", "w", str(number))


def play(commands):
    state = evidence.State()
    for command in commands:
        state = step(evidence.MACHINE, state, command).state
    return state


def kept(state):
    return [each.evidence.memory for each in state.recent]


def test_attribution_takes_the_latest_read_or_cite_and_of_equals_the_last_recorded():
    times = [("cite", 10), ("read", 10), ("cite", 5), ("seen", 11), ("read", 21)]
    recent = [Evidence(str(n), kind, "m", "s", "w", ms) for n, (kind, ms) in enumerate(times)]
    found = [attribute(recent, ms, window_ms=10) for ms in (4, 9, 20, 21, 31, 32)]
    assert [each and each.id for each in found] == [None, "2", "1", "4", "4", None]


def test_a_read_is_kept_for_an_hour():
    reads = [Record(turn(ms), "read", str(ms), ms) for ms in (0, 1, KEEP_MS + 1)]
    assert kept(play(reads)) == ["1", str(KEEP_MS + 1)]


def test_a_wild_timestamp_does_not_empty_the_window():
    state = play([Record(turn(1), "read", "a", 0), Record(turn(2), "read", "b", 0, 10**15)])
    *_, blame = step(evidence.MACHINE, state, Observe(turn(3), 1, 1)).events
    assert blame.evidence.memory == "a"


def test_the_state_stays_small():
    state = play(
        command
        for n in range(MAX_KEPT)
        for command in (Record(turn(n), "read", str(n), 0), Observe(turn(n), 1, 0))
    )
    assert (len(state.recent), len(state.corrections)) == (MAX_KEPT, CORRECTIONS_KEPT)
    assert kept(state)[0] == str(MAX_KEPT // 2)


def test_the_invariants_hold_at_the_limits():
    trial = Trial.of(evidence.MACHINE)
    for number in range(MAX_KEPT + 1):
        trial, _ = trial.step(Record(turn(number), "read", str(number), 0))
    for number in [*range(CORRECTIONS_KEPT + 1), 0]:
        trial, outcome = trial.step(Observe(turn(number), 1, 0))
        assert isinstance(outcome.events[-1], Noted)


def test_ids_never_change_since_stores_hold_them():
    command = Record(Turn("s", "w", "1"), "read", "m", 0)
    *_, noted = step(evidence.MACHINE, evidence.State(), command).events
    assert noted.evidence.id == f"ev_{command_id(command)}" == "ev_2fe2e6d9ef8ce164ae679a24804353d2"
