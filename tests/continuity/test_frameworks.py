"""Messages that the real frameworks made, in runs of scripted models. Nothing is sent anywhere."""

import asyncio
import json
import re
import subprocess
import sys
from importlib.metadata import version

import pytest

from statekeel.continuity import State
from statekeel.drivers import InputError
from statekeel.drivers.continuity import Continuity
from statekeel.host import connect
from tests.docs.test_manual import ROOT, blocks

pytestmark = pytest.mark.slow

TALK = [
    ("user", "", False, "Approved: batch_size=17"),
    ("assistant", "", False, 'Running it\nbash({"cmd": "migrate"})'),
    ("tool", "bash", True, "Traceback: deadlock"),
    ("assistant", "", False, "Done now"),
]

needs_responses = pytest.mark.skipif(
    version("openai").startswith("1."), reason="the lowest SDK allowed has no Responses API"
)


@pytest.fixture(autouse=True)
def _no_tracing(monkeypatch):
    for name in ("LANGSMITH_TRACING", "LANGSMITH_TRACING_V2", "LANGCHAIN_TRACING_V2"):
        monkeypatch.setenv(name, "false")
    monkeypatch.setenv("OPENAI_AGENTS_DISABLE_TRACING", "true")


def archived(*forms):
    """The records of the first form, whose ids every other form must have too."""
    tasks = [Continuity(connect("memory:")).task("t") for _ in forms]
    results = [
        (task.enable(), task.archive(form))[1] for task, form in zip(tasks, forms, strict=True)
    ]
    assert {(each.ids, each.malformed) for each in results} == {(results[0].ids, ())}
    pages = map(tasks[0].read, results[0].ids)
    return [(page.role, page.name, page.failed, page.text) for page in pages]


@pytest.mark.parametrize("provider", [None, "anthropic", "openai", "standard"])
def test_langchain_s_messages_in_every_form(provider):
    from langchain_core import messages as m
    from langchain_core.load import dumpd

    arguments, text = {"cmd": "migrate"}, {"type": "text", "text": "Running it"}
    item = {"type": "function_call", "id": "fc", "call_id": "c1", "name": "bash"}
    content = {
        None: "Running it",
        "anthropic": [text, {"type": "tool_use", "id": "c1", "name": "bash", "input": arguments}],
        "openai": [text, item | {"arguments": json.dumps(arguments)}],
        "standard": [text, m.content.create_tool_call("bash", arguments, id="c1")],
    }[provider]
    image = m.content.create_image_block(base64="AAAA", mime_type="image/png")
    messages = [
        m.SystemMessage("SECRET"),
        m.HumanMessage(["Approved: batch_size=17", image], id="1"),
        m.AIMessage(content, tool_calls=[{"name": "bash", "args": arguments, "id": "c1"}], id="2"),
        m.ToolMessage("Traceback: deadlock", tool_call_id="c1", status="error", id="3"),
        m.HumanMessage("SECRET", additional_kwargs={"hide_from_ui": True}),
        m.AIMessageChunk([m.content.create_reasoning_block("SECRET"), "Done now"], id="4"),
        m.RemoveMessage(id="0"),
    ]
    dumps = [each.model_dump() for each in messages]
    assert archived(messages, dumps, m.messages_to_dict(messages), dumpd(messages)) == TALK


def test_langchain_s_broken_calls_and_hidden_replies_are_kept():
    from langchain_core import messages as m

    broken = {"name": "bash", "args": "{oops", "id": "c", "error": None}
    marks = {"hide_from_ui": True, "clarification": True}
    messages = [
        m.AIMessage("", invalid_tool_calls=[broken]),
        m.ChatMessage("Use 17.", role="user", additional_kwargs=marks),
    ]
    assert [text for *_, text in archived(messages)] == ["bash({oops)", "Use 17."]


def test_a_pydantic_ai_run_as_objects_and_as_json():
    from pydantic_ai import Agent, BinaryContent, ModelRetry
    from pydantic_ai import messages as m
    from pydantic_ai.models.function import FunctionModel

    script = [
        [m.TextPart("Running it"), m.ToolCallPart("bash", {"cmd": "migrate"}, "c1")],
        [m.ThinkingPart("SECRET"), m.TextPart("Done now")],
    ]
    model = FunctionModel(lambda *_: m.ModelResponse(script.pop(0)))
    agent = Agent(model, system_prompt="SECRET")

    @agent.tool_plain
    def bash(cmd: str) -> str:
        raise ModelRetry("Traceback: deadlock")

    prompt = ["Approved: batch_size=17", BinaryContent(b"\x89PNG", media_type="image/png")]
    run = asyncio.run(agent.run(prompt))
    assert archived(run.all_messages(), json.loads(run.all_messages_json())) == TALK


@needs_responses
def test_an_agents_sdk_run_as_items_and_as_input():
    import agents
    from openai.types import responses as r

    def says(text):
        content = [r.ResponseOutputText(type="output_text", text=text, annotations=[])]
        return r.ResponseOutputMessage(
            id=text, type="message", role="assistant", status="completed", content=content
        )

    calling = {"call_id": "c1", "name": "bash", "arguments": '{"cmd": "migrate"}'}
    script = [
        [says("Running it"), r.ResponseFunctionToolCall(type="function_call", **calling)],
        [r.ResponseReasoningItem(id="rs", type="reasoning", summary=[]), says("Done now")],
    ]

    class Scripted(agents.Model):
        stream_response = None

        async def get_response(self, *args, **options):
            return agents.ModelResponse(script.pop(0), agents.Usage(), None)

    @agents.function_tool
    def bash(cmd: str) -> str:
        raise RuntimeError("deadlock")

    agent, config = (
        agents.Agent("a", model=Scripted(), tools=[bash]),
        agents.RunConfig(tracing_disabled=True),
    )
    run = asyncio.run(agents.Runner.run(agent, TALK[0][3], run_config=config))
    records = archived(run.to_input_list(), [run.to_input_list()[0], *run.new_items])
    assert [each[:3] for each in records] == [each[:3] for each in (*TALK[:2], *TALK[1:])]
    assert records[2][3] == 'bash({"cmd": "migrate"})'


@needs_responses
def test_the_tools_that_openai_runs_are_kept_with_their_results():
    from openai.types import responses as r
    from openai.types.responses.response_output_item import McpCall

    action = {"type": "search", "query": "keels"}
    items = [
        r.ResponseFunctionWebSearch(
            id="1", type="web_search_call", status="completed", action=action
        ),
        McpCall(
            id="2", type="mcp_call", name="ask", server_label="s", arguments="{}", output="Yes."
        ),
        r.ResponseCodeInterpreterToolCall(
            id="3", type="code_interpreter_call", container_id="c", code="1/0", status="failed"
        ),
    ]
    search, *rest = archived(items)
    assert re.fullmatch(r"web_search\(.*keels.*\)", search[3])
    assert rest == [
        ("assistant", "", False, "ask({})"),
        ("tool", "ask", False, "Yes."),
        ("assistant", "", False, 'code_interpreter({"code": "1/0", "container_id": "c"})'),
        ("tool", "code_interpreter", True, ""),
    ]


@pytest.mark.parametrize("how", ["first", "last and async", "outage"])
def test_the_middleware_archives_what_is_summarised(db, how, monkeypatch):
    from langchain_core.messages import AIMessage
    from langgraph.checkpoint.memory import InMemorySaver

    from tests.continuity.langchain_agent import CONFIG, agent_of, calls

    script = [
        calls("migrate", size=64),
        AIMessage("It failed."),
        AIMessage("Noted."),
        AIMessage("Bye."),
    ]
    agent, _ = agent_of(db, InMemorySaver(), script, is_first=how != "last and async")
    for number, text in enumerate(["Migrate the zebra table.", "Use 17 from now on.", "Thanks."]):
        with monkeypatch.context() as patch:
            if how == "outage" and number == 1:
                patch.setattr("statekeel.store.interface.MAX_VALUE_BYTES", 400)
            given = {"messages": [text]}
            is_async = "async" in how
            state = (
                asyncio.run(agent.ainvoke(given, CONFIG))
                if is_async
                else agent.invoke(given, CONFIG)
            )
    task = Continuity(db).task("thread")
    pages = [*map(task.read, task.state().archive.ids)]
    assert [(each.name, each.failed, each.text[:17]) for each in pages] == [
        ("", False, "Migrate the zebra"),
        ("", False, 'migrate({"size": '),
        ("migrate", True, "Out of memory."),
        ("", False, "It failed."),
        ("", False, "Use 17 from now o"),
        ("", False, "Noted."),
    ]
    assert (list(state), bool(task.state().archive.gaps)) == (["messages"], how == "outage")


def test_the_middleware_s_updates_do_not_repeat_the_context(db):
    from langchain_core.messages import AIMessage
    from langgraph.checkpoint.memory import InMemorySaver

    from tests.continuity.langchain_agent import CONFIG, agent_of

    agent, _ = agent_of(db, InMemorySaver(), [AIMessage("One."), AIMessage("Two.")])
    agent.invoke({"messages": ["zebra"]}, CONFIG)
    updates = str([*agent.stream({"messages": ["okapi"]}, CONFIG, stream_mode="updates")])
    assert (updates.count("zebra"), updates.count("okapi")) == (0, 1)


def test_the_middleware_respects_an_opt_out_and_needs_a_task_s_name(db):
    from langchain_core.messages import AIMessage

    from tests.continuity.langchain_agent import CONFIG, agent_of

    task = Continuity(db).task("thread")
    task.opt_out(), task.erase()
    agent, _ = agent_of(db, None, [AIMessage("Hello.")])
    agent.invoke({"messages": [*"abcdef"]}, CONFIG)
    assert task.state() == State(consent="opted_out")
    with pytest.raises(InputError, match="thread_id"):
        agent.invoke({"messages": ["Hello."]})


@pytest.mark.parametrize("change", ["opt out", "erase"])
def test_the_middleware_never_archives_what_it_had_no_consent_to_keep(db, change):
    from langchain_core.messages import AIMessage
    from langgraph.checkpoint.memory import InMemorySaver

    from tests.continuity.langchain_agent import CONFIG, agent_of

    task = Continuity(db).task("thread")
    agent, _ = agent_of(db, InMemorySaver(), [AIMessage(f"Reply {n}.") for n in range(5)])
    if change == "opt out":
        task.opt_out()
    agent.invoke({"messages": ["SECRET"]}, CONFIG)
    task.enable() if change == "opt out" else task.erase()
    for text in "abcd":
        agent.invoke({"messages": [text]}, CONFIG)
    texts = [task.read(each).text for each in task.state().archive.ids]
    assert texts[:3] == ["a", "Reply 1.", "b"]
    assert (task.search("SECRET").status, task.state().archive.gaps) == ("partially_expired", 1)


def test_an_attached_text_file_is_read_in_every_framework():
    from langchain_core import messages as lc
    from pydantic_ai import BinaryContent
    from pydantic_ai import messages as m

    data, url = "Y2Fmw6kgMTc=", "data:text/csv;base64,Y2Fmw6kgMTc="
    file = BinaryContent("café 17".encode(), media_type="text/plain")
    request = m.ModelRequest([m.UserPromptPart([file])])
    messages = [
        request,
        *json.loads(
            m.ModelMessagesTypeAdapter.dump_json([m.ModelRequest([m.UserPromptPart([file])])])
        ),
        lc.HumanMessage([lc.content.create_file_block(base64=data, mime_type="text/csv")]),
        {"role": "user", "content": [{"type": "input_file", "file_data": url}]},
        {"role": "user", "content": [{"type": "file", "file": {"file_data": url}}]},
    ]
    assert [archived([each])[0][3] for each in messages] == ["café 17"] * 5
    assert archived(request, [request]) == [("user", "", False, "café 17")]


def test_an_agent_that_dies_just_after_a_summary_loses_nothing(tmp_path):
    def run(part):
        words = [sys.executable, "-m", "tests.continuity.langchain_agent", str(tmp_path), part]
        return subprocess.run(words, capture_output=True, text=True, cwd=ROOT)

    assert run("until the crash").returncode == 9
    restarted = run("after it")
    assert restarted.returncode == 0, restarted.stderr
    system, *_, found = json.loads(restarted.stdout)
    assert system.startswith("Be brief.\n\n<task_notes>")
    assert "64 is too many" in system
    assert json.loads(found)["status"] == "available"
    assert re.fullmatch(
        r"\d migrate \(tool, failed\) .*: Out of memory.", json.loads(found)["hits"][0]
    )


def test_the_manual_s_agent_runs():
    from langchain_core.messages import AIMessage

    from tests.continuity.langchain_agent import CONFIG, Scripted, calls

    (program,) = (text for _, title, text in blocks(ROOT / "docs/agents.md") if title == "agent.py")
    exec(program, names := {})
    model = Scripted(script=[calls("task_note", key="k", content="17"), AIMessage("Noted.")])
    with connect("memory:") as db:
        names["make_agent"](db, model, [], None).invoke({"messages": ["Use 17."]}, CONFIG)
        assert Continuity(db).task("thread").state().notes


def test_a_missing_extra_gets_one_line():
    program = (
        "import sys; sys.modules['langchain'] = None; import statekeel.drivers.continuity.langchain"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stderr.endswith("needs an extra: install statekeel[langchain]\n")
