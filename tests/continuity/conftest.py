import pytest

from statekeel.drivers.continuity import Continuity
from statekeel.host import connect

MAY_8_2023_MS = 1_683_554_160_000


@pytest.fixture
def db():
    return connect("memory:", clock=lambda: MAY_8_2023_MS)


@pytest.fixture
def task(db):
    task = Continuity(db).task("t")
    task.enable()
    return task
