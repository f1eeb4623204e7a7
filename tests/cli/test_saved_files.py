"""Each kind of file, as people save it, and at its limits."""

import json
import re
import resource
import sys
from pathlib import Path
from unicodedata import normalize

import pytest

from statekeel.check import traces
from statekeel.cli.evidence import reports
from statekeel.cli.task import transcript
from tests.cli.conftest import QuickProject
from tests.cli.every_command import (
    CONFIG,
    DOCUMENT,
    FILES,
    NAME,
    NOTEBOOK,
    ODD,
    STATE,
    event,
    lines,
)

RUN = ("grade", "run", DOCUMENT, *CONFIG)
READERS = {
    "grade.toml": RUN,
    f"{NAME}.txt": RUN,
    "state.json": ("grade", "import", "state.json", "--unchanged", *CONFIG),
    "commands.jsonl": ("apply", NOTEBOOK, "commands.jsonl"),
    "trace.jsonl": ("replay", NOTEBOOK, "trace.jsonl"),
    "log.jsonl": ("evidence", "rank", "log.jsonl"),
    "talk.jsonl": ("task", "archive", "t", "talk.jsonl", "--json"),
    "requests.jsonl": ("serve", NOTEBOOK),
    "replies.txt": ("rectify", "ada"),
}
SAVED = {
    "as by Notepad": lambda text: "\ufeff" + text.rstrip("\n").replace("\n", "\r\n"),
    "with blank lines": lambda text: "\n" + text.replace("\n", "\n \t\r\n\n"),
}
MIB = 2**20
MANUAL = (Path(__file__).parents[2] / "docs/command-line.md").read_text()


def furnished(folder):
    project = QuickProject(folder)
    for name, text in FILES.items():
        project.write(name, text)
    project("task", "enable", "t")
    return project


def result(folder, name, text, words=None):
    project = furnished(folder)
    project.write(name, text)
    printed = project(*words or READERS[name], stdin=text) + project.err
    return re.sub(r"(?m)^line \d+|^(> \n)+", "", printed)  # A blank line counts, and is echoed.


@pytest.mark.parametrize("name", READERS)
def test_a_file_gives_the_same_result_however_it_is_saved(tmp_path, name):
    clean = result(tmp_path / "clean", name, FILES[name])
    for how, save in SAVED.items():
        assert result(tmp_path / f"{NAME}, {how}", name, save(FILES[name])) == clean, how


@pytest.mark.parametrize("name", [name for name in READERS if name.endswith(".jsonl")])
def test_files_that_each_have_a_byte_order_mark_can_be_joined_and_piped_in(tmp_path, name):
    joined = "".join(f"\ufeff{line}\n" for line in FILES[name].split("\n")[:-1])
    words = ["-" if word == name else word for word in READERS[name]]
    piped = result(tmp_path / "piped", name, joined, words)
    assert piped == result(tmp_path / "clean", name, FILES[name])


@pytest.mark.parametrize("name", [name for name in READERS if name != f"{NAME}.txt"])
def test_another_encoding_is_named_as_the_cause(tmp_path, name):
    project, data = furnished(tmp_path), FILES[name].encode("gb18030")
    (tmp_path / name).write_bytes(data)
    assert "UTF-8" in project(*READERS[name], stdin=data, code=None) + project.err


def test_a_bad_byte_after_a_byte_order_mark_is_placed_on_its_line(quick):
    (quick.folder / "grade.toml").write_bytes(b"\xef\xbb\xbf\n\n\xff")
    assert "grade.toml:3: not UTF-8" in quick.refuses(*RUN)


@pytest.mark.parametrize(("on_disk", "written"), [("NFC", "NFD"), ("NFD", "NFC")])
def test_a_file_is_found_however_its_accents_are_encoded(tmp_path, on_disk, written):
    project = furnished(tmp_path)
    project.write(normalize(on_disk, "é.md"), "Text.")
    name = normalize(written, "é.md")
    project.write("grade.toml", f'{FILES["grade.toml"]}references = ["{name}"]')
    project.write("state.json", json.dumps(STATE | {"document": name}))
    assert project(*READERS["state.json"]) == "é.md: imported; next is stage 1\n"


def test_what_macos_leaves_beside_state_files_is_passed_over(tmp_path):
    project = furnished(tmp_path)
    project.write("._state.json", "\0\5\x16\7")
    (tmp_path / "plan.json").unlink()
    assert project.json("grade", "import", ".", *CONFIG)[0]["document"] == f"other/{ODD}.md"


@pytest.mark.parametrize("start", [*'=+-@"', " =", "\uff1d", "\t=", "\r=", "a\n=", "a\u2028"])
def test_a_name_can_t_be_a_formula_or_break_a_row(tmp_path, start):
    project = furnished(tmp_path)
    project.write(f"{start}1.md", "Text.")
    project.grade("run", f"./{start}1.md", "--results", "results.tsv")
    header, row = (tmp_path / "results.tsv").read_text().splitlines()
    assert row.count("\t") == header.count("\t")
    assert re.fullmatch(r"['\\a].*1\.md", row.split("\t")[1])


SIZES_MIB = {
    "grade.toml": 1,
    DOCUMENT: 16,
    "state.json": 1,
    "trace.jsonl": 16,
    "commands.jsonl": 128,
    "talk.jsonl": 64,
}


@pytest.mark.parametrize("name", SIZES_MIB, ids=lambda name: name[:4])
def test_a_file_past_its_size_is_refused_and_the_manual_gives_that_size(tmp_path, name):
    project, (mib, words) = furnished(tmp_path), (SIZES_MIB[name], READERS.get(name, RUN))
    with open(tmp_path / name, "wb") as file:
        file.truncate(mib * MIB + 1)
    project(*words, code=2)
    assert project.err.endswith(f": larger than the limit of {mib} MiB\n")
    assert f"| {mib} MiB" in MANUAL


def log(count):
    return lines(*(event(str(n), memory=str(n)) for n in range(count)))


def holding(value, extra):
    return f'{json.dumps(value)[:-1]}, "extra": {extra}}}\n'


SAID = {"role": "system", "content": "[{,"}
TRACE = FILES["trace.jsonl"].partition("\n")[0] + "\n"


@pytest.mark.parametrize(
    ("name", "value"), [("state.json", STATE), ("log.jsonl", event("1")), ("talk.jsonl", SAID)]
)
def test_json_may_nest_500_deep_and_no_more(tmp_path, name, value):
    project = furnished(tmp_path)
    for depth, code in ((500, 0), (501, 2)):
        project.write(name, holding(value, "[" * (depth - 1) + "]" * (depth - 1)))
        project(*READERS[name], code=code)
    assert "nested too deeply; the limit is 500 levels" in project.err


@pytest.mark.parametrize(
    ("module", "limit", "words", "text"),
    [
        (transcript, "MAX_MESSAGES", "task archive t", lambda n: lines(SAID) * n),
        (transcript, "MAX_MESSAGES", "task archive t", lambda n: json.dumps([SAID] * n)),
        (transcript, "MAX_VALUES", "task archive t", lambda n: holding(SAID, [0] * (n - 3))),
        (traces, "MAX_COMMANDS", f"replay {NOTEBOOK}", lambda n: TRACE + '{"type": "Shut"}\n' * n),
        (reports, "MAX_EVENTS", "evidence rank", log),
        (reports, "MAX_EVENTS", "evidence import", log),
        (reports, "MAX_MEMORIES", "evidence rank", log),
    ],
)
def test_a_count_at_its_limit_works_and_one_more_is_refused(
    tmp_path, monkeypatch, module, limit, words, text
):
    assert f" {getattr(module, limit):,} " in MANUAL
    monkeypatch.setattr(module, limit, 5)
    project = furnished(tmp_path)
    for count, code in ((5, 0), (6, 2)):
        project(*words.split(), "-", stdin=text(count), code=code)
    assert re.search(r"than the limit of .*\b5\b", project.err)


def test_a_long_dotted_key_is_refused_and_dots_in_text_are_not(quick):
    quick.configure(each=f'references = ["{"./" * 99}docs/a.md"] # {"No. " * 99}')
    quick.grade("list", "docs")
    for key in ("a." * 400_000 + "a = 1", "[" + '"a b" . ' * 17 + "a]", "x = {" + "'a'." * 17):
        quick.configure(top=key)
        assert "a key has at most 16 parts" in quick.refuses(*RUN)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
@pytest.mark.parametrize(
    ("name", "start", "filling", "end", "code"),
    [
        (DOCUMENT, "---\ngrade: 1\ntitle: A\n---\n\n😀", "word " * 200 + "\r\n", "", 0),
        ("talk.jsonl", '[{"role": "user", "content": "😀"}', ",{}", "]", 2),
    ],
    ids=["document", "transcript of nothings"],
)
def test_the_largest_file_fits_in_1_gb(project, name, start, filling, end, code):
    furnished(project.folder)
    project.write("grade.toml", 'ignore_front_matter = ["grade"]\n' + FILES["grade.toml"])
    mib, words = (SIZES_MIB[name], READERS.get(name, RUN))
    # One emoji makes Python keep four bytes for every character.
    path = project.write(name, start + filling * ((mib * MIB - 200) // len(filling)) + end)
    project(
        *words, code=code, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, [10**9] * 2)
    )
    path.unlink()
