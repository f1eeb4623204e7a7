"""A working call of every command, and the files and the store that they need."""

import json

import click

from statekeel.cli.commands import statekeel
from tests.samples import GOOD_TEXT

NOTEBOOK = "statekeel.check.notebook:NOTEBOOK"
ORDERS = "tests.work.machines:ORDER"
NAME = "café 文書"
CODES = "\x1b[2J\x9b\x07\u202e"
ODD = NAME + CODES
DOCUMENT = f"docs/{ODD}.md"
CONFIG = ("--config", "grade.toml")


def lines(*values):
    return "".join(f"{json.dumps(each, ensure_ascii=False)}\n" for each in values)


def event(id_, kind="seen", memory=ODD, **more):
    fields = {"evidenceId": id_, "kind": kind, "memoryId": memory, "workspaceRef": "w"}
    return {**fields, "event": {"sessionRef": ODD, "ts": 1000}, **more}


WRITE = {"type": "Write", "text": ODD}
STATE = {
    "version": 1,
    "document": f"other/{ODD}.md",
    "stage_completed": 0,
    "stage_failed": 1,
    "stage_total": 1,
    "consecutive_failures": 1,
    "updated_at": "2026-01-02T03:04:05Z",
}
FILES = {
    "grade.toml": f'[[stage]]\nname = "{NAME}"\ncommand = ["cat", "{NAME}.txt"]\n',
    f"{NAME}.txt": GOOD_TEXT,
    DOCUMENT: f"# {NAME}\n\nText.\n",
    STATE["document"]: "Text.\n",
    "state.json": json.dumps(STATE, ensure_ascii=False, indent=1) + "\n",
    "commands.jsonl": lines(
        {"stream": ODD, "id": ODD, "command": WRITE}, {"stream": "b", "id": "2", "command": WRITE}
    ),
    "trace.jsonl": lines({"trace": 1, "machine": "notebook"}, WRITE, {"type": "Shut"}),
    "log.jsonl": lines(event("1"), event("2", "correction")),
    "talk.jsonl": lines({"role": "user", "content": ODD}, {"role": "assistant", "content": "Yes."}),
    "requests.jsonl": lines(*[{"state": None, "command": WRITE}] * 2),
    "replies.txt": "3 April 1990\n8:30\n+8\n31.2, 121.5\nyes\n搬家 2018年6月\nevents\n",
}
STDIN = {"serve": FILES["requests.jsonl"], "rectify": FILES["replies.txt"]}

CALLS = {
    "grade run": (DOCUMENT, *CONFIG),
    "grade list": (DOCUMENT, *CONFIG),
    "grade status": CONFIG,
    "grade report": (DOCUMENT, *CONFIG),
    "grade prune": ("gone.md", *CONFIG),
    "grade reset": ("other", *CONFIG),
    "grade import": ("state.json", *CONFIG),
    "rectify": (ODD,),
    "evidence import": ("log.jsonl",),
    "evidence rank": (),
    "evidence explain": (ODD,),
    "evidence retract": (ODD, "2"),
    "task enable": (ODD,),
    "task opt-out": (ODD,),
    "task archive": (ODD, "talk.jsonl"),
    "task note": (ODD, "plan", ODD),
    "task search": (ODD, NAME),
    "task read": (ODD, "RECORD"),
    "task branch": (ODD, f"{ODD} 2"),
    "task status": (ODD,),
    "apply": (NOTEBOOK, "commands.jsonl"),
    "show": (NOTEBOOK, ODD),
    "history": (NOTEBOOK, ODD),
    "list": (NOTEBOOK,),
    "work": (ORDERS, "--until-idle"),
    "due": (ORDERS,),
    "job retry": (ORDERS, ODD),
    "job give-up": (ORDERS, ODD, "quote"),
    "inspect": ("--machine", NOTEBOOK, "--trace", "trace.jsonl"),
    "store verify": (),
    "store copy": ("memory:",),
    "store backup": ("sqlite:///backup.db",),
    "store migrate": (),
    "store erase": (NOTEBOOK, ODD),
    "fuzz": ("tally", "--seconds", "0.05"),
    "explore": ("tally", "--max-states", "5"),
    "simulate": ("tests.simulation.scenarios:shop", "--runs", "2", "--seed", "0"),
    "mutate": ("tests.check.machines:DEEP",),
    "replay": (NOTEBOOK, "trace.jsonl"),
    "audit": (NOTEBOOK,),
    "diagram": (NOTEBOOK,),
    "spec": ("tally", "--out", NAME),
    "serve": (NOTEBOOK,),
    "conform": ("tally", "--seconds", "0", "--", "cat"),
}


def furnish(project):
    """Returns the id of an archived record."""
    for name, text in FILES.items():
        project.write(name, text)
    project.grade("import", "state.json", "--unchanged")
    project.write("gone.md", "")
    project.grade("run", "gone.md")
    (project.folder / "gone.md").unlink()
    for name in ("apply", "evidence import", "task enable", "task note"):
        project(*name.split(), *CALLS[name])
    project(
        "apply",
        ORDERS,
        "-",
        stdin=lines({"stream": ODD, "command": {"type": "Place", "item": ODD}}),
    )
    project("rectify", ODD, stdin=STDIN["rectify"].partition("搬")[0])
    return project.json("task", "archive", *CALLS["task archive"])[0]["ids"][0]


def tree(command=statekeel, path=()):
    """Each group and command, by the words that name it."""
    yield " ".join(path), command
    for name, each in command.commands.items() if isinstance(command, click.Group) else ():
        yield from tree(each, (*path, name))
