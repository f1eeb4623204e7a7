"""Cases that revision 1 stored, each with one of its faults, open as they were and can go on.

`states.jsonl` has the state that revision 1 itself gave for each. Neither it nor the store is ever
made again.
"""

import json
import shutil
from pathlib import Path

import pytest

from statekeel import rectification as r
from statekeel.drivers.rectification import Rectifying
from statekeel.host import connect
from statekeel.store import Codec
from tests.rectification.cases import THREE, probe, scores, window

KEPT = Path(__file__).with_name("rectification-1")
STATES = {
    line["case"]: line["state"]
    for line in map(json.loads, (KEPT / "states.jsonl").read_text("utf-8").splitlines())
}


class Engine:
    def score(self, request):
        return scores(size=request.window.minutes)

    def refresh(self, request):
        return [probe("new", {0, 1}, request.window.minutes)]


@pytest.fixture
def cases(tmp_path):
    with connect(shutil.copytree(KEPT / "store", tmp_path / "store").as_uri(), create=False) as db:
        yield Rectifying(db, Engine())


def test_each_case_has_the_state_that_it_had(cases):
    # Fields that were added since take their defaults as the kept state is read.
    kept = {case: Codec(r.MACHINE).state.decode(json.dumps(s)) for case, s in STATES.items()}
    assert {case: cases.state(case) for case in STATES} == kept
    assert len(kept) == 7


@pytest.mark.parametrize("case", STATES)
def test_each_case_can_go_on(cases, case):
    for command in (r.Pause(), r.Resume(), r.AddEvidence(THREE[:1]), r.Rescore(), r.Stop()):
        shown = cases.send(case, command)
    assert shown.kind == "card"


@pytest.mark.parametrize("case", ["events before the birth", "evidence withdrawn", "told twice"])
def test_an_unfounded_adoption_cannot_be_confirmed_and_ends_at_the_next_change(cases, case):
    card = cases.view(case)
    assert card.adoption.minute == 2
    for command in (card.adopt(3), card.confirm(2, validated=True, consent=True)):
        assert cases.send(case, command).code == "too_little_evidence"
    assert cases.send(case, r.DeclineDomain("finance")).adoption is None
    assert cases.state(case).phase == "delivered"


@pytest.mark.parametrize("case", ["blank occupation", "stop as occupation"])
def test_a_mistaken_occupation_can_be_taken_back(cases, case):
    cases.send(case, r.WithdrawOccupation())
    assert cases.state(case).occupation is None


def test_a_case_that_was_left_without_probes_gets_them_when_its_window_next_changes(cases):
    cases.send("there and back", r.ChangeWindow(window(7)))
    assert cases.send("there and back", r.ChangeWindow(window())).focus.probe.semantic_key == "new"


def test_an_answer_that_was_stored_without_its_wording_can_be_withdrawn(cases):
    cases.send("blank frames", r.WithdrawAnswer("b"))
    inference = cases.state("blank frames").inference_state
    assert (inference.answered_probes, inference.reopened_probes) == ((), ())
