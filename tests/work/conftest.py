import threading
import time
from contextlib import contextmanager

import pytest

from statekeel.host import connect


class Clock:
    """Real time, which a test can move on."""

    ahead_ms = 0

    def __call__(self):
        return time.time_ns() // 1_000_000 + self.ahead_ms


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def db(url, clock):
    with connect(url, clock=clock) as db:
        yield db


@pytest.fixture
def memory(clock):
    with connect("memory:", clock=clock) as db:
        yield db


def eventually(condition):
    deadline = time.monotonic() + 30
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.002)
    return result


@contextmanager
def serving(*workers):
    threads = [threading.Thread(target=worker.serve) for worker in workers]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        for worker in workers:
            worker.stop()
        for thread in threads:
            thread.join()
