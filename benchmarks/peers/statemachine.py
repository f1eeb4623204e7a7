"""python-statemachine, with its declarative class."""

from statemachine import State, StateMachine

from benchmarks.harness import Trial
from benchmarks.workload import SCRIPT, Model, check, play


class Document(StateMachine):
    ready, running, failed, complete = State(initial=True), State(), State(), State(final=True)

    start = ready.to(running)
    succeed = running.to(complete, cond="is_last", on="passed") | running.to(ready, on="passed")
    fail = running.to(failed, on="broke")
    retry = failed.to(running, cond="below_cap")


def steps(trial: Trial) -> None:
    """Making an instance is slow, so they are made beforehand."""
    documents = [Document(Model()) for _ in range(trial.documents)]
    with trial.timing(len(SCRIPT)):
        for document in documents:
            play(document)
    for document in documents:
        check(document.model)
