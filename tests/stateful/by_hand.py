"""A driver's run with no thread, which a test advances a turn at a time."""

from concurrent.futures import CancelledError, Future

from statekeel.worker.driving import DrivenEngine
from statekeel.worker.handlers import ending_of


class Later(Future):
    """What a grader or an engine returns, so that the test can settle its answer."""

    def __await__(self):
        while not self.done():
            yield
        return self.result()


class ByHand:
    def __init__(self, driver, clock):
        self.handlers, self.clock, self.calls = driver.handlers, clock, {}
        self.engine = DrivenEngine(driver, clock)

    def advance(self):
        """Takes turns until it must wait, and returns whether the run goes on."""
        while True:
            for claim, call in list(self.calls.items()):
                try:
                    call.send(None)
                except StopIteration as stop:
                    self.end(claim, stop.value)
                except Exception as error:
                    self.end(claim, ending_of(error, self.clock()))
            start, cancel, _, wait_ms = self.engine.turn()
            for claim in start:
                self.calls[claim] = self.handlers[type(claim.request)](claim.request, claim.attempt)
            for claim in filter(self.calls.get, cancel):
                self.end(claim, ending_of(CancelledError(), self.clock()))
            if wait_ms is None or (wait_ms and not (start or cancel)):
                return wait_ms is not None

    def interrupt(self):
        self.engine.stop(0)
        assert not self.advance()

    def end(self, claim, ending):
        self.calls.pop(claim).close()
        self.engine.scheduler.ended(claim, ending, self.clock())
