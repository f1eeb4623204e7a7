"""The calls that a host makes around each model call."""

from collections.abc import Iterable
from hashlib import sha256

from statekeel import continuity
from statekeel.continuity import Command, Cost, Event, Grant, Interrupted, State, Step, queries
from statekeel.continuity.state import Purpose
from statekeel.core import Accepted, Rejected
from statekeel.drivers.runtime import on_a_thread
from statekeel.host import Repository

Content = str | bytes


class Budget:
    """One task's budget. Only digests are stored of actions, results, artifacts and evidence."""

    def __init__(self, tasks: Repository[State, Command, Event], name: str) -> None:
        self._tasks, self._name = tasks, name

    def start(self, grant: Grant) -> State | Rejected:
        """Begin the first run, under this grant."""
        return self._do(continuity.Start(grant))

    def remaining(self, purpose: Purpose) -> Cost:
        """The steps and tokens that the run may still spend for this purpose."""
        runs = self._tasks.get(self._name).runs
        return queries.remaining(runs[-1], purpose) if runs else Cost()

    def authorize(self, purpose: Purpose, tokens: int) -> Step | Interrupted | Rejected:
        """Ask before a model call that may cost up to `tokens`. Make it only given a `Step`."""
        state = self._do(continuity.Authorize(purpose, tokens))
        return state if isinstance(state, Rejected) else state.step or Interrupted("budget")

    def settle(
        self, step: Step, tokens: int, action: Content, result: Content = ""
    ) -> State | Rejected:
        """Record what the step cost, what it did and what came back. It is safe to repeat."""
        command = continuity.Settle(step.number, tokens, _digest(action), _digest(result))
        return self._do(command, f"settle/{step.number}")

    def record_artifact(self, artifact: Content) -> State | Rejected:
        """Make this the current artifact, which then needs a validation of its own."""
        return self._do(continuity.RecordArtifact(_digest(artifact)))

    def record_validation(
        self, artifact: Content, *, passed: bool, evidence: Content = ""
    ) -> State | Rejected:
        """`artifact` is what the validator looked at, and `evidence` is what it said."""
        return self._do(continuity.RecordValidation(_digest(artifact), passed, _digest(evidence)))

    def complete(self) -> State | Rejected:
        """End the task. It is rejected unless the current artifact passed its validation."""
        return self._do(continuity.Complete())

    def interrupt(self) -> State | Rejected:
        """Stop for a reason of the host's. A step under way is charged what it was authorized."""
        return self._do(continuity.Interrupt())

    def resume(self, grant: Grant, trace: Iterable[tuple[Content, Content]]) -> State | Rejected:
        """`trace` has the action and result of every step that was settled, in order."""
        steps = ((_digest(action), _digest(result)) for action, result in trace)
        return self._do(continuity.Resume(grant, queries.trace_of(steps)))

    start_async = on_a_thread(start)
    remaining_async = on_a_thread(remaining)
    authorize_async = on_a_thread(authorize)
    settle_async = on_a_thread(settle)
    record_artifact_async = on_a_thread(record_artifact)
    record_validation_async = on_a_thread(record_validation)
    complete_async = on_a_thread(complete)
    interrupt_async = on_a_thread(interrupt)
    resume_async = on_a_thread(resume)

    def _do(self, command: Command, command_id: str | None = None) -> State | Rejected:
        # A step that was refused can be settled again, with other figures.
        outcome = self._tasks.execute(self._name, command, command_id=command_id, retryable=True)
        return state_after(outcome)


def state_after(outcome: Accepted[State, Event] | Rejected) -> State | Rejected:
    return outcome if isinstance(outcome, Rejected) else outcome.state


def _digest(content: Content) -> str:
    data = content.encode(errors="surrogatepass") if isinstance(content, str) else content
    return sha256(data).hexdigest()[:32]
