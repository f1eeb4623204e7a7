"""The kernel's arithmetic and limits, at their edges."""

from fractions import Fraction
from hashlib import sha256

import pytest
from hypothesis import given
from hypothesis import strategies as st

from statekeel import continuity as c
from statekeel.continuity.identity import digest
from statekeel.continuity.packing import fuse, pack
from statekeel.continuity.queries import remaining
from statekeel.core import Rejected, step

A, B, C = (f"r{letter * 16}" for letter in "abc")
GRANT = c.Grant(steps=20, tokens=100, reserve_tokens=40)


def after(*commands):
    """The last state, or the code of the first rejection."""
    state = c.State()
    for command in commands:
        outcome = step(c.MACHINE, state, command)
        if isinstance(outcome, Rejected):
            return outcome.code
        state = outcome.state
    return state


def steps(*actions, tokens=1):
    for number, action in enumerate(actions, 1):
        yield from (c.Authorize("exploring", 1), c.Settle(number, tokens, action, ""))


def test_a_digest_is_as_the_specification_says():
    assert digest("é", "") == sha256("2:é0:".encode()).hexdigest()[:32]


@pytest.mark.parametrize(
    ("note", "code"),
    [
        (("k" * 40, "😀" * 750), None),
        (("k" * 41, "x"), "invalid_note"),
        (("", "x"), "invalid_note"),
        (("clé", "x"), "invalid_note"),
        (("k\n", "x"), "invalid_note"),
        (("k", "x" * 751), "invalid_note"),
        (("k", "x", tuple(f"{A}.{n}" for n in range(5))), "invalid_note"),
        (("k", "x", (A + "\n",)), "invalid_source_id"),
        (("k", "x", (A,)), "source_unavailable"),
        (("k", "x", (A,) * 5, (A,)), None),
    ],
)
def test_a_note_s_limits(note, code):
    outcome = after(c.Enable(), c.WriteNote(*note))
    assert (outcome if isinstance(outcome, str) else None) == code


def test_a_full_notebook_takes_replacements_and_deletions():
    full = [c.Enable(), *(c.WriteNote(key, "old") for key in "hgfedcba")]
    assert after(*full, c.WriteNote("i", "new")) == "note_capacity"
    state = after(*full, c.WriteNote("a", "new"), c.WriteNote("b", ""), c.WriteNote("Z", "new"))
    assert "".join(note.key for note in state.notes) == "Zacdefgh"
    assert state.notes[1].content == "new"


def test_a_capture_longer_than_the_archive_adds_nothing_the_second_time():
    capture = c.Capture((c.Entry("system"), *(c.Entry("user", each) for each in (A, B, C))))
    once = after(c.Enable(c.Limits(2, 1)), capture)
    assert (once.archive.ids, once.archive.evicted, once.archive.dropped) == ([B, C], 1, 1)
    assert after(c.Enable(c.Limits(2, 1)), capture, capture) == once


def test_a_smaller_archive_takes_effect_at_the_next_batch():
    first = [c.Enable(c.Limits(3, 1)), c.Capture((c.Entry("user", A), c.Entry("user", B)))]
    assert after(*first, c.Enable(c.Limits(1, 1))).archive.ids == [A, B]
    assert after(
        *first, c.Enable(c.Limits(1, 1)), c.Capture((c.Entry("user", C),))
    ).archive.ids == [C]


rankings = st.lists(st.integers(0, 40), unique=True).map(
    lambda numbers: [c.Hit(str(n), 1 + n % 9) for n in numbers]
)


@given(rankings, rankings)
def test_fusion_is_exact_and_breaks_ties_by_keyword_rank(keyword, dense):
    def order(hit):
        ranks = [each.index(hit) + 1 if hit in each else None for each in (keyword, dense)]
        return -sum(Fraction(1, 60 + rank) for rank in ranks if rank), [r or 99 for r in ranks]

    assert fuse(keyword, dense) == sorted({*keyword, *dense}, key=order)


def test_a_tie_that_floats_would_break_the_other_way_goes_to_the_better_keyword_rank():
    ties = (
        (a, b, x)
        for a in range(61, 160)
        for x in range(a + 1, 160)
        for b in range(x + 1, 260)
        if (a + b) * x == 2 * a * b and 1 / a + 1 / b < 1 / x + 1 / x
    )
    a, b, x = next(ties)
    keyword, dense = ([c.Hit(f"{side}{n}", 1) for n in range(200)] for side in "kd")
    dense[b - 61], dense[x - 61] = keyword[a - 61], keyword[x - 61]
    assert fuse(keyword, dense)[:2] == [keyword[a - 61], keyword[x - 61]]


def test_a_pack_passes_over_what_is_too_dear_and_protects_only_against_fusion():
    big, small, tiny = c.Hit(A, 7), c.Hit(B, 4), c.Hit(C, 3)
    assert pack([big, small, tiny], [], 10) == [big, tiny]
    assert pack([big, small, tiny], [tiny], 10) == [small, tiny]


def test_an_overrun_is_recorded_and_what_is_left_is_never_negative():
    state = after(c.Start(GRANT), *steps("look", tokens=130))
    (run,) = state.runs
    assert (run.spent, run.overrun_tokens) == (c.Cost(1, 130), 129)
    assert remaining(run, "finishing") == c.Cost(19, 0)
    ended = after(c.Start(GRANT), *steps("look", tokens=130), c.Authorize("exploring", 1))
    assert (ended.phase, ended.runs[0].ended) == ("interrupted", "budget")


def test_exploring_may_spend_all_but_the_reserve():
    assert after(c.Start(GRANT), c.Authorize("exploring", 60)).phase == "stepping"
    assert after(c.Start(GRANT), c.Authorize("exploring", 61)) == "reserve_only"
    assert after(c.Start(GRANT), *steps(*"abcdefghijklmnop")).phase == "working"
    assert after(c.Start(GRANT), *steps(*"abcdefghijklmnopq")) == "reserve_only"


@pytest.mark.parametrize(("actions", "ended"), [("aaabaaa", None), ("baaaa", "repeated_action")])
def test_the_same_action_four_times_in_a_row_stalls(actions, ended):
    assert after(c.Start(GRANT), *steps(*actions)).runs[0].ended == ended


@pytest.mark.parametrize(
    ("evidence", "phase"),
    [("aaa", "working"), ("aaaa", "stalled"), ("aaabbb", "working"), ("ababa", "stalled")],
)
def test_four_failed_validations_with_no_new_evidence_stall(evidence, phase):
    failures = (c.RecordValidation("x", False, each) for each in evidence)
    assert after(c.Start(GRANT), c.RecordArtifact("x"), *failures).phase == phase


def test_a_stall_waits_for_the_step_s_cost():
    begun = [c.Start(GRANT), c.RecordArtifact("x"), c.Authorize("finishing", 5)]
    state = after(*begun, *[c.RecordValidation("x", False, "e")] * 4, c.Settle(1, 5, "a", ""))
    assert (state.runs[0].ended, state.runs[0].spent) == ("no_new_evidence", c.Cost(1, 5))


@pytest.mark.parametrize(
    ("before", "evidence", "cause"),
    [
        ([c.Start(GRANT), c.Interrupt()], (A,), "operational"),
        ([c.Start(GRANT), c.Authorize("finishing", 101)], (A,), "budget"),
        ([], (), "unknown"),
        ([], (A, C), "not_archived"),
        ([c.Recall((c.Hit(B, 1),), (), 5)], (A,), "not_retrieved"),
        ([c.Recall((c.Hit(B, 5), c.Hit(A, 5)), (), 5)], (A, B), "packed_out"),
        ([c.Read(A), c.Recall((c.Hit(B, 5), c.Hit(A, 5)), (), 5)], (A, B), "misread"),
        ([c.Read(C, live=True)], (C,), "misread"),
        ([c.Read(A), c.NewQuestion()], (A,), "not_retrieved"),
    ],
)
def test_a_failure_is_put_down_to_the_earliest_cause(before, evidence, cause):
    archived = [c.Enable(), c.Capture((c.Entry("user", A), c.Entry("user", B)))]
    assert after(*archived, *before, c.Score("q", False, 0, evidence)).outcomes[0].cause == cause
