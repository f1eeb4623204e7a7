"""A grader that logs its calls, and does what `plan.json` says for "DOCUMENT STAGE"."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

stage, document, *references = sys.argv[1:]
key = f"{Path(document).name} {stage}"
Path(document).read_bytes()
with open("calls.log", "a", encoding="utf-8") as log:
    print(json.dumps([key, os.getpid(), references]), file=log)

action = json.loads(Path("plan.json").read_text()).get(key)
if isinstance(action, int):
    print("noise\n\x1b[31mit broke", file=sys.stderr)
    sys.exit(action)
if action in ("hang", "leave a child"):
    child = subprocess.Popen(["sh", "-c", "trap '' TERM; exec sleep 120"])
    Path("child.tmp").write_text(str(child.pid))
    os.rename("child.tmp", "child.pid")
    time.sleep(120 if action == "hang" else 0)
while action == "flood":
    print("x" * 9999)
while action == "wait" and not Path("go").exists():
    time.sleep(0.01)
if action == "edit":
    Path(document).write_text("edited")
finding = "LEVEL: 2\nFINDING major: Unclear." if action == "poor" else "LEVEL: 4"
print(f"Thinking...\n[VIEWPOINT clarity]\n{finding}\n[END VIEWPOINT]")
