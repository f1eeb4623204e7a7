"""Each clause of each of the continuity machine's properties can decide its verdict."""

from types import SimpleNamespace

import pytest
from attrs import evolve

from statekeel import continuity as c
from statekeel import core
from tests.clauses.judging import holds, steps_from

NOTE, GRANT = c.Note("plan", "x"), c.Grant(steps=6, tokens=10, reserve_tokens=4)
FIRST, SECOND, THIRD = c.Batch(1, ("a", "b"), ""), c.Batch(2, ("c",), ""), c.Batch(3, ("d",), "")
ARCHIVED = c.State(archive=c.Archive((FIRST, SECOND)), limits=c.Limits(batches=2))
BRANCH, RECALL = c.Branch("parent", c.Limits(), ()), c.Recall((), (), 4)
PROPERTIES = (*c.MACHINE.invariants, *c.MACHINE.witnesses, *c.MACHINE.goals)
rules = SimpleNamespace(**{each.name: each for each in PROPERTIES})
step = steps_from(c.State())


def packed(*ids, tokens=0, status="available"):
    return c.Packed(ids, (), tokens, status)


@pytest.mark.parametrize(
    ("history", "wanted"),
    [
        ([], False),
        ([c.Enable()], True),
        ([c.Enable(unless_opted_out=True)], True),
        ([BRANCH], True),
        ([c.Enable(), c.OptOut()], False),
        ([c.OptOut(), c.Enable()], True),
        ([c.OptOut(), c.Enable(unless_opted_out=True)], False),
        ([c.OptOut(), BRANCH], False),
    ],
)
def test_memory_needs_consent(history, wanted):
    writing = step(c.WriteNote("plan", "x"), after=c.State(notes=(NOTE,)))
    for use in (writing, step(c.Capture(()), after=ARCHIVED), step(RECALL), step(c.Read("a"))):
        assert holds(rules.disabled_keeps_nothing, *map(step, history), use) is wanted


@pytest.mark.parametrize(
    ("notes", "allowed"),
    [
        ([c.Note(str(key), "x") for key in range(8)], True),
        ([c.Note(str(key), "x") for key in range(9)], False),
        ([NOTE, NOTE], False),
        ([c.Note("k", "x" * 750, ("a", "b", "live", "a"))], True),
        ([NOTE, c.Note("k", "x" * 751)], False),
        ([c.Note("k", "")], False),
        ([c.Note("k", "x", ("a",) * 5)], False),
        ([c.Note("k", "x", ("a", "c"))], False),
        ([c.Note("k", "x", ("unknown",))], False),
        ([c.Note("old", "x", ("gone",)), NOTE], True),
    ],
)
def test_notes_are_bounded_and_cited(notes, allowed):
    command = c.WriteNote("k", "x", live=("live",), damaged=(2,))
    before = evolve(ARCHIVED, notes=(c.Note("old", "x", ("gone",)),))
    writing = step(command, before=before, after=evolve(before, notes=tuple(notes)))
    assert holds(rules.notes_are_bounded_and_cited, writing) is allowed


def test_compaction_keeps_notes():
    losing = step(c.Capture(()), before=c.State(notes=(NOTE,)), after=c.State())
    assert not holds(rules.compaction_keeps_notes, losing)


NOISE = c.Entry("system")


def said(name, **more):
    return c.Entry("user", name, **more)


@pytest.mark.parametrize(
    ("entries", "evicted", "stored", "dropped", "cut"),
    [
        ([c.Entry(kind, kind[0] * 2) for kind in ("assistant", "tool")], 0, ["aa", "tt"], 0, 0),
        ([c.Entry("clarification", "x", hidden=True), said("y", hidden=True)], 0, ["x"], 1, 0),
        ([said("x", cut=True), said("x"), c.Entry("malformed"), NOISE, NOISE], 0, ["x"], 2, 1),
        ([NOISE, said("a"), NOISE, said("x")], 0, ["x"], 1, 0),
        ([said("w"), said("a"), said("x")], 0, ["w", "x"], 0, 0),
        ([said("w"), said("a"), said("w"), said("x"), said("a")], 1, ["x"], 0, 0),
    ],
)
def test_a_message_is_archived_once_or_counted(entries, evicted, stored, dropped, cut):
    old = evolve(ARCHIVED.archive, evicted=evicted, dropped=5, cut=5)

    def is_allowed(ids, dropped, cut):
        after = c.State(archive=evolve(old, dropped=5 + dropped, cut=5 + cut))
        event = c.BatchStored(c.Batch(3, tuple(ids), ""), cut)
        capture = step(c.Capture(tuple(entries)), event, before=c.State(archive=old), after=after)
        return holds(rules.message_is_archived_or_counted, capture)

    assert is_allowed(stored, dropped, cut)
    assert not is_allowed(stored[1:], dropped, cut)
    assert not is_allowed(stored, dropped + 1, cut)
    assert not is_allowed(stored, dropped, cut + 1)


def test_a_repeated_capture_need_not_count_again():
    again = step(c.Capture((said("a"), NOISE)), before=ARCHIVED)
    assert holds(rules.message_is_archived_or_counted, again)


@pytest.mark.parametrize(
    ("added", "batches", "evicted", "allowed"),
    [
        ([THIRD], (SECOND, THIRD), 2, True),
        ([THIRD], (SECOND, THIRD), 1, False),
        ([THIRD], (FIRST, THIRD), 2, False),
        ([], (SECOND,), 2, False),
    ],
)
def test_eviction_is_atomic(added, batches, evicted, allowed):
    after = evolve(ARCHIVED, archive=c.Archive(batches, evicted=evicted))
    capture = step(
        c.Capture(()), *(c.BatchStored(b, 0) for b in added), before=ARCHIVED, after=after
    )
    assert holds(rules.eviction_is_atomic, capture) is allowed


def test_a_smaller_limit_alone_evicts_nothing():
    small = evolve(ARCHIVED, limits=c.Limits(batches=1))
    assert holds(rules.eviction_is_atomic, step(c.NewQuestion(), before=small))


def test_damage_is_never_silent():
    rule, whole = rules.damage_is_never_silent, step(RECALL, packed(), before=ARCHIVED)
    assert holds(rule, step(c.Capture((NOISE,))), whole)
    assert not holds(rule, step(evolve(RECALL, damaged=(2,)), packed(), before=ARCHIVED))
    malformed = step(c.Capture((NOISE, c.Entry("malformed"))))
    evicting = step(c.Capture(()), c.BatchStored(THIRD, 0), c.BatchEvicted(1))
    for loss in (malformed, step(c.FailCapture()), evicting):
        assert not holds(rule, loss, step(c.Capture((NOISE,))), whole)
        assert holds(rule, loss, step(RECALL, packed(status="unavailable")))


def test_a_branch_has_no_archive():
    mixed = c.State(notes=(evolve(NOTE, inherited=True), NOTE))
    for after in (ARCHIVED, c.State(trail=c.Trail(("a",))), mixed):
        assert not holds(rules.branch_has_no_archive, step(BRANCH, after=after))


@pytest.mark.parametrize(
    ("ids", "tokens", "fits"),
    [("ab", 4, True), ("aa", 2, False), ("ab", 3, False), ("bc", 5, False)],
)
def test_a_pack_fits_its_budget(ids, tokens, fits):
    recall = c.Recall((c.Hit("a", 1), c.Hit("b", 3)), (c.Hit("c", 2),), 4)
    assert holds(rules.pack_fits_budget, step(recall, packed(*ids, tokens=tokens))) is fits


@pytest.mark.parametrize(("dense", "protected"), [((c.Hit("z", 1),), "ac"), ((), "abc")])
def test_fusion_keeps_the_hits_that_fit_half_the_budget(dense, protected):
    recall = c.Recall((c.Hit("a", 2), c.Hit("b", 3), c.Hit("c", 1), c.Hit("d", 1)), dense, 6)
    rule = rules.fusion_keeps_protected_hits
    assert holds(rule, step(recall, packed(*protected)))
    for lost in protected:
        assert not holds(rule, step(recall, packed(*protected.replace(lost, ""))))


@pytest.mark.parametrize("opening", [c.Start(GRANT), c.Resume(GRANT, "")])
@pytest.mark.parametrize(
    ("costs", "tokens", "allowed"),
    [([], 6, True), ([], 7, False), ([2], 4, True), ([2], 5, False), ([0, 0], 1, False)],
)
def test_exploring_never_spends_the_reserve(opening, costs, tokens, allowed):
    rule, stepping = rules.exploring_never_spends_reserve, c.State(step=c.Step(1, "exploring", 1))
    history = [step(opening), *(step(c.Settle(1, cost, "", "")) for cost in costs)]
    assert holds(rule, *history, step(c.Authorize("exploring", tokens), after=stepping)) is allowed
    assert holds(rule, *history, step(c.Authorize("finishing", tokens), after=stepping))
    assert holds(rule, *history, step(c.Authorize("exploring", tokens), c.Interrupted("budget")))


DRAFT, PASS = c.RecordArtifact("draft"), c.RecordValidation("draft", True, "")


@pytest.mark.parametrize(
    ("history", "allowed"),
    [
        ([], False),
        ([DRAFT], False),
        ([DRAFT, PASS], True),
        ([DRAFT, PASS, DRAFT], True),
        ([DRAFT, PASS, c.RecordArtifact("repair")], False),
        ([DRAFT, PASS, evolve(PASS, passed=False)], False),
        ([c.RecordArtifact("repair"), PASS], False),
    ],
)
def test_completion_needs_a_current_validation(history, allowed):
    state, steps = core.step(c.MACHINE, c.State(), c.Start(GRANT)).state, []
    for command in history:
        state = getattr(core.step(c.MACHINE, state, command), "state", state)
        steps.append(step(command, after=state))
    done = step(c.Complete(), after=evolve(state, phase="complete"))
    assert holds(rules.completion_needs_current_validation, *steps, done) is allowed


def test_a_validation_must_show_in_the_state():
    assert not holds(rules.completion_needs_current_validation, step(DRAFT))
    assert not holds(rules.failing_without_news_stalls, step(evolve(PASS, passed=False)))


@pytest.mark.parametrize("phase", c.MACHINE.phases)
def test_ended_runs_and_scores_never_change(phase):
    run, dearer = c.Run(GRANT), c.Run(GRANT, c.Cost(1, 1))
    score = c.Outcome("answer", 1, False, 0, c.Cost(), "unknown", ("doubt",))
    before = c.State(phase, runs=(run, run), outcomes=(score, score))

    def allows(**change):
        changing = step(c.NewQuestion(), before=before, after=evolve(before, **change))
        return holds(rules.resume_keeps_original_score, changing)

    assert allows(runs=(run, dearer)) is (phase in ("working", "stepping"))
    assert not allows(runs=(dearer, run))
    assert allows(outcomes=(score, evolve(score, annotations=("doubt", "more")), score))
    assert not allows(outcomes=(score,))
    assert not allows(outcomes=(score, evolve(score, score=1)))
    assert not allows(outcomes=(score, evolve(score, annotations=("other",))))


def test_a_run_ends_by_its_steps():
    going = {
        phase for phase in c.MACHINE.phases if not rules.every_run_ends.reached(c.State(phase))
    }
    assert going == {"working", "stepping"}


def test_a_batch_is_within_its_limit():
    small, stored = c.State(limits=c.Limits(batch_records=1)), c.BatchStored(FIRST, 0)
    capture = step(c.Capture((said("a"), said("b"))), stored, before=small)
    assert not holds(rules.message_is_archived_or_counted, capture)


def test_a_score_is_recorded_as_it_was_given():
    assert not holds(rules.failure_has_its_first_cause, step(c.Score("answer", True, 1)))
