"""What must always hold for a case: each promise of the manual, stated apart from the deciders.

Cases that an earlier revision stored may break the newer promises, and must still go on. Those are
therefore marked as costly, which leaves them to the checkers.
"""

from typing import Final

from statekeel.rectification.invariants import (
    adoption,
    answers,
    engine,
    evidence,
    focuses,
    questions,
    results,
)
from statekeel.rectification.invariants.refusals import REFUSALS

INVARIANTS: Final = (
    answers.rescore_keeps_answers,
    answers.range_never_widens,
    answers.answers_are_as_given,
    answers.answers_are_limited,
    answers.elimination_follows_answers,
    answers.cards_show_posterior,
    answers.cards_are_stretches,
    answers.cards_are_rounded_fairly,
    engine.every_scoring_writes_inference,
    engine.scoring_is_tried_as_often_as_promised,
    engine.refresh_at_most_once,
    engine.refresh_comes_before_the_card,
    engine.refresh_uses_survivors,
    engine.refresh_can_help,
    questions.never_a_dead_end,
    questions.closed_focus_stays_closed,
    questions.generic_only_at_opening,
    questions.frameless_is_never_asked,
    questions.target_kind_is_legal,
    questions.holdout_comes_last,
    questions.stop_is_heeded,
    questions.questions_come_in_order,
    questions.probe_is_most_even,
    evidence.evidence_is_as_told,
    evidence.evidence_is_within_limits,
    evidence.engine_hears_each_event_once,
    evidence.a_change_outdates_the_scores,
    adoption.adopt_requires_inference_state,
    adoption.offered_card_is_adoptable,
    adoption.adoption_is_well_founded,
    adoption.adoption_ends_with_its_grounds,
    adoption.an_ending_is_final,
    answers.revision_counts_changes,
    questions.pause_holds_the_case,
    evidence.repeat_adds_nothing,
    focuses.focus_closes_as_answered,
    focuses.domains_are_declined_as_said,
    focuses.probe_is_spent_by_its_answer,
    focuses.question_is_the_first_due,
    focuses.targeted_question_separates,
    results.claim_is_as_asked,
    results.nonsense_is_a_failure,
    results.refresh_is_recorded,
    results.offered_probes_are_held,
    results.set_id_names_its_grounds,
    *REFUSALS,
)
