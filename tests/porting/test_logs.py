import json
from contextlib import suppress
from random import Random

import pytest

from statekeel import check, grade
from statekeel.check.porting.comparing import Difference
from statekeel.inputs import InputError
from tests.docs.specs import FOLDER
from tests.every_type import MACHINE
from tests.porting.oracle import vectors_in

FILES = {path.name: path.read_bytes() for path in (FOLDER / "grade").iterdir()}
STEPS = [
    {"state": state, "command": line["command"], "reply": line["reply"], "at": "noon"}
    for state, line in vectors_in(FILES)
]


@pytest.fixture
def checked(tmp_path):
    def checked(content, machine=grade.MACHINE):
        data = (
            content if isinstance(content, bytes) else "\n".join(map(json.dumps, content)).encode()
        )
        (tmp_path / "log.jsonl").write_bytes(data)
        return check.conform_log(machine, tmp_path / "log.jsonl")

    return checked


def test_a_right_log_passes_however_it_was_saved(checked):
    result = checked(("\ufeff" + "\r\n\r\n".join(map(json.dumps, STEPS))).encode())
    assert (result.ok, result.steps) == (True, len(STEPS))


def test_each_wrong_reply_is_counted_and_the_first_are_shown(checked):
    right = next(step for step in STEPS if step["reply"].get("events"))
    state = right["reply"]["state"] | {"attempts": 99}
    wrong = right | {"reply": right["reply"] | {"state": state}}
    result = checked([right, *[wrong] * 30])
    assert (result.ok, result.wrong, [*result.mismatches]) == (False, 30, [*range(2, 22)])
    attempts = str(right["reply"]["state"]["attempts"])
    assert result.mismatches[2].differences == (Difference("state.attempts", attempts, "99"),)


def test_a_request_with_no_outcome_must_have_had_an_error_for_its_reply(checked):
    request = {"state": {"phase": "done"}, "command": {"type": "Reset"}}
    assert checked([request | {"reply": {"error": "invalid_request", "message": "any"}}]).ok
    result = checked([request | {"reply": {"rejected": "wrong_phase"}}])
    assert "no outcome for line 1: invalid state" in result.mismatches[1].cause


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (b"\n\n", "the log is empty"),
        (b'\n{"state": null, "command": {}}', "log.jsonl:2: .*`reply`"),
        (b'{"state": null, "command": {}, "reply": []}', "Expected `object`"),
        ("{}".encode("utf-16"), "not UTF-8"),
        (b'{"state": null, "command": {}, "reply": ' + b"[" * 100_000, "too deeply|truncated"),
    ],
    ids=range(5),
)
def test_a_file_that_is_no_log_is_refused(checked, content, complaint):
    with pytest.raises(InputError, match=complaint):
        checked(content)


def test_no_mangled_reply_does_worse_than_differ(checked):
    state, line = next(
        each for each in vectors_in(check.spec(MACHINE).files) if "sample" in each[1]["command"]
    )
    chance, verdicts = Random(0), []
    odd = ["null", "[]", "{}", "[[1]]", "1e400", "9" * 400, "true", '{"type":[]}', '""']
    for _ in range(300):
        pieces = json.dumps(line["reply"]).split(": ")
        at = chance.randrange(1, len(pieces))
        pieces[at] = f'{chance.choice(odd)}, "was": {pieces[at]}'
        text = f'{{"state": {json.dumps(state)}, "command": {json.dumps(line["command"])}, '
        with suppress(InputError):
            verdicts.append(checked(f'{text}"reply": {": ".join(pieces)}}}'.encode(), MACHINE).ok)
    assert len(verdicts) > 200
    assert not any(verdicts)
