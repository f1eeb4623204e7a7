"""The pages, through the ASGI app."""

import html
import json
import re
from contextlib import closing
from itertools import combinations, permutations
from threading import Event
from typing import Literal

import apsw
import pytest
from attrs import evolve, frozen
from fastapi import FastAPI
from markupsafe import Markup
from starlette.testclient import TestClient

from approval import MACHINE as APPROVAL
from approval import Approve, Draft
from statekeel import check, grade, inspector
from statekeel.core import Machine, Model, Retry, on, row
from statekeel.drivers import InputError
from statekeel.host import aio, connect
from statekeel.inspector.built_in import MACHINES
from statekeel.inspector.diagrams import diagram_of
from statekeel.inspector.values import changes, outline
from statekeel.worker import Worker
from tests.inspector import scenes
from tests.inspector.scenes import FAULTY, MARKUP, ODD, ORDERS, send
from tests.work.machines import ORDER, Ask, Note, Order, Place, order_with


class Reader:
    """Gives a page's text, and keeps its response."""

    def __init__(self, db, *machines, **options):
        self.client = TestClient(inspector.app(db, machines, allow=lambda _: True, **options))

    def __call__(self, page="", status=200, **query):
        self.response = self.client.get(f"/{page}", params=query or None)
        assert self.response.status_code == status, self.response.text
        assert "<img src=x" not in self.response.text
        assert not set(self.response.text) & set("\0\u202e")
        return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", self.response.text)).split())

    def find(self, pattern):
        return html.unescape(re.search(pattern, self.response.text)[1])

    def submit(self, status=200, **field):
        return self("try", status, here=self.find(r'name="here" value="(.*?)"'), **field)

    def type(self, status=200, **command):
        return self.submit(status, command=json.dumps(command))

    def click(self, title):
        return self.submit(offer=self.find(rf'name="offer" value="(\d+)"[^>]*><b>{title}<'))

    def save(self, path):
        path.write_bytes(self.client.get(self.find(r'href="\.(/save.*?)"')).content)
        return path


@pytest.fixture
def db():
    with connect("memory:") as db:
        yield db


@pytest.fixture(scope="module")
def read(furnished):
    with connect(furnished) as db:
        yield Reader(db, ORDERS)


def test_every_store_is_shown_and_none_is_written_to(url, open_again, monkeypatch):
    db = connect(store := open_again(url))
    scenes.orders(db)
    notes = [Note(str(number)) for number in range(70)]
    db.atomically(lambda batch: [batch.execute(ORDERS, "late", each) for each in notes])
    for name in ("append", "reschedule", "save_snapshot", "erase"):
        monkeypatch.setattr(type(store), name, None)
    # Other code has no snapshot, so a host would save one.
    read = Reader(db, evolve(ORDERS, reducers=[on(ORDERS.events, lambda _, it: it.order)]))
    page = read()
    assert all(text in page for text in ("order 5 streams", "overdue order late timer lapse"))
    assert "late offered 72" in read("streams", machine="order", phase="offered", q="la")
    assert "note '68' → '69'" in read("stream", machine="order", stream="late")
    assert MARKUP in read("stream", machine="order", stream=ODD)
    read("try", machine="order", stream="late", version=72)
    assert "phase 'offered' → 'lapsed'" in read.click("Go")


def test_stuck_work_comes_first_with_its_reason(read):
    attention = read().partition("order 5 streams")[0]
    listed = re.findall(r"(set aside|overdue) order (\S+)", attention)
    assert listed == [("set aside", "stuck"), ("overdue", "late"), ("overdue", "<img")]
    assert "ZeroDivisionError" in attention
    assert "Set aside. ZeroDivisionError" in read("stream", machine="order", stream="stuck")


def test_what_was_due_at_an_earlier_version_is_not_called_overdue(read):
    assert "Due overdue timer lapse" in read("stream", machine="order", stream="late")
    assert "Due waiting job quote" in read("stream", machine="order", stream="late", at=1)


def test_a_job_that_waits_for_a_retry_is_listed_as_failing(db):
    def ask(request, attempt):
        raise ValueError("no price")

    send(db, machine := order_with(retry=Retry(first_ms=3_600_000)), "a", Place("tea"))
    (worker := Worker(db, [machine], {Ask: ask}, notify=lambda problem: worker.stop())).serve()
    for read in (Reader(db, machine), Reader(db)):
        assert re.search(r"retrying order a job quote , attempt 2 .* ValueError: no price", read())


def test_more_stuck_work_than_is_listed_is_owned_up_to(db):
    db.atomically(lambda batch: [batch.execute(ORDER, str(n), Place("tea")) for n in range(120)])
    page = Reader(db, ORDER)()
    assert page.count("No worker has taken it up") == 100
    assert "More streams have work" in page


def test_the_overview_does_not_wait_for_a_slow_count(db, monkeypatch):
    send(db, ORDER, "a", Place("tea"))
    read, counted, calls = Reader(db, ORDER), Event(), []

    def counts(store, machine):
        calls.append(counted.wait(60))
        return {"quoting": 7}

    monkeypatch.setattr(type(db._store), "counts", counts)
    with monkeypatch.context() as hurried:
        hurried.setattr("statekeel.inspector.counting._SECONDS_A_PAGE", 0)
        assert all(re.search("overdue order a .* Counting streams", read()) for _ in "12")
    monkeypatch.setattr("statekeel.inspector.counting._FRESH_SECONDS", 600)
    counted.set()
    assert ("7 streams" in read(), calls) == (True, [True])


def test_an_unknown_machine_is_shown_as_it_is_stored(furnished):
    with connect(furnished) as db:
        read = Reader(db)
        assert "The machine order is unknown here" in read()
        assert "order-1 done" in read("streams", machine="order")
        page = read("stream", machine="order", stream="order-1", at=1)
        assert all(text in page for text in ("unknown here", "item 'tea'", "user u-17", "click-1"))
        assert "No machine is called 'order'" in read("try", 404, machine="order")


def test_a_damaged_commit_is_marked_and_hides_no_other(tmp_path):
    with connect(f"sqlite:///{tmp_path}/s.db") as db:
        send(db, ORDER, "a", Place("tea"), Note("one"), Note("two"), Note("three"))
        with closing(apsw.Connection(f"{tmp_path}/s.db")) as raw:
            raw.execute("UPDATE commits SET events = x'5b5d' WHERE version = 3")
        read = Reader(db, ORDER)
        assert re.search(r"unreadable order a .* fails its checksum", read())
        page = read("stream", machine="order", stream="a")
        assert re.search(r"text='one' 3 Damaged .* checksum 4 Note", page)
        assert "note '' → 'one'" in read("stream", machine="order", stream="a", at=2)
        assert "fails its checksum" in read("try", 500, machine="order", stream="a", version=4)


def test_commits_that_no_longer_fit_and_lost_phases_are_shown_as_such(db):
    send(db, ORDER, "a", Place("tea"))
    read = Reader(db, evolve(APPROVAL, name="order"))
    assert "Unknown phase quoting 1" in read()
    page = read("stream", machine="order", stream="a")
    assert re.search(r"Unreadable\. \w+: commit 1 of order stream 'a' .* item 'tea'", page)
    read = Reader(db, evolve(APPROVAL, name="order", renamed_phases={"quoting": "sent"}))
    assert "sent 1" in read()
    assert "a sent 1" in read("streams", machine="order", phase="sent")


def test_checkpoints_of_an_erased_stream_are_not_used_for_its_next_life(db):
    read = Reader(db, ORDER)
    for life in ("first", "second"):
        db.repository(ORDER).erase("a")
        send(db, ORDER, "a", Place(life), Note("one"), Note("two"))
        assert f"State phase 'quoting' item '{life}'" in read("stream", machine="order", stream="a")


def test_a_long_stream_is_replayed_a_little_for_each_page(db, monkeypatch):
    monkeypatch.setattr("statekeel.inspector.replaying._SECONDS_A_PAGE", 0)
    monkeypatch.setattr("statekeel.inspector.replaying._CHECKPOINTS", 2)
    db.atomically(lambda batch: [batch.execute(ORDER, "a", Note(f"n{n}")) for n in range(1, 901)])
    db.repository(ORDER).save_snapshot("a")
    read = Reader(db, ORDER)
    pages = [read("stream", machine="order", stream="a") for _ in range(4)]
    assert ["Replaying" in page for page in pages] == [True, True, True, False]
    assert "State phase 'new' item '' price 0 until_ms 0 note 'n900'" in pages[0]
    assert "'n899' → 'n900'" in pages[-1]
    read = Reader(db, ORDER)
    assert "Replaying, at version 250" in read("try", 202, machine="order", stream="a", version=600)
    assert len(read.client.get("/save?machine=order&stream=a&version=800").text.splitlines()) == 801
    read("try", machine="order", stream="a", version=800)
    assert "'n800' → 'x'" in read.type(type="Note", text="x")


def test_a_stored_version_is_tried_with_what_the_history_invariants_remember(db, tmp_path):
    send(db, FAULTY, "a", Draft("yes"), Approve("legal"), Approve("support"), Draft("no"))
    read = Reader(db, FAULTY)
    read("try", machine="approval", stream="a", version=3)
    assert "breaks" not in read.click("Send")
    read("try", machine="approval", stream="a", version=2)
    read.type(type="Draft", text="no")
    read.click("Approve")
    assert "This step breaks sent_text_was_approved" in read.click("Send")
    with pytest.raises(check.Failure, match="sent_text_was_approved"):
        check.replay(FAULTY, read.save(tmp_path / "saved.jsonl"))
    assert db.repository(FAULTY).load("a")[1] == 4


@pytest.mark.parametrize("checked", [*MACHINES, ORDER, scenes.MONEY], ids=lambda each: each.name)
def test_anything_can_be_tried_and_what_is_saved_replays(checked, tmp_path):
    read = Reader(None, checked)
    assert checked.name in read()
    read("try", machine=checked.name)
    read.type(type="Place", item="tea") if checked is ORDER else read.click(r"\w+")
    assert "model failed:" not in read.click(r"\w+")
    assert check.replay(checked, read.save(tmp_path / "saved.jsonl")) == 2


def test_a_system_refuses_a_move_that_it_does_not_offer():
    read = Reader(None, scenes.MONEY)
    read("try", machine="support")
    page = read.type(machine="run", stream="run-a", command={"type": "Start", "id": "other"})
    assert "Rejected as not_possible" in page
    assert "run / run-a phase 'new'" in page
    assert "Command to run / run-a" in read.type(
        machine="run", stream="run-a", command={"type": "Cancel"}
    )


def test_code_that_raises_is_shown_and_breaks_no_page():
    read = Reader(None, evolve(ORDER, due=None, model=Model(lambda order: 1 // 0)))
    assert "The model failed: ZeroDivisionError" in read("try", machine="order")
    read.type(type="Place", item="tea")
    page = read.type(type="Quote", price=-1)
    assert "A price isn't negative. This step breaks" in page
    assert "price 0 → -1" in page


def test_a_trace_that_branches_opens_on_the_branch_that_fails(tmp_path):
    header, *lines = scenes.EDITED
    branched = [{**header, "after": [0, 1, 2, 3, 4, 1]}, *lines, {"type": "Draft", "text": "b"}]
    path = scenes.write_lines(tmp_path / "t.jsonl", branched)
    page = Reader(None, FAULTY, trace=path)("trace")
    assert all(text in page for text in ("step 5 of 5", "This step breaks", "or Draft text='b'"))
    assert "no longer breaks sent_text_was_approved" in Reader(None, APPROVAL, trace=path)("trace")
    with pytest.raises(InputError, match="a trace of approval: give that as --machine"):
        Reader(None, trace=path)


def test_a_simulation_opens_as_people_save_it(tmp_path):
    path = scenes.failed_simulation(tmp_path / "run.json")
    page = Reader(None, trace=path)("trace")
    assert all(text in page for text in ("This step breaks assertion", MARKUP, "Quote(price=5)"))
    text = json.dumps(json.loads(path.read_text()), sort_keys=True, indent=2)
    path.write_text(f"\n{text}\n", encoding="utf-8-sig", newline="\r\n")
    assert Reader(None, trace=path)("trace") == page


def test_a_goal_that_fails_is_shown_at_the_end_of_its_trace(tmp_path):
    stuck = evolve(APPROVAL, model=Model(lambda reply: [Draft("yes")]))
    header = {"trace": 1, "machine": "approval", "broke": "every_draft_is_sent"}
    path = scenes.write_lines(tmp_path / "t.jsonl", [header, scenes.EDITED[1]])
    assert "This step breaks every_draft_is_sent" in Reader(None, stuck, trace=path)("trace")


@pytest.mark.parametrize(
    ("address", "status", "cause"),
    [
        ("stream?machine=order", 400, "the stream in the address"),
        ("stream?machine=order&stream=late&at=3", 404, "no version 3"),
        ("stream?machine=order&stream=late&at=-1", 400, "whole number"),
        (f"stream?machine=order&stream={'x' * 1025}", 400, "1024 bytes"),
        ("streams?machine=a%00", 400, "printable"),
        ("streams?machine=order&phase=%00", 400, "printable"),
        ("try?machine=order&stream=late&version=9", 404, "no version 9"),
        ("try?machine=order&at=1", 404, "no step 1"),
        ("try?machine=order&path=eJyL", 400, "cut short"),
        ("try?machine=order&path=%E6%96%87", 400, "cut short"),
        ("try?machine=grade&offer=999", 400, "on offer"),
        ("try?machine=grade&command={", 400, "invalid"),
        (f"try?machine=grade&command={'[' * 5000}", 400, "invalid"),
        (
            'try?machine=grade&command={"type":"SetCap","max_failures":1,"max_failures":2}',
            400,
            "twice",
        ),
        ("trace", 404, "no trace"),
    ],
    ids=lambda value: str(value)[:50],
)
def test_a_bad_address_gets_its_cause(read, address, status, cause):
    assert cause in read(address, status)


def test_a_view_of_one_s_own_gives_panels_of_text(db):
    def view(order):
        yield inspector.Table(Markup(MARKUP), [[Markup(order.item), None]], ["Item", "Price"])
        yield inspector.Chart("Prices", [(MARKUP, 2), ("b", -1)], marked=[0])
        yield inspector.Meter("Spent", 1, 4)

    send(db, ORDER, "a", Place(MARKUP))
    page = Reader(db, ORDER, views={Order: view})("stream", machine="order", stream="a")
    assert f"{MARKUP} Item Price {MARKUP} Prices {MARKUP}: 2 b: -1" in page
    assert "Spent 1 of 4" in page
    read = Reader(db, ORDER, views={Order: lambda order: ["<b>"]})
    assert "view failed TypeError: a view gives" in read("stream", machine="order", stream="a")


def test_a_mounted_inspector_asks_the_host_about_every_request(db):
    async def is_admin(request):
        return {"yes": True, "odd": "no"}.get(request.headers.get("admin"), False)

    host = FastAPI()
    host.mount("/admin", inspector.app(db, allow=is_admin))
    client = TestClient(host)
    for page in ("", "style.css", "streams?machine=grade", "try?machine=grade"):
        answers = [client.get(f"/admin/{page}", headers={"admin": a}) for a in ("yes", "odd", "")]
        assert [each.status_code for each in answers] == [200, 403, 403]
        policy = answers[0].headers["content-security-policy"]
        assert (policy.startswith("default-src 'none'"), "unsafe" in policy) == (True, False)
    assert client.post("/admin/try", headers={"admin": "yes"}).status_code == 405
    with pytest.raises(TypeError, match=r"db\.blocking"):
        inspector.app(aio.connect("memory:"), allow=is_admin)


@frozen
class Odd:
    phase: Literal["a", '"]} x -> y', "<img src=x>\\N 文書"] = "a"


@frozen
class Hop:
    pass


HOPPING = Machine(
    name="odd",
    initial=Odd(),
    commands=Hop,
    events=Hop,
    table=[row("a", Hop, lambda state, command: [], to=['"]} x -> y', "<img src=x>\\N 文書"])],
    reducers=[on(Hop, lambda state, event: state)],
)


@pytest.mark.parametrize("machine", [*MACHINES, ORDER, HOPPING], ids=lambda each: each.name)
def test_a_diagram_has_each_move_of_the_table_once_and_no_boxes_that_overlap(machine, capfd):
    laid = diagram_of.__wrapped__(machine)
    moves = [
        (a, b)
        for a, b in permutations(machine.phases, 2)
        if any(b in cell.to for cell in machine.cells[a].values())
    ]
    assert sorted(move for each in laid.arrows for move in each.moves + each.back) == sorted(moves)
    for a, b in combinations(laid.phases.values(), 2):
        across, down = (a.x - b.x - b.width, b.x - a.x - a.width), abs(a.y - b.y) - a.height
        assert max(*across, down) > 0
    assert "Warning" not in capfd.readouterr().err
    assert machine.phases[-1] in Reader(None, machine)()


def test_a_huge_value_is_cut_and_a_list_that_grows_shows_only_what_is_new():
    many = tuple(range(20_000))
    assert (len(outline(many).parts), outline(many).left_out) == (100, 19_900)
    assert outline("x" * 10_000).text.endswith("and 8,000 more characters")
    (added,) = changes(many, (*many[:7], -1, *many[7:]))
    assert (added.path, added.old, added.new.text) == ("[7]", None, "-1")
    found = changes(grade.State(regrades=("a",) * 30), grade.State("ready", regrades=("b",) * 30))
    assert (found[0].path, len(found), found[-1].more) == ("phase", 10, 22)


def test_a_failure_of_several_lines_is_shown_in_lines(tmp_path):
    path = scenes.failed_simulation(tmp_path / "run.json")
    path.write_text(json.dumps({**json.loads(path.read_text()), "statement": "one\ntwo"}))
    assert "one two This step breaks" in Reader(None, trace=path)("trace")
