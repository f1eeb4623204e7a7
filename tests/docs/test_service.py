"""The example service, over HTTP on loopback."""

import json
import os
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path

DRAFT = {"type": "Draft", "text": "Your refund is on its way."}


@contextmanager
def service(url):
    with socket.create_server(("127.0.0.1", 0)) as listener:

        def call(path, command=None, key=None):
            with closing(HTTPConnection(*listener.getsockname(), timeout=30)) as http:
                headers = {"Idempotency-Key": key} if key else {}
                http.request(
                    "POST" if command else "GET", path, command and json.dumps(command), headers
                )
                response = http.getresponse()
                return response.status, json.load(response)

        with subprocess.Popen(
            [sys.executable, "-m", "uvicorn", "service:app", "--fd", str(listener.fileno())],
            cwd=Path(__file__).parents[2] / "examples",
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
