"""What each machine's model offers along its vectors. The searches show what it all reaches."""

import json

import pytest

from statekeel import rectification as r
from statekeel.store import Codec
from tests.porting.oracle import vectors_in
from tests.porting.test_vectors import FOLDER, NAMES, machine_named
from tests.rectification.cases import Case


@pytest.mark.parametrize("name", NAMES)
def test_a_tour_takes_only_what_the_model_offers_and_starts_within_its_bounds(name):
    machine = machine_named(name)
    codec, model = Codec(machine), machine.model
    assert not model.at_bound(machine.initial)
    files = {path.name: path.read_bytes() for path in (FOLDER / name).iterdir()}
    for state, line in vectors_in(files):
        if line["vector"].startswith("tour-") and line["reply"] != {"rejected": "wrong_phase"}:
            offered = [*model.commands(codec.state.decode(json.dumps(state)))]
            assert codec.command.decode(json.dumps(line["command"])) in offered


def test_a_walk_under_the_default_policy_may_go_back_and_is_never_abandoned():
    offered = {type(command) for command in r.MACHINE.model.commands(Case().state)}
    assert {r.Continue, r.ChangeWindow} <= offered
    assert offered.isdisjoint({r.Abandon, r.Rescore})
