"""Each guard and limit of the evidence kernel, from both sides."""

import pytest
from attrs import evolve

from statekeel import evidence as e
from statekeel.core import Rejected, step
from statekeel.evidence.attribution import deserving
from statekeel.evidence.pieces import digest
from statekeel.evidence.repeats import command_id, first_of_each, is_repeat, to_count
from statekeel.evidence.state import Kept

TURN, HOUR = e.Turn("s", "w", "1"), 3_600_000
A, B = ("mem_" + letter * 32 for letter in "ab")
READ, WRONG = e.Record(TURN, "read", A, 0), e.Observe(TURN, 1, 0)


def last(*commands):
    """The evidence that the last command gives, or the code of its rejection."""
    state = e.State()
    for command in commands:
        outcome = step(e.MACHINE, state, command)
        if isinstance(outcome, Rejected):
            return outcome.code
        state = outcome.state
    return [(n.evidence.kind, n.evidence.memory) for n in outcome.events if isinstance(n, e.Noted)]


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        (e.Succeed(e.Turn("", "w", "1"), 0), "missing_id"),
        (e.Observe(e.Turn("s", "w", ""), 0, 0), "missing_id"),
        (evolve(READ, at_ms=-1, dated_ms=0), "invalid_time"),
        (evolve(WRONG, unknown=-1), "invalid_count"),
        (evolve(WRONG, named=(A, "words")), "invalid_name"),
        (evolve(WRONG, window_ms=-1), "invalid_window"),
        (evolve(WRONG, window_ms=HOUR + 1), "invalid_window"),
        (evolve(WRONG, window_ms=HOUR), [("correction", A)]),
        (evolve(WRONG, window_ms=0), [("correction", A)]),
        (evolve(WRONG, unknown=1), []),
        (evolve(WRONG, named=(A, B)), []),
        (evolve(WRONG, named=(B, B)), [("correction", B)]),
        (evolve(WRONG, turn=e.Turn("s", "elsewhere", "1")), []),
        (evolve(WRONG, phrases=0, named=(B, A)), [("cite", B), ("cite", A)]),
    ],
)
def test_after_a_read(command, expected):
    assert last(READ, command) == expected


def test_a_success_goes_to_reads_and_cites_in_order_of_id():
    cited = e.Record(TURN, "cite", B, 0)
    assert last(cited, READ, e.Succeed(TURN, 0)) == [("success", A), ("success", B)]


def test_only_a_correction_spends_its_turn():
    assert last(READ, evolve(WRONG, phrases=0), WRONG) == [("correction", A)]


def test_a_session_keeps_1000_pieces_and_64_corrections():
    piece = e.Evidence("id", "read", B, "s", "w", 0)
    full = e.State("open", "s", 1000, (Kept(piece, 0),) * 1000, ("turn",) * 64)
    state = step(e.MACHINE, full, WRONG).state
    assert (len(state.recent), state.recent[-1].evidence.kind) == (1000, "correction")
    assert state.corrections == (*full.corrections[1:], TURN.key())


def test_a_turn_has_one_id_for_its_message_and_another_for_its_success():
    ids = command_id(WRONG), command_id(e.Succeed(TURN, 0))
    assert ids == (TURN.key("observe"), TURN.key("succeed"))


@pytest.mark.parametrize("field", ["id", "memory", "session"])
def test_a_tally_needs_each_id(field):
    piece = evolve(e.Evidence("e", "seen", "m", "s", "", 0), **{field: ""})
    assert step(e.TALLY, e.Tally(), piece).code == "missing_id"


def test_the_machine_the_aggregate_and_a_merge_give_one_tally():
    kinds = [kind for count, kind in enumerate(e.KINDS, 1) for _ in range(count)]
    log = [
        e.Evidence(str(n), kind, "m", "zyxwvvuuuuutttt"[n:][:1] or "a", "", 0)
        for n, kind in enumerate(kinds)
    ]
    expected = e.Tally(1, 2, 3, 4, 5, 6, ("t", "u", "v"))
    tally = e.Tally()
    for piece in log:
        tally = step(e.TALLY, tally, piece).state
    merged = e.aggregate(log[::2])["m"] + e.aggregate(log[1::2])["m"]
    assert tally == e.aggregate(log)["m"] == merged == expected
    assert (tally.total, tally.importance) == (21, 650_000)


def test_the_window_goes_by_date_and_not_by_order_of_recording():
    late, early = evolve(READ, at_ms=9), e.Record(TURN, "read", B, 9, dated_ms=1)
    assert last(late, early, evolve(WRONG, at_ms=9)) == [("correction", A)]


def test_a_memory_that_was_only_seen_or_was_corrected_earns_no_success():
    assert last(READ, WRONG, e.Succeed(TURN, 0)) == []
    assert deserving([e.Evidence("id", "seen", A, "s", "w", 0)], 0) == []


@pytest.mark.parametrize(("at_ms", "dated_ms"), [(5, 0), (0, 5)])
def test_a_piece_is_kept_from_the_later_of_its_date_and_its_recording(at_ms, dated_ms):
    (kept,) = step(e.MACHINE, e.State(), evolve(READ, at_ms=at_ms, dated_ms=dated_ms)).state.recent
    assert kept.since_ms == 5


def test_one_correction_alone_takes_all_importance():
    assert e.Tally(correction=1).importance == 0


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Oh wait sorry wrong", 1),
        ("No, , I said Tuesday", 1),
        ("这个is wrong", 1),
    ],
)
def test_fillers_empty_clauses_and_a_change_of_script_hide_no_correction(text, count):
    assert e.count_phrases(text) == count


@pytest.mark.parametrize(("about", "blamed"), [(None, [B]), ((A, B), [B]), ((A,), [A]), ((), [])])
def test_a_correction_goes_to_the_latest_memory_that_it_could_be_about(about, blamed):
    given = last(READ, evolve(READ, memory=B), evolve(WRONG, about=about))
    assert given == [("correction", memory) for memory in blamed]


def test_a_retracted_correction_no_longer_keeps_a_success_from_its_memory():
    retraction = e.Retract(TURN.evidence_id("correction", A))
    assert last(READ, WRONG, retraction, e.Succeed(TURN, 0)) == [("success", A)]
    assert last(READ, e.Retract(TURN.evidence_id("read", A)), WRONG) == [("correction", A)]
    assert step(e.TALLY, e.Tally(correction=2), retraction).state == e.Tally(correction=1)
    assert step(e.TALLY, e.Tally(read=1), retraction).code == "nothing_to_retract"


def test_what_counts_as_a_repeat():
    piece, other = (e.Evidence(id_, "read", A, "s", "w", 0) for id_ in "12")
    assert (command_id(piece), command_id(e.Retract("1"))) == ("1", digest("retract", "1"))
    assert first_of_each([piece, other, evolve(other, kind="cite")], {"1": None}) == [other]
    codes = ("command_id_reused", "already_corrected", "invalid_time")
    assert [is_repeat(Rejected(code, "")) for code in codes] == [True, True, False]


def test_only_a_memory_that_the_host_or_the_user_names_gets_a_first_piece_of_evidence():
    piece = e.Evidence("1", "correction", A, "s", "w", 0)
    events, commands = [e.Opened("s"), e.Noted(piece, 0)], (READ, evolve(WRONG, named=(A,)), WRONG)
    assert [to_count(each, events, lambda _: False) for each in commands] == [[piece], [piece], []]
    assert to_count(WRONG, events, lambda _: True) == [piece]


def test_the_model_offers_a_way_to_fill_a_session():
    state = step(e.MACHINE, e.State(), evolve(READ, at_ms=HOUR + 1)).state
    assert max(len(getattr(each, "named", ())) for each in e.MACHINE.model.commands(state)) == 1000
