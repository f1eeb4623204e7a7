"""Each of these promises of rectification, alone, catches a fault somewhere along the vectors."""

import json
from collections import defaultdict
from functools import cache

import pytest
from attrs import evolve

from statekeel import rectification as r
from statekeel.core import Trial, Violation
from statekeel.rectification.invariants.adoption import confirming_needs_a_lead
from statekeel.store import Codec
from tests.porting.test_vectors import FOLDER
from tests.stateful.planting import with_only
from tests.stateful.rectification_incidents import FAULTS_IN_VECTORS


@cache
def vectors():
    decode, found = Codec(r.MACHINE).command.decode, defaultdict(list)
    for line in map(json.loads, (FOLDER / "rectification/vectors.jsonl").read_bytes().splitlines()):
        found[line["vector"]].append((decode(json.dumps(line["command"])), line["advance"]))
    return [*found.values()]


def play(machine):
    for vector in vectors():
        trial = Trial.of(machine)
        for command, advance in vector:
            after, _ = trial.step(command)
            trial = after if advance else trial


@pytest.mark.parametrize(("promise", "machine"), FAULTS_IN_VECTORS)
def test_a_planted_fault_breaks_its_promise(promise, machine):
    with pytest.raises(Violation, match=promise):
        play(with_only(machine, promise))


def test_an_interval_of_no_known_shape_is_refused():
    trial = Trial.of(r.MACHINE).step(vectors()[0][0][0])[0]
    for when in (r.Interval(2015, day=1), r.Interval(2015, 1, quarter=1), r.Interval(10**12)):
        event = evolve(r.LifeEvent("career"), when=when)
        assert trial.step(r.AddEvidence((event,)))[1].code == "invalid_date"


def test_the_lead_of_other_candidates_is_not_judged():
    assert not confirming_needs_a_lead.applies(r.State(), r.Confirm(0, 0, "", True, True))
