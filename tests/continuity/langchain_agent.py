"""A real LangChain agent that summarises every few messages, with a scripted model.

As a program, it plays one half of a conversation that a crash cuts in two.
"""

import json
import os
import sys

from langchain.agents import create_agent
from langchain.agents.middleware import SummarizationMiddleware
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.tools import ToolException, tool
from langgraph.checkpoint.sqlite import SqliteSaver

from statekeel.drivers.continuity import Continuity
from statekeel.drivers.continuity.langchain import ContinuityMiddleware
from statekeel.host import connect

CONFIG = {"configurable": {"thread_id": "thread"}}


class Scripted(BaseChatModel):
    script: list
    prompt: list | None = None

    @property
    def _llm_type(self):
        return "scripted"

    def bind_tools(self, tools, **options):
        return self

    def _generate(self, messages, *args, **options):
        self.prompt, reply = messages, self.script.pop(0)
        if reply == "crash":
            os._exit(9)
        return ChatResult(generations=[ChatGeneration(message=reply)])


def calls(name, **arguments):
    return AIMessage("", tool_calls=[{"name": name, "args": arguments, "id": name}])


@tool
def migrate(size: int) -> str:
    """Migrate the table."""
    raise ToolException("Out of memory.")


migrate.handle_tool_error = True


def agent_of(db, checkpointer, script, *, is_first=True):
    model, summariser = (
        Scripted(script=script),
        Scripted(script=[AIMessage("Things happened.")] * 9),
    )
    middleware = [
        ContinuityMiddleware(Continuity(db)),
        SummarizationMiddleware(summariser, trigger=("messages", 4), keep=("messages", 1)),
    ][:: 1 if is_first else -1]
    options = {"system_prompt": "Be brief.", "middleware": middleware, "checkpointer": checkpointer}
    return create_agent(model, [migrate], **options), model


if __name__ == "__main__":
    folder, part = sys.argv[1:]
    with (
        connect(f"sqlite:///{folder}/state.db") as db,
        SqliteSaver.from_conn_string(f"{folder}/checkpoints.db") as saver,
    ):
        if part == "until the crash":
            note = calls("task_note", key="size", content="64 is too many.")
            script, given = [calls("migrate", size=64), note, "crash"], {"messages": ["Migrate."]}
        else:
            script, given = [calls("history_search", query="memory"), AIMessage("Done.")], None
        agent, model = agent_of(db, saver, script)
        agent.invoke(given, CONFIG, durability="sync")
        print(json.dumps([message.text for message in model.prompt]))
