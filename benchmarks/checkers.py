"""The checkers, on the grade machine."""

from hypothesis import settings
from hypothesis.stateful import run_state_machine_as_test

from benchmarks.harness import Trial
from statekeel import check, grade


def walk(trial: Trial) -> None:
    with trial.timing(1):
        report = check.fuzz(grade.MACHINE, runs=trial.documents * 10)
        trial.documents = report.steps
    assert report.ok


def hypothesis(trial: Trial) -> None:
    steps = []

    class Counted(check.state_machine(grade.MACHINE)):
        def send(self, command: grade.Command) -> None:
            steps.append(command)
            super().send(command)

    options = settings(max_examples=trial.documents, database=None, deadline=None)
    with trial.timing(1):
        run_state_machine_as_test(Counted, settings=options)
        trial.documents = len(steps)


def search(trial: Trial) -> None:
    with trial.timing(1):
        report = check.explore(grade.MACHINE)
        trial.documents = report.states
    assert report.ok
