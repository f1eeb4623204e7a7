"""Stores that earlier code wrote open whole, and can go on."""

import shutil
from pathlib import Path

import pytest

from statekeel import grade
from statekeel.check.notebook import NOTEBOOK, Notebook, Write
from statekeel.drivers.continuity import Continuity
from statekeel.drivers.evidence import Memories
from statekeel.host import connect
from statekeel.host.verifying import verify
from statekeel.worker import Worker
from tests.docs.specs import MACHINES
from tests.formats.kept import put_in_place
from tests.formats.machines import MESSAGES
from tests.formats.make import GRADED, ODD
from tests.samples import DURABLE, wait_until
from tests.work.machines import ORDER, Ask, Quote

FORMATS = sorted(Path(__file__).parent.glob("[0-9]*"))
MACHINE_STORES = sorted(Path(__file__).parent.glob("machines-*"))


@pytest.mark.parametrize("kind", DURABLE)
@pytest.mark.parametrize("kept", FORMATS, ids=lambda path: path.name)
def test_a_kept_store_opens_whole_and_can_go_on(new_url, kept, kind):
    url = put_in_place(kept, new_url(kind))
    with connect(url, create=False) as db:
        documents, notebooks = db.repository(grade.MACHINE), db.repository(NOTEBOOK)
        assert [commit.command for commit in documents.history("docs/a.md")] == GRADED
        state = documents.get("docs/a.md")
        assert (state.final, [each.score for each in state.grades]) == (True, [100, 50])
        assert list(notebooks.streams()) == [(ODD, "open")]
        assert notebooks.get(ODD) == Notebook("open", 65, ODD)
        assert notebooks.attachment(ODD, ODD) == b"\0\xff"
        assert notebooks.execute(ODD, Write(ODD), command_id=ODD).repeated
        assert notebooks.spent(ODD, "refused") == (kept.name != "1")
        assert notebooks.execute(ODD, Write(""), command_id="refused").code == "empty_line"
        notebooks.execute("new", Write("one"))
        wait_until(lambda: len(list(db.follow())) == len(GRADED) + 66 + (kept.name != "1"))
        assert list(db.follow())[-1].stream == "new"
        assert [v for v in verify(db._store, [grade.MACHINE, NOTEBOOK]) if v.problem] == []


@pytest.mark.parametrize("kind", DURABLE)
@pytest.mark.parametrize("kept", FORMATS[1:], ids=lambda path: path.name)
def test_a_kept_job_goes_on_from_its_failed_attempt(new_url, kept, kind):
    def ask(request, attempt):
        return Quote(attempt.number) if attempt.key == first.occurrence else None

    url = put_in_place(kept, new_url(kind))
    with connect(url, create=False, clock=lambda: 1_900_000_000_000) as db:
        orders = db.repository(ORDER)
        first = next(orders.attempts("order")).job
        assert next(orders.history("order")).metadata == {ODD: ODD}
        assert [(each.status, each.error[:17]) for each in orders.due()] == [
            ("retrying", "ZeroDivisionError")
        ]
        assert Worker(db, [ORDER], {Ask: ask}).run_until_idle().jobs == 1
        assert orders.get("order").price == 2


def test_the_kept_stores_hold_every_command():
    assert FORMATS
    assert MACHINE_STORES
    assert set(map(type, GRADED)) == {row.command for row in grade.MACHINE.table}


@pytest.mark.parametrize("kept", MACHINE_STORES, ids=lambda path: path.name)
def test_what_the_machines_and_their_drivers_stored_still_means_the_same(kept, tmp_path):
    with connect(shutil.copytree(kept, tmp_path / "store").as_uri(), create=False) as db:
        verified = list(verify(db._store, list(MACHINES.values())))
        assert {(each.problem, each.replayed) for each in verified} == {(None, True)}
        assert {each.machine for each in verified} == set(MACHINES)
        chat, task = Memories(db).session("chat"), Continuity(db).task("task")
        assert chat.record(turn="1", cited=["port"]).evidence == ()  # Its id is still spent.
        assert Memories(db).importance(["port"]) == {"port": 0.3}
        assert task.archive(MESSAGES).stored == 0
        assert task.search("重试").hits[0].text == MESSAGES[0]["content"]
        assert '"archived"' in task.render_notes()
