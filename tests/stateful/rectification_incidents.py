"""The rectification machine, with each known incident planted in it."""

from attrs import evolve

from statekeel import rectification as r
from statekeel.core import Rejected
from statekeel.rectification import MACHINE, reducers
from statekeel.rectification.deciders import adoption, conversation, revising, work
from statekeel.rectification.deciders.following import and_next, changing
from statekeel.rectification.focus import TARGET_KIND_OF
from tests.stateful.planting import with_decider, with_reducer


def score_without_answers(state, event):
    if state.stopped and state.inference_state:
        state = evolve(state, inference_state=evolve(state.inference_state, answered_probes=()))
    return reducers.scored(state, event)


def score_without_replaying(state, event):
    after, old = reducers.scored(state, event), state.inference_state
    if not (old and old.window == state.birth.window):
        return after
    if all(old.posterior):
        return after
    raw = score_without_answers(evolve(state, stopped=True), event).inference_state
    return evolve(after, inference_state=evolve(raw, answered_probes=old.answered_probes))


def score_without_inference(state, event):
    after = reducers.scored(state, event)
    return evolve(after, inference_state=state.inference_state or after.inference_state)


def replanning(command, decide, change, also_to=()):
    """`change(state, planned)` gives what is done in place of the planner's choice."""

    def planted(state, sent):
        events = decide(state, sent)
        return (*events[:-1], change(state, events[-1])) if isinstance(events, tuple) else events

    return with_decider(MACHINE, command, planted, also_to)


def once_probes_run_out(**focus):
    def change(state, planned):
        is_probe = isinstance(planned, r.FocusOpened) and planned.focus.probe
        if state.focus.probe and state.inference_state.dropped_probes and not is_probe:
            return r.FocusOpened(r.Focus(state.focus.id + 1, **focus))
        return planned

    return replanning(r.Answer, conversation.answer, change)


def refocusing(wanted, **changes):
    def change(state, planned):
        if isinstance(planned, r.FocusOpened) and wanted(state, planned.focus):
            fields = {name: value(planned.focus) for name, value in changes.items()}
            return r.FocusOpened(evolve(planned.focus, **fields))
        return planned

    return change


def claim_the_whole_grid(state, command):
    events = work.claim(state, command)
    if state.work == "refreshing" and isinstance(events, tuple):
        everything = tuple(range(state.birth.window.minutes))
        return (r.WorkStarted(evolve(events[0].attempt, minutes=everything)),)
    return events


def forget_an_empty_refresh(state, command):
    events = work.report_probes(state, command)
    if isinstance(events, tuple) and events[0].attempt.result == "no_new_probes":
        return and_next(state, r.WorkDropped())
    return events


def wait_after_an_empty_refresh(state, command):
    events = work.report_probes(state, command)
    is_empty = isinstance(events, tuple) and events[0].attempt.result == "no_new_probes"
    return (r.WorkDropped(),) if is_empty else events


# Each variant, and the invariant that has to catch it.
INCIDENTS = {
    "1: Stop rescores without the answers": (
        with_reducer(MACHINE, r.Scored, score_without_answers),
        "rescore_keeps_answers",
    ),
    "2: rescoring writes no inference state": (
        with_reducer(MACHINE, r.Scored, score_without_inference),
        "every_scoring_writes_inference",
    ),
    "3: a frameless probe becomes the opening question": (
        once_probes_run_out(intent="collect_method_evidence", collect_kind="generic"),
        "generic_only_at_opening",
    ),
    "4: the holdout comes before a dated domain": (
        replanning(
            r.ReportScores,
            work.report_scores,
            refocusing(
                lambda state, focus: focus.topic == "invite:relocation",
                domain=lambda focus: "health",
                target_kind=lambda focus: TARGET_KIND_OF["health"],
            ),
        ),
        "holdout_comes_last",
    ),
    "5: `targeted:<domain>` is the target kind": (
        with_reducer(
            MACHINE,
            r.FocusOpened,
            lambda state, event: reducers.focus_opened(
                state,
                refocusing(lambda _, f: f.separates, target_kind=lambda f: f.collect_kind)(
                    state, event
                ),
            ),
        ),
        "target_kind_is_legal",
    ),
    "6: a refresh is over the whole grid": (
        with_decider(MACHINE, r.Claim, claim_the_whole_grid),
        "refresh_uses_survivors",
    ),
    "7: an empty refresh isn't recorded, and is made again": (
        with_decider(MACHINE, r.ReportProbes, forget_an_empty_refresh, also_to=["refreshing"]),
        "refresh_at_most_once",
    ),
    "7: an empty refresh leaves no question and no card": (
        with_decider(MACHINE, r.ReportProbes, wait_after_an_empty_refresh, also_to=["refreshing"]),
        "never_a_dead_end",
    ),
}


def adopt_whatever_the_transition(state, command):
    if state.transition:
        named = {"revision": command.revision, "candidate_set_id": command.candidate_set_id}
        state = evolve(state, transition=evolve(state.transition, **named))
    return adoption.adopt(state, command)


def answer_without_transition(state, event):
    return evolve(reducers.probe_answered(state, event), transition=state.transition)


def answer_without_weight(state, event):
    after = reducers.probe_answered(state, event)
    inference = after.inference_state
    pairs = zip(inference.posterior, inference.candidates, strict=True)
    flat = tuple(min(weight, 4 * each.prior) for weight, each in pairs)
    return evolve(after, inference_state=evolve(inference, posterior=flat))


UNNOTED = with_reducer(MACHINE, r.ProbeAnswered, answer_without_transition)

# The invariants that no incident above trips first must be able to fail, too.
OTHER_FAULTS = {
    "adoption overlooks a transition that wasn't written": (
        evolve(
            with_decider(UNNOTED, r.Adopt, adopt_whatever_the_transition),
            invariants=[i for i in MACHINE.invariants if i.name != "offered_card_is_adoptable"],
        ),
        "adopt_requires_inference_state",
    ),
    "an answer writes no transition": (UNNOTED, "offered_card_is_adoptable"),
    "rescoring keeps the answers but doesn't replay them": (
        with_reducer(MACHINE, r.Scored, score_without_replaying),
        "range_never_widens",
    ),
    "only one answer counts in the shares": (
        with_reducer(MACHINE, r.ProbeAnswered, answer_without_weight),
        "cards_show_posterior",
    ),
    "a declined domain is forgotten": (
        with_decider(
            MACHINE,
            r.DeclineDomain,
            lambda s, c: () if c.domain == "career" else conversation.decline_domain(s, c),
        ),
        "closed_focus_stays_closed",
    ),
    "a frameless probe is asked": (
        once_probes_run_out(
            intent="distinguish_candidates", probe=r.Probe("frameless", "career", " ", "1010")
        ),
        "frameless_is_never_asked",
    ),
}


def under(command, decide, **policy):
    """`command` is decided as though the policy had these fields, each made from the real one."""

    def planted(state, sent):
        fields = {name: change(getattr(state.policy, name)) for name, change in policy.items()}
        return decide(evolve(state, policy=evolve(state.policy, **fields)), sent)

    return with_decider(MACHINE, command, planted, also_to=["asking", "delivered"])


def omitting(event, command, decide):
    def planted(state, sent):
        events = decide(state, sent)
        is_refused = isinstance(events, Rejected)
        return events if is_refused else [each for each in events if type(each) is not event]

    return with_decider(MACHINE, command, planted)


def after(event, change):
    """`change(before, after)` gives the state in place of the reducer's."""
    reduce = MACHINE.reducer_of[event]
    return with_reducer(MACHINE, event, lambda s, e: change(s, reduce(s, e)))


def answer_with_a_wider_gap(state, event):
    wider = evolve(state.policy, elimination_gap=state.policy.elimination_gap + 1)
    return evolve(reducers.probe_answered(evolve(state, policy=wider), event), policy=state.policy)


def refusing(command):
    return with_decider(MACHINE, command, lambda state, sent: Rejected("no", "it is refused"))


# For each of the other invariants, a machine that breaks its promise.
BROKEN_PROMISES = {
    "answers_are_as_given": with_decider(
        MACHINE,
        r.ChangeAnswer,
        lambda state, command: revising.change_answer(state, evolve(command, choice="unsure")),
    ),
    "answers_are_limited": under(r.Answer, conversation.answer, max_moving_answers=lambda n: n + 1),
    "elimination_follows_answers": with_reducer(MACHINE, r.ProbeAnswered, answer_with_a_wider_gap),
    "scoring_is_tried_as_often_as_promised": after(
        r.WorkStarted, lambda _, state: evolve(state, consecutive_failures=0)
    ),
    "refresh_comes_before_the_card": under(
        r.ReportScores, work.report_scores, order=lambda o: tuple(s for s in o if s != "refresh")
    ),
    "stop_is_heeded": after(r.WindowChanged, lambda old, new: evolve(new, stopped=old.stopped)),
    "questions_come_in_order": under(r.ReportScores, work.report_scores, order=lambda o: o[1:]),
    "probe_is_most_even": after(
        r.Scored,
        lambda _, state: evolve(state, inference_state=evolve(state.inference_state, probes=())),
    ),
    "evidence_is_as_told": after(
        r.WindowChanged, lambda _, new: evolve(new, birth=evolve(new.birth, reported=None))
    ),
    "evidence_is_within_limits": with_decider(
        MACHINE,
        r.ChangeOccupation,
        lambda state, command: changing(state, r.OccupationGiven(command.occupation)),
    ),
    "a_change_outdates_the_scores": omitting(
        r.WorkDropped, r.ChangeWindow, conversation.change_window
    ),
    "inconsistent_adoption_is_named": refusing(r.Adopt),
    "adoption_is_well_founded": after(
        r.TimeAdopted, lambda _, s: evolve(s, adoption=evolve(s.adoption, time=s.birth.reported))
    ),
    "adoption_ends_with_its_grounds": omitting(
        r.AdoptionEnded, r.CorrectEvidence, conversation.correct_evidence
    ),
    "confirming_needs_a_narrow_range": under(
        r.Confirm, adoption.confirm, confirm_range_minutes=lambda n: n + 1
    ),
    "an_ending_is_final": with_decider(
        MACHINE,
        r.Adopt,
        lambda state, command: adoption.adopt(
            evolve(state, phase="adopted") if state.phase == "confirmed" else state, command
        ),
        also_to=["adopted"],
    ),
    "nothing_else_is_refused": refusing(r.WithdrawAnswer),
}


def altering(event, **fields):
    """The reducer of `event` also sets these fields of the state."""
    return after(event, lambda _, state: evolve(state, **fields))


def inferring(event, **fields):
    return after(event, lambda _, s: evolve(s, inference_state=evolve(s.inference_state, **fields)))


def asking(**fields):
    return after(r.FocusOpened, lambda _, s: evolve(s, focus=evolve(s.focus, **fields)))


def sending(command, decide, **fields):
    return with_decider(MACHINE, command, lambda state, sent: decide(state, evolve(sent, **fields)))


def open_with_the_second_focus(state, command):
    return conversation.open_case(
        evolve(state, focus=r.Focus(1, "distinguish_candidates", status="resolved")), command
    )


def lose_the_probes(before, state):
    return evolve(state, inference_state=evolve(state.inference_state, probes=()))


# These need no search, since the vectors show them.
FAULTS_IN_VECTORS = [
    ("revision_counts_changes", altering(r.ProbeAnswered, transition=None)),
    ("pause_holds_the_case", altering(r.PauseChanged, stopped=True)),
    (
        "repeat_adds_nothing",
        with_decider(MACHINE, r.Continue, lambda s, c: [r.StopChanged(s.stopped)]),
    ),
    ("a_change_outdates_the_scores", altering(r.WindowChanged, rescore_due=False)),
    ("focus_closes_as_answered", altering(r.FocusClosed, closed_topics=())),
    ("focus_closes_as_answered", with_decider(MACHINE, r.Open, open_with_the_second_focus)),
    ("domains_are_declined_as_said", altering(r.DomainDeclined, declined_domains=())),
    ("probe_is_spent_by_its_answer", inferring(r.ProbeAnswered, probes=())),
    ("question_is_the_first_due", asking(target_kind=None)),
    ("targeted_question_separates", asking(separates=())),
    ("claim_is_as_asked", sending(r.Claim, work.claim, worker="another")),
    ("claim_is_as_asked", altering(r.ScoringFailed, failure=None)),
    ("nonsense_is_a_failure", sending(r.Fail, work.fail, kind="invalid_output")),
    ("refresh_is_recorded", after(r.RefreshEnded, lose_the_probes)),
    ("offered_probes_are_held", inferring(r.Scored, dropped_probes=())),
    ("refresh_can_help", altering(r.CardDelivered, work="refreshing")),
    ("set_id_names_its_grounds", inferring(r.Scored, candidate_set_id="")),
]
