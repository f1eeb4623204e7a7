"""The kernel against its committed spec, with every invariant on. Nothing here needs a search."""

import json
from collections import defaultdict
from importlib import import_module
from pathlib import Path

import pytest

from statekeel.check.porting.schemas import schemas
from statekeel.core import SAME, Accepted, Trial
from statekeel.store import Codec

FOLDER = Path(__file__).parents[2] / "docs/spec"
NAMES = sorted(path.parent.name for path in FOLDER.glob("*/machine.json"))


def machine_named(name):
    """Imported late, and alone, so that trying a mutant costs only its own package."""
    if name == "tally":
        return import_module("statekeel.evidence").TALLY
    return import_module(f"statekeel.{name}").MACHINE


@pytest.mark.parametrize("name", NAMES)
def test_the_definition_and_the_defaults_are_as_published(name):
    machine, about = machine_named(name), json.loads((FOLDER / name / "machine.json").read_bytes())
    assert (machine.name, machine.revision) == (name, about["revision"])
    assert json.loads(Codec(machine).state.encode(machine.initial)) == about["initial"]
    assert [(row.phases, row.command.__name__, row.to) for row in machine.table] == [
        (tuple(row["phases"]), row["command"], tuple(phase or SAME for phase in row["to"]))
        for row in about["table"]
    ]
    for kind in ("invariants", "witnesses", "goals"):
        assert {rule.name: rule.statement for rule in getattr(machine, kind)} == about[kind]
    for kind, schema in schemas(machine).items():
        assert schema == json.loads((FOLDER / name / f"{kind}.schema.json").read_bytes())


@pytest.mark.parametrize("name", NAMES)
def test_each_vector_keeps_every_invariant_and_first_shows_the_witnesses_that_it_names(name):
    machine = machine_named(name)
    codec, unseen = Codec(machine), list(machine.witnesses)
    trials = defaultdict(lambda: Trial.of(machine))
    with (FOLDER / name / "vectors.jsonl").open("rb") as lines:
        for line in map(json.loads, lines):
            trial, command = (
                trials[line["vector"]],
                codec.command.decode(json.dumps(line["command"])),
            )
            after, outcome = trial.step(command)
            if not isinstance(outcome, Accepted):
                assert {"rejected": outcome.code} == line["reply"]
                continue
            assert json.loads(codec.events.encode(outcome.events)) == line["reply"]["events"]
            assert json.loads(codec.state.encode(outcome.state)) == line["reply"]["state"]
            seen = [each for each in unseen if each.happens(trial.state, command, outcome)]
            named = {each for each in line["shows"] if each.startswith("witness ")}
            assert {f"witness {each.name}" for each in seen} == named
            unseen = [each for each in unseen if each not in seen]
            if line["advance"]:
                trials[line["vector"]] = after
    assert not unseen
