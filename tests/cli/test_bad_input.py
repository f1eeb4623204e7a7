"""A user's mistake gets one line that names the cause, and changes nothing."""

import sys

import pytest

RUN = ("grade", "run", "docs", "--config", "grade.toml")


@pytest.fixture
def project(quick):
    return quick


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        (
            {"top": "max_failure = 3"},
            "grade.toml:1: max_failure: unknown key; did you mean max_failures?",
        ),
        ({"each": "timeout = 3"}, "grade.toml:5: stage 1: timeout: unknown key"),
        ({"top": "\nmax_failures = 0"}, "grade.toml:2: max_failures: Expected `int` >= 1"),
        ({"top": 'lease_seconds = "60"'}, "lease_seconds: Expected `float`, got `str`"),
        ({"top": "lease_seconds = nan"}, "grade.toml:1: lease_seconds"),
        ({"top": "name = "}, "not valid TOML: Invalid value (at line 1"),
        ({"top": "name = " + "[" * 9999}, "nested too deeply"),
        ({"top": "#" * 2**20}, "larger than the limit of 1 MiB"),
        ({"top": 'name = "a/b"'}, "grade.toml:1: name: a pipeline's name"),
        ({"top": 'store = "mysql://me:secret@host"'}, "this mysql: URL is not one"),
        ({"top": 'rubric.category = [{name = "x", viewpoints = ["a", "a"]}]'}, "'a' twice"),
        ({"each": 'references = ["gone.md"]'}, "stage 1: references: no such file: gone.md"),
        ({"command": "my-grader --quick"}, "stage 1: command: Expected `array`, got `str`"),
        ({"command": ["no-such-grader"]}, "grade.toml:4: stage 1: command: the grader 'no-such-"),
        ({"command": ["./docs/a.md"]}, "missing or not executable"),
        ({"command": [sys.executable, "gone.py"]}, "script 'gone.py' is missing"),
        ({"command": ["cat", "{documnet}"]}, "{documnet} is not one of"),
        ({"command": [sys.executable, "-u", "gone.py"]}, "script 'gone.py' is missing"),
        ({"command": ["cat", "--file={documnet}"]}, "{documnet} is not one of"),
        ({"command": ["sh", "-cx", "--", "cat {document}"]}, "would be run as code"),
        ({"command": ["env", "sh", "-o", "errexit", "-c", "cat {document}"]}, "run as code"),
        ({"command": ["sh", "-c", "{document}"]}, "would be run as code"),
        ({"command": ["sh", "-ec", "cat {document}"]}, "would be run as code"),
    ],
    ids=range(23),
)
def test_a_mistake_in_the_config(project, options, complaint):
    project.configure(**options)
    assert complaint in project.refuses(*RUN)


def test_a_mistake_in_a_later_stage_is_placed_there(project):
    path = project.folder / "grade.toml"
    path.write_text(path.read_text().replace("min_score", "minscore"))
    assert "grade.toml:14: stage 3: when: minscore: unknown key" in project.refuses(*RUN)


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ((*RUN, "dcos"), "dcos: no such file or folder"),
        ((*RUN, "--config", "gone.toml"), "gone.toml: No such file"),
        ((*RUN, "--config", "docs"), "docs: Is a directory"),
        ((*RUN, "--store", "sqlite:///grade.toml"), "grade.toml is not a statekeel store"),
        ((*RUN, "--store", "sqlite:///docs"), "can't be opened"),
        ((*RUN, "--results", "docs/a.md"), "isn't a results file"),
        ((*RUN, "--results", "gone/results.tsv"), "in a folder that exists"),
        ((*RUN, "--jobs", "0"), "--jobs"),
        ((*RUN, "--run-id", "x" * 2000), "a run id must take"),
        ((*RUN, "--incomplet"), "--incomplete"),
        (("grade", "run", "docs"), "--config"),
        (("grade", "status", "--store", "sqlite:///gone.db"), "no store at"),
        (("list", "garde"), "no machine 'garde'"),
        (("list", "no_such_module:MACHINE"), "can't import no_such_module"),
        (("list", "os:path"), "no Machine called path"),
        (
            ("list", "grade", "--phase", "done", "--store", "memory:"),
            "no phase 'done', only ungraded",
        ),
        (("show", "grade", "a.md", "--store", "memory:"), "no stream 'a.md'"),
        (("history", "grade", "a.md", "--store", "memory:"), "no stream 'a.md'"),
        (("apply", "grade", "gone.jsonl"), "gone.jsonl: No such file"),
    ],
    ids=range(19),
)
def test_a_mistake_on_the_command_line(project, words, complaint):
    assert complaint in project.refuses(*words)


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ('{"stream": "a", "command": {"type": "SetCap", "max_failures": 1.5}}', "$.max_failures"),
        ('{"stream": "a", "command": {"type": "Rest"}}', "'Rest'"),
        ('{"stream": "a", "ID": "1", "command": {"type": "Reset"}}', "unknown field `ID`"),
        ('{"stream": "", "command": {"type": "Reset"}}', "a stream's name"),
        ('{"stream": "a", "stream": "b", "command": {"type": "Reset"}}', "'stream' is given twice"),
        ('{"command": {"type": "Reset"}}', "`stream`"),
        ('{"stream": "a", "comm', "truncated"),
        ('[{"stream": "a", "command": {"type": "Reset"}}]', "one whole JSON object"),
        ('{\n "stream": "a"\n}', "one whole JSON object"),
        ("// A comment.", "one whole JSON object"),
        ('{"stream": "a", "command": ' + "[" * 2_000_000, "nested too deeply"),
    ],
    ids=range(11),
)
def test_one_malformed_line_refuses_the_whole_of_apply(project, line, complaint):
    fine = '{"stream": "a", "command": {"type": "SetCap", "max_failures": 5}}'
    refusal = project.refuses("apply", "grade", "-", stdin=f"{fine}\n\n{line}\n")
    assert refusal.startswith("statekeel: <stdin>:3: ")
    assert complaint in refusal
