"""Each guard, limit and repeat of the continuity kernel, from both sides."""

import pytest
from attrs import evolve

from statekeel import continuity as c
from statekeel.continuity.identity import (
    digest,
    is_record_id,
    numbers_of,
    part_id,
    record_ids,
    stem,
)
from statekeel.continuity.packing import fuse, pack
from statekeel.core import Rejected, step

A, B, C, D, E = (f"r{letter * 16}" for letter in "abcde")
MOST = 10**12
ON, TINY = c.Enable(), c.Enable(c.Limits(batches=2, batch_records=1))
START = c.Start(c.Grant(steps=20, tokens=100, reserve_tokens=40))
STEPPING = (START, c.Authorize("exploring", 5))
NOISE, MALFORMED = c.Entry("system"), c.Entry("malformed")
SCORED = c.Score("answer", True, 1)


def after(*commands):
    state = c.State()
    for command in commands:
        state = step(c.MACHINE, state, command).state
    return state


def last(*commands):
    """The events of the last command, or the code of its rejection."""
    outcome = step(c.MACHINE, after(*commands[:-1]), commands[-1])
    return outcome.code if isinstance(outcome, Rejected) else list(outcome.events)


def capture(*entries):
    return c.Capture(tuple(c.Entry("user", e) if isinstance(e, str) else e for e in entries))


def hits(count, first=0):
    return tuple(c.Hit(f"r{number:016x}", 1) for number in range(first, first + count))


def branch(*notes, limits=c.Limits()):  # noqa: B008
    return c.Branch("parent", limits, notes)


def notes(count):
    return [c.Note(f"k{number}", "x") for number in range(count)]


@pytest.mark.parametrize(
    ("before", "make", "allowed", "refused", "code"),
    [
        ((), lambda n: c.Start(c.Grant(n, 1, 1)), (4, MOST), (3, MOST + 1), "invalid_grant"),
        ((), lambda n: c.Start(c.Grant(4, n, 1)), (1, MOST), (0, MOST + 1), "invalid_grant"),
        ((), lambda n: c.Start(c.Grant(4, 9, n)), (1, 9), (0, 10), "invalid_grant"),
        (
            (START,),
            lambda n: c.Authorize("finishing", n),
            (1, MOST),
            (0, MOST + 1),
            "invalid_tokens",
        ),
        (STEPPING, lambda n: c.Settle(1, n, "", ""), (0, MOST), (-1, MOST + 1), "invalid_tokens"),
        ((), lambda n: c.Enable(c.Limits(batches=n)), (1, 256), (0, 257), "invalid_limits"),
        ((), lambda n: branch(limits=c.Limits(batches=n)), (1,), (0,), "invalid_limits"),
        ((), lambda n: branch(*notes(n)), (8,), (9,), "note_capacity"),
        ((), lambda n: branch(c.Note("k", "x", (A,) * n)), (4,), (5,), "invalid_note"),
        ((ON,), lambda n: c.Recall((), (), n), (1, MOST), (0, MOST + 1), "invalid_tokens"),
        ((ON,), lambda n: c.Recall(hits(n), (), 1), (1024,), (1025,), "invalid_ranking"),
        ((ON,), lambda n: c.Recall((), hits(1) * n, 1), (1,), (2,), "invalid_ranking"),
        ((ON,), lambda n: c.Recall((c.Hit(A, n),), (), 1), (1,), (0,), "invalid_ranking"),
        ((), lambda n: c.Score("x" * n, True, 1), (1, 200), (0, 201), "invalid_outcome"),
        (
            (SCORED,),
            lambda n: c.Annotate("answer", 0, "x" * n),
            (1, 750),
            (0, 751),
            "invalid_outcome",
        ),
    ],
)
def test_a_limit_is_exact(before, make, allowed, refused, code):
    assert all(isinstance(last(*before, make(number)), list) for number in allowed)
    assert {last(*before, make(number)) for number in refused} == {code}


@pytest.mark.parametrize(
    "command",
    [
        capture(A, "the first"),
        c.Recall((c.Hit(A, 1), c.Hit("the first", 1)), (), 1),
        c.Read("the first", live=True),
        c.Score("answer", False, 0, (A, "the first")),
        c.WriteNote("k", "x", (A, "the first"), live=(A,)),
    ],
)
def test_one_malformed_id_spoils_a_command(command):
    assert last(ON, command) == "invalid_source_id"


def test_a_default_enables_a_task_that_has_not_opted_out():
    assert after(c.Enable(unless_opted_out=True)).enabled


def test_a_branch_sorts_its_notes_and_drops_empty_ones():
    state = after(branch(c.Note("b", "x"), c.Note("gone", ""), c.Note("a", "x")))
    assert [note.key for note in state.notes] == ["a", "b"]


def test_notes_are_in_order_of_key_and_writing_one_again_changes_nothing():
    first, second = c.WriteNote("b", "x"), c.WriteNote("a", "x")
    assert [note.key for note in after(ON, first, second).notes] == ["a", "b"]
    assert last(ON, first, first) == last(ON, first, c.WriteNote("absent", "")) == []


def test_only_an_archived_and_undamaged_or_a_live_record_can_be_read():
    assert last(ON, capture(A), c.Read(A)) == [c.RecordRead(A)]
    assert (
        last(ON, c.Read(A)) == last(ON, capture(A), c.Read(A, damaged=(1,))) == "source_unavailable"
    )
    assert last(ON, c.Read(A, live=True)) == [c.RecordRead(A)]


def test_what_is_dropped_is_counted_once():
    assert last(ON, capture(NOISE, NOISE)) == [c.EntriesDropped(2)]
    assert last(ON, capture(A), capture(NOISE, A, NOISE)) == []
    assert last(ON, capture(A), capture(NOISE, A, NOISE, B))[1:] == [c.EntriesDropped(1)]
    assert after(ON, capture(NOISE), capture(NOISE, NOISE)).archive.dropped == 3


def test_a_repeated_capture_leaves_no_second_gap():
    gap = [c.GapLeft("malformed_history")]
    assert last(ON, capture(A, MALFORMED), capture(A, MALFORMED)) == []
    assert last(ON, capture(A), capture(A, MALFORMED)) == gap
    assert last(ON, capture(A, MALFORMED), capture(B, MALFORMED))[1:] == gap
    assert after(ON, c.FailCapture(), c.FailCapture()).archive.gaps == 2


def test_only_a_new_batch_evicts_and_what_was_evicted_is_not_stored_again():
    assert last(TINY, capture(A, B), c.Enable(c.Limits(batches=1)), capture(B)) == []
    assert last(TINY, capture(A, B, C), capture(A, B)) == []
    assert last(TINY, capture(A, B, C), capture(A, C))[0].batch.ids == (A,)


def test_a_failed_capture_names_the_task_s_own_cited_records_in_order():
    cited = (E, D, C, B)
    history = (branch(c.Note("old", "x", (A,))), c.WriteNote("new", "x", cited, live=cited))
    assert last(*history, c.FailCapture((A, *cited))) == [c.GapLeft("capture_failed", (B, C, D, E))]
    assert after(*history, c.FailCapture((A, *cited))).archive.expired == (B, C, D, E)


def test_a_citation_says_what_became_of_its_source():
    note = c.WriteNote("k", "x", (A, B, C), live=(C,))
    history = (TINY, capture(A, B), note, capture(D))
    state = after(*history)
    (kept,) = state.notes
    assert [c.citation(state, kept, each) for each in (A, B, C)] == ["expired", "archived", "live"]
    assert c.citation(state, evolve(kept, inherited=True), B) == "unverified"
    assert after(*history, c.WriteNote("k", "")).archive.expired == ()
    assert after(*history, c.WriteNote("again", "x", (A,), live=(A,))).archive.expired == ()


def test_an_inherited_note_s_source_never_expires():
    inherited = branch(c.Note("old", "x", (A,)), limits=TINY.limits)
    assert after(inherited, capture(A, B, C)).archive.expired == ()


def test_history_is_available_only_if_nothing_was_lost():
    archive = after(TINY, capture(A, B)).archive
    damage = [(), (1,), (1, 2)]
    expected = ["available", "partially_expired", "unavailable"]
    assert [c.status(archive, damaged) for damaged in damage] == expected
    assert c.status(evolve(archive, gaps=1)) == c.status(evolve(archive, evicted=1)) == expected[1]


def test_the_trail_has_each_record_once_and_only_the_latest_8192():
    searches = [c.Recall(hits(1024, 1024 * page), (), 1) for page in range(8)]
    retrieved = after(ON, *searches, searches[1], c.Recall(hits(1, 8192), (), 1)).trail.retrieved
    assert retrieved == tuple(hit.id for hit in hits(8192, 1))


def test_fusion_adds_the_reciprocals_of_60_plus_each_rank():
    """Second in one ranking is worth 1/62, and so is 64th in both."""
    ours, theirs, shared = hits(64), hits(64, 100), c.Hit(A, 1)
    fused = fuse((*ours[:63], shared), (*theirs[:63], shared))
    assert fused[:5] == [ours[0], theirs[0], ours[1], shared, theirs[1]]


def test_a_pack_spends_what_the_protected_hits_leave():
    keyword, dense = [c.Hit(A, 3), c.Hit(B, 2)], [c.Hit(C, 2), c.Hit(B, 2)]
    assert pack(keyword, dense, 6) == [c.Hit(A, 3), c.Hit(B, 2)]


def test_exploring_interrupts_a_run_that_has_no_step_left():
    spent = [(c.Authorize("finishing", 1), c.Settle(n, 1, str(n), "")) for n in range(1, 5)]
    history = (c.Start(c.Grant(4, 99, 1)), *(command for pair in spent for command in pair))
    assert last(*history, c.Authorize("exploring", 1)) == [c.Interrupted("budget")]


def test_an_abandoned_step_costs_what_it_asked_for():
    (run,) = after(*STEPPING, c.Interrupt()).runs
    assert (run.spent, run.overrun_tokens, run.ended) == (c.Cost(1, 5), 0, "operational")


def test_a_new_run_forgets_the_signs_of_a_stall():
    failed = c.RecordValidation("draft", False, "red")
    history = (*STEPPING, c.Settle(1, 1, "look", ""), c.RecordArtifact("draft"), failed)
    trace = after(*history).progress.trace
    resumed = after(*history, c.Interrupt(), c.Resume(START.grant, trace))
    assert resumed.progress == c.Progress(1, trace, artifact="draft")


def test_a_validation_counts_until_the_artifact_changes_or_it_fails():
    passed, failed = (c.RecordValidation("draft", each, "red") for each in (True, False))
    history = (START, c.RecordArtifact("draft"), failed, passed)
    assert after(*history).progress == c.Progress(artifact="draft", validated=True)
    for undoing in (failed, c.RecordArtifact("repair")):
        assert last(*history, undoing, c.Complete()) == "not_validated"


def test_the_latest_16_pieces_of_evidence_are_remembered():
    failures = [c.RecordValidation("draft", False, str(number)) for number in range(17)]
    progress = after(START, c.RecordArtifact("draft"), *failures).progress
    assert progress.evidence == tuple(map(str, range(1, 17)))


def test_a_pass_has_no_cause_and_an_annotation_goes_to_one_score():
    outcomes = after(SCORED, evolve(SCORED, name="other"), c.Annotate("other", 0, "x")).outcomes
    assert [(each.cause, each.annotations) for each in outcomes] == [(None, ()), (None, ("x",))]


def test_a_stem_is_r_and_16_digits_of_a_digest():
    assert stem("user", "7", "Hi.") == "r" + digest("user", "7", "Hi.")[:16]


@pytest.mark.parametrize(
    ("held", "evicted", "given", "expected"),
    [
        ("", 0, "a a b a", "a a.2 b a.3"),
        ("", 1, "a a", "a a.2"),
        ("a", 0, "A A", "a a"),
        ("a", 0, "b A a", "b a a.2"),
        ("a b", 0, "a b a", "a b a.2"),
        ("a b a.2 c", 0, "b a c a", "b a.2 c a.3"),
        ("a b a.2 c", 0, "a c a", "a.3 c.2 a.4"),
        ("a b a.2 c", 0, "a C a", "a.2 c a.3"),
        ("a b a.2 c", 0, "a b", "a.3 b.2"),
        ("a b | c", 0, "c", "c"),
        ("a | b c", 0, "c", "c.2"),
        ("a b | c", 0, "b c", "b c"),
        ("a b | c", 0, "c d", "c.2 d"),
        ("a b-2 b-3 c", 0, "a b c b", "a b c b.2"),
        ("a.12 a.3 b", 0, "c a", "c a.13"),
        ("a b c", 0, "a d c", "a.2 d c.2"),
        ("a b c d e", 0, "b c d", "b c d"),
        ("a b c d", 0, "c", "c.2"),
        ("b", 0, "a b", "a b.2"),
        ("b", 1, "a b", "a b"),
        ("a.2 b", 1, "c a a b a", "c a.0 a.2 b a.3"),
        ("a.2", 1, "a a", "a.0 a.2"),
        ("a.2 b", 1, "a b", "a.2 b"),
        ("a b c d", 1, "b c d e", "b c d e"),
    ],
)
def test_a_repeat_is_numbered_unless_the_messages_line_up_with_the_archive(
    held, evicted, given, expected
):
    """A letter is a stem, and a capital one is that of a message with an identity.

    A bar parts two batches.
    """

    def ids(text):
        return [f"r{word[0] * 16}{word[1:]}" for word in text.lower().split()]

    archive = c.Archive(
        tuple(c.Batch(1, tuple(ids(each)), "") for each in held.split("|")), evicted=evicted
    )
    messages = list(zip(ids(given), map(str.isupper, given.split()), strict=True))
    assert record_ids(archive, messages) == ids(expected)


def test_what_the_assistant_said_is_archived():
    assert after(ON, capture(c.Entry("assistant", A))).archive.ids == [A]


def test_a_hit_that_is_protected_is_not_packed_again():
    assert pack([c.Hit(A, 1)], [c.Hit(A, 1)], 4) == [c.Hit(A, 1)]


def test_a_failure_may_be_called_operational_with_no_run_at_all():
    (outcome,) = after(c.Score("answer", False, 0, operational=True)).outcomes
    assert outcome.cause == "operational"


def test_a_step_is_charged_to_the_latest_run_and_leaves_the_others():
    history = (START, c.Interrupt(), c.Resume(START.grant, ""), c.Authorize("exploring", 5))
    runs = after(*history, c.Settle(1, 3, "", "")).runs
    assert [run.spent for run in runs] == [c.Cost(), c.Cost(1, 3)]


def test_the_archive_evicts_by_the_records_that_it_holds():
    singles = [capture(hit.id) for hit in hits(7)]
    small = c.Enable(c.Limits(batches=2, batch_records=3))
    assert [after(small, *singles[:n]).archive.evicted for n in (6, 7)] == [0, 1]
    archive = after(small, *singles, capture(A, B, C, D)).archive
    assert ([len(each.ids) for each in archive.batches], numbers_of(archive)[D]) == (
        [1, 1, 3, 1],
        11,
    )


def test_history_is_not_whole_if_a_message_was_cut_or_a_live_one_is_unreadable():
    assert c.status(after(ON, capture(c.Entry("user", A, cut=True))).archive) == "partially_expired"
    (pack,) = last(ON, capture(A), c.Recall((), (), 1, live_is_whole=False))
    assert pack.status == "partially_expired"


def test_the_later_parts_of_a_message_are_numbered():
    parts = [part_id(f"{A}.2", number) for number in (1, 2, 256)]
    assert parts == [f"{A}.2", f"{A}.2-2", f"{A}.2-256"]
    assert all(map(is_record_id, parts))


@pytest.mark.parametrize(
    ("results", "phase"),
    [("abcd", "working"), ("aaab", "working"), ("abbbb", "stalled"), ("aaabaaa", "working")],
)
def test_a_new_result_is_progress(results, phase):
    polls = [(STEPPING[1], c.Settle(n, 1, "poll", each)) for n, each in enumerate(results, 1)]
    assert after(START, *(command for poll in polls for command in poll)).phase == phase
