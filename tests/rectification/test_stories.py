"""Whole stories, through the driver. Each is also kept as a transcript in `stories/`."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from statekeel import rectification as r
from statekeel.drivers.rectification import Rectifying, work
from statekeel.drivers.rectification.chart import ChartEngine
from statekeel.host import connect
from tests.rectification.cases import PLACE, THREE, events, probe, scores, window
from tests.transcripts import assert_as_kept, transcript

NOW_MS = 1_767_225_600_000


class Engine:
    def __init__(self, probes=()):
        self.probes, self.refreshes = list(probes), []

    def score(self, request):
        return scores(self.probes, request.window.minutes)

    def refresh(self, request):
        self.refreshes.append(request)
        return self.probes


def shown(state):
    match view := r.view(state):
        case r.Question():
            return f"ask: {view.text}"
        case r.Delivery():
            cards = (f"{c.first}-{c.last} {c.share}%" for c in view.cards)
            adopted = f"; adopted {view.adoption.time}" if view.adoption else ""
            return f"card: {', '.join(cards)}{adopted}"
    return f"{view.kind}: {state.work}"


class Story:
    def __init__(self, url):
        self.url, self.now_ms = url, NOW_MS
        self.db = connect(url, clock=lambda: self.now_ms)

    def begin(self, engine, given=THREE, size=6, **policy):
        self.cases = Rectifying(self.db, engine)
        self.send(r.Open(window(size), PLACE, None, r.Policy(**policy)))
        return self.send(r.AddEvidence(given, 1))

    def send(self, command, **options):
        self.view = self.cases.send("case", command, **options)
        assert self.view == self.cases.view("case")
        return self.view

    def answer(self, choice, **options):
        return self.send(r.Answer(self.view.focus.id, choice), **options)

    def answer_as(self, minute):
        return self.answer("yes" if self.view.focus.probe.yes[minute] == "1" else "no")

    @property
    def inference(self):
        return self.cases.state("case").inference_state


@pytest.fixture
def story(request, new_url, monkeypatch):
    monkeypatch.setattr(work, "new_run_id", lambda: "worker")
    story = Story(new_url("sqlite"))
    with story.db:
        yield story
        text = transcript(story.db.repository(r.MACHINE), "case", shown)
    name = request.node.name.removeprefix("test_").replace("[", "_").strip("]")
    assert_as_kept(Path(__file__).with_name("stories") / f"{name}.txt", text)


def test_stop_keeps_the_answers(story):
    engine = Engine(probe(f"career:{year}", {1, 2}) for year in (2020, 2021, 2022))
    story.begin(engine)
    engine.probes += [probe("family:2020", {1}), probe("family:2021", {2})]
    for _ in range(5):
        story.answer_as(1)
    before, engine.probes = story.inference, [probe("finance:2001", {0, 1})]
    story.send(r.AddEvidence(events("family")), wait=False)
    card = story.send(r.Stop())
    assert story.inference.answered_probes == before.answered_probes
    assert (len(before.answered_probes), story.inference.revision) == (5, before.revision + 1)
    assert card.credible_range == before.credible_range == r.Span(1, 2)
    assert [each.share for each in card.cards] == [91, 9]  # The priors alone give 40 and 60.
    assert story.send(card.adopt(1)).adoption.time.clock == "08:16"


@pytest.mark.parametrize("change", ["block", "widened"])
def test_a_new_window_drops_the_answers(story, change):
    engine = Engine([probe("career:2020", {0, 1, 2})])
    story.begin(engine)
    story.answer("yes")
    engine.score = lambda q: scores(size=q.window.minutes, signatures=((0, 0),) * q.window.minutes)
    block = r.Window.of_block(window().start.date, "late_night", 480)
    changed = block if change == "block" else window().widened(2)
    story.send(r.ChangeWindow(changed))
    assert (story.inference.answered_probes, story.inference.window) == ((), changed)
    card = story.send(r.Stop())
    adopted = story.send(card.adopt(changed.minutes - 1)).adoption.time
    assert str(adopted) == {"block": "1990-04-04 03:59", "widened": "1990-04-03 08:22"}[change]


@pytest.mark.parametrize(
    ("sixth", "asked"), [("career", "relocation"), ("relocation", "occupation")]
)
def test_a_frameless_probe_is_not_the_opening(story, sixth, asked):
    seven = events("education", "education", "relationship", "career", "finance", sixth, "career")
    story.cases = Rectifying(story.db, Engine([probe("career:2020", {0, 1}, frame=None)]))
    story.send(r.Open(window(), PLACE))
    for domain in ("family", "health"):
        story.send(r.DeclineDomain(domain))
    focus = story.send(r.AddEvidence(seven, 1)).focus
    assert (focus.collect_kind, focus.domain) == ("invite", asked)
    assert [each.reason for each in story.inference.dropped_probes] == ["frameless_distinguish"]


def up_to_the_targeted_question(story):
    engine = Engine([probe("career:2020", {0, 1, 2})])
    story.begin(engine, events(*r.Policy().domains))
    assert story.answer("yes").focus.domain == "occupation"
    assert story.answer("unsure").focus.collect_kind == "targeted:relocation"
    return engine


def test_an_engine_that_only_repeats(story):
    engine = up_to_the_targeted_question(story)
    assert story.answer("no").kind == "card"
    assert len(engine.refreshes) == 1
    assert [each.result for each in story.inference.refresh_attempts] == ["no_new_probes"]


def test_a_targeted_question_that_cannot_be_presented(story):
    up_to_the_targeted_question(story)
    focus = story.view.focus
    assert story.send(r.CannotPresent(focus.id), wait=False).kind == "card"
    *_, last = story.db.repository(r.MACHINE).history("case")
    assert last.events == (r.FocusClosed(focus.id, "skipped"), r.CardDelivered())
    closed = story.cases.state("case").closed_topics[-1]
    assert (closed.topic, closed.status) == ("targeted:relocation", "skipped")


WORKER = """
import sys, time
from statekeel.drivers.rectification import Rectifying, work
from statekeel.host import connect

class Engine:
    score = None
    def refresh(self, request):
        print("called", flush=True)
        time.sleep(60)

Engine.score, work.new_run_id = Engine.refresh, lambda: "doomed"
Rectifying(connect(sys.argv[1], clock=lambda: int(sys.argv[2])), Engine()).sweep()
"""


def test_a_worker_killed_during_a_refresh(story):
    engine = Engine([probe("career:2020", {0, 1, 2})])
    story.begin(engine)
    story.answer("yes", wait=False)
    words = [sys.executable, "-c", WORKER, story.url, str(NOW_MS)]
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as worker:
        assert worker.stdout.readline() == "called\n"
        os.kill(worker.pid, signal.SIGKILL)
    assert story.cases.sweep() == []
    story.now_ms = story.cases.view("case").deadline_ms
    assert story.cases.sweep() == ["case"]
    assert (story.cases.view("case").kind, engine.refreshes) == ("question", [])
    assert [each.result for each in story.inference.refresh_attempts] == ["failed"]


def test_the_reference_engine_regroups_five_survivors(story):
    class FiveLeft(ChartEngine):
        def score(self, request):
            real = super().score(request)
            probes = tuple(probe(f"only:{n}", five, 31) for n in range(3))
            return r.Scores(real.engine_version, real.priors, real.layers, real.signatures, probes)

    five = {3, 4, 12, 17, 22}
    story.begin(FiveLeft(), size=31)
    for _ in range(3):
        story.answer("yes")
    assert set(story.inference.survivors()) == five
    assert [each.result for each in story.inference.refresh_attempts] == ["new_probes"]
    named = [{m for m, bit in enumerate(p.yes) if bit == "1"} for p in story.inference.probes]
    assert len(named) == 12
    assert all(set() < minutes < five for minutes in named)
    assert len({tuple(minute in each for each in named) for minute in five}) == 5
