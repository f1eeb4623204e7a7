"""Values that many tests share."""

import time

from statekeel.grade import Finding, Gate, Pipeline, Source, StageSpec, Viewpoint

DURABLE = ["file", "sqlite", "postgres"]
STORES = ["memory", *DURABLE]

GATE = Gate("pass", 96, 1)
THREE = Pipeline((StageSpec("draft"), StageSpec("review"), StageSpec("expert", GATE)))
TWO = Pipeline(THREE.stages[:2])
A, B = Source("a"), Source("b")

GOOD = (Viewpoint("clarity", 4),)
POOR = (Viewpoint("clarity", 2, (Finding("major", "Unclear."),)),)
INVALID = (Viewpoint("clarity", 3),)
GOOD_TEXT = "[VIEWPOINT clarity]\nLEVEL: 4\n[END VIEWPOINT]\n"


class Clock:
    def __init__(self):
        self.ms = 1_000

    def __call__(self):
        return self.ms


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)
