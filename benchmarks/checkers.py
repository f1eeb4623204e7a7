"""The checkers, on a built-in machine."""

from benchmarks.harness import Trial, peak_bytes
from statekeel import check
from statekeel.cli.lookup import find_machine


def walk(trial: Trial, machine: str) -> None:
    definition = find_machine(machine)
    with trial.timing(1):
        report = check.fuzz(definition, runs=trial.documents)
        trial.documents = report.steps
    assert report.ok


def hypothesis(trial: Trial, machine: str) -> None:
    from hypothesis import HealthCheck, settings
    from hypothesis.stateful import run_state_machine_as_test

    steps = 0

    class Counted(check.state_machine(find_machine(machine))):
        def send(self, command: object) -> None:
            nonlocal steps
            steps += 1
            super().send(command)

    options = settings(
        max_examples=trial.documents,
        database=None,
        deadline=None,
        derandomize=True,
        suppress_health_check=[HealthCheck.too_slow],
    )
    with trial.timing(1):
        run_state_machine_as_test(Counted, settings=options)
        trial.documents = steps
    assert steps


def search(trial: Trial, machine: str) -> None:
    """To the end, or to `trial.documents` states."""
    definition, before, limit = find_machine(machine), peak_bytes(), trial.documents
    with trial.timing(1):
        report = check.explore(definition, max_states=limit)
        trial.documents = report.states
    assert report.ok or (report.failure is None and report.states > limit)
    trial.notes["states"] = report.states
    trial.notes["bytes a state"] = (trial.peak_bytes - before) / report.states
