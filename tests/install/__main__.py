"""`make installs`: installs statekeel in clean environments outside the checkout, and uses it.

The arguments are interpreters. Each gets the wheel and the checkout's last commit by its git URL,
with no extras and with `all`. `--wheel` leaves out the git URL.
"""

import os
import shutil
import subprocess
import sys
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).parents[2]
UV = ROOT / ".tools/bin/uv"
OPENING = "1990-04-03\n8:30\nShanghai\n31.2, 121.5\nyes\n"
NEEDS = {
    "inspect": ("inspect", "--store", "memory:"),
    "postgres": ("list", "grade", "--store", "postgresql:///absent?host=/absent"),
    "check": ("simulate", "os:getcwd"),
}


def run(*words, cwd, code=0, given="", path=()):
    env = {name: value for name, value in os.environ.items() if name != "VIRTUAL_ENV"}
    env["PATH"] = os.pathsep.join([*map(str, path), env["PATH"]])
    done = subprocess.run(words, cwd=cwd, env=env, input=given, capture_output=True, text=True)
    assert done.returncode == code, f"{words}\n{done.stdout}{done.stderr}"
    return done.stdout + done.stderr


def use(folder, python, source, extras):
    programs = folder / "venv/bin"
    run(UV, "venv", "--python", python, "venv", cwd=folder)
    run(UV, "pip", "install", "--python", "venv", f"statekeel{extras} @ {source}", cwd=folder)
    shutil.copytree(ROOT / "examples/handbook", folder / "handbook")
    shutil.copy(Path(__file__).with_name("program.py"), folder)

    def installed(*words, **options):
        return run(*words, cwd=folder, path=[programs], **options)

    installed("sh", "handbook/demo.sh")
    installed("python", "program.py")
    mypy = (sys.executable, "-m", "mypy", "--strict", "--cache-dir", os.devnull)
    installed(*mypy, "--python-executable", programs / "python", "program.py")
    installed("statekeel", "spec", "grade", "--out", "spec")
    for path in (ROOT / "docs/spec/grade").iterdir():
        assert path.read_bytes() == (folder / "spec" / path.name).read_bytes(), path
    said = installed("statekeel", "rectify", "ada", given=OPENING, code=0 if extras else 2)
    assert ("Which events" if extras else "install statekeel[chart]") in said, said
    for extra, words in () if extras else NEEDS.items():
        (line,) = installed("statekeel", *words, code=2).splitlines()
        assert f"install statekeel[{extra}]" in line, line


if __name__ == "__main__":
    pythons = [word for word in sys.argv[1:] if word != "--wheel"] or [sys.executable]
    with TemporaryDirectory() as scratch:
        run(UV, "build", "--wheel", "--python", sys.executable, "--out-dir", scratch, cwd=ROOT)
        (wheel,) = Path(scratch).glob("*.whl")
        sources = {"wheel": wheel.as_uri(), "git": f"git+{ROOT.as_uri()}"}
        kinds = ["wheel"] if "--wheel" in sys.argv else sources
        for python, kind, extras in product(pythons, kinds, ("", "[all]")):
            with TemporaryDirectory() as folder:
                use(Path(folder), python, sources[kind], extras)
            print(f"ok: statekeel{extras} from {kind}, on {python}", flush=True)
