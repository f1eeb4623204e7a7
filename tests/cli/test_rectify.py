import os
import pty
import re
import select
import signal

import pytest

OPENING = ["3 April 1990", "8:30", "Asia/Shanghai", "31.23, 121.47", "yes"]
EVENTS = "career June 2015; 搬家 2018年6月, family 2019"
ENGINE = """
from statekeel import rectification as r

class Engine:
    def score(self, request):
        size = request.window.minutes
        probe = r.Probe("a", "career", "Red\\x1b[31m?", r.mask({0}, size))
        return r.Scores("1", (10,) * size, (), ((),) * size, (probe,))

    def refresh(self, request):
        return []

class Broken(Engine):
    def score(self, request):
        raise OSError("It is down.")
"""


def talk(project, *lines, words=(), **options):
    return project(
        "rectify", "ada", *words, stdin="".join(f"{line}\n" for line in lines), **options
    )


def state(project):
    return project.json("show", "rectification", "ada")[0]["state"]


def test_a_conversation_can_be_left_and_resumed_and_ends_in_adoption(project):
    first = talk(project, *OPENING, EVENTS, "yes", "no")
    assert "To go on: statekeel rectify ada" in first
    assert re.search(r"08:\d\d-08:\d\d +\d+% █+\n", first)
    (shown,) = project.json("rectify", "ada")
    assert shown["text"] == re.findall(r"In \d{4}, .*", first)[-1]
    second = talk(project, "NO", "stop", "23:59", "1")
    assert shown["text"] in second
    assert "That time is in none of the rows." in second
    adoption = re.search(r"Adopted: 1990-04-03 08:(\d\d) \+08:00\n$", second)
    kept = state(project)
    assert (kept["phase"], kept["adoption"]["time"]["minute"]) == ("adopted", int(adoption[1]))
    assert [a["choice"] for a in kept["inference_state"]["answered_probes"]] == ["yes", "no", "no"]
    assert kept["birth"]["reported"]["minute"] == 30
    assert adoption[0] in talk(project)


def test_evidence_and_the_window_can_be_changed_at_any_point(quick):
    changes = ["add 2001-06-03 education", "fix 1 2016 Q2", "drop 2", "drop 2", "decline money"]
    out = talk(quick, *OPENING, EVENTS, "yes", *changes, "events", "help", "widen 5", "quit", "no")
    assert "1  career, 2016 Q2\n  3  family, 2019\n  4  education, 3 June 2001\n" in out
    assert "There is no event with that number." in out
    kept = state(quick)
    assert (kept["declined_domains"], kept["inference_state"]["answered_probes"]) == (
        ["finance"],
        [],
    )
    assert kept["birth"]["window"]["minutes"] == 41
    assert "Range 04:00-07:59" in talk(quick, "block Early Morning")


@pytest.mark.parametrize("first", ["after midnight", "whole night", "00:05", "unknown"])
def test_a_block_is_on_the_date_of_birth_whatever_the_window_was(quick, first):
    said = [OPENING[0], first, *OPENING[2:], "widen 400", "block late night", "block morning"]
    out = talk(quick, *said, words=["--engine", "chart"])
    assert "whole night, which runs on into the next day" in out
    assert "The window is now 1990-04-03 08:00 to 1990-04-03 11:59 +08:00." in out


def test_natural_replies_are_not_misread(quick):
    said = [
        "no",
        "yes, 2012-06-03, 2013-06-03",
        "有，2014年",
        "?",
        "x" * 9_000,
        "I'd rather not say.",
    ]
    out = talk(quick, *OPENING, *said, "Stop.")
    kept = state(quick)
    assert [each["when"]["year"] for each in kept["evidence"]] == [2012, 2013, 2014]
    assert (kept["inference_state"]["answered_probes"], kept["stopped"]) == ([], True)
    assert (len(kept["declined_domains"]), "at most 4,000 characters" in out) == (1, True)


def test_a_card_that_cannot_be_adopted_says_why(quick):
    out = talk(quick, *OPENING, "stop", "1", "continue", words=["--language", "zh"])
    assert "还不能采用：需要 2 个方面的 3 件有日期的事" in out
    assert out.count("你人生中有哪些") == 2


def test_replies_saved_on_windows_give_the_same_case(project):
    project("rectify", "ada", stdin="\ufeff" + "\r\n\r\n".join([*OPENING, EVENTS.upper()]))
    assert [each["domain"] for each in state(project)["evidence"]] == [
        "career",
        "relocation",
        "family",
    ]


def test_leaving_before_the_case_opens_makes_no_store(quick):
    talk(quick, *OPENING[:3])
    assert "nothing was kept" in quick.err
    assert not (quick.folder / ".statekeel").exists()


def test_an_unavailable_engine_exits_75_and_the_next_run_retries(project):
    project.write("mine.py", ENGINE)
    talk(project, *OPENING, EVENTS, words=["--engine", "mine:Broken"], code=75)
    assert "OSError: It is down." in project.err
    out = talk(project, words=["--engine", "mine:Engine"])
    assert r"Red\x1b[31m?" in out
    assert "To go on: statekeel rectify ada --engine mine:Engine" in out
    talk(project, code=2)
    assert "scored by another engine" in project.err


@pytest.mark.parametrize(
    ("engine", "cause"), [("stars", "use chart or module:attribute"), ("os:sep", "not an engine")]
)
def test_a_wrong_engine_is_named(project, engine, cause):
    assert cause in project.refuses("rectify", "ada", "--engine", engine)


@pytest.mark.parametrize("words", [["--help", "--language", "zh"], ["--language=ZH", "-h"]])
def test_the_chinese_help_has_every_option(quick, words):
    chinese, english = quick("rectify", *words), quick("rectify", "--help")
    assert chinese.startswith("用法")
    assert {*re.findall("--[a-z]+", chinese)} == {*re.findall("--[a-z]+", english)}


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([], "请给这次校正取一个名称"),
        (["a", "b"], "只能有一个名称"),
        ([""], "名称必须是"),
        (["ada", "--fast"], "没有 --fast 这个选项"),
        (["ada", "--store"], "选项 --store 缺少值"),
        (["ada", "--store", "ftp:x"], "无法打开存储"),
        (["ada", "--engine", "stars"], "无法加载计算引擎"),
    ],
)
def test_a_chinese_conversation_that_cannot_start_says_why_in_chinese(quick, words, cause):
    assert cause in quick.refuses("rectify", "--language", "zh", *words)


def test_the_question_is_put_again_after_the_help(quick):
    assert talk(quick, *OPENING, "help").count("Which events in your life") == 2


def test_a_missing_extra_says_what_to_install(project):
    project.write("hidden/astronomy.py", "raise ImportError")
    line = project.refuses(
        "rectify", "ada", env={"PYTHONPATH": "hidden", "PYTHONDONTWRITEBYTECODE": "1"}
    )
    assert line.endswith("install statekeel[chart]")


def test_ctrl_c_ends_quietly_and_keeps_the_case(project):
    talk(project, *OPENING)
    process = project.start("rectify", "ada")
    while "Type help" not in process.stdout.readline():
        pass
    process.send_signal(signal.SIGINT)
    assert (process.wait(30), process.stderr.read()) == (130, "")
    assert state(project)["phase"] == "asking"


def at_a_terminal(project, replies, *words):
    """Types each reply at its prompt on a pseudo-terminal, and gives all that was displayed."""
    ours, theirs = pty.openpty()
    process = project.start("rectify", "ada", *words, stdin=theirs, stdout=theirs, stderr=theirs)
    os.close(theirs)
    shown, replies = b"", iter(replies)
    with open(ours, "r+b", buffering=0) as terminal:
        while select.select([terminal], [], [], 60)[0]:
            try:
                shown += (more := terminal.read(4_096))
            except OSError:  # That is how Linux says that the program has left.
                break
            if not more:
                break
            if shown.endswith(b"\n> "):
                terminal.write(f"{next(replies)}\n".encode())
    assert (process.wait(30), list(replies)) == (0, [])
    return shown.decode()


WHOLE = {
    "en": [
        *("I was born on April 3rd, 1990", "about 8:30am", "Houston", "1", "yep"),
        "I started college in 2008, got married in summer 2015 and moved to Denver around 2018",
        *("nope", "oops I meant yes", "can't remember", "banana", "yep", "undo", "no", "help"),
        *("I want to stop", "the likeliest"),
    ],
    "zh": [
        *("1990年4月3日", "早上八点半左右", "武汉", "对"),
        "2008年上的大学，2015年6月结婚，2018年搬到上海",
        *(
            "没有",
            "打错了，应该是有",
            "记不清了",
            "香蕉",
            "有的",
            "撤销",
            "没有",
            "帮助",
            "事件",
            "回答",
        ),
        *("先这样，先看当前范围", "最可能的"),
    ],
}


@pytest.mark.slow
@pytest.mark.parametrize(("language", "offset"), [("en", -300), ("zh", 480)])
def test_a_whole_conversation_in_a_real_terminal(project, language, offset):
    shown = at_a_terminal(project, WHOLE[language], "--language", language)
    kept = state(project)
    assert [(each["domain"], each["when"]["year"]) for each in kept["evidence"]] == [
        *(("education", 2008), ("relationship", 2015), ("relocation", 2018))
    ]
    answers = kept["inference_state"]["answered_probes"]
    assert [each["choice"] for each in answers] == ["yes", "unsure", "no"]
    assert (kept["phase"], kept["adoption"]["utc_offset_minutes"]) == ("adopted", offset)
    (marked, *_) = re.findall(r"08:(\d\d)  08:.*←", shown)
    assert int(marked) == kept["adoption"]["time"]["minute"]
    if language == "zh":
        assert re.findall("[A-Za-z].*", re.sub("statekeel: 已创建存储：.*", "", shown)) == []
