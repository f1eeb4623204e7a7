"""Run the jobs, timers and sends that any machine says are due.

`scheduler` decides, with no I/O. `engine` reads and commits for it, a round at a time. `shell` does
the waiting, and `runners` calls the handlers. `driving` lets a built-in driver choose the work.
"""

from statekeel.core.limits import Limit
from statekeel.worker.handlers import Attempt, DontRetry, Handlers, InDoubt, RateLimited
from statekeel.worker.settings import Problem
from statekeel.worker.worker import Summary, Worker

__all__ = [
    "Attempt",
    "DontRetry",
    "Handlers",
    "InDoubt",
    "Limit",
    "Problem",
    "RateLimited",
    "Summary",
    "Worker",
]
