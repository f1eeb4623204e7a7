"""What holds for all commands alike."""

import io
import json
import os
import re
import shlex
import shutil
import signal
from pathlib import Path

import click
import pytest

from statekeel.cli.lookup import BUILT_IN
from tests.cli.conftest import QuickProject
from tests.cli.every_command import (
    CALLS,
    CODES,
    DOCUMENT,
    NAME,
    ODD,
    STDIN,
    furnish,
    tree,
)

TREE = dict(tree())
# The search is cut short, the machine to mutate has a fault already, and `cat` is no port.
FAILING = ("explore", "mutate", "conform")
C_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


@pytest.fixture(scope="module")
def furnished(tmp_path_factory):
    project = QuickProject(tmp_path_factory.mktemp("furnished"))
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("STATEKEEL_STORE", raising=False)
        return project.folder, furnish(project)


@pytest.fixture
def call(quick, furnished, monkeypatch):
    """Runs a command in a furnished project. The inspector stops once it has told its address."""
    monkeypatch.setattr("uvicorn.Server.run", lambda server, sockets: None)

    def call(name, *options, words=None, **more):
        shutil.copytree(furnished[0], quick.folder, dirs_exist_ok=True)
        (quick.folder / "backup.db").unlink(missing_ok=True)
        words = [furnished[1] if word == "RECORD" else word for word in words or CALLS[name]]
        more = {"code": int(name in FAILING), "stdin": STDIN.get(name, ""), **more}
        return quick(*name.split(), *options, *words, **more)

    return call


def test_every_command_is_tried_here_and_is_in_the_manual():
    assert CALLS.keys() == {n for n, each in TREE.items() if not isinstance(each, click.Group)}
    page = (Path(__file__).parents[2] / "docs/command-line.md").read_text()
    assert [name for name in CALLS if not re.search(f"`{name}[ `]", page)] == []


@pytest.mark.parametrize("name", TREE)
def test_help_explains_each_option_and_has_an_example_that_parses(quick, name):
    text = quick(*name.split(), "--help")
    assert "...\n" not in text.partition("Commands:")[2]
    example = text.partition("Example:")[2].partition("\n\n")[0]
    words = shlex.split(re.search(r"statekeel (\S[^|\n]*)", example)[1])
    assert words[: len(name.split())] == name.split()
    depth = 2 if isinstance(TREE[words[0]], click.Group) else 1
    command = TREE[" ".join(words[:depth])]
    command.make_context(name, words[depth:])
    assert all(each.help for each in TREE[name].params if isinstance(each, click.Option))


def test_help_names_every_built_in_machine(quick):
    assert f"MACHINE is {', '.join(BUILT_IN)}, or" in " ".join(quick("--help").split())


@pytest.mark.parametrize("name", CALLS)
def test_stored_text_sends_no_control_code_and_json_is_one_object_a_line(quick, call, name):
    printed = call(name) + quick.err
    if name not in ("diagram", "serve"):
        as_json = call(name, "--json")
        assert {type(json.loads(line)) for line in as_json.splitlines()} == {dict}
        printed += as_json + quick.err
    assert printed
    assert not set(printed) & set(CODES).difference("[2J")


@pytest.mark.parametrize("name", CALLS)
@pytest.mark.parametrize(("stop", "code"), [(BrokenPipeError, 141), (KeyboardInterrupt, 130)])
def test_a_closed_pipe_or_ctrl_c_while_printing_ends_quietly(quick, call, name, stop, code):
    class Stopping(io.BytesIO):
        def write(self, data):
            raise stop

    call(name, stdout=Stopping(), code=code)
    assert quick.err == ""


@pytest.mark.parametrize("name", [name for name in CALLS if {ODD, DOCUMENT} & {*CALLS[name]}])
def test_a_name_that_is_not_utf_8_gets_one_line(quick, call, name):
    words = ["caf\udce9" if word in (ODD, DOCUMENT) else word for word in CALLS[name]]
    call(name, "--json", words=words, code=2)
    assert len(quick.err.splitlines()) == 1


@pytest.mark.parametrize(
    ("words", "closed"),
    [
        (["diagram", "tally"], ["stdout"]),
        (["list", "garde"], ["stdout", "stderr"]),
    ],
)
def test_nothing_is_left_to_complain_of_a_closed_pipe_as_python_exits(project, words, closed):
    reader, writer = os.pipe()
    os.close(reader)
    project(*words, **dict.fromkeys(closed, writer), code=141)
    os.close(writer)
    assert not project.err


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_disk_under_the_output_gets_one_line(project):
    with open("/dev/full", "w") as full:
        project("diagram", "tally", stdout=full, code=1)
    assert project.err == "statekeel: [Errno 28] No space left on device\n"


def test_closed_standard_streams_are_empty_ones(project):
    project("serve", "tally", preexec_fn=lambda: os.closerange(0, 2))
    assert project.err == ""


def test_ctrl_c_is_quiet_even_while_the_program_loads(project):
    # One long wait would miss a signal that came just before it.
    project.write("slow/click.py", "import time\nprint(flush=True)\nwhile True: time.sleep(0.01)")
    process = project.start("--help", env=os.environ | {"PYTHONPATH": "slow"})
    process.stdout.readline()
    process.send_signal(signal.SIGINT)
    assert (process.wait(60), process.stderr.read()) == (130, "")


@pytest.mark.parametrize(
    "words",
    [
        ("grade", "run", DOCUMENT, "--config", "grade.toml"),
        ("task", "search", ODD, NAME),
    ],
    ids=lambda words: words[0],
)
def test_the_c_locale_changes_nothing(project, quick, furnished, tmp_path, words):
    project.folder = tmp_path / NAME
    for each in (quick, project):
        shutil.copytree(furnished[0], each.folder, dirs_exist_ok=True)
    expected = quick(*words, code=None)
    assert project(*words, env=os.environ | C_LOCALE, code=quick.code) == expected
    assert project.err == quick.err
    assert "café" in expected + quick.err
