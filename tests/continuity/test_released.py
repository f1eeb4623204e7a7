"""Tasks and tallies that release 0.1.0 stored under its own rules open whole, and go on.

`released/` is what `store` below wrote when that release ran it. It is never made again.
"""

import shutil
from pathlib import Path

import pytest

from statekeel import continuity, evidence
from statekeel.continuity import Grant, Limits
from statekeel.drivers.continuity import Continuity
from statekeel.drivers.continuity.records import check_archive
from statekeel.drivers.evidence import Memories
from statekeel.host import connect
from statekeel.host.verifying import verify
from tests.continuity.chat import call, filler, result, texts, user

KEPT = Path(__file__).with_name("released")
TALK = [user("Use 17."), call("c", "test", "{}"), result("c", "passed " * 10 + "deadlock")]


def poll(budget, result):
    return budget.settle(budget.authorize("exploring", 1), 1, "poll", result)


def store(db):
    cut, evicted, opted_out = map(Continuity(db).task, ("cut", "evicted", "opted out"))
    cut.enable(Limits(record_chars=40))
    cut.note("plan", "17", cut.archive(TALK).ids[:1])
    assert cut.search("deadlock").status == "available"
    evicted.enable(Limits(batches=2))
    for message in filler(3):
        evicted.archive([message])
    evicted.budget.start(Grant(20, 100, 10))
    for _ in range(3):
        poll(evicted.budget, "20%")
    opted_out.opt_out()
    chat = Memories(db).session("chat")
    chat.observe("That's wrong.", turn="1", seen=["port"], cited=["port"])


@pytest.fixture
def db(tmp_path):
    with connect(shutil.copytree(KEPT, tmp_path / "store").as_uri(), create=False) as db:
        yield db
        machines = [continuity.MACHINE, evidence.MACHINE, evidence.TALLY]
        checked = verify(db._store, machines, {"continuity": check_archive})
        assert {each.problem for each in checked} == {None}


def test_a_message_that_was_cut_is_now_said_to_be(db):
    task = Continuity(db).task("cut")
    found = task.search("passed")
    assert (found.status, found.hits[0].name, found.hits[0].cut) == (
        "partially_expired",
        "test",
        38,
    )
    assert '"archived"' in task.render_notes()
    assert task.archive(TALK).stored == 0
    assert task.archive([*TALK, user("Why?")]).stored == 2  # The lost end, and the question.
    assert "deadlock" in task.search("deadlock").hits[0].text


def test_an_archive_that_evicted_by_calls_goes_on_by_what_it_holds(db):
    task = Continuity(db).task("evicted")
    assert task.archive(filler(1, start=3)).evicted == 0
    assert sorted(texts(task.search("routine"))) == [each["content"] for each in filler(3, start=1)]


@pytest.mark.parametrize(("fourth", "phase"), [("20%", "stalled"), ("40%", "working")])
def test_a_run_remembers_its_repeats(db, fourth, phase):
    assert poll(Continuity(db).task("evicted").budget, fourth).phase == phase


def test_an_old_opt_out_outlives_erasure(db):
    task = Continuity(db).task("opted out")
    assert task.erase()
    assert task.enable(unless_opted_out=True).code == "opted_out"


def test_a_tally_has_the_new_importance_and_its_correction_can_be_retracted(db):
    memories = Memories(db)
    assert memories.importance(["port"]) == {"port": 0.3}
    assert memories.session("chat").observe("Wrong.", turn="1", cited=["port"]).evidence == ()
    assert memories.session("chat").retract(turn="1").retracted.memory == "port"
    assert memories.importance(["port"]) == {"port": 0.55}
