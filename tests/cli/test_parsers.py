"""Any input to a parser of ours gives a value or our own error. Each is a sound sample, damaged."""

import json
import re
from base64 import urlsafe_b64encode
from contextlib import suppress
from functools import cache
from random import Random
from zlib import compress, crc32

import pytest
from starlette.testclient import TestClient

from statekeel import check, grade, inspector
from statekeel.check.notebook import NOTEBOOK, Write
from statekeel.check.porting.protocol import Reference
from statekeel.check.subjects import subject_of
from statekeel.check.traces import read, write
from statekeel.cli.streams.command_file import read_commands
from statekeel.cli.task.transcript import read_transcript
from statekeel.continuity import State
from statekeel.drivers import InputError
from statekeel.drivers.continuity.messages.history import History
from statekeel.drivers.evidence import Logs
from statekeel.drivers.grade.answers import viewpoints_of
from statekeel.drivers.grade.config import Config
from statekeel.drivers.grade.front_matter import hash_ignoring
from statekeel.drivers.grade.model import ModelGrader
from statekeel.drivers.grade.specdojo import read_state_files
from statekeel.drivers.grade.stages import AnswerRefused, GraderFailed
from statekeel.drivers.rectification.conversation import Conversation
from statekeel.host import connect
from statekeel.inspector.simulations import Simulation
from statekeel.store import Codec, InvalidValue, StoreError
from tests.check.support import support
from tests.cli.every_command import FILES, lines
from tests.samples import GOOD_TEXT
from tests.simulation.scenarios import asks_only_once

TOKEN = re.compile(rb'"(?:[^"\\\n]|\\.)*"|[\w\x80-\xff]+|.', re.DOTALL)
VALUES = [
    *(b"null", b"true", b"0", b"-1", b"1.5", b"1e999", b"NaN", b"9" * 19, b"9" * 5_000),
    *(b'""', b'"\\ud800"', b'"\\u0000"', b'"a"', b'"../.."', b'"[' + b"9" * 5_000 + b']"'),
    *(b"[]", b"{}", b"[[]]", b"[null]", b'{"type": []}', b"[" * 400 + b"]" * 400, b"[" * 2_000),
    *(b'"0001-01-01T00:00:00+23:00"', b'"9999-12-31T23:59:59-23:00"', b"0000", b"9999"),
    *(b"\xff", b"\0", b"\r", b"\n", b"\xef\xbb\xbf", b"\\", b'"', b"&a", b"*a", b"!", b"? "),
    *(each.encode() for each in ("²", "٣", "十", "⑩" * 2_500)),
]


def damaged(sample, count):
    """The sample, and then `count` variants of it with up to three edits each."""
    yield sample
    chance, whole = Random(0), TOKEN.findall(sample)
    for _ in range(count):
        tokens = whole.copy()
        for _ in range(chance.choice((1, 1, 2, 3))):
            # Mostly words and values: an edit to the punctuation seldom gets past the syntax.
            at = max(chance.choices(range(len(tokens)), k=3), key=lambda n: len(tokens[n]) > 1)
            new = chance.choice(chance.choice((VALUES, VALUES, whole)))
            tokens[at] = chance.choice((new, new, new, b"", tokens[at] + new))
        yield b"".join(tokens)


def survives(parse, sample, error=(), count=200):
    """The sample itself must be taken, and so must some of its variants."""
    variants, taken = damaged(sample.encode(), count), 0
    parse(next(variants))
    for data in variants:
        with suppress(error):
            parse(data)
            taken += 1
    assert taken


def transcript(path):
    History(message for _, message in read_transcript(path)).records(State(), None)


@cache
def config():
    return Config("grade.toml")


COMMAND = Codec(NOTEBOOK).command
CONFIG = """name = "a"\ninclude = ["*.md", "!b/"]\nlease_seconds = 60
[[rubric.category]]\nname = "w"\nweight = 10\nviewpoints = ["clarity"]
[[stage]]\nname = "one"\ncommand = ["sh", "a.sh", "{document}"]\nreferences = ["a.txt"]
[[stage]]\nname = "two"\ncommand = ["cat"]\nwhen = { verdict = "pass", min_score = 96 }
"""
TALK = [
    {
        "role": "user",
        "id": "1",
        "timestamp": 1741080600,
        "content": [{"type": "text", "text": "a"}],
    },
    {"role": "assistant", "tool_calls": [{"id": "c", "function": {"name": "f", "arguments": "1"}}]},
    {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "c", "content": "b"}]},
]
READERS = {
    "config": (CONFIG, Config),
    "state file": (FILES["state.json"], lambda path: read_state_files([path], config())),
    "apply": (FILES["commands.jsonl"], lambda path: [*read_commands(path, COMMAND)]),
    "trace": (FILES["trace.jsonl"], lambda path: read(NOTEBOOK, path)),
    "log": (FILES["log.jsonl"], lambda path: [*Logs([path])]),
    "transcript in lines": (lines(*TALK), transcript),
    "transcript": (json.dumps({"messages": TALK}), transcript),
}


@pytest.mark.parametrize("kind", READERS)
def test_a_file(quick, monkeypatch, kind):
    monkeypatch.chdir(quick.folder)
    sample, reader = READERS[kind]

    def parse(data):
        (quick.folder / "input").write_bytes(data)
        reader("input")

    survives(parse, sample, InputError, 120)


FINDING = {"severity": "minor", "message": "Vague.", "line": 3}
ANSWER = json.dumps({"viewpoints": [{"id": "clarity", "level": 3, "findings": [FINDING]}]})


@pytest.mark.parametrize("sample", [GOOD_TEXT, ANSWER, f"So:\n```json\n{ANSWER}\n```"], ids=len)
def test_a_grader_s_output(sample):
    def parse(data):
        grade.assess(viewpoints_of(data.decode(errors="replace")), grade.Rubric())

    survives(parse, sample, InvalidValue)


def test_front_matter():
    def parse(data):
        assert len(hash_ignoring(["a.b"], data.decode(errors="surrogateescape"))) == 64

    survives(parse, '---\naa: &x {bb: 11, cc: ["d", ~]}\nee:\n  - *x\n---\nText')


def test_the_protocol():
    reference = Reference(grade.MACHINE)
    command = {"type": "SetCap", "max_failures": 55}
    state = json.loads(reference.answer(lines({"state": None, "command": command}).encode()))

    def parse(data):
        assert json.loads(reference.answer(data)).keys() & {"events", "rejected", "error"}

    survives(parse, lines({"state": state["state"], "command": command}))


def test_a_saved_simulation(tmp_path):
    path = tmp_path / "run.json"
    with pytest.raises(check.Failure):
        check.simulate(asks_only_once, save=path)
    run = json.loads(path.read_text())

    def parse(data):
        path.write_bytes(data)
        Simulation(str(path))
        with suppress(check.Failure):
            check.simulate(asks_only_once, replay=path)

    survives(parse, json.dumps(run | {"story": run["story"][:1]}), InputError, 300)


def test_a_trace_with_moves_and_branches(tmp_path):
    path, system = tmp_path / "trace.jsonl", support("approval races expiry")
    commands = check.explore(system).failure.commands
    write(subject_of(system), commands, None, str(path), [*range(len(commands) - 1), 2])

    def parse(data):
        path.write_bytes(data)
        with suppress(check.Failure):
            check.replay(system, path)

    survives(parse, path.read_text(), InputError, 300)


def test_the_context_of_a_conversation():
    with connect("memory:") as db:
        talk = Conversation(db)
        turn = talk.turn("ada")
        for reply in ("3 April 1990", "about 8:30am", "Asia/Shanghai", "31.2, 121.5"):
            turn = talk.reply("ada", reply, turn.context)

    def parse(data):
        with connect("memory:") as db:
            Conversation(db).reply("ada", "yes", data.decode(errors="replace"))

    survives(parse, turn.context, InputError, 300)


def test_a_model_server_s_reply():
    message = {"role": "assistant", "content": [{"type": "text", "text": "a"}], "refusal": None}
    reply = {"id": "1", "choices": [{"finish_reason": "stop", "message": message}]}
    survives(ModelGrader("model")._answer_in, json.dumps(reply), (GraderFailed, AnswerRefused))


def test_the_steps_in_an_inspector_s_address():
    client = TestClient(inspector.app(None, [grade.MACHINE], allow=lambda request: True))
    cap = {"type": "SetCap", "max_failures": 55}

    def parse(data):
        query = {"machine": "grade", "path": urlsafe_b64encode(compress(data)).decode()}
        response = client.get("/try", params=query)
        assert response.status_code in (200, 400, 404)
        if response.is_error:
            raise InputError(response.text)
        assert "SetCap" in response.text

    survives(parse, json.dumps([[0, cap], [1, {"type": "Reset"}], [1, cap]]), InputError, 100)


def test_the_file_store_s_records(tmp_path):
    url, log = tmp_path.as_uri(), tmp_path / "log.jsonl"
    with connect(url) as db:
        for text in ("one", "two"):
            db.repository(NOTEBOOK).execute("s", Write(text), attachments={"key": b"1"})

    def parse(data):
        # With true checksums, since otherwise the damage would never reach the parser.
        sealed, checksum = b"", 0
        for line in data.splitlines():
            checksum = crc32(line, checksum)
            sealed += b'%b,"crc":"%08x"}\n' % (line, checksum)
        log.write_bytes(sealed)
        with connect(url, create=False) as db:
            notebooks = db.repository(NOTEBOOK)
            for name, _ in notebooks.streams():
                notebooks.get(name), [*notebooks.history(name)], notebooks.attachment(name, "key")

    sample = re.sub(r',"crc":"\w+"}', "", log.read_text())
    survives(parse, re.sub(r'"at_ms":\d+', '"at_ms":10', sample), StoreError, 250)
