"""Each guard and limit of the rectification kernel, from both sides."""

from datetime import date, timedelta
from itertools import combinations

import pytest
from attrs import evolve

from statekeel import rectification as r
from statekeel.core import Lease, Rejected, step
from statekeel.rectification.inference import most_even
from statekeel.rectification.queries import span_text
from statekeel.rectification.scores import scores_problem
from statekeel.rectification.window import BLOCKS
from tests.rectification.cases import PLACE, START, THREE, Case, events, probe, scores, window


def code(state, command):
    outcome = step(r.MACHINE, state, command)
    return outcome.code if isinstance(outcome, Rejected) else None


def at(year=1990, month=4, day=3, hour=8, minute=15):
    return r.Open(r.Window(r.LocalTime(r.Date(year, month, day), hour, minute), 0, 1), PLACE)


def under(**policy):
    return r.Open(window(), PLACE, None, r.Policy(**policy))


def prompts(count):
    return tuple((str(number), "x") for number in range(count))


@pytest.mark.parametrize(
    ("make", "allowed", "refused", "expected"),
    [
        (lambda n: at(year=n), (1000, 9000), (999, 9001), "invalid_window"),
        (lambda n: at(month=n), (1, 12), (0, 13), "invalid_window"),
        (lambda n: at(day=n), (1, 30), (0, 31), "invalid_window"),
        (lambda n: at(hour=n), (0, 23), (-1, 24), "invalid_window"),
        (lambda n: at(minute=n), (0, 59), (-1, 60), "invalid_window"),
        (lambda n: r.Open(window(n), PLACE), (1, 1440), (0, 1441), "invalid_window"),
        (
            lambda n: r.Open(r.Window(START, n, 1), PLACE),
            (-960, 960),
            (-961, 961),
            "invalid_window",
        ),
        (
            lambda n: r.Open(window(), r.Place.of_degrees(n, 0)),
            *((-90, 90), (-90.000001, 90.000001), "invalid_place"),
        ),
        (
            lambda n: r.Open(window(), r.Place.of_degrees(0, n)),
            *((-180, 180), (-180.000001, 180.000001), "invalid_place"),
        ),
        (lambda n: under(max_answers=n), (1, 100), (0, 101), "invalid_policy"),
        (lambda n: under(max_moving_answers=n), (1, 15), (0, 16), "invalid_policy"),
        (lambda n: under(domains=("career",) * n), (1,), (2,), "invalid_policy"),
        (lambda n: under(prompts=prompts(n)), (100,), (101,), "invalid_policy"),
        (lambda n: under(prompts=(("k", "x" * n),)), (1, 1999), (0, 2000), "invalid_policy"),
        (lambda h: under(holdout=h), (None, "other"), ("pets",), "invalid_spoken_prompt"),
    ],
)
def test_a_limit_of_opening_is_exact(make, allowed, refused, expected):
    assert {code(r.State(), make(each)) for each in allowed} == {None}
    assert {code(r.State(), make(each)) for each in refused} == {expected}


def test_the_stages_that_may_not_be_swapped():
    stages = r.Policy().order
    refused = {
        (first, then)
        for first in stages
        for then in stages
        if first != then and "after" in (r.Policy(order=(first, then)).problem() or "")
        if "refresh" not in (first, then) or "probes" in (first, then)
    }
    assert refused == {
        *(("refresh", "probes"), ("holdout", "domains"), ("holdout", "occupation")),
        *(("targeted", then) for then in ("probes", "domains", "occupation", "holdout")),
    }
    assert r.Policy(order=("refresh",)).problem()
    assert r.Policy(order=("probes", "targeted", "refresh")).problem()


def test_the_occupation_is_no_domain_of_events_even_with_a_prompt():
    case = Case(prompts=(("topic:occupation", "work"),))
    assert case.refusal(r.AddEvidence(events("occupation"))) == "invalid_spoken_prompt"
    assert case.send(r.DeclineDomain("occupation")).state.declined_domains == ("occupation",)


def told(when=None, note=""):
    return r.AddEvidence((r.LifeEvent("career", when, note),))


@pytest.mark.parametrize(
    ("allowed", "refused", "expected"),
    [
        (told(note="x" * 2000), told(note="x" * 2001), "invalid_evidence"),
        (told(r.Interval(1990, 4, 3)), told(r.Interval(1990, 4, 2)), "invalid_date"),
        (told(r.Interval(1990, 4)), told(r.Interval(1990, 3)), "invalid_date"),
        (told(r.Interval(1990, quarter=2)), told(r.Interval(1990, quarter=1)), "invalid_date"),
        (r.AddEvidence(THREE[:1] * 197), r.AddEvidence(THREE[:1] * 198), "invalid_evidence"),
        (r.WithdrawEvidence(3), r.WithdrawEvidence(4), "unknown_evidence"),
        (r.CorrectEvidence(1, THREE[1]), r.CorrectEvidence(0, THREE[1]), "unknown_evidence"),
    ],
)
def test_a_limit_of_evidence_is_exact(allowed, refused, expected):
    state = Case().tell().state
    assert (code(state, allowed), code(state, refused)) == (None, expected)


@pytest.mark.parametrize(
    ("when", "text", "first", "last"),
    [
        (r.Interval(2016), "2016", "2016-01-01", "2016-12-31"),
        (r.Interval(2016, quarter=3), "2016 Q3", "2016-07-01", "2016-09-30"),
        (r.Interval(2016, 2), "2016-02", "2016-02-01", "2016-02-29"),
        (r.Interval(2016, 2, 3), "2016-02-03", "2016-02-03", "2016-02-03"),
    ],
)
def test_an_interval_has_a_first_and_a_last_day(when, text, first, last):
    assert (str(when), str(when.first), str(when.last)) == (text, first, last)


@pytest.mark.parametrize("year", [1900, 2000, 2001, 2004, 2100])
def test_each_day_of_a_year_follows_the_one_before(year):
    days = (date(year, 1, 1) + timedelta(number) for number in range(-1, 367))
    ours = [r.Date(day.year, day.month, day.day) for day in days]
    assert [day.next() for day in ours[:-1]] == ours[1:]
    assert [day.previous() for day in ours[1:]] == ours[:-1]


def test_a_window_widens_on_both_sides_but_never_past_a_day():
    def text(each):
        return str(each.start), each.minutes

    assert text(r.Window.around(START, 480, 0)) == ("1990-04-03 08:15", 1)
    assert text(r.Window.around(START, 480, 500)) == ("1990-04-02 23:55", 1001)
    assert text(window(1430).widened(99)) == ("1990-04-03 08:10", 1440)
    assert window().widened(-1) == window()
    assert str(window().time_of(1440)) == "1990-04-04 08:15"
    assert list(BLOCKS) == ["early_morning", "morning", "afternoon", "evening", "late_night"]
    assert START.plus(1) > START


def asked_for(topic):
    """A case that has come to a question of that kind."""
    if topic == "anchor":
        return Case().tell((r.LifeEvent("career"),))
    if topic == "probe":
        return Case().tell().score(scores([probe("p", {0})]))
    return Case(order=("occupation",)).tell().score(scores()) if topic == "occupation" else Case()


ANSWERS = {
    "generic": lambda focus: r.AddEvidence(THREE, focus),
    "anchor": lambda focus: r.GiveDate(focus, r.Interval(2015)),
    "occupation": lambda focus: r.GiveOccupation(focus, "Teacher"),
    "probe": lambda focus: r.Answer(focus, "yes"),
}


@pytest.mark.parametrize("topic", ANSWERS)
def test_each_question_takes_its_own_kind_of_answer_and_only_while_it_is_asked(topic):
    case = asked_for(topic)
    for kind, make in ANSWERS.items():
        expected = None if kind == topic else "wrong_kind_of_answer"
        assert code(case.state, make(case.focus.id)) == expected
        assert code(case.state, make(case.focus.id + 1)) == "stale_focus"
    closed = case.send(ANSWERS[topic](case.focus.id)).events[0]
    assert closed.status == "resolved"


def test_an_occupation_and_a_date_are_checked():
    case = asked_for("occupation")
    given = [r.GiveOccupation(case.focus.id, text) for text in ("x" * 2000, "x" * 2001, " ")]
    assert [code(case.state, each) for each in given] == [None, *["invalid_evidence"] * 2]
    assert case.view.text == "What work do you do, or did you do for longest?"
    assert r.request(case.send(given[0]).claim().state).occupation == "x" * 2000
    assert asked_for("anchor").refusal(r.GiveDate(2, r.Interval(1980))) == "invalid_date"


@pytest.mark.parametrize(
    "command", [r.CorrectEvidence(1, THREE[0]), r.ChangeWindow(window()), r.DeclineDomain("family")]
)
def test_saying_what_is_already_so_changes_nothing(command):
    assert Case().tell().send(r.DeclineDomain("family")).send(command).events == ()


def layered(count):
    return evolve(scores(), layers=tuple(map(str, range(count))), signatures=((0,) * count,) * 6)


@pytest.mark.parametrize(
    ("make", "allowed", "refused"),
    [
        (lambda n: scores(priors=(20, n)), (10, 40), (9, 41)),
        (layered, (0, 32), (33,)),
        (lambda n: scores(version="x" * n), (1, 200), (0, 201)),
        (lambda name: evolve(scores(), layers=("a", name)), ("b",), ("a", "")),
        (lambda n: scores(signatures=((0, 0),) * n), (6,), (5,)),
        (lambda n: scores(signatures=(*((0, 0),) * 5, (0,) * n)), (2,), (1, 3)),
        (lambda n: scores([probe(str(key), {0}) for key in range(n)]), (1000,), (1001,)),
        (lambda key: scores([probe("a", {0}), probe(key, {0})]), ("b",), ("a", "")),
        (lambda n: scores([probe("a", {0}), probe("b", {0}, domain="x" * n)]), (200,), (201,)),
        (lambda n: scores([probe("a", {0}, frame="x" * n)]), (2000,), (2001,)),
        (
            lambda yes: scores([probe("a", {0}), r.Probe("b", "", None, yes)]),
            *(("010101",), ("01010", "01010x")),
        ),
    ],
)
def test_a_limit_of_an_engine_s_answer_is_exact(make, allowed, refused):
    assert not any(scores_problem(make(each), 6) for each in allowed)
    assert all(scores_problem(make(each), 6) for each in refused)


def test_a_report_must_be_of_the_claimed_work_and_in_time():
    scoring, refreshing = Case().tell().claim(), Case().tell().score(scores()).claim()
    assert refreshing.refusal(r.ReportProbes(2, (), 10)) == "lease_expired"
    assert scoring.refusal(r.ReportScores(1, scores(), 10)) == "lease_expired"
    assert scoring.send(r.Pause()).refusal(r.ReportProbes(1, (), 0)) == "stale_token"
    assert refreshing.send(r.Pause()).refusal(r.ReportScores(2, scores(), 0)) == "stale_token"


def test_nonsense_from_a_refresh_spends_it():
    (ended, *_) = Case().tell().score(scores()).refresh(probe("p", {0}, size=5)).events
    assert (ended.attempt.result, ended.failure.kind) == ("failed", "invalid_output")


def test_what_a_worker_should_do_next():
    def due(case, at_ms):
        return r.due(case.state, worker="me", lease_ms=5, at_ms=at_ms)

    assert due(Case(), 0) is None
    for case in (Case().tell(), Case().tell().score(scores())):
        work = case.state.phase
        assert (due(case, 0), case.view) == (r.Claim("me", 5, 0), r.Waiting(work, None))
        assert r.request(case.state) is None
        token = case.claim().state.attempts
        assert (due(case, 9), due(case, 10)) == (Lease("worker", token, 10), r.Expire(token, 10))
        assert case.view == r.Waiting(work, 10)


def test_an_engine_is_told_the_survivors_and_the_answers_of_this_window():
    case = Case(elimination_gap=1).tell().score(scores([probe("p", {0, 1, 2})])).answer("yes")
    told = r.request(case.claim().state)
    assert (told.minutes, told.answered_keys) == ((0, 1, 2), ("p",))
    told = r.request(case.send(r.ChangeWindow(window(4))).claim().state)
    assert (told.minutes, told.answered_keys) == ((0, 1, 2, 3), ())


def test_each_view_names_its_kind():
    failing = Case(max_failures=1).tell().claim().send(r.Fail(1, "error", "It broke.", 0))
    card = Case().tell().score(scores()).send(r.Stop())
    cases = [Case(), Case().tell(), card, failing, Case().send(r.Pause()), Case().send(r.Abandon())]
    assert [case.view.kind for case in cases] == [
        *("question", "collect_waiting", "card", "engine_unavailable", "paused", "abandoned")
    ]
    assert (r.view(r.State()), failing.view.reason) == (r.Inactive("unopened"), "It broke.")


def confirmable(**policy):
    """Its cards have 14, 29, 43, 7, 4 and 3 percent."""
    case = Case(to_confirm=r.Quorum(3, 2), **policy).tell().score(scores([probe("p", {0, 1, 2})]))
    case.answer("yes").send(r.Stop())
    return case.send(case.view.adopt(2))


@pytest.mark.parametrize(
    ("minutes", "lead", "expected"),
    [(6, 14, None), (5, 14, "range_too_wide"), (6, 15, "lead_too_small")],
)
def test_confirming_needs_exactly_the_policy_s_range_and_lead(minutes, lead, expected):
    case = confirmable(confirm_range_minutes=minutes, confirm_lead_points=lead)
    assert code(case.state, case.view.confirm(2, validated=True, consent=True)) == expected


def test_a_lone_card_leads_by_100_points():
    policy = {"to_confirm": r.Quorum(3, 2), "confirm_lead_points": 100, "elimination_gap": 1}
    case = Case(confirm_range_minutes=1, **policy).tell().score(scores([probe("p", {3})]))
    case.answer("yes").send(r.Stop())
    case.send(case.view.adopt(3))
    assert case.send(case.view.confirm(3, validated=True, consent=True)).view.confirmed


def test_a_targeted_question_is_about_the_heaviest_stretch_and_the_heaviest_unlike_it():
    layer = ((0, 0), (1, 0), (2, 0), (2, 0), (1, 0), (2, 0))
    given = scores(priors=(10, 20, 30, 20, 10, 40), signatures=layer)
    case = Case(order=("targeted",)).tell().score(given)
    assert case.focus.separates == (r.Span(1, 1), r.Span(2, 3))
    assert "tell 08:16 from 08:17-08:18." in case.view.text


def test_a_card_suggests_the_middle_of_its_heaviest_minutes_and_never_spans_a_gap():
    alike = ((0, 0),) * 6
    for priors, minute in (((40, 10, 10, 10, 10, 10), 0), ((10, 40, 40, 40, 10, 10), 2)):
        case = Case().tell().score(scores(priors=priors, signatures=alike)).send(r.Stop())
        assert case.view.cards == (r.Card(0, 5, minute, 100),)
    case = Case(elimination_gap=1).tell().score(scores([probe("p", {0, 2})], signatures=alike))
    cards = case.answer("yes").send(r.Stop()).view.cards
    assert [(card.first, card.last) for card in cards] == [(0, 0), (2, 2)]


def test_confirming_and_adopting_name_the_current_candidates():
    case = confirmable()
    confirm, inconsistent = (
        case.view.confirm(2, validated=True, consent=True),
        "candidate_state_inconsistent",
    )
    assert case.refusal(evolve(confirm, revision=1)) == inconsistent
    empty = evolve(case.inference, candidates=())
    for state in (evolve(case.state, transition=None), evolve(case.state, inference_state=empty)):
        assert code(state, case.view.adopt(2)) == inconsistent


def test_an_adoption_outlasts_an_answer_that_leaves_its_minute():
    case = confirmable().send(r.Continue()).refresh(probe("q", {2})).answer("yes")
    assert case.state.adoption.minute == 2


def test_a_probe_is_shown_in_its_own_words_and_declining_it_bars_no_domain():
    case = asked_for("probe")
    assert case.view.text == "Did it happen?"
    assert (case.answer("declined").events[0].status, case.state.declined_domains) == (
        "declined",
        (),
    )
    assert Case().answer("declined").state.declined_domains == ()


def test_an_answer_is_stale_while_the_engine_has_the_case():
    assert Case().tell().refusal(r.AddEvidence(THREE, 1)) == "stale_focus"


def test_each_default_domain_has_its_own_target_kind():
    case, kinds = Case(holdout=None).answer("no"), []
    while case.state.phase == "asking":
        kinds.append(case.focus.target_kind)
        case.answer("no")
    assert tuple(kinds) == r.TARGET_KINDS


def test_a_declined_domain_is_not_invited_and_no_holdout_bars_nothing():
    assert Case().send(r.DeclineDomain("education")).answer("no").focus.domain == "relocation"
    case = Case(holdout=None, order=("holdout",)).tell().claim()
    assert r.request(case.state).barred_domains == ()
    assert case.send(r.ReportScores(1, scores(), 0)).state.delivered


def test_a_frameless_probe_is_asked_once_it_has_a_frame_and_forgotten_on_rescoring():
    def dropping():
        return Case().tell().score(scores([probe("p", {0}, frame=None)]))

    framed = dropping().refresh(probe("p", {0}))
    assert (framed.focus.probe.semantic_key, framed.inference.dropped_probes) == ("p", ())
    assert dropping().send(r.Rescore()).score(scores()).inference.dropped_probes == ()


def test_scoring_clears_the_failures_before_it():
    state = Case().tell().claim().send(r.Fail(1, "error", "It broke.", 0)).score(scores()).state
    assert (state.consecutive_failures, state.failure) == (0, None)


def test_a_span_is_written_from_its_first_minute():
    assert span_text(window(9), 1, 8) == "08:16-08:23"


def test_the_probe_that_is_asked_splits_the_weight_and_not_the_count_of_minutes():
    priors, splits = (39, 10, 11, 17, 21, 34), list(combinations(range(6), 2))
    inference = Case().tell().score(scores(priors=priors)).inference
    for pair in combinations(splits, 2):
        best = min(pair, key=lambda yes: abs(2 * sum(priors[m] for m in yes) - sum(priors)))
        assert most_even(inference, [probe(str(yes), yes) for yes in pair]).semantic_key == str(
            best
        )
