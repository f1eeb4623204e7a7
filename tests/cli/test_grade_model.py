"""A model as a stage, over HTTP. Every stage here names the test's own server."""

import asyncio
import json
import sys

import jsonschema
import pytest

from statekeel.drivers.grade import Grading, ModelGrader, Stage
from statekeel.host import connect
from tests.model_server import GRADE, completion, error, model_server

KEY = "a-plain-looking-value"
RUBRIC = '[[rubric.category]]\nname = "writing"\nviewpoints = ["clarity"]\n'


@pytest.fixture
def server(quick, monkeypatch):
    def configure(more='api_key_env = "REVIEWER"'):
        stage = f'[[stage]]\nname = "judge"\nmodel = "small"\nbase_url = "{server.url}"\n'
        quick.write("grade.toml", f"{RUBRIC}{stage}{more}\n")

    with model_server() as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("no_proxy", "*")
        monkeypatch.setenv("REVIEWER", KEY)
        monkeypatch.delenv("OPENAI_API_KEY", raising=False)
        server.configure = configure
        configure()
        yield server


def test_the_request_has_the_rubric_the_instructions_numbered_lines_and_a_schema(quick, server):
    server.configure(
        'api_key_env = "REVIEWER"\ninstructions = "Mind the jargon."\n'
        'references = ["style.txt"]\noptions = { temperature = 0 }'
    )
    quick.write("style.txt", "Be brief.")
    quick.write("docs/a.md", "").write_bytes(b"\xef\xbb\xbfone\r\n\r\ncaf\xe9\x0cthree\r\n")
    assert "pass 100 (final)" in quick.grade("run", "docs/a.md")
    ((path, authorization, body),) = server.requests
    assert (path, authorization) == ("/v1/chat/completions", f"Bearer {KEY}")
    assert (body["model"], body["temperature"]) == ("small", 0)
    system, user = (message["content"] for message in body["messages"])
    assert "- clarity" in system
    assert system.endswith("Mind the jargon.")
    assert "style.txt:\n| Be brief." in user
    assert user.endswith("\n1| one\n2| \n3| caf?\x0cthree")
    schema = jsonschema.Draft202012Validator(body["response_format"]["json_schema"]["schema"])
    assert schema.is_valid(json.loads(GRADE))
    assert not schema.is_valid(json.loads(GRADE.replace("clarity", "other")))


@pytest.mark.parametrize(
    ("reply", "code", "said"),
    [
        (error(429, "Slow down.", "rate_limit_exceeded"), 75, "rate limited: HTTP 429: Slow down."),
        (error(429, "Pay up.", "insufficient_quota"), 2, "can't use 'small': HTTP 429: Pay up."),
        (error(401, f"{KEY} is wrong."), 2, "HTTP 401: *** is wrong."),
        ((400, [{"error": {"message": "API key not valid."}}]), 2, "HTTP 400"),
        (error(404, "No such model."), 2, "HTTP 404: No such model."),
        (error(400, "The prompt is too long."), 1, "HTTP 400: The prompt is too long."),
        ((502, b"Bad gateway"), 1, "HTTP 502: Bad gateway"),
        ((200, f"<html>{KEY}".encode()), 1, "not a chat completion"),
        ((200, {"choices": []}), 1, "not a chat completion"),
        ("drop", 1, "no answer from http://127.0.0.1"),
        (completion(finish_reason="length"), 1, "cut off by the token limit"),
        (completion(finish_reason="content_filter"), 1, "ended early: content_filter"),
        (completion(None, refusal="I won't."), 1, "the model declined: I won't."),
        (completion(None), 1, "no VIEWPOINT block or JSON grade"),
        (error(200, "Slow down.", 429), 75, "rate limited: HTTP 429: Slow down."),
        (error(200, "No credits.", 402), 2, "HTTP 402: No credits."),
    ],
    ids=range(16),
)
def test_each_ending_costs_an_attempt_only_if_it_is_a_failure(quick, server, reply, code, said):
    server.replies.append(reply)
    printed = quick.grade("run", "docs/a.md", code=code) + quick.err
    assert (said in printed, KEY in printed, len(server.requests)) == (True, False, 1)
    expected = ("failed", 0, 1, 1) if code == 1 else ("ready", 0, None, 0)
    assert quick.status() == {"docs/a.md": expected}


def test_of_content_in_parts_only_the_text_is_the_answer(quick, server):
    parts = [{"type": "reasoning", "text": "A blocker?"}, {"type": "text", "text": GRADE}]
    server.replies.append(completion(parts))
    assert "pass 100 (final)" in quick.grade("run", "docs/a.md")


def test_a_retry_is_told_why_the_last_answer_was_refused(quick, server):
    server.replies.append(completion(GRADE.replace("4", "2")))
    quick.grade("run", "docs/a.md", code=1)
    quick.grade("run", "docs/a.md")
    first, second = (body["messages"][1]["content"] for _, _, body in server.requests)
    assert second.removeprefix(first).endswith("a level below 4 needs a finding")


@pytest.mark.parametrize(
    ("more", "complaint"),
    [
        ('api_key_env = "UNSET_HERE"', "stage 1: model: the environment variable UNSET_HERE has"),
        ('api_key_env = "sk-pasted-1"', "and not the key itself"),
        ('api_key = "sk-pasted-1"', "unknown key; did you mean api_key_env?"),
        ("options = { stream = true }", "options can't set 'stream'"),
        ('command = ["cat"]', "stage 1: model: a stage with a `command` can't have this"),
    ],
)
def test_a_mistake_in_the_stage_gets_one_line_and_sends_nothing(quick, server, more, complaint):
    server.configure(more)
    line = quick.refuses("grade", "run", "docs", "--config", "grade.toml")
    assert (complaint in line, "pasted" in line, server.requests) == (True, False, [])


def test_only_running_needs_the_extra(quick, server, monkeypatch):
    monkeypatch.setitem(sys.modules, "openai", None)
    line = quick.refuses("grade", "run", "docs", "--config", "grade.toml")
    assert line.endswith("install statekeel[openai]")
    assert "2 missing" in quick.grade("report")


def test_from_an_async_host_with_no_key_cancelling_closes_the_connection(server):
    server.replies.append("hang")
    with connect("memory:") as db:
        grader = ModelGrader("small", base_url=server.url)

        async def main():
            run = asyncio.create_task(Grading(db, [Stage("judge", grader)]).run_async({"a": ""}))
            while not server.requests:
                await asyncio.sleep(0.01)
            run.cancel()
            await asyncio.wait([run])
            return await Grading(db, [Stage("judge", grader)]).run_async({"a": ""})

        assert asyncio.run(main()).complete == ("a",)
    assert server.hung_up.wait(30)


@pytest.mark.parametrize(
    ("url", "is_sent"),
    [
        ("https://api.openai.com/v1", True),
        ("http://127.0.0.1:8080/v1", True),
        ("https://proxy.example/v1", True),
        ("https://other.example/v1", False),
        ("https://api.openai.com.example/v1", False),
        ("http://localhost:80@other.example/v1", False),
    ],
)
def test_the_default_key_is_kept_from_other_servers(monkeypatch, url, is_sent):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-mine")
    monkeypatch.setenv("OPENAI_BASE_URL", "https://proxy.example/v1")
    assert ModelGrader("m", base_url=url)._key() == "sk-mine" * is_sent
    assert ModelGrader("m", base_url=url, api_key_env="OPENAI_API_KEY")._key() == "sk-mine"


def test_changed_instructions_make_a_grade_stale(server):
    def grading(instructions):
        return Grading(db, [Stage("only", ModelGrader("m", instructions, base_url=server.url))])

    with connect("memory:") as db:
        grading("Be kind.").run(documents := {"a": "text"})
        statuses = [
            [each.status for each in grading(instructions).standings(documents).values()]
            for instructions in ("Be kind.", "Be strict.")
        ]
    assert statuses == [["final"], ["stale"]]
