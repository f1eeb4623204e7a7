"""A port of the machine in test_due.py, with the mistake that its argument names."""

import json
import sys

mistake = sys.argv[1]


def go(phase):
    return {"type": "Go", "phase": phase, "at_ms": 0}


def due(phase, at_ms):
    if phase == "b":
        job = {
            "kind": "job",
            "request": {"type": "Ask", "about": ["x"] if mistake == "request" else ["y", "x"]},
            "retry": {"attempts": 2, "first_ms": 1_000, "max_ms": 3_600_000},
            "timeout_ms": 600_000,
            "gave_up": {"certain": go("a"), "in_doubt": go("a" if mistake == "doubt" else "d")},
        }
        return {"ask": job}
    if phase == "c":
        at_ms += 5 + (mistake == "time")
        send = {"kind": "send", "machine": "other", "stream": "s", "command": go("d")}
        both = {"tell": send, "lapse": {"kind": "timer", "at_ms": at_ms, "command": go("a")}}
        return {} if mistake == "forgets" else both
    return {}


for line in sys.stdin:
    request = json.loads(line)
    state = {name: request["command"][name] for name in ("phase", "at_ms")}
    reply = {"events": [request["command"]], "state": state, "due": due(**state)}
    is_over = request["state"] and request["state"]["phase"] == "d"
    print(json.dumps({"rejected": "over"} if is_over else reply), flush=True)
