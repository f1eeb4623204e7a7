from hypothesis import given
from hypothesis import strategies as st

from statekeel.core import step
from statekeel.evidence import KINDS, TALLY, Evidence, Tally, aggregate, ranked, reweight
from tests.evidence.reference import summary, summary_of

logs = st.lists(st.tuples(st.sampled_from(KINDS), st.sampled_from("abcde")), max_size=40).map(
    lambda pairs: [Evidence(str(n), kind, "m", s, "", 0) for n, (kind, s) in enumerate(pairs)]
)


def tally_of(log):
    return aggregate(log).get("m", Tally())


@given(logs)
def test_the_machine_and_the_aggregate_both_give_the_formula(log):
    tally = Tally()
    for piece in log:
        tally = step(TALLY, tally, piece).state
    assert tally == tally_of(log)
    assert summary_of(tally) == summary([(piece.kind, piece.session) for piece in log])


@given(logs, st.data())
def test_order_and_repeats_do_not_matter(log, data):
    assert tally_of(data.draw(st.permutations(log + log[::2]))) == tally_of(log)


@given(logs, st.integers(0, 40))
def test_disjoint_logs_merge(log, cut):
    first, second = tally_of(log[:cut]), tally_of(log[cut:])
    assert first + second == second + first == tally_of(log)


def test_halves_round_up():
    # 0.5 - 0.5/64 is 0.4921875.
    assert Tally(read=63, correction=1).importance == 492_188


def test_the_range_is_from_nothing_but_corrections_to_every_bonus():
    best = Tally(success=3, reuse=9, sessions=("a", "b", "c"))
    assert [t.importance for t in (Tally(correction=7), Tally(), best)] == [0, 500_000, 800_000]


def test_of_a_memory_s_pieces_that_share_an_id_the_first_counts():
    log = [Evidence("1", "read", "m", "s", "", 0), Evidence("1", "cite", "m", "s", "", 0)]
    assert aggregate(log) == {"m": Tally(read=1, sessions=("s",))}


def test_equals_are_ranked_by_id():
    tallies = {"b": Tally(), "c": Tally(reuse=1), "a": Tally()}
    assert [memory for memory, _ in ranked(tallies)] == ["c", "a", "b"]


def test_less_importance_lowers_a_negative_similarity_too():
    assert [reweight(-0.3, importance) for importance in (0, 500_000)] == [-0.6, -0.4]


def test_a_similarity_is_halved_at_worst():
    assert [reweight(0.5, importance) for importance in (0, 500_000, 800_000)] == [
        0.25,
        0.375,
        0.45,
    ]


def test_being_in_the_prompt_does_not_dilute_corrections():
    always_wrong = Tally(seen=100, cite=5, correction=5, sessions=("a", "b", "c"))
    assert always_wrong.importance == 400_000 < Tally().importance
