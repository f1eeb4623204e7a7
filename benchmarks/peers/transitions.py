"""transitions, with one machine and one model."""

import transitions

from benchmarks.harness import Trial
from benchmarks.workload import SCRIPT, Model, check, play


def steps(trial: Trial) -> None:
    """Binding a model is slow, so one is bound beforehand and reset for each document."""
    model = Model()
    states = ["ready", "running", "failed", "complete"]
    machine = transitions.Machine(model, states, "ready", auto_transitions=False)
    machine.add_transition("start", "ready", "running")
    machine.add_transition("succeed", "running", "complete", conditions="is_last", after="passed")
    machine.add_transition("succeed", "running", "ready", after="passed")
    machine.add_transition("fail", "running", "failed", after="broke")
    machine.add_transition("retry", "failed", "running", conditions="below_cap")
    with trial.timing(len(SCRIPT)):
        for _ in range(trial.documents):
            model.state, model.completed = "ready", 0
            play(model)
    check(model)
