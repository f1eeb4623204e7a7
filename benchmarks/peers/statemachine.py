"""python-statemachine, with its declarative class."""

from statemachine import State, StateMachine

from benchmarks.harness import Trial
from benchmarks.workload import CAP, SCRIPT, STAGES, check, play


class Document(StateMachine):
    ready, running, failed, complete = State(initial=True), State(), State(), State(final=True)

    start = ready.to(running)
    succeed = running.to(complete, cond="is_last") | running.to(ready)
    fail = running.to(failed)
    retry = failed.to(running, cond="below_cap")

    completed = failures = score = 0

    def is_last(self) -> bool:
        return self.completed + 1 == STAGES

    def below_cap(self) -> bool:
        return self.failures < CAP

    def on_succeed(self, score: int) -> None:
        self.completed += 1
        self.failures, self.score = 0, score

    def on_fail(self, reason: str) -> None:
        self.failures += 1


def steps(trial: Trial) -> None:
    """Making an instance is slow, so they are made beforehand."""
    documents = [Document() for _ in range(trial.documents)]
    with trial.timing(len(SCRIPT)):
        for document in documents:
            play(document)
    for document in documents:
        check(document)
