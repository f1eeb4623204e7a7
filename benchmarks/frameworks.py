"""Archiving a conversation of tool calls, as each framework's own objects."""

from collections.abc import Iterator

from benchmarks.continuity import Writer
from benchmarks.harness import Trial
from statekeel.drivers.continuity import Continuity
from statekeel.host import connect


def _chat(call: str, text: str) -> Iterator[object]:
    function = {"name": "search", "arguments": '{"for": "it"}'}
    yield {"role": "assistant", "tool_calls": [{"id": call, "function": function}]}
    yield {"role": "tool", "tool_call_id": call, "content": text}


def _langchain(call: str, text: str) -> Iterator[object]:
    from langchain_core.messages import AIMessage, ToolMessage

    yield AIMessage("", tool_calls=[{"id": call, "name": "search", "args": {"for": "it"}}])
    yield ToolMessage(text, tool_call_id=call)


def _responses(call: str, text: str) -> Iterator[object]:
    from openai.types.responses import ResponseFunctionToolCall

    yield ResponseFunctionToolCall(
        type="function_call", call_id=call, name="search", arguments='{"for": "it"}'
    )
    yield {"type": "function_call_output", "call_id": call, "output": text}


def _pydantic_ai(call: str, text: str) -> Iterator[object]:
    from pydantic_ai.messages import ModelRequest, ModelResponse, ToolCallPart, ToolReturnPart

    yield ModelResponse([ToolCallPart("search", {"for": "it"}, call)])
    yield ModelRequest([ToolReturnPart("search", text, call)])


FORMS = {
    "chat dictionaries": _chat,
    "LangChain": _langchain,
    "OpenAI Responses": _responses,
    "pydantic-ai": _pydantic_ai,
}


def archive(trial: Trial, form: str, words: int) -> None:
    writer, calls = Writer(), range(trial.documents // 2)
    messages = [each for n in calls for each in FORMS[form](f"call-{n}", writer.text(words))]
    with connect(trial.url("sqlite")) as db:
        (task := Continuity(db).task("task")).enable()
        with trial.timing(1):
            results = [task.archive(messages[n : n + 64]) for n in range(0, len(messages), 64)]
    assert sum(each.stored for each in results) >= trial.documents
    assert not any(each.malformed for each in results)
