"""What `inspect` does before it serves. `tests/inspector` has the pages."""

import socket
import sys
from queue import SimpleQueue
from urllib.request import urlopen

import pytest
from starlette.testclient import TestClient

from statekeel.inspector.serving import open_browser
from tests.formats.kept import FOLDER, put_in_place

SHOP = """
from statekeel.inspector import Meter
from tests.work.machines import ORDER, Order
VIEWS = {Order: lambda order: [Meter("Our own meter", order.price, 9)]}
"""


@pytest.fixture
def served(monkeypatch):
    """The apps that would have been served."""
    apps = []
    monkeypatch.setattr("uvicorn.Server.run", lambda server, _: apps.append(server.config.app))
    return apps


def test_it_needs_no_store_and_finds_a_module_s_views(quick, served):
    quick.write("inspected_shop.py", SHOP)
    first, second = (quick.json("inspect", "--machine", "inspected_shop:ORDER") for _ in "12")
    assert first[0]["url"].split("/")[3] != second[0]["url"].split("/")[3]
    page = TestClient(served[0]).get(f"{first[0]['url']}try?machine=order")
    assert "Our own meter" in page.text
    assert not (quick.folder / ".statekeel").exists()


@pytest.mark.parametrize("kind", ["sqlite", "file"])
def test_a_store_of_an_older_format_is_shown_and_not_migrated(quick, new_url, kind, monkeypatch):
    def look(server, sockets):
        address = "http://127.0.0.1/token/streams?machine=grade"
        pages.append(TestClient(server.config.app).get(address).text)

    def stored():
        return {
            p: p.read_bytes()
            for p in quick.folder.parent.rglob("*")
            if p.suffix in (".db", ".jsonl")
        }

    url, pages = put_in_place(FOLDER / "1", new_url(kind)), []
    monkeypatch.setattr("uvicorn.Server.run", look)
    monkeypatch.setattr("secrets.token_urlsafe", lambda size: "token")
    before = stored()
    quick("inspect", "--store", url)
    assert 'id="streams"' in pages[0]
    assert stored() == before != {}


def test_bad_input_gets_one_line(quick, served, monkeypatch):
    quick.write("run.json", '{"simulation": 1}')
    assert "no store at" in quick.refuses("inspect", "--store", "sqlite:///typo.db")
    assert "not a trace's header" in quick.refuses("inspect", "--trace", "docs/a.md")
    assert "not a saved simulation" in quick.refuses("inspect", "--trace", "run.json")
    assert "no machine 'garde'" in quick.refuses("inspect", "--machine", "garde")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        quick("inspect", "--port", str(taken.getsockname()[1]), code=1)
    assert "already in use" in quick.err
    monkeypatch.setitem(sys.modules, "statekeel.inspector.serving", None)
    assert "install statekeel[inspect]" in quick.refuses("inspect")
    assert not served


def test_a_browser_is_opened_without_the_token_in_its_arguments(monkeypatch):
    monkeypatch.setattr("webbrowser.open", (opened := SimpleQueue()).put)
    with open_browser("http://127.0.0.1:1/secret/"):
        address = opened.get(timeout=60)
        assert "secret" not in address
        with urlopen(address) as file:
            assert b"url=http://127.0.0.1:1/secret/" in file.read()
