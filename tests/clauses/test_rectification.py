"""Each clause of each of the rectification machine's properties can decide its verdict."""

from types import SimpleNamespace

import pytest
from attrs import evolve

from statekeel import rectification as r
from statekeel.core import Lease
from statekeel.rectification import reachability as possible
from statekeel.rectification.focus import ClosedTopic
from statekeel.rectification.invariants import adoption, answers
from statekeel.rectification.state import Attempt, Failure
from tests.clauses.judging import holds, steps_from
from tests.rectification.cases import THREE, Case, events, probe, scores, window

PROBE = probe("p", {0, 1, 2})
STOP = r.Stop()
rules = SimpleNamespace(**{rule.name: rule for rule in r.MACHINE.invariants})


@pytest.fixture
def card():
    """A delivered case, with one answer, and a posterior of 40, 80, 120, 20, 10, 10."""
    return Case().tell().score(scores([PROBE])).answer("yes").send(STOP).state


step = steps_from(r.State())


def inferring(state, **change):
    return evolve(state, inference_state=evolve(state.inference_state, **change))


def noting(state, **change):
    return evolve(state, transition=evolve(state.transition, **change))


def collecting(number, kind="invite", domain="career", **more):
    return r.Focus(number, "collect_method_evidence", domain, kind, **more)


def probing(number, asked=PROBE):
    return r.Focus(number, "distinguish_candidates", asked.domain, probe=asked)


def asking(focus, state=None):
    return evolve(state or r.State(), phase="asking", focus=focus)


def test_an_adoption_agrees_with_the_inference_and_the_transition(card):
    rule, adopt = rules.adopt_requires_inference_state, r.view(card).adopt(0)
    assert holds(rule, step(adopt, before=card))
    lacking = (evolve(card, inference_state=None), evolve(card, transition=None))
    for before in (*lacking, inferring(card, candidates=())):
        assert not holds(rule, step(adopt, before=before))
    for change in ({"revision": 9}, {"candidate_set_id": "other"}):
        assert not holds(rule, step(evolve(adopt, **change), before=card))
        assert not holds(rule, step(adopt, before=inferring(card, **change)))


def test_an_offered_card_is_adoptable(card, monkeypatch):
    rule = rules.offered_card_is_adoptable
    assert rule.holds(card)
    assert not rule.holds(evolve(card, stale=True))
    assert rule.holds(evolve(card, evidence=()))
    assert rule.holds(evolve(card, phase="confirmed"))
    overrunning = evolve(r.view(card), cards=(r.Card(0, 6, 2, 100),))
    monkeypatch.setattr(adoption, "view", lambda _: overrunning)
    assert not rule.holds(card)


def test_in_one_window_answers_stay_and_minutes_never_return(card):
    def allows(rule, old, new):
        return holds(rule, step(STOP, before=inferring(card, **old), after=inferring(card, **new)))

    assert not allows(rules.rescore_keeps_answers, {}, {"answered_probes": ()})
    assert allows(rules.rescore_keeps_answers, {}, {"answered_probes": (), "window": window(7)})
    assert holds(rules.rescore_keeps_answers, step(STOP, before=card, after=r.State()))
    narrow = {"credible_range": r.Span(1, 4)}
    for span, allowed in (((1, 4), True), ((2, 2), True), ((0, 4), False), ((1, 5), False)):
        assert (
            allows(rules.range_never_widens, narrow, {"credible_range": r.Span(*span)}) is allowed
        )
    assert not allows(rules.range_never_widens, narrow, {"credible_range": r.Span(3, 2)})
    assert not allows(rules.range_never_widens, {"posterior": (1, 0, 1, 1, 1, 1)}, {})


def test_every_scoring_writes_an_inference(card):
    def allows(after, before=card, event=r.Scored("", scores())):  # noqa: B008
        report = step(r.ReportScores(1, scores(), 0), event, before=before, after=after)
        return holds(rules.every_scoring_writes_inference, report)

    good = noting(inferring(card, revision=3), revision=3)
    assert allows(good)
    assert allows(card, event=r.ScoringFailed(Failure("invalid_output", "", 0)))
    for bad in (
        card,
        evolve(good, inference_state=None),
        evolve(good, transition=None),
        inferring(good, window=window(7)),
        inferring(good, candidates=good.inference_state.candidates[::-1]),
        noting(good, revision=4),
        noting(good, candidate_set_id="other"),
    ):
        assert not allows(bad)


def test_cards_show_the_posterior(card):
    rule = rules.cards_show_posterior
    assert rule.holds(card)
    assert not rule.holds(inferring(card, posterior=(10, 20, 30, 20, 10, 10)))
    assert not rule.holds(inferring(card, posterior=(40, 80, 120, 10, 20, 10)))
    out = {"matches": (1, 1, 1, None, 0, 0)}
    assert rule.holds(inferring(card, **out, posterior=(40, 80, 120, 0, 10, 10)))
    assert not rule.holds(inferring(card, **out))
    # Each of these is a whole percentage, so being off by exactly one point is not rounding.
    assert not rule.holds(inferring(card, answered_probes=(), posterior=(11, 19, 30, 20, 10, 10)))


@pytest.mark.parametrize("shares", [(14, 29, 43, 7, 4, 4), (13, 29, 43, 7, 4, 4)])
def test_shares_that_miss_100_or_are_a_point_short_are_caught(card, monkeypatch, shares):
    shown = answers.cards(card.inference_state)
    assert [each.share for each in shown] == [14, 29, 43, 7, 4, 3]
    wrong = [evolve(each, share=share) for each, share in zip(shown, shares, strict=True)]
    monkeypatch.setattr(answers, "cards", lambda _: wrong)
    assert not rules.cards_show_posterior.holds(card)


GOING_ON = [
    ({"focus": collecting(1)}, {"asking"}),
    ({"work": "scoring"}, {"scoring"}),
    ({"delivered": True}, {"delivered", "adopted", "confirmed"}),
    ({"consecutive_failures": 3}, {"engine_unavailable"}),
    ({}, set()),
    ({"delivered": True, "work": "scoring"}, set()),
]


@pytest.mark.parametrize(("fields", "phases"), GOING_ON)
def test_exactly_one_thing_goes_on_and_the_phase_says_which(fields, phases):
    sound = {p for p in r.MACHINE.phases if rules.never_a_dead_end.holds(r.State(p, **fields))}
    assert sound == {*phases, "unopened", "paused", "abandoned"}


def test_a_closed_focus_stays_closed():
    rule, first, second = rules.closed_focus_stays_closed, collecting(1), collecting(2, domain="x")

    def then(command, focus):
        return step(command, before=asking(first), after=asking(focus))

    opened, no = step(STOP, after=asking(first)), r.Answer(1, "no")
    assert holds(rule, opened, then(no, second))
    assert holds(rule, opened, then(STOP, first))
    assert holds(rule, opened, then(STOP, evolve(first, id=2)))
    assert not holds(rule, step(r.Answer(0, "no")))
    assert not holds(rule, step(STOP, after=asking(collecting(0))))
    assert not holds(rule, opened, then(r.Answer(2, "no"), second))
    assert not holds(rule, opened, then(no, evolve(second, id=1)))
    assert not holds(rule, opened, then(STOP, evolve(second, id=0)))
    assert not holds(rule, opened, then(no, evolve(first, id=2)))
    assert not holds(rule, opened, then(STOP, None), step(no))
    assert not holds(rule, opened, then(STOP, None), step(STOP, after=asking(first)))
    assert holds(rule, opened, then(no, probing(2)))
    for declining in (r.Answer(1, "declined"), r.DeclineDomain("career")):
        assert not holds(rule, opened, then(declining, probing(2)))


def test_declining_the_opening_question_bars_no_domain():
    generic, nameless = asking(collecting(1, "generic", None)), collecting(2, "anchor", None)
    declined = step(r.Answer(1, "declined"), before=generic, after=asking(nameless))
    assert holds(rules.closed_focus_stays_closed, step(STOP, after=generic), declined)


def test_an_answered_probe_returns_only_in_another_window(card):
    rule, first = rules.closed_focus_stays_closed, asking(probing(1), card)
    history = (step(STOP, after=first), step(r.Answer(1, "yes"), before=first, after=card))
    again = asking(probing(2), card)
    assert not holds(rule, *history, step(STOP, before=card, after=again))
    assert not holds(rule, *history, step(STOP, before=card, after=asking(probing(2))))
    assert holds(rule, *history, step(STOP, before=card, after=inferring(again, window=window(7))))
    assert holds(rule, *history, step(STOP, after=asking(probing(2, probe("other", {0})))))


def test_the_opening_question_comes_before_any_date_or_answer(card):
    rule, generic = rules.generic_only_at_opening, collecting(1, "generic", None)
    undated = (None, r.LifeEvent("career"))
    opening = evolve(asking(generic, card), evidence=undated)
    assert not rule.holds(opening)
    assert rule.holds(inferring(opening, answered_probes=()))
    assert not rule.holds(r.State(focus=generic, evidence=(*undated, *THREE)))


def test_a_focus_is_well_formed():
    frameless = probing(1, probe("p", {0}, frame=" "))
    for focus in (frameless, evolve(frameless, probe=None), collecting(1, probe=PROBE)):
        assert not rules.frameless_is_never_asked.holds(asking(focus))
    assert not rules.target_kind_is_legal.holds(asking(collecting(1, target_kind="career")))


def test_the_holdout_comes_last():
    def allows(order=("domains", "occupation", "holdout"), focus=None, **fields):
        state = r.State(policy=r.Policy(domains=("career", "health"), order=order), **fields)
        opened = r.FocusOpened(focus or collecting(1, domain="health"))
        return holds(rules.holdout_comes_last, step(STOP, r.WorkDropped(), opened, after=state))

    asked, career = (ClosedTopic("invite:occupation", "resolved"),), events("career")
    assert allows(evidence=(None, *career), closed_topics=asked)
    assert allows(declined_domains=("career", "occupation"))
    assert not allows(evidence=career)
    assert not allows(evidence=(r.LifeEvent("career"),), closed_topics=asked)
    assert allows(order=("domains", "holdout"), evidence=career)
    assert allows(order=("occupation", "holdout"), closed_topics=asked)
    assert allows(focus=collecting(1, "anchor", "health"))


def test_a_refresh_is_claimed_once_and_is_about_the_survivors(card):
    claim, rule = r.Claim("worker", 10, 0), rules.refresh_at_most_once
    due = evolve(inferring(card, matches=(1, None, 0)), phase="refreshing")
    first = step(claim, before=due)
    later = [inferring(due, candidate_set_id="other"), inferring(due, answered_probes=())]
    assert holds(rule, first, *(step(claim, before=each) for each in later))
    assert not holds(rule, first, step(claim, before=later[0]), first)
    for minutes, allowed in (((0, 2), True), ((0, 1, 2), False)):
        after = evolve(due, attempt=Attempt(Lease("worker", 1, 10), 0, minutes))
        assert holds(rules.refresh_uses_survivors, step(claim, before=due, after=after)) is allowed
    assert not holds(rules.refresh_uses_survivors, first)


def test_a_case_ends_by_answers_and_not_by_volunteering():
    goal = possible.every_case_ends
    going = {phase for phase in r.MACHINE.phases if not goal.reached(r.State(phase))}
    assert going == {"asking", "scoring", "refreshing"}
    assert goal.is_progress(r.State(), r.AddEvidence(THREE, 1))
    assert goal.is_progress(r.State(), r.Claim("worker", 1, 0))
    assert not goal.is_progress(r.State(), r.AddEvidence(THREE))
