"""The rectification machine, with each known incident planted in it."""

from attrs import evolve

from statekeel import rectification as r
from statekeel.rectification import MACHINE, reducers
from statekeel.rectification.deciders import adoption, conversation, work
from statekeel.rectification.deciders.following import and_next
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


def adopt_any_revision(state, command):
    revision = state.transition.revision if state.transition else 0
    return adoption.adopt(state, evolve(command, revision=revision))


def answer_without_weight(state, event):
    after = reducers.probe_answered(state, event)
    inference = after.inference_state
    pairs = zip(inference.posterior, inference.candidates, strict=True)
    flat = tuple(min(weight, 4 * each.prior) for weight, each in pairs)
    return evolve(after, inference_state=evolve(inference, posterior=flat))


# The invariants that no incident above trips first must be able to fail, too.
OTHER_FAULTS = {
    "adoption overlooks the revision": (
        with_decider(MACHINE, r.Adopt, adopt_any_revision),
        "adopt_requires_inference_state",
    ),
    "an answer writes no transition": (
        with_reducer(
            MACHINE,
            r.ProbeAnswered,
            lambda s, e: evolve(reducers.probe_answered(s, e), transition=s.transition),
        ),
        "offered_card_is_adoptable",
    ),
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
