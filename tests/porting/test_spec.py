"""The committed spec of each built-in machine."""

import ast
import json
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

from statekeel import check
from statekeel.check.porting.protocol import Reference
from tests.docs import incident_traces, specs
from tests.docs.specs import FOLDER, MACHINES
from tests.porting.oracle import assert_schemas_match_the_codec, vectors_in

# What functions beside the table return. No command is ever rejected with one of these.
NOT_OF_A_STEP = {
    "statekeel.grade": {
        *("invalid_grade", "invalid_rubric", "invalid_markers", "unfaithful_transcription"),
    },
}

each_machine = pytest.mark.parametrize("name", MACHINES)


def committed(name):
    return {path.name: path.read_bytes() for path in (FOLDER / name).iterdir()}


def package_of(name):
    return type(MACHINES[name].initial).__module__.rpartition(".")[0]


@each_machine
def test_the_committed_files_are_up_to_date(name):
    # Each run has its own hash seed, so this also shows that hash order plays no part.
    is_current = committed(name) == specs.files(name)
    assert is_current, "run `make docs`, and review the diff"
    assert specs.page_of(name)


def test_no_spec_is_left_of_a_machine_that_has_gone():
    assert {path.name for path in FOLDER.iterdir() if path.is_dir()} == set(MACHINES)


@each_machine
def test_the_vectors_replay_as_the_spec_says_and_reach_every_row_event_and_witness(name):
    machine, reference = MACHINES[name], Reference(MACHINES[name])
    rows, events, witnesses = set(), set(), set()
    for state, line in vectors_in(committed(name)):
        request = json.dumps({"state": state, "command": line["command"]}).encode()
        reply = json.loads(reference.answer(request))
        assert {key: reply[key] for key in reply.keys() - {"message"}} == line["reply"]
        if reply.get("rejected") != "wrong_phase":
            rows.add((state["phase"], line["command"]["type"]))
        events |= {event["type"] for event in reply.get("events", ())}
        witnesses |= {each.split()[1] for each in line["shows"] if each.startswith("witness ")}
    assert rows >= {(phase, row.command.__name__) for row in machine.table for phase in row.phases}
    assert events == {kind.__name__ for kind in machine.reducer_of}
    assert witnesses == {witness.name for witness in machine.witnesses}


@pytest.mark.parametrize("package", sorted(set(map(package_of, MACHINES))))
def test_a_vector_reaches_every_rejection_code_in_the_source(package):
    paths = Path(import_module(package).__file__).parent.rglob("*.py")
    nodes = (node for path in paths for node in ast.walk(ast.parse(path.read_text())))
    calls = [n for n in nodes if isinstance(n, ast.Call) and ast.unparse(n.func) == "Rejected"]
    written = {ast.literal_eval(call.args[0]) for call in calls}  # So each must be a literal.
    names = [name for name in MACHINES if package_of(name) == package]
    reached = {v["reply"].get("rejected") for n in names for _, v in vectors_in(committed(n))}
    assert written - reached == NOT_OF_A_STEP.get(package, set())


@pytest.mark.parametrize(
    "path", incident_traces.INCIDENTS, ids=lambda p: f"{p.parent.name}-{p.stem}"
)
def test_a_port_with_a_known_incident_fails_its_vector(path):
    faulty = incident_traces.INCIDENTS[path]
    assert incident_traces.is_current(path, faulty), "run `make docs`"
    assert f'{{"vector":"{path.stem}",'.encode() in committed(faulty.name)["vectors.jsonl"]


@each_machine
def test_the_schemas_accept_the_vectors_and_refuse_what_the_codec_refuses(name):
    assert_schemas_match_the_codec(MACHINES[name], committed(name))


@each_machine
def test_every_number_survives_javascript(name, node):
    path = FOLDER / name / "vectors.jsonl"
    script = """for (const line of fs.readFileSync(0, "utf8").trim().split("\\n"))
        console.log(JSON.stringify(JSON.parse(line)))"""
    done = subprocess.run([node, "-e", script], input=path.read_bytes(), capture_output=True)
    theirs, ours = (
        [json.loads(line, parse_int=str, parse_float=str) for line in data.splitlines()]
        for data in (done.stdout, path.read_bytes())
    )
    assert theirs == ours != []


@each_machine
def test_serve_conforms(name):
    command = [sys.executable, "-m", "statekeel.cli", "serve", name]
    result = check.conform(MACHINES[name], command, steps=1_500, seconds=120, timeout=60)
    assert (result.mismatch, result.fuzzed_steps) == (None, 1_500), str(result.mismatch)
    assert result.machine_fault is None, str(result.machine_fault)
