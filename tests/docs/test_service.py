"""The example services, over HTTP on loopback."""

import json
import os
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from itertools import count, takewhile
from pathlib import Path

import approval
from statekeel import rectification as r
from statekeel.host import connect
from statekeel.store import to_json
from tests.rectification.cases import PLACE, THREE, window

DRAFT = {"type": "Draft", "text": "Your refund is on its way."}


@contextmanager
def service(url, app="service:app", folder="examples"):
    with socket.create_server(("127.0.0.1", 0)) as listener:

        def call(path, command=None, key=None):
            with closing(HTTPConnection(*listener.getsockname(), timeout=30)) as http:
                headers = {"Content-Type": "application/json"}
                headers |= {"Idempotency-Key": key} if key else {}
                http.request(
                    "POST" if command else "GET", path, command and json.dumps(command), headers
                )
                response = http.getresponse()
                return response.status, json.load(response)

        @contextmanager
        def events(path, last_id):
            """Gives a function that returns the fields of the next message that has data."""

            def message():
                lines = takewhile(bool, (line.decode().strip() for line in response))
                fields = dict(line.split(": ", 1) for line in lines)
                return fields if "retry" not in fields else message()

            with closing(HTTPConnection(*listener.getsockname(), timeout=30)) as http:
                http.request("GET", path, headers={"Last-Event-ID": last_id} if last_id else {})
                response = http.getresponse()
                assert response.getheader("Content-Type").startswith("text/event-stream")
                yield message

        call.events = events
        with subprocess.Popen(
            [sys.executable, "-m", "uvicorn", app, "--fd", str(listener.fileno())],
            cwd=Path(__file__).parents[2] / folder,
            env=os.environ | {"STATEKEEL_STORE": url},
            pass_fds=[listener.fileno()],
        ) as server:
            try:
                yield call
            finally:
                server.kill()


def test_a_key_applies_a_command_once_even_across_a_crash(durable_url):
    commands = "/replies/7/commands"
    with service(durable_url) as call, ThreadPoolExecutor(8) as pool:
        assert call("/replies/7")[0] == 404
        answers = list(pool.map(lambda _: call(commands, DRAFT, "draft"), range(8)))
        assert {(status, body["version"]) for status, body in answers} == {(200, 1)}
        assert sum(not body["repeated"] for _, body in answers) == 1
        assert call(commands, {"type": "Send"}, "draft")[1]["code"] == "command_id_reused"
        assert call(commands, {"type": "Send"}, "send")[0] == 409
        assert call(commands, {"type": "Approve", "by": 7}, "bad")[0] == 422
        assert call(commands, DRAFT)[0] == 422
    with service(durable_url) as call:
        assert call(commands, DRAFT, "draft")[1]["repeated"]
        assert call("/replies/7")[1]["text"] == DRAFT["text"]


def test_events_come_from_any_process_and_resume_after_the_last_id(new_url):
    url, path = new_url("sqlite"), "/replies/7/events"
    with service(url) as call, connect(url) as db:
        replies = db.repository(approval.MACHINE)
        with call.events(path, None) as message:
            call("/replies/7/commands", {**DRAFT, "text": "two\n\nlines"}, "draft")
            assert message() == {"id": "1", "data": '[{"type":"Drafted","text":"two\\n\\nlines"}]'}
        replies.execute("7", approval.Approve("legal"))
        with call.events(path, "1") as message:
            assert message()["id"] == "2"
            replies.execute("7", approval.Approve("support"))
            assert message()["id"] == "3"
        with call.events(path, "9") as message:
            assert message() == {"id": "0", "event": "reset", "data": "[]"}


def test_a_case_is_scored_by_the_worker_and_its_views_arrive_live(new_url):
    url, keys = new_url("sqlite"), map(str, count())

    def send(command, key=None):
        return call("/cases/ada/commands", to_json(command, r.Command), key or next(keys))

    def until(kind):
        views = (json.loads(message()["data"]) for _ in count())
        return next(view for view in views if view["kind"] == kind)

    with service(url, "case_service:app") as call, call.events("/cases/ada/views", None) as message:
        assert until("unopened") == {"kind": "unopened"}
        lax = r.Policy(to_adopt=r.Quorum(1, 1))
        assert send(r.Open(window(31), PLACE, policy=lax))[0] == 403
        opening = send(r.Open(window(31), PLACE, policy=r.Policy(language="zh")))[1]
        assert until("question") == opening
        assert not opening["text"].isascii()
        waiting = {"kind": "collect_waiting", "work": "scoring", "deadline_ms": None}
        assert send(r.AddEvidence(THREE, opening["focus"]["id"])) == (200, waiting)
        focus = until("question")["focus"]
        assert focus["intent"] == "distinguish_candidates"
        answers = [send(r.Answer(focus["id"], "yes"), key) for key in ("once", "once", "again")]
        assert [status for status, _ in answers] == [200, 200, 409]
        assert answers[2][1]["code"] in ("stale_focus", "wrong_phase")
        assert send(r.Claim("browser", 1, 0))[0] == 403
        assert call("/cases/ada/commands", {"type": "Answer"}, "bad")[0] == 422
        send(r.Stop())
        card = until("card")
        minute = card["cards"][0]["minute"]
        adopted = send(r.Adopt(minute, card["revision"], card["candidate_set_id"]))[1]
        assert adopted["adoption"]["minute"] == minute
        assert until("card") == adopted == call("/cases/ada")[1]
