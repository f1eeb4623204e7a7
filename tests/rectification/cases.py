"""A case in memory, with every invariant on, and the values that its tests share."""

from statekeel import rectification as r
from statekeel.core import Accepted, Trial

START = r.LocalTime(r.Date(1990, 4, 3), 8, 15)
PLACE = r.Place.of_degrees(31.23, 121.47)
LAYERS = ("relocation", "career")
LEASE_MS = 10


def window(minutes=6):
    return r.Window(START, 480, minutes)


def events(*domains):
    return tuple(r.LifeEvent(d, r.Interval(2010 + n)) for n, d in enumerate(domains))


THREE = events("education", "career", "career")


def probe(key, yes, size=6, domain="career", frame="Did it happen?"):
    return r.Probe(key, domain, frame, r.mask(yes, size))


def scores(probes=(), size=6, version="1", priors=(10, 20, 30, 20, 10, 10), signatures=None):
    signatures = signatures or tuple((minute // 2, minute) for minute in range(size))
    every = tuple(priors[minute % len(priors)] for minute in range(size))
    return r.Scores(version, every, LAYERS, signatures, tuple(probes))


class Case:
    def __init__(self, size=6, machine=r.MACHINE, **policy):
        self.trial, self.events = Trial.of(machine), ()
        self.send(r.Open(window(size), PLACE, START, r.Policy(**policy)))

    @property
    def state(self):
        return self.trial.state

    @property
    def inference(self):
        return self.state.inference_state

    @property
    def view(self):
        return r.view(self.state)

    @property
    def focus(self):
        return self.view.focus

    def send(self, command):
        self.trial, outcome = self.trial.step(command)
        assert isinstance(outcome, Accepted), outcome
        self.events = outcome.events
        return self

    def refusal(self, command):
        return self.trial.step(command)[1].code

    def tell(self, given=THREE):
        return self.send(r.AddEvidence(given, self.focus.id))

    def answer(self, *choices):
        for choice in choices:
            self.send(r.Answer(self.focus.id, choice))
        return self

    def claim(self):
        return self.send(r.Claim("worker", LEASE_MS, 0))

    def score(self, given):
        return self.claim().send(r.ReportScores(self.state.attempts, given, 1))

    def refresh(self, *probes):
        return self.claim().send(r.ReportProbes(self.state.attempts, probes, 1))
