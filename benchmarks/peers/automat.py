"""automat, with its typed API."""

import automat

from benchmarks.harness import Trial
from benchmarks.workload import SCRIPT, Inputs, Progress, check, play


def steps(trial: Trial) -> None:
    """automat has no guards, so it checks neither the cap nor the last stage."""
    builder = automat.TypeMachineBuilder(Inputs, Progress)
    ready, running, failed = map(builder.state, ("ready", "running", "failed"))
    ready.upon(Inputs.start).to(running).returns(None)
    failed.upon(Inputs.retry).to(running).returns(None)

    @running.upon(Inputs.succeed).to(ready)
    def succeed(inputs: Inputs, progress: Progress, score: int) -> None:
        progress.completed += 1
        progress.failures, progress.score = 0, score

    @running.upon(Inputs.fail).to(failed)
    def fail(inputs: Inputs, progress: Progress, reason: str) -> None:
        progress.failures += 1

    create = builder.build()
    with trial.timing(len(SCRIPT)):
        for _ in range(trial.documents):
            play(create(progress := Progress()))
    check(progress)
