"""Changes of mind, and what becomes of the evidence and the adoption when something changes."""

import pytest
from attrs import evolve

from statekeel import rectification as r
from statekeel.core import Trial
from tests.rectification.cases import START, THREE, Case, events, probe, scores, window

PROBES = scores([probe("a", {0, 1, 2}), probe("b", {0, 1}), probe("c", {0})])


def answered(*choices, **policy):
    return Case(**policy).tell().score(PROBES).answer(*choices)


def adopted():
    """It has one event more than it needs, an answer and an occupation."""
    case = answered("yes").send(r.ChangeOccupation("Nurse")).send(r.AddEvidence(events("family")))
    case.send(r.Stop()).score(PROBES)
    return case.send(case.view.adopt(2))


def born_in(year):
    return r.ChangeWindow(r.Window(evolve(START, date=r.Date(year, 1, 1)), 480, 6))


def test_events_from_before_the_birth_count_again_only_if_the_window_goes_back():
    case = Case().tell().send(born_in(2011)).send(r.Stop())
    assert r.request(case.claim().state).events == THREE[1:]
    case.send(r.ReportScores(1, scores(), 1))
    assert case.refusal(case.view.adopt(2)) == "too_little_evidence"
    assert case.send(r.Continue()).focus.topic == "invite:education"
    assert case.send(born_in(2010)).state.scored_events() == [*THREE]


@pytest.mark.parametrize(
    ("dates", "counted"),
    [
        ([(2015, 6), (2015, 6)], [0]),
        ([(2015,), (2015, 6), (2015, 9)], [1, 2]),
        ([(2015, 6, 30), (2015, 6), (2015, None, None, 2), (2015,)], [0]),
        ([(2015,), (2015, None, None, 3), (2015, 6), (2016,)], [1, 2, 3]),
    ],
)
def test_an_event_counts_once_whatever_its_note_and_however_exactly_it_is_dated(dates, counted):
    told = [r.LifeEvent("career", r.Interval(*when), f"note {n}") for n, when in enumerate(dates)]
    other = r.LifeEvent("family", r.Interval(2015))
    state = Case().tell((*told, other)).state
    assert state.scored_events() == [*(told[n] for n in counted), other]


@pytest.mark.parametrize(
    ("command", "stands"),
    [
        (r.WithdrawEvidence(1), False),
        (r.CorrectEvidence(1, r.LifeEvent("education", r.Interval(2009))), False),
        (r.ChangeAnswer("a", "unsure"), False),
        (r.WithdrawAnswer("a"), False),
        (r.ChangeOccupation("Cook"), False),
        (r.WithdrawOccupation(), False),
        (r.CorrectEvidence(1, evolve(THREE[0], note="The first degree.")), True),
        (r.AddEvidence((r.LifeEvent("education", r.Interval(2010, 9)),)), True),
        (r.ReopenTopic("generic"), True),
        (r.Rescore(), True),
    ],
    ids=str,
)
def test_an_adoption_ends_when_something_that_it_rested_on_is_taken_back(command, stands):
    for case in (adopted().send(command), adopted().send(r.Pause()).send(r.Resume()).send(command)):
        state = case.score(PROBES).state if case.state.work else case.state
        assert (state.phase, bool(state.adoption)) == ("adopted" if stands else "delivered", stands)


@pytest.mark.parametrize("is_scored", [True, False])
def test_a_return_to_a_window_is_asked_probes_again(is_scored):
    case = Case(order=("probes", "refresh")).tell().score(scores()).claim()
    case.send(r.ChangeWindow(window(7)))
    if is_scored:
        case.score(scores(size=7))
    case.send(r.ChangeWindow(window())).score(scores()).refresh(probe("a", {0}))
    assert case.focus.probe.semantic_key == "a"


def test_a_changed_answer_gives_what_that_answer_would_have_given():
    mistyped, meant = (answered(choice, elimination_gap=1) for choice in ("no", "yes"))
    assert mistyped.inference.survivors() == (3, 4, 5)
    assert mistyped.send(r.ChangeAnswer("a", "yes")).state.phase == "scoring"
    mistyped.score(PROBES)
    assert mistyped.inference.posterior == meant.inference.posterior
    assert mistyped.focus.probe == meant.focus.probe
    assert mistyped.send(r.ChangeAnswer("a", "yes")).events == ()


def test_a_withdrawn_answer_leaves_the_others_and_its_probe_is_asked_first():
    case = answered("yes", "no").send(r.WithdrawAnswer("a")).score(scores([probe("z", {1, 2})]))
    assert [(each.semantic_key, each.choice) for each in case.state.answers] == [("b", "no")]
    assert case.focus.probe == PROBES.probes[0]
    assert case.answer("no").focus.probe.semantic_key == "z"


def test_only_an_answer_of_this_window_can_be_changed():
    case = answered("yes")
    for command in (r.ChangeAnswer("b", "no"), r.WithdrawAnswer("b"), r.ReopenTopic("anchor:1")):
        assert case.refusal(command) == "unknown_answer"
    assert case.send(r.ChangeWindow(window(7))).refusal(r.WithdrawAnswer("a")) == "unknown_answer"


def test_changing_an_answer_cannot_pass_the_limit_of_those_that_move_weight():
    case = answered("unsure", "yes", max_moving_answers=1)
    assert case.refusal(r.ChangeAnswer("a", "no")) == "too_many_answers"
    assert case.send(r.ChangeAnswer("b", "no")).state.answers[1].choice == "no"


def test_the_occupation_can_be_given_changed_and_withdrawn_at_any_time():
    case = Case(order=("occupation",)).tell().send(r.ChangeOccupation("Nurse")).score(scores())
    assert (case.view.kind, case.send(r.ChangeOccupation("Nurse")).events) == ("card", ())
    assert case.refusal(r.ChangeOccupation("\N{IDEOGRAPHIC SPACE}")) == "invalid_evidence"
    assert case.send(r.WithdrawOccupation()).score(scores()).focus.topic == "invite:occupation"
    assert case.refusal(r.GiveOccupation(case.focus.id, "\xa0\u3000")) == "invalid_evidence"
    assert case.send(r.WithdrawOccupation()).events == ()


def test_a_reopened_domain_has_its_declined_questions_put_again():
    case = Case().tell((r.LifeEvent("career"), r.LifeEvent("family"))).answer(*["declined"] * 3)
    assert case.state.declined_domains == ("career", "family", "education")
    assert case.send(r.ReopenDomain("education")).focus.topic == "invite:education"
    assert case.send(r.ReopenDomain("career")).focus.topic == "anchor:1"
    assert case.send(r.ReopenDomain("career")).events == ()


def test_a_collecting_question_can_be_reopened_and_so_can_the_opening():
    case = Case().answer("no", "no")
    assert case.send(r.ReopenTopic("invite:education")).focus.topic == "invite:education"
    assert case.send(r.ReopenTopic("generic")).focus.topic == "generic"


def test_a_frame_of_any_white_space_is_no_frame():
    blank = probe("a", {0, 1, 2}, frame="\N{IDEOGRAPHIC SPACE}")
    case = Case().tell().score(scores([blank])).refresh(blank)
    assert [each.reason for each in case.inference.dropped_probes] == ["frameless_distinguish"]


@pytest.mark.parametrize(
    ("choice", "prompts", "start"),
    [
        ("yes", (), "You said that there was a move"),
        ("no", (), "Apart from what I asked earlier, has there been a move"),
        ("yes", (("invite", "Y a-t-il eu {topic}?"),), "Y a-t-il eu"),
        ("no", (("invite", "Y a-t-il eu?"), ("invite_again", "Et encore?")), "Et encore?"),
    ],
)
def test_an_invitation_owns_up_to_a_probe_in_its_domain(choice, prompts, start):
    case = Case(order=("probes", "domains"), prompts=prompts).tell()
    case.score(scores([probe("a", {0}, domain="relocation")])).answer(choice)
    assert case.view.text.startswith(start)
    assert "earlier" not in case.answer("no").view.text


def test_a_targeted_question_owns_up_to_an_event_in_its_domain():
    case = Case(order=("targeted",)).tell((*THREE, *events("relocation"))).score(scores())
    assert "Apart from what we have covered, was there a move" in case.view.text


def test_the_small_worlds_that_revise_accept_every_change_of_mind():
    model = r.MACHINE.model
    worlds = [each for each in model.commands(r.State()) if isinstance(each, r.Open)][5:9]
    trials, accepted = [Trial.of(r.MACHINE).step(opening)[0] for opening in worlds], set()
    seen = set(trials)
    for trial in trials:
        for command in model.commands(trial.state):
            after, _ = trial.step(command)
            if after not in seen:
                seen.add(after)
                trials.append(after)
                accepted.add(type(command))
    assert accepted >= {r.ChangeAnswer, r.WithdrawAnswer, r.ChangeOccupation, r.WithdrawOccupation}
    assert accepted >= {r.ReopenDomain, r.ReopenTopic}
