"""Each clause of each property of the session and the tally can decide its verdict."""

import pytest
from attrs import evolve

from statekeel import evidence as e
from statekeel.evidence import invariants as rules
from statekeel.evidence import tally_machine as tally
from statekeel.evidence.state import CORRECTIONS_KEPT, KEEP_MS, MAX_KEPT, Kept
from tests.clauses.judging import holds, steps_from

TURN, NAME = e.Turn("s", "w", "1"), "mem_" + "a" * 32
RECORD, SUCCEED = e.Record(TURN, "read", "a", 0), e.Succeed(TURN, 20, window_ms=10)
WRONG = e.Observe(TURN, 1, 20, window_ms=10)
step = steps_from(e.State())


def noted(kind, memory="a", at_ms=15, *, clock=None, **more):
    piece = evolve(e.Evidence(f"{kind} {memory}", kind, memory, "s", "w", at_ms), **more)
    return e.Noted(piece, at_ms if clock is None else clock)


def keeping(*notes):
    return e.State("open", "s", recent=tuple(Kept(n.evidence, n.at_ms) for n in notes))


def test_an_id_stands_for_one_fact_among_the_last_64():
    rule, first = rules.evidence_counts_once, step(RECORD, noted("read"))
    renamed = step(RECORD, noted("read", id="another"))
    assert holds(rule, first, first)
    assert not holds(rule, first, step(RECORD, noted("cite", id="read a")))
    others = [noted("seen", str(number)) for number in range(64)]
    assert not holds(rule, first, step(RECORD, *others[1:]), renamed)
    assert holds(rule, first, step(RECORD, *others), renamed)


def test_a_correcting_message_gives_only_corrections_and_leaves_no_words():
    both = step(WRONG, noted("correction"), noted("cite"))
    assert not holds(rules.correcting_turn_never_raises_importance, both)
    assert not holds(rules.user_text_is_never_kept, step(evolve(WRONG, named=(NAME, "words"))))


@pytest.mark.parametrize(
    ("log", "may_blame_a"),
    [
        ([], False),
        ([noted("read", at_ms=9)], False),
        ([noted("read", at_ms=10)], True),
        ([noted("cite", at_ms=20)], True),
        ([noted("read", at_ms=21)], False),
        ([noted("seen")], False),
        ([noted("read", workspace="elsewhere")], False),
        ([noted("read", session="another")], False),
        ([noted("read"), noted("read", "b")], False),
        ([noted("read"), noted("read", "b", 14)], True),
        ([noted("read"), noted("correction", "b")], True),
        ([noted("read"), noted("read", "b", 15 + KEEP_MS)], True),
        ([noted("read"), noted("read", "b", 16 + KEEP_MS)], False),
        ([noted("read", clock=0), noted("read", "b", 15 + KEEP_MS)], True),
        ([noted("read", clock=20), noted("read", "b", 20 + KEEP_MS)], True),
    ],
)
def test_blame_follows_the_window(log, may_blame_a):
    blame = step(WRONG, noted("correction"))
    rule = rules.unnamed_correction_blames_only_the_latest
    history = [step(evolve(RECORD, at_ms=each.at_ms), each) for each in log]
    assert holds(rule, *history, blame) is may_blame_a


def test_the_blame_is_on_just_one_memory_unless_it_is_named():
    rule = rules.unnamed_correction_blames_only_the_latest
    read = step(RECORD, noted("read", "b"), noted("read"))
    assert not holds(rule, read, step(WRONG))
    assert holds(rule, read, step(evolve(WRONG, about=("b",)), noted("correction", "b")))
    assert not holds(rule, read, step(WRONG, noted("correction"), noted("correction", "b")))
    assert holds(rule, step(evolve(WRONG, named=(NAME,)), noted("correction", NAME)))


def test_a_turn_corrects_once():
    rule, blame = rules.one_correction_a_turn, step(WRONG, noted("correction"))
    assert holds(rule, blame, step(WRONG))
    assert holds(rule, step(evolve(WRONG, phrases=0)), blame)
    assert not holds(rule, step(WRONG, noted("correction"), noted("correction", "b")))
    assert not holds(rule, step(evolve(WRONG, phrases=0), noted("correction")))
    assert not holds(rule, step(RECORD, noted("correction")))
    others = [step(evolve(WRONG, turn=e.Turn("s", "w", f"t{n}"))) for n in range(CORRECTIONS_KEPT)]
    assert not holds(rule, blame, *others[1:], blame)
    assert holds(rule, blame, *others, blame)


def test_a_read_leaves_only_when_it_is_old_or_first_in_a_full_session():
    rule, two = (
        rules.cite_is_never_rewritten,
        keeping(noted("read", at_ms=5), noted("cite", at_ms=0)),
    )
    for at_ms, allowed in ((KEEP_MS + 5, False), (KEEP_MS + 6, True)):
        assert (
            holds(rule, step(evolve(RECORD, at_ms=at_ms), before=two, after=keeping())) is allowed
        )
    notes = [noted("read", str(number)) for number in range(MAX_KEPT)]
    for lost, allowed in ((1, True), (2, False)):
        added = step(RECORD, noted("cite"), before=keeping(*notes), after=keeping(*notes[lost:]))
        assert holds(rule, added) is allowed


def test_success_goes_to_exactly_the_uncorrected():
    rule = rules.success_goes_to_the_uncorrected
    log = step(
        RECORD, noted("read"), noted("cite", "b"), noted("read", "c"), noted("correction", "c")
    )
    for credited, allowed in (("ab", True), ("ba", True), ("a", False), ("abc", False)):
        assert holds(rule, log, step(SUCCEED, *(noted("success", m) for m in credited))) is allowed
    assert not holds(rule, log, step(WRONG, noted("success"), noted("success", "b")))


def counting(kind, before, after):
    return step(noted(kind).evidence, before=before, after=after)


def test_a_tally_counts_once_and_a_correction_never_helps():
    empty, seen = e.Tally(), e.Tally(seen=1, sessions=("s",))
    assert not holds(tally.evidence_counts_once, counting("seen", empty, e.Tally(seen=2)))
    rule = tally.correcting_turn_never_raises_importance
    assert not holds(rule, counting("correction", empty, seen))
    assert holds(rule, counting("correction", e.Tally(correction=1), e.Tally(correction=2)))
    assert holds(tally.order_does_not_matter, counting("seen", empty, seen))
    for wrong in (e.Tally(seen=1), evolve(seen, read=1)):
        assert not holds(tally.order_does_not_matter, counting("seen", empty, wrong))


def test_importance_is_bounded_at_both_ends():
    best = e.Tally(success=4, sessions=("a", "b", "c"))
    barely = e.Tally(success=4, read=449_997, correction=49_999, sessions=("a", "b", "c", "d"))
    under = e.Tally(read=-1, correction=2)
    verdicts = map(tally.importance_is_bounded.holds, (e.Tally(correction=1), best, barely, under))
    assert list(verdicts) == [True, True, False, False]
    assert barely.importance == 800_001
