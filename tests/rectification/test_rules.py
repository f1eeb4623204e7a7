from datetime import timedelta

import apsw
import pytest
from attrs import evolve
from hypothesis import given
from hypothesis import strategies as st

from statekeel import rectification as r
from statekeel.check.porting.survey import survey
from statekeel.core import step
from statekeel.rectification.cards import shares
from statekeel.rectification.focus import TARGET_KIND_OF
from statekeel.rectification.inference import candidate_set_id
from statekeel.rectification.prompts import CHINESE, ENGLISH
from tests.postgres import sql
from tests.rectification.cases import PLACE, START, THREE, Case, events, probe, scores, window

EXAMPLE = [({0, 1, 2, 3}, "yes"), ({0, 1, 4, 5}, "no"), ({1, 2, 3}, "yes")]


def answering(answers, size=6, **more):
    """Each probe comes by a refresh, so that they are asked in this order."""
    case = Case(size).tell().score(scores(size=size, **more))
    for number, (yes, choice) in enumerate(answers):
        case.refresh(probe(f"p{number}", yes, size)).answer(choice)
    return case


def topics(case, choice="no"):
    """Everything that is asked from here on, if the engine has no probes."""
    asked = []
    while not isinstance(case.view, r.Delivery):
        if case.state.phase == "asking":
            asked.append(case.focus.topic)
            case.answer(choice)
        else:
            case.score(scores()) if case.state.phase == "scoring" else case.refresh()
    return asked


def test_the_worked_example():
    case = answering(EXAMPLE).send(r.Stop())
    assert case.inference.posterior == (40, 320, 1920, 1280, 0, 0)
    assert case.view.credible_range == r.Span(0, 3)
    assert [card.share for card in case.view.cards] == [1, 9, 54, 36]


def test_cards_group_neighbours_that_no_layer_and_no_answer_tells_apart():
    signatures = ((0, 0),) * 4 + ((0, 1),) * 2
    case = answering([({0}, "no"), ({2}, "unsure")], signatures=signatures).send(r.Stop())
    assert case.view.cards == (r.Card(0, 0, 0, 3), r.Card(1, 3, 2, 76), r.Card(4, 5, 4, 21))


@given(st.lists(st.integers(1, 40 << 30), min_size=1, max_size=200))
def test_shares_sum_to_100_and_are_within_a_point(weights):
    found = shares(weights)
    assert sum(found) == 100
    assert all(
        abs(s * sum(weights) - 100 * w) < sum(weights) for s, w in zip(found, weights, strict=True)
    )


def test_of_equal_remainders_the_first_wins():
    assert shares([1, 1, 1]) == [34, 33, 33]


def test_an_eliminated_minute_stays_out_however_well_it_does_later():
    out = [({0, 1, 2, 3, 4}, "yes")] * 3
    assert answering([*out, *[({4, 5}, "yes")] * 2]).inference.survivors() == (0, 1, 2, 3, 4)


def test_the_most_even_split_is_asked_and_ties_go_by_key():
    probes = [probe("a", {0}), probe("c", {1, 2}), probe("b", {0, 3, 4, 5}), probe("0", range(6))]
    case = Case().tell().score(scores(probes))
    asked = [case.focus.probe.semantic_key]
    asked += [case.answer("unsure").focus.probe.semantic_key for _ in range(2)]
    assert (asked, case.answer("unsure").state.phase) == (["b", "c", "a"], "refreshing")


@pytest.mark.parametrize(("choices", "count"), [(("yes", "no"), 10), (("unsure", "declined"), 20)])
def test_at_most_ten_probes_move_weight_and_twenty_are_asked(choices, count):
    case = Case().tell().score(scores([probe(f"p{n}", {0, 1, 2}) for n in range(30)]))
    while case.focus.probe:
        case.answer(choices[len(case.inference.answered_probes) % 2])
    assert (len(case.inference.answered_probes), case.inference.refresh_attempts) == (count, ())
    assert case.inference.revision == count + 1


def test_no_probe_is_asked_about_the_holdout_or_a_declined_domain():
    probes = [probe(domain, {0, 1, 2}, domain=domain) for domain in ("family", "health", "finance")]
    case = Case().tell().score(scores(probes))
    assert case.send(r.DeclineDomain("family")).events[0] == r.FocusClosed(2, "declined")
    assert case.focus.domain == "finance"
    assert case.answer("no").state.phase == "refreshing"


def test_a_probe_that_cannot_be_presented_is_not_offered_again():
    case = Case().tell().score(scores([probe("a", {0})]))
    case.send(r.CannotPresent(case.focus.id)).refresh(probe("a", {1}))
    assert case.inference.refresh_attempts[0].result == "no_new_probes"
    assert case.send(r.Rescore()).score(scores([probe("a", {0})])).focus.probe is None


def test_the_order_of_questions():
    invited = ("education", "relocation", "relationship", "career", "finance", "family")
    assert topics(Case()) == [
        "generic",
        *(f"invite:{domain}" for domain in (*invited, "occupation", "health")),
        "targeted:relocation",
    ]
    assert topics(Case(order=("occupation", "domains")).tell())[:2] == [
        "invite:occupation",
        "invite:relocation",
    ]


def test_declining_every_domain_leaves_no_targeted_question_and_a_card_that_says_why():
    case = Case()
    assert topics(case, "declined")[-1] == "invite:health"
    assert case.view.refusal.message == "this needs 3 dated events in 2 domains"
    assert case.refusal(case.view.adopt(2)) == "too_little_evidence"


def test_the_holdout_is_kept_from_the_engine_and_from_the_count():
    case = Case().tell(events("health", "career", "career"))
    assert case.focus.topic == "invite:education"
    request = r.request(case.tell(events("education")).claim().state)
    assert [event.domain for event in request.events] == ["career", "career", "education"]


def test_an_undated_event_is_anchored_and_the_opening_never_returns():
    case = Case().send(r.AddEvidence((r.LifeEvent("other"),)))
    assert (case.focus.collect_kind, case.focus.target_kind) == ("anchor", None)
    case.send(r.GiveDate(case.focus.id, r.Interval(2015, quarter=2)))
    assert case.state.evidence[0].when.last == r.Date(2015, 6, 30)
    assert case.send(r.WithdrawEvidence(1)).focus.topic == "invite:education"


def test_a_late_or_repeated_answer_is_rejected():
    case = Case().answer("no")
    assert case.refusal(r.Answer(1, "no")) == case.refusal(r.AddEvidence(THREE, 1)) == "stale_focus"
    asked = case.focus
    assert case.send(r.DeclineDomain("family")).focus == asked
    assert case.send(r.AddEvidence(events("education"))).events[1] == r.FocusClosed(2, "superseded")
    assert case.refusal(r.Answer(2, "no")) == "stale_focus"


@pytest.mark.parametrize(
    "change",
    [r.AddEvidence(THREE), r.CorrectEvidence(1, THREE[2]), r.ChangeWindow(window(7))],
    ids=lambda command: type(command).__name__,
)
def test_a_change_outdates_the_work_in_hand(change):
    case = Case().tell(events("education", "career", "finance")).claim().send(change)
    assert case.refusal(r.ReportScores(1, scores(), 1)) == "stale_token"
    assert case.claim().refusal(r.ReportScores(1, scores(), 1)) == "stale_token"


def test_a_refresh_that_is_overtaken_stays_spent():
    case = Case().tell().score(scores()).claim().send(r.AddEvidence(events("family")))
    assert case.refusal(r.ReportProbes(2, (), 1)) == "wrong_phase"
    assert [each.result for each in case.score(scores()).inference.refresh_attempts] == ["failed"]
    assert case.state.phase == "asking"


def test_rescoring_keeps_the_probes_of_a_refresh_that_cannot_be_made_again():
    case = Case().tell().score(scores()).refresh(probe("a", {0, 1, 2}), probe("b", {0}))
    assert case.send(r.Rescore()).score(scores()).focus.probe.semantic_key == "a"
    assert case.answer("no").send(r.Rescore()).score(scores()).state.phase == "refreshing"


def test_a_case_holds_at_most_a_thousand_probes():
    def useless(letter):
        return [probe(f"{letter}{n}", ()) for n in range(1_000)]

    case = Case().tell().score(scores(useless("a"))).refresh(*useless("b"))
    assert len(case.send(r.Rescore()).score(scores(useless("c"))).inference.probes) == 1_000


def test_an_event_that_is_told_twice_counts_once():
    assert Case().tell((*THREE[:2], THREE[1])).focus.topic == "invite:relocation"


def test_there_is_no_refresh_when_the_survivors_signatures_are_equal():
    assert Case().tell().score(scores(signatures=((0, 0),) * 6)).state.phase == "asking"


def test_an_upgrade_takes_a_new_set_id_and_an_answer_keeps_its_own_minutes():
    case = answering(EXAMPLE)
    old = case.inference
    case.send(r.Rescore()).score(scores([probe("p0", {5})], version="2"))
    assert case.inference.candidate_set_id == candidate_set_id(window(), PLACE, "2")
    assert case.inference.candidate_set_id != old.candidate_set_id
    assert (case.inference.posterior, case.inference.probes) == (old.posterior, ())


NONSENSE = [
    scores(size=5),
    scores(priors=(9,)),
    scores(priors=(41,)),
    scores(version=""),
    scores(signatures=((0,),) * 6),
    scores([probe("a", {0}, size=5)]),
    scores([r.Probe("a", "career", "?", "01010x")]),
    scores([probe("a", {0})] * 2),
    scores([probe("a", {0}, frame="?" * 2_001)]),
    scores([probe(str(n), {0}) for n in range(1_001)]),
]


@pytest.mark.parametrize("nonsense", NONSENSE)
def test_nonsense_is_a_failure_and_three_make_the_engine_unavailable_until_a_retry(nonsense):
    case = Case().tell().score(nonsense).score(nonsense)
    assert (case.view, case.state.failure.kind) == (r.Waiting("scoring", None), "invalid_output")
    assert case.score(nonsense).send(r.Stop()).view == r.Unavailable(case.state.failure.reason)
    assert case.send(r.Retry()).score(scores()).view.refusal is None


def test_a_paused_case_still_hears_the_person_and_the_engine():
    case = Case().tell().claim().send(r.Pause()).send(r.DeclineDomain("career"))
    assert case.send(r.ReportScores(1, scores(), 1)).view == r.Inactive("paused")
    assert case.refusal(r.Claim("worker", 1, 0)) == "wrong_phase"
    assert case.send(r.Resume()).view == r.Waiting("refreshing", None)


def test_an_inconsistent_adoption_is_called_that_in_every_phase():
    found = survey(r.MACHINE)
    states = {place.state.phase: place.state for place, _ in found.roads(found.start)}
    states["confirmed"] = confirmable().send(confirmable().view.confirm(2, **VOUCHED)).state
    assert set(states) == set(r.MACHINE.phases)
    for state in states.values():
        seen = state.transition
        revision, set_id = (seen.revision, seen.candidate_set_id) if seen else (0, "")
        for asked, held in (
            (r.Adopt(2, revision + 1, set_id), state),
            (r.Adopt(2, revision, "another"), state),
            (r.Adopt(2, revision, set_id), evolve(state, inference_state=None)),
            (r.Adopt(2, revision, set_id), evolve(state, transition=None)),
        ):
            assert step(r.MACHINE, held, asked).code == "candidate_state_inconsistent"


def test_adoption_has_a_code_for_each_need_and_leaves_the_reported_time():
    case = answering(EXAMPLE)
    adopt = r.Adopt(2, case.inference.revision, case.inference.candidate_set_id)
    assert case.refusal(adopt) == "no_card"
    case.send(r.Stop())
    assert {case.refusal(case.view.adopt(m)) for m in (-1, 4, 6)} == {"minute_not_offered"}
    assert case.send(adopt).send(adopt).events == ()
    assert str(case.send(case.view.adopt(3)).view.adoption.time) == "1990-04-03 08:18"
    assert case.state.birth.reported == START
    assert case.send(r.AddEvidence(THREE)).refusal(adopt) == "scores_stale"
    assert case.score(scores()).state.phase == "adopted"


def test_an_adoption_ends_when_its_minute_is_eliminated_or_its_window_changed():
    case = answering([({0}, "no")] * 2).send(r.Stop())
    adopted = case.send(case.view.adopt(0)).trial
    assert case.send(r.Continue()).refresh(probe("last", {0})).answer("no").state.adoption is None
    assert adopted.step(r.ChangeWindow(window(7)))[0].state.adoption is None


VOUCHED = {"validated": True, "consent": True}


def confirmable(answers=(*EXAMPLE, ({2}, "yes")), more=("family",), minute=2):
    case = answering(answers).send(r.Stop()).send(r.AddEvidence(events(*more))).score(scores())
    return case.send(case.view.adopt(minute))


def test_confirming_needs_each_of_its_conditions_and_is_final():
    def code(case, minute=2, **vouched):
        return case.refusal(case.view.confirm(minute, **VOUCHED | vouched))

    assert code(confirmable(more=("career",))) == "too_little_evidence"
    assert code(confirmable(EXAMPLE[:1])) == "range_too_wide"
    assert code(confirmable(EXAMPLE)) == code(confirmable(minute=3), 3) == "lead_too_small"
    case = confirmable()
    assert code(case, 3) == "minute_not_adopted"
    assert (code(case, validated=False), code(case, consent=False)) == (
        "not_validated",
        "no_consent",
    )
    assert case.send(case.view.confirm(2, **VOUCHED)).view.confirmed
    assert case.refusal(case.view.adopt(3)) == "already_confirmed"
    assert case.refusal(r.AddEvidence(THREE)) == case.refusal(r.Abandon()) == "wrong_phase"


def test_a_domain_needs_a_prompt_and_a_host_can_bring_one():
    opening = r.Open(window(), PLACE, None, r.Policy(domains=("legal",)))
    assert step(r.MACHINE, r.MACHINE.initial, opening).code == "invalid_spoken_prompt"
    assert Case().refusal(r.AddEvidence(events("Career"))) == "invalid_spoken_prompt"
    case = Case(domains=("legal",), prompts=(("topic:legal", "a {first} {0.x} case"),)).answer("no")
    assert case.view.text == "Has there been a {first} {0.x} case? If so, when?"
    assert case.focus.target_kind is None


def test_prompts_ship_in_english_and_chinese():
    assert ENGLISH.keys() == CHINESE.keys()
    case = Case(language="zh", order=("targeted",)).tell().score(scores())
    assert case.view.text.startswith("再有一个日期，就可能区分 08:15-08:16 和 08:17-08:18。")


@pytest.mark.parametrize(
    "when", [(2015, 2, 29), (2015, 13), (2015, 0), (2015, None, 3), (2015, 1, None, 1), (1989,)]
)
def test_an_impossible_date_is_rejected(when):
    dated = r.LifeEvent("career", r.Interval(*when))
    assert Case().refusal(r.AddEvidence((dated,))) == "invalid_date"


@given(st.datetimes(), st.integers(-3_000, 3_000))
def test_the_calendar_agrees_with_the_standard_library(moment, minutes):
    moment = moment.replace(year=1_600 + moment.year % 800 // 4 * 4, day=min(moment.day, 28))
    date = r.Date(moment.year, moment.month, moment.day)
    later = r.LocalTime(date, moment.hour, moment.minute).plus(minutes)
    assert str(later) == f"{moment + timedelta(minutes=minutes):%Y-%m-%d %H:%M}"


def test_blocks_tile_the_day_and_late_night_crosses_midnight():
    names = ("early_morning", "morning", "afternoon", "evening", "late_night")
    blocks = [r.Window.of_block(r.Date(1999, 12, 31), name, 0) for name in names]
    assert [block.start.clock for block in blocks] == ["04:00", "08:00", "12:00", "18:00", "23:00"]
    assert [block.time_of(block.minutes) for block in blocks[:-1]] == [b.start for b in blocks[1:]]
    assert str(blocks[-1].time_of(blocks[-1].minutes - 1)) == "2000-01-01 03:59"
    assert blocks[0].widened(10_000).minutes == 1_440


def target_kinds():
    """Those of every kind of collecting focus, in every domain."""
    found = set()
    for domain in (*TARGET_KIND_OF, "other"):
        case = Case(domains=(domain,), holdout=None)
        found.add(case.focus.target_kind)
        case.tell((r.LifeEvent(domain),))
        while not isinstance(case.view, r.Delivery):
            if case.state.work:
                layered = evolve(scores(), layers=(domain, "moon"))
                case.score(layered) if case.state.stale else case.refresh()
            else:
                found.add(case.focus.target_kind)
                case.answer("no")
        assert case.state.closed_topics[-1].topic == f"targeted:{domain}"
    return found


def test_every_target_kind_passes_a_real_check_constraint(databases):
    listed = ", ".join(f"'{kind}'" for kind in r.TARGET_KINDS)
    create = f"CREATE TEMPORARY TABLE focus (kind text CHECK (kind IN ({listed})))"
    sqlite, produced = apsw.Connection(":memory:"), target_kinds()
    assert produced == {*r.TARGET_KINDS, None}
    rows = ", ".join("(NULL)" if kind is None else f"('{kind}')" for kind in produced)
    for execute in (sqlite.execute, lambda statement: sql(databases[0], statement)):
        execute(f"{create}; INSERT INTO focus VALUES {rows}; DROP TABLE focus")
        with pytest.raises(Exception, match=r"(?i)check constraint"):
            execute(f"{create}; INSERT INTO focus VALUES ('targeted:career')")
