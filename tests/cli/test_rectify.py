import re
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
    assert "That minute is on no card." in second
    adoption = re.search(r"Adopted: 1990-04-03 08:(\d\d) \+08:00\n$", second)
    kept = state(project)
    assert (kept["phase"], kept["adoption"]["time"]["minute"]) == ("adopted", int(adoption[1]))
    assert [a["choice"] for a in kept["inference_state"]["answered_probes"]] == ["yes", "no", "no"]
    assert kept["birth"]["reported"]["minute"] == 30
    assert adoption[0] in talk(project)


def test_what_is_ambiguous_is_asked_again(project):
    said = [
        "03/04/1990",
        "1990",
        "2990-01-01",
        OPENING[0],
        "late night",
        "?",
        "after midnight",
        "CST",
        "+8",
    ]
    out = talk(project, *said, "78, 15", *OPENING[3:], "2015", "career 1985", "career 2999", "job")
    for cause in (
        *(
            "3 April or 4 March",
            "Give the day",
            "2990-01-01 is in the future",
            "Say before midnight",
        ),
        *(
            "Write a zone",
            "within 66° of the equator",
            "1990-04-03 00:00 to 1990-04-03 03:59 +08:00 (UTC), 31.23°N 121.47°E",
        ),
        *("Name a domain", "1985 is before the birth", "2999 is in the future", "When was that?"),
    ):
        assert cause in out


def test_evidence_and_the_window_can_be_changed_at_any_point(project):
    changes = ["add 2001-06-03 education", "fix 1 2016 Q2", "drop 2", "drop 2", "decline money"]
    out = talk(
        project, *OPENING, EVENTS, "yes", *changes, "events", "help", "widen 5", "quit", "no"
    )
    assert "1  career 2016 Q2\n  3  family 2019\n  4  education 2001-06-03\n" in out
    assert "There is no event with that number." in out
    kept = state(project)
    assert (kept["declined_domains"], kept["inference_state"]["answered_probes"]) == (
        ["finance"],
        [],
    )
    assert kept["birth"]["window"]["minutes"] == 41
    assert "Range 04:00-07:59" in talk(project, "block Early Morning")


@pytest.mark.parametrize("first", ["after midnight", "whole night", "00:05", "unknown"])
def test_a_block_is_on_the_date_of_birth_whatever_the_window_was(project, first):
    said = [OPENING[0], first, *OPENING[2:], "widen 400", "block late night", "block morning"]
    out = talk(project, *said, words=["--engine", "chart"])
    assert "whole night (整夜), which runs on into 1990-04-04" in out
    assert "The window is now 1990-04-03 08:00 to 1990-04-03 11:59 +08:00." in out


def test_the_opening_is_read_back_and_can_be_refused(project):
    wrong = ["1 April 1990", "unknown", "New York", "San Juan", "18.4, -66.1", "no"]
    out = talk(project, *wrong, *OPENING)
    assert "could mean -05:00 or -04:00" in out  # The clocks changed on that day.
    assert "(America/Argentina/San_Juan), 18.4°N 66.1°W" in out
    assert state(project)["birth"]["window"]["utc_offset_minutes"] == 480


def test_natural_replies_are_not_misread(project):
    said = [
        "no",
        "yes, 2012-06-03, 2013-06-03",
        "有，2014年",
        "?",
        "x" * 9_000,
        "I'd rather not say.",
    ]
    out = talk(project, *OPENING, *said, "Stop.")
    kept = state(project)
    assert [each["when"]["year"] for each in kept["evidence"]] == [2012, 2013, 2014]
    assert (kept["inference_state"]["answered_probes"], kept["stopped"]) == ([], True)
    assert (len(kept["declined_domains"]), "at most 4,000 characters" in out) == (1, True)


def test_a_whole_case_in_chinese(project):
    said = [
        "1990年4月3日",
        "早上8点半",
        "北京时间",
        "31.23，121.47",
        "对",
        "2015年换工作；搬家2018年、家庭2019年",
    ]
    out = talk(project, *said, "没", "停止", "1", words=["--language", "zh"])
    assert ("你的出生日期" in out, state(project)["phase"]) == (True, "adopted")


def test_a_card_that_cannot_be_adopted_says_why(project):
    out = talk(project, *OPENING, "stop", "1", "continue", words=["--language", "zh"])
    assert "can't be adopted yet: this needs 3 dated events in 2 domains" in out
    assert out.count("你人生中有哪些") == 2


def test_replies_saved_on_windows_give_the_same_case(project):
    project("rectify", "ada", stdin="\ufeff" + "\r\n\r\n".join([*OPENING, EVENTS.upper()]))
    assert [each["domain"] for each in state(project)["evidence"]] == [
        "career",
        "relocation",
        "family",
    ]


def test_leaving_before_the_case_opens_makes_no_store(project):
    talk(project, *OPENING[:3])
    assert "nothing was kept" in project.err
    assert not (project.folder / ".statekeel").exists()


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
