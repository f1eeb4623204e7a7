"""What must always hold for a task, what must be possible, and where every run ends."""

from statekeel.continuity.invariants import budget, memory, outcomes, refusals

INVARIANTS = (
    memory.disabled_keeps_nothing,
    memory.notes_are_bounded_and_cited,
    memory.note_can_be_replaced,
    memory.writing_sets_one_note,
    memory.lost_source_is_expired,
    memory.compaction_keeps_notes,
    memory.message_is_archived_or_counted,
    memory.eviction_is_atomic,
    memory.eviction_goes_by_what_is_held,
    memory.damage_is_never_silent,
    memory.branch_has_no_archive,
    memory.branch_inherits_notes,
    memory.pack_fits_budget,
    memory.pack_wastes_no_room,
    memory.fusion_keeps_protected_hits,
    budget.run_has_a_reserve,
    budget.every_step_is_charged,
    budget.running_out_interrupts,
    budget.only_repeats_stall,
    budget.failing_without_news_stalls,
    budget.resume_needs_the_settled_steps,
    budget.exploring_never_spends_reserve,
    budget.completion_needs_current_validation,
    outcomes.resume_keeps_original_score,
    outcomes.trail_follows_recall,
    outcomes.failure_has_its_first_cause,
    outcomes.annotation_is_kept,
    memory.consent_is_as_last_given,
    memory.repeat_adds_nothing,
    memory.ledger_can_check_its_text,
    memory.only_a_lost_source_is_expired,
    memory.rest_of_pack_is_fused,
    budget.steps_are_numbered,
    outcomes.score_has_its_run_s_cost,
    *refusals.REFUSALS,
)
WITNESSES = (
    memory.dense_only_hit_is_packed,
    memory.note_outlives_its_source,
    budget.reserve_pays_for_finishing,
    budget.resumed_task_completes,
    outcomes.evidence_is_packed_out,
)
GOALS = (budget.every_run_ends,)
