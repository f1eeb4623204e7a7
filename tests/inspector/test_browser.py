"""Each view in headless Chromium: from the real command, and mounted in a host's app."""

import os
import re
import socket
from contextlib import closing
from http.client import HTTPConnection
from threading import Thread
from urllib.parse import urlencode, urlsplit

import pytest
import uvicorn
from playwright.sync_api import expect
from starlette.applications import Starlette
from starlette.routing import Mount

from statekeel import check, grade, inspector
from statekeel.host import connect
from tests.inspector import scenes
from tests.inspector.browsing import CHROMIUM, LAPTOP, chromium, inspecting
from tests.inspector.scenes import MARKUP, ODD
from tests.work.machines import Note, Place

pytestmark = pytest.mark.slow
expect.set_options(timeout=60_000)
SCENES = "tests.inspector.scenes"


@pytest.fixture(scope="module")
def tab():
    if not CHROMIUM:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("install Debian's chromium")
    with chromium() as browser:
        page = browser.new_page(viewport=LAPTOP)
        page.set_default_timeout(60_000)
        page.complaints, page.hosts = [], set()
        page.on("console", lambda message: page.complaints.append(message.text))
        page.on("pageerror", lambda error: page.complaints.append(str(error)))
        page.on("request", lambda request: page.hosts.add(urlsplit(request.url).hostname))
        yield page


@pytest.fixture
def page(tab):
    """It must break no policy, raise no error, need no other host and fit a laptop's width."""
    tab.complaints.clear()
    yield tab
    assert tab.evaluate("document.documentElement.scrollWidth") <= LAPTOP["width"]
    assert [each for each in tab.complaints if "status of 400" not in each] == []
    assert tab.hosts == {"127.0.0.1"}


@pytest.fixture(scope="module")
def root(furnished, edited):
    machines = ("--machine", f"{SCENES}:ORDERS", "--machine", f"{SCENES}:FAULTY")
    with inspecting(*machines, "--store", furnished, "--trace", edited) as address:
        assert address.endswith("/trace")
        yield address.removesuffix("trace")


@pytest.fixture(scope="session")
def simulation(tmp_path_factory):
    """It is run before the browser starts, whose driver keeps an event loop in this thread."""
    return scenes.failed_simulation(tmp_path_factory.mktemp("saved") / "run.json")


@pytest.fixture(scope="module", autouse=True)
def host(simulation, furnished):
    """A host's app with three inspectors in it, and the database of one."""
    with connect("memory:") as db, socket.create_server(("127.0.0.1", 0)) as listener:
        apps = {
            "live": (db, [scenes.ORDERS], None),
            "system": (None, [scenes.MONEY], scenes.LOST_MONEY),
            "simulation": (None, [], simulation),
        }
        mounts = [
            Mount(f"/admin/{name}", inspector.app(db, machines, allow=lambda _: True, trace=trace))
            for name, (db, machines, trace) in apps.items()
        ]
        config = uvicorn.Config(Starlette(routes=mounts), log_config=None, ws="none")
        server, port = uvicorn.Server(config), listener.getsockname()[1]
        (thread := Thread(target=server.run, args=[[listener]])).start()
        yield f"http://127.0.0.1:{port}/admin/", db
        server.should_exit = True
        thread.join()


def stream(machine, name, **more):
    return f"stream?{urlencode({'machine': machine, 'stream': name, **more})}"


def press(page, key):
    page.wait_for_load_state()
    with page.expect_navigation():
        page.keyboard.press(key)


def test_the_command_answers_only_on_loopback_with_its_token_and_its_own_host(root):
    place = urlsplit(root)

    def status(path, host=place.netloc):
        with closing(HTTPConnection(place.netloc)) as connection:
            connection.request("GET", path, headers={"Host": host})
            (response := connection.getresponse()).read()
            return response.status

    assert place.hostname == "127.0.0.1"
    assert len(place.path) > 30
    assert [status(place.path), status(place.path, "localhost:9")] == [200, 200]
    for path in ("/", "/style.css", place.path[:-2] + "/", f"{place.path[:-1]}x/"):
        assert status(path) == 403
    for name in ("other.example", "localhost.example", ""):
        assert status(place.path, name) == 403


def test_the_overview_leads_to_a_phase_s_streams_which_are_searched_and_paged(page, root):
    page.goto(root)
    first = page.locator("main > section").first
    expect(first).to_contain_text(re.compile(r"set aside\s+order stuck.*ZeroDivisionError", re.S))
    page.locator("#machine-grade .phase", has_text=re.compile(r"ready\s+24")).click()
    expect(page.locator("#streams a")).to_have_count(24)
    page.get_by_role("link", name="All", exact=True).click()
    expect(page.locator("#streams a")).to_have_count(50)
    press(page, "ArrowRight")
    expect(page.locator("#streams a")).to_have_count(11)
    page.keyboard.press("/")
    page.keyboard.type("docs/d")
    press(page, "Enter")
    expect(page.locator("#streams a")).to_have_text(["docs/deploying.md"])


def test_the_diagram_follows_the_keys_and_the_mouse_and_the_address_reloads(page, root):
    now = page.locator(".phase.now text")
    page.goto(root + stream("grade", "docs/deploying.md"))
    expect(now).to_have_text("complete")
    for key, phase in (("ArrowLeft", "running"), ("Home", "ungraded"), ("j", "ready")):
        press(page, key)
        expect(now).to_have_text(phase)
    page.locator("#steps b:text-is('Fail')").click()
    expect(now).to_have_text("failed")
    page.reload()
    expect(page.locator(".arrow.taken text")).to_have_text("Fail")
    expect(page.locator("#step")).to_contain_text(re.compile(r"run\s*nightly.*no answer", re.S))
    expect(page.locator(".changes")).to_contain_text(re.compile(r"'running'\s*→\s*'failed'"))


def test_a_stream_shows_its_attempts_and_links_a_send(page, root):
    page.goto(root + stream("order", "order-1"))
    expect(page.locator("#steps")).to_contain_text("ConnectionError: the supplier is down")
    press(page, "k")
    page.locator("#due").get_by_role("link", name="tea").click()
    expect(page.locator(".state")).to_contain_text(re.compile(r"held\s*5"))


def test_a_stream_updates_live_and_keeps_its_open_folds(page, host):
    address, db = host
    orders = db.repository(scenes.ORDERS)
    orders.execute("live", Place("tea " * 15))
    page.goto(f"{address}live/{stream('order', 'live')}")
    page.locator("#step summary").click()
    orders.execute("live", Note("a note that has just come"))
    expect(page.locator(".state")).to_contain_text("a note that has just come")
    expect(page.locator("#step details[open]")).to_have_count(1)
    orders.erase("live")
    expect(page.locator("main")).to_contain_text("This stream has no commit.")


def test_a_long_replay_goes_on_by_itself(page, host, monkeypatch):
    address, db = host
    monkeypatch.setattr("statekeel.inspector.replaying._SECONDS_A_PAGE", 0)
    caps = [grade.SetCap(4 + number) for number in range(600)]
    db.atomically(lambda batch: [batch.execute(grade.MACHINE, "long", each) for each in caps])
    answer = page.goto(f"{address}live/{stream('grade', 'long', at=590)}")
    assert "Replaying" in answer.text()
    expect(page.locator(".changes")).to_contain_text(re.compile(r"592\s*→\s*593"))
    db.atomically(lambda batch: [batch.execute(grade.MACHINE, "other", each) for each in caps])
    assert page.goto(f"{address}live/try?machine=grade&stream=other&version=590").status == 202
    expect(page.locator(".state")).to_contain_text(re.compile(r"max_failures\s*593"))


def test_stored_markup_stays_text(page, root):
    for address in ("", "streams?machine=order", stream("order", ODD)):
        page.goto(root + address)
        expect(page.locator("body")).to_contain_text(MARKUP)
        expect(page.locator("main img")).to_have_count(0)
    press(page, "t")
    page.get_by_role("button", name="Go").click()
    expect(page.locator(".phase.now text")).to_have_text("failed")
    expect(page.locator(".state")).to_contain_text(MARKUP)


def test_a_counterexample_opens_at_the_step_that_broke_the_rule(page, root):
    page.goto(f"{root}trace")
    expect(page.locator("#broken.fault")).to_contain_text("The text that is sent was approved")
    expect(page.locator("[aria-current=step]")).to_contain_text("Send")
    press(page, "ArrowLeft")
    expect(page.locator(".phase.now text")).to_have_text("approved")


@pytest.mark.parametrize(
    ("name", "sentence", "lane", "message"),
    [
        ("system", "All that the bank has paid is held", "budget", "Throttled()"),
        ("simulation", "assert world.db", "order/order-1", "executes Place(item='<img"),
    ],
)
def test_a_system_and_a_simulation_are_sequence_diagrams(page, host, name, sentence, lane, message):
    page.goto(f"{host[0]}{name}/")
    page.get_by_role("link", name="Open ").first.click()
    expect(page.locator("#broken.fault")).to_contain_text(sentence)
    expect(page.locator(".lanes")).to_contain_text(lane)
    expect(page.locator(".sequence [aria-current]")).to_be_in_viewport()
    page.locator(".sequence text.message", has_text=message).click()
    expect(page.locator(".sequence [aria-current]")).to_contain_text(message)
    expect(page.locator("main img")).to_have_count(0)


def test_commands_are_clicked_and_typed_and_a_branch_is_saved_as_a_trace(page, root, tmp_path):
    def click(name):
        with page.expect_navigation():
            page.get_by_role("button", name=name).click()

    def execute(line):
        page.get_by_label("Or type one").fill(line)
        click("Execute")

    page.goto(f"{root}try?machine=approval")
    click("Draft text='yes'")
    click("Approve by='legal'")
    execute('{"type": "Approve", "by": "legal"}')
    expect(page.locator("#step")).to_contain_text("Rejected as already_approved")
    press(page, "ArrowLeft")
    execute('{"type": "Draft", "text": 5}')
    expect(page.get_by_role("alert")).to_contain_text("text")
    execute('{"type": "Draft",\n "text": "other"}')
    expect(page.locator(".fork")).to_contain_text("Approve")
    click("Approve by='support'")
    click("Send")
    page.reload()
    expect(page.locator("#broken")).to_contain_text("sent_text_was_approved")
    with page.expect_download() as saving:
        page.get_by_role("link", name="Save as a trace").click()
    saving.value.save_as(tmp_path / "saved.jsonl")
    with pytest.raises(check.Failure, match="sent_text_was_approved") as failure:
        check.replay(scenes.FAULTY, tmp_path / "saved.jsonl")
    assert len(failure.value.commands) == 5


def test_the_built_in_views_in_the_dark(page, root):
    page.emulate_media(color_scheme="dark")
    for machine, name, text in (
        ("grade", "docs/deploying.md", "The rollback step names no command."),
        ("tally", "m-1", "1 of 4 tested"),
        ("continuity", "migration", "8,400 of 50,000"),
        ("rectification", "ada", "Posterior"),
    ):
        page.goto(root + stream(machine, name))
        expect(page.locator(".view")).to_contain_text(text)
    expect(page.locator(".chart rect")).to_have_count(60)
    expect(page.locator("body")).to_have_css("background-color", "rgb(15, 18, 22)")
    # Even the largest diagram has its names at a size that can be read, each within its box.
    measure = """phases => phases.map(phase => [...phase.querySelectorAll("rect, text")]
        .map(each => each.getBoundingClientRect()).flatMap(box => [box.width, box.height]))"""
    sizes = page.locator(".diagram .phase").evaluate_all(measure)
    assert [width < box and round(height) >= 11 for box, _, width, height in sizes] == [True] * 10
