"""Continuity as middleware for LangChain's `create_agent`.

LangChain tells nobody what a summarisation removes. So the middleware keeps, in the graph's own
state, the messages that it last saw, and archives those that have gone since. They are checkpointed
with the rest, and so a crash between the summary and the archiving loses nothing.

A message is archived long after it was said, and consent may have changed in between. So those that
are in the context while the task is opted out, or when it is erased, are *withheld* for good.
"""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Annotated, Final, NotRequired, TypeAlias

from statekeel.continuity import Limits
from statekeel.core import Rejected
from statekeel.drivers.continuity import tools
from statekeel.drivers.continuity.task import Continuity, Task
from statekeel.drivers.runtime import on_a_thread
from statekeel.extras import needing_extra
from statekeel.inputs import InputError

with needing_extra("langchain", "the LangChain middleware"):
    from langchain.agents.middleware import AgentMiddleware, AgentState, ModelRequest, ModelResponse
    from langchain.agents.middleware.types import PrivateStateAttr
    from langchain.tools import ToolRuntime
    from langchain_core.messages import AnyMessage, SystemMessage
    from langchain_core.tools import BaseTool, StructuredTool
    from langgraph.config import get_config
    from langgraph.typing import ContextT

_SEEN: Final = "continuity_seen"
_WITHHELD: Final = "continuity_withheld"


_Changes: TypeAlias = dict[str | None, AnyMessage | None]
"""Each new or edited message by its id, and None for each one that is to be forgotten.

A graph streams and stores every update, so one that held the whole context would cost too much.
"""


def _changes(old: Sequence[AnyMessage], new: Sequence[AnyMessage]) -> _Changes:
    before, after = ({message.id: message for message in each} for each in (old, new))
    return {key: after.get(key) for key in after | before if after.get(key) != before.get(key)}


def _changed(old: list[AnyMessage], changes: _Changes) -> list[AnyMessage]:
    after = {message.id: message for message in old} | changes
    return [message for message in after.values() if message is not None]


class _State(AgentState[object]):
    continuity_seen: NotRequired[Annotated[list[AnyMessage], PrivateStateAttr, _changed]]
    continuity_withheld: NotRequired[Annotated[list[str | None], PrivateStateAttr]]


_Update: TypeAlias = dict[str, object] | None
_Response: TypeAlias = ModelResponse[object]


class ContinuityMiddleware(AgentMiddleware[_State, ContextT, object]):
    """Adds the three tools, archives the messages that leave the context, and shows the notes.

    The task is named by the run's `thread_id`, unless `task` names it. It is enabled at the start
    of each run, with `limits` if they are given, unless it has opted out. A run with no task's name
    raises `InputError`.
    """

    state_schema = _State

    def __init__(
        self, tasks: Continuity, *, task: str | None = None, limits: Limits | None = None
    ) -> None:
        if not isinstance(tasks, Continuity):
            raise InputError("ContinuityMiddleware takes a Continuity, such as Continuity(db)")
        self._tasks, self._name, self._limits = tasks, task, limits
        self.tools = [self._tool(*each) for each in tools.described()]

    def before_agent(self, state: _State, runtime: object) -> _Update:
        """Enable the task, and take note of the run's first messages."""
        task = self._task()
        is_erased = task.state().consent == "unasked" and bool(state.get(_SEEN))
        outcome = task.enable(self._limits, unless_opted_out=True)
        if isinstance(outcome, Rejected) and outcome.code != "opted_out":
            raise InputError(outcome.message)
        if is_erased:
            withheld = [*state.get(_WITHHELD, ()), *(message.id for message in state[_SEEN])]
            rest: _State = {"messages": state["messages"], "continuity_withheld": withheld}
            return _update(state, _archivable(rest), withheld)
        return self._archive_departed(state)

    def before_model(self, state: _State, runtime: object) -> _Update:
        """Take note of the tools' results. A summariser may come before this, or after it."""
        return self._archive_departed(state)

    def after_model(self, state: _State, runtime: object) -> _Update:
        """Archive what has been summarised, before the model's tools can search for it."""
        return self._archive_departed(state)

    def wrap_model_call(
        self,
        request: ModelRequest[ContextT],
        handler: Callable[[ModelRequest[ContextT]], _Response],
    ) -> _Response:
        """Add the notes to the system message."""
        return handler(self._with_notes(request))

    async def abefore_agent(self, state: _State, runtime: object) -> _Update:
        """As `before_agent`, on a thread."""
        return await on_a_thread(self.before_agent)(state, runtime)

    async def abefore_model(self, state: _State, runtime: object) -> _Update:
        """As `before_model`, on a thread."""
        return await on_a_thread(self._archive_departed)(state)

    async def aafter_model(self, state: _State, runtime: object) -> _Update:
        """As `after_model`, on a thread."""
        return await on_a_thread(self._archive_departed)(state)

    async def awrap_model_call(
        self,
        request: ModelRequest[ContextT],
        handler: Callable[[ModelRequest[ContextT]], Awaitable[_Response]],
    ) -> _Response:
        """As `wrap_model_call`, reading the notes on a thread."""
        return await handler(await on_a_thread(self._with_notes)(request))

    def _task(self) -> Task:
        name = self._name or get_config().get("configurable", {}).get("thread_id")
        if name is None:
            raise InputError("give the run a thread_id in its config, or the middleware a task=")
        return self._tasks.task(str(name))

    def _archive_departed(self, state: _State) -> _Update:
        task, present = self._task(), [message.id for message in state["messages"]]
        stored, withheld = task.state(), set(state.get(_WITHHELD, ()))
        if not stored.enabled:
            return _update(state, [], present)
        if withheld and not stored.archive.gaps:
            task.leave_gap()
        seen = _archivable(state)
        if departed := _departed(state):
            outcome = task.archive(departed)
            if not isinstance(outcome, Rejected) and outcome.error:
                seen = [*departed, *seen]  # The next step tries again.
        return _update(state, seen, [each for each in present if each in withheld])

    def _with_notes(self, request: ModelRequest[ContextT]) -> ModelRequest[ContextT]:
        if not (notes := self._task().render_notes()):
            return request
        system = request.system_message or SystemMessage("")
        if isinstance(system.content, str):
            content: object = f"{system.content}\n\n{notes}".lstrip()
        else:  # Its blocks may have marks for a provider's cache.
            content = [*system.content, {"type": "text", "text": notes}]
        return request.override(system_message=system.model_copy(update={"content": content}))

    def _tool(self, name: str, description: str, schema: Mapping[str, object]) -> BaseTool:
        def call(runtime: ToolRuntime[object, _State], **arguments: object) -> str:
            live = [*_departed(runtime.state), *_archivable(runtime.state)]
            return self._task().dispatch(name, arguments, live=live)

        return StructuredTool(name=name, description=description, args_schema={**schema}, func=call)


def _update(state: _State, seen: Sequence[AnyMessage], withheld: list[str | None]) -> _Update:
    update: dict[str, object] = {}
    if changes := _changes(state.get(_SEEN, ()), seen):
        update[_SEEN] = changes
    if withheld != state.get(_WITHHELD, []):
        update[_WITHHELD] = withheld
    return update or None


def _archivable(state: _State) -> list[AnyMessage]:
    withheld = set(state.get(_WITHHELD, ()))
    return [message for message in state["messages"] if message.id not in withheld]


def _departed(state: _State) -> Sequence[AnyMessage]:
    present = {message.id for message in state["messages"]}
    return [message for message in state.get(_SEEN, ()) if message.id not in present]
