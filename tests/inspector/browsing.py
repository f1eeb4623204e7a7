"""The real command, and a real browser."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

ROOT = Path(__file__).parents[2]
CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
LAPTOP = {"width": 1280, "height": 800}


@contextmanager
def inspecting(*words):
    """Gives the address that the command prints. It must then stop without a word."""
    command = [sys.executable, "-m", "statekeel.cli", "inspect", "--json", *map(str, words)]
    env = os.environ | {"PYTHONPATH": str(ROOT / "examples")}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, cwd=ROOT, env=env, text=True, **pipes) as process:
        try:
            line = process.stdout.readline()
            assert line, process.stderr.read()
            yield json.loads(line)["url"]
        finally:
            process.terminate()
        assert (*process.communicate(timeout=60), process.returncode) == ("", "", 130)


@contextmanager
def chromium():
    with sync_playwright() as driver, driver.chromium.launch(executable_path=CHROMIUM) as browser:
        yield browser
