"""A port of the counter in tests/check/machines.py, with the quirk that its argument names."""

import json
import os
import signal
import subprocess
import sys
import time

quirk = sys.argv[1]

if quirk.startswith("forks"):
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    # It holds the pipes and ignores SIGTERM too, and on Linux is in a group of its own.
    child = subprocess.Popen(["sleep", "600"], process_group=0 if sys.platform == "linux" else None)
    with open("pids.new", "w") as file:
        file.write(f"{os.getpid()} {child.pid}")
    os.rename("pids.new", "pids")

for line in sys.stdin:
    request = json.loads(line)
    command, total = request["command"], request["state"]["total"] if request["state"] else 0
    total = total + command["amount"] if command["type"] == "Add" else 0
    reply = {"events": [command], "state": {"phase": "counting", "total": total}}
    text = json.dumps(reply)
    if quirk == "untidy":
        print("chatter " * 200, file=sys.stderr)
        text = "\n " + json.dumps(reply, sort_keys=True, separators=(" , ", " : ")) + "\r"
    elif total > 1000 and quirk.endswith("crashes"):
        sys.exit("too much\x1b[2J")
    elif total > 1000 and quirk.endswith("hangs"):
        print("thinking", file=sys.stderr, flush=True)
        time.sleep(600)
    elif total > 1000 and quirk == "dies":
        os.kill(os.getpid(), signal.SIGKILL)
    elif quirk == "floods":
        while True:
            sys.stdout.write("x" * 2**20)
    elif total == 1:
        text = {
            "logs": "total is 1",
            "nests": "[" * 100_000,
            "floats": text.replace('"total": 1', '"total": 1.0'),
            "booleans": text.replace('"total": 1', '"total": true'),
            "omits": text.replace('"phase": "counting", ', ""),
            "adds": text.replace('"total"', '"extra": null, "total"'),
            "rejects": '{"rejected": "no", "message": "no"}',
        }.get(quirk, text)
    print(text, flush=quirk != "buffers")
    if quirk == "answers once":
        break

if quirk == "lingers":
    time.sleep(600)
if quirk == "signs off":
    print("bye")
sys.exit(3 if quirk == "fails at the end" else 0)
