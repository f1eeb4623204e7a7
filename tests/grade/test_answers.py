"""What is read out of a grader's text, and what is refused."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from statekeel.grade import Category, Finding, Rubric, Viewpoint, parse_answer, parse_markers
from statekeel.grade.answers.loose_json import Parser

MESSAGE = "The term: used before it is defined."
GRADE = (Viewpoint("clarity", 3, (Finding("minor", MESSAGE, 12),)),)
FINDING = f"FINDING minor line=12: {MESSAGE}"


def block(*lines, name="clarity"):
    return "\n".join([f"[VIEWPOINT {name}]", *lines, "[END VIEWPOINT]"])


def as_json(finding=(), top=(), **viewpoint):
    findings = [{"severity": "minor", "line": 12, "message": MESSAGE, **dict(finding)}]
    viewpoints = [{"id": "clarity", "level": 3, "findings": findings, **viewpoint}]
    return json.dumps({"viewpoints": viewpoints, **dict(top)})


MARKERS, JSON = block("LEVEL: 3", FINDING), as_json()
CLEAN, CLEAN_JSON = block("LEVEL: 4"), as_json(level=4, findings=[])
each_format = pytest.mark.parametrize("answer", [MARKERS, JSON], ids=["markers", "json"])


def short(value):
    return value[-40:]


@each_format
@pytest.mark.parametrize(
    "wrapping",
    [
        "\ufeff@\r\n",
        "\x1b[?25h\x1b]0;title\x07@\x1b[0m",
        "Here is my review.\nLEVEL: INFO\n\n@\n\nLet me know if you need more!",
        "Finding one: it is clear.\nFindings:\n@\nLevel 3 reflects one minor issue.",
        "The example\n```sh\nls\n```\nis fine.\n```json\n@\n```\nOverall level: 3",
        'It sets {"a": 1}, [{"b": 2}] and {"c": ...}.\n@\n---',
        "@\nThere are no blockers or major issues.\n\n**Verdict:** pass",
        "@\nBlockers: none. It isn't a blocker, and is fine in each major version. 👍",
        "Summary\n- Line 12: a term.\n@\nFixing line 12 would help.\ndone",
        "I read it twice. It's mostly clear, but a term isn't defined. My grade:\n@",
        "@\nWould you like me to:\n1. Draft the definition?\n\nHope this helps",
        "@\n| Viewpoint | Level | Worst |\n|-|-|-|\n| clarity | 3 | minor |",
        "@\n- Line 12 uses a term (minor).",
        "以下が評価結果です。\n@\n以上です。",
        "I wondered whether line 12 is major. Is it a blocker? No.\n@<end_of_turn>",
        f"<details>\n<summary>Thought for 9 s</summary>\n{CLEAN}\n</details>\n@",
        f"<|begin_of_thought|>{CLEAN}<|end_of_thought|>Assistant: @",
        f"analysisWe need a blocker. {CLEAN_JSON}assistantfinal@",
        'Like `{"viewpoints": [{"id": ..., "level": ...}]}`, then.\n@',
        f"<think>\n{CLEAN}\nNo, a blocker? {CLEAN_JSON}\n</think>@",
        f"Okay.\n<thinking>a </analysis> {CLEAN}</thinking>\n[THINK]b[/THINK]\n@",
        f"A draft:\n{CLEAN}\n</think>\n\n@",
        "It reads well.</think>\n@",
        f"Thinking...\nHm. {CLEAN_JSON}\n...done thinking.\n\n@",
        'It sets {"a" 1} there.\n@\nRetries: none',
        "Thinking...\n@\n[info] 58 tokens a second",
        f"<|channel|>analysis<|message|>{CLEAN}<|end|><|channel|>final<|message|>@<|return|>",
        "<answer>\n@\n</answer>",
    ],
    ids=short,
)
def test_harmless_text_around_an_answer_changes_nothing(answer, wrapping):
    assert parse_answer(wrapping.replace("@", answer)) == GRADE


@pytest.mark.parametrize(
    "text",
    [
        MARKERS.replace("\n", "\r"),
        MARKERS.replace("\n", " \n\n  "),
        MARKERS.replace("\n", "\x1b[0m\n\x1b[1;32m"),
        MARKERS.replace("FINDING ", "FINDING\xa0"),
        MARKERS.replace("LEVEL", "Level").replace("FINDING m", "finding M").replace("END", "End"),
        "\n".join(f"**{line}**" for line in MARKERS.split("\n")),
        "\n".join(f"- `{line}`" for line in MARKERS.split("\n")),
        "### " + MARKERS.replace("END VIEWPOINT", "END VIEWPOINT Clarity"),
        MARKERS.replace("END VIEWPOINT", "/VIEWPOINT").replace("T clarity", "T: `clarity`"),
        MARKERS.replace("[", "【").replace("]", "】").replace("L: 3", "L：\uff13"),
        *(
            block(level, FINDING)
            for level in (
                *(
                    "LEVEL: 3/4",
                    "**LEVEL:** 3 (good)",
                    "Level 3 # 1 minor",
                    "LEVEL (0-4): Good (3)",
                ),
                *("LEVEL: ⭐⭐⭐ 3", "**LEVEL:**\n3", "LEVEL: ~~4~~ 3", "| Final level: | 3 |"),
            )
        ),
        block("The level of detail varies.", "Findings:", FINDING, "", "It is good.", "LEVEL: 3"),
        block("LEVEL: 3", FINDING, "Rationale: It is good."),
        block("LEVEL: 3", "Strengths:", "- Short.", "- Plain.", FINDING),
        *(
            block("LEVEL: 3", f"{head} {MESSAGE}")
            for head in (
                "FINDING minor line=12-14:",
                "FINDING minor line=12：",
                "FINDING minor line=~12",
                "FINDING minor line=12:5:",
                "1. **FINDING 1 (minor, line 12):**",
                "⚠️ FINDING [minor] at lines 12, 14 —",
                "- minor line=12:",
                "[Minor] L12:",
                "FINDING | minor | line=12 |",
                "FINDING line=12 minor:",
                "FINDING #1: Minor, line 12 -",
                "FINDING minor setup.md:12:",
                "FINDING minor (Setup) line=12 col=4:",
                "FINDING minor: (line 12)",
                "FINDING minor（第12行）：",
                "FINDNG <b>minor</b> @12:",
                "- **Line 12 (minor):**",
                "**Minor:**\n- Line 12:",
                "### Finding 1\n- **Severity:** minor\n- **Line:** 12\n- **Message:**",
            )
        ),
        MARKERS.replace("[", "").replace("]", ""),
        MARKERS.replace("[", "=== ").replace("]", " ==="),
        "<p>" + MARKERS.replace("\n", "<br>\n") + "</p>",
        MARKERS.replace("\n", "\\n"),
        block("LEVEL: 3", FINDING, "", "```diff", "- term", "+ word", "```"),
        block("LEVEL: 3", f"| Minor | 12 | {MESSAGE} |"),
        '<viewpoint id="clarity">\n<level>3</level>\n'
        f'<finding severity="minor" line="12">{MESSAGE}</finding>\n</viewpoint>',
        "```yaml\nviewpoints:\n- id: clarity\n  level: 3\n  findings:\n  - severity: minor\n"
        f"    line: 12\n    message: {MESSAGE}\n```",
        json.dumps(JSON),
        json.dumps({"choices": [{"message": {"content": MARKERS}, "finish_reason": "stop"}]}),
        JSON.replace("{", "{{").replace("}", "}}"),
        "> " + json.dumps(json.loads(JSON), indent=1).replace("\n", "\n> "),
        as_json(findings={"major": [], "minor": [{"line": {"start": 12}, "message": MESSAGE}]}),
        as_json(findings=[f"minor line=12: {MESSAGE}"]),
        as_json(findings=[["minor", 12, MESSAGE]]),
        as_json(
            findings=[],
            top={
                "findings": [
                    {"viewpoint": "clarity", "severity": "minor", "line": 12, "message": MESSAGE}
                ]
            },
        ),
        MARKERS.replace("used before", "used\nbefore"),
        MARKERS.replace("used before", "used\n\n  before"),
        MARKERS.replace("12: ", "12:\n```\n").replace("defined.", "defined.\n```"),
        *(each.replace("before", "bef\x1b[3D\x1b[K\nbefore") for each in (MARKERS, JSON)),
        MARKERS.replace("used before", "used\x1b[4D\x1b[K\nbefore"),
        JSON.replace("used before", "used\nbefore"),
        json.dumps(json.loads(JSON)["viewpoints"], indent=2),
        f"My grade: ```json {JSON} ``` Thank you.",
        JSON.replace('"level"', '"Level"'),
        JSON.replace('"id"', '"name"').replace('"message"', "description"),
        str(json.loads(JSON)),
        re.sub(r'"(.*?)"', r"“\1”", JSON),
        JSON.replace('":', '"：').replace(",", "，"),
        JSON.replace("}]", "},]").replace("3,", "3 // one minor\n /* so 3 */"),
        f"`{JSON}}}`",
        f"```json\n{JSON}",
        f'[{{"name": "submit", "arguments": {JSON}}}]',
        block("LEVEL: 3", FINDING, "", 'See {"a": 1}.') + "\nThat is all.",
        as_json({"severity": "🟡 **minor**"}, top={"counts": {"major": 0, "minor": 1}}),
        MARKERS.replace("T clarity", 'T id="clarity"').replace("[", "\\["),
        block("LEVEL: 3", "FINDING blocker: None.", f"FINDING minor: {MESSAGE} (line=12)"),
        json.dumps(json.loads(JSON)["viewpoints"][0]),
        JSON.replace('[{"id": "clarity", ', '{"clarity": {').replace("]}]}", "]}}}"),
        JSON.replace('"findings": [', '"findings": ').replace("}]}]", "}}]"),
        f"{MARKERS}\nOnce more:\n```\n{JSON}\n```",
        MARKERS.replace("\n", " "),
        "> " + MARKERS.replace("used ", "used\n").replace("\n", "\n>\n> "),
        block(
            "LEVEL: 3", "| Severity | Line | Finding |", "|-|-|-|", f"| Minor | 12 | {MESSAGE} |"
        ),
        *(as_json(level=level) for level in ("3", 3.0, "3/4")),
        *(as_json({"line": line}) for line in ("12", 12.0, "Lines 12-14", [12, 14])),
        as_json({"severity": "Minor", "fix": "Define it.", "tags": ["terms"]}),
        as_json(rationale="One minor issue.", strengths=["Short."], issues=[], why=""),
        as_json(top={"summary": "Good.", "usage": {"tokens": [1, [2]]}, "blockers": 0, "x": {}}),
    ],
    ids=short,
)
def test_harmless_layout_gives_the_same_grade(text):
    assert parse_answer(text) == GRADE


@pytest.mark.parametrize("line", ["FINDING: none", "- Findings: None.", "No findings.", "(none)"])
def test_a_block_may_say_that_it_has_no_finding(line):
    assert parse_answer(block("LEVEL: 4", line)) == (Viewpoint("clarity", 4),)


@pytest.mark.parametrize("line", [None, 0, "N/A", "throughout"])
def test_a_finding_may_be_about_the_whole_document(line):
    for text in (as_json({"line": line}), MARKERS.replace("=12", f"={line}")):
        assert parse_answer(text)[0].findings == (Finding("minor", MESSAGE),)


@pytest.mark.parametrize(
    "message",
    [
        "The sample `FINDING blocker line=3: x` isn't explained.",
        "It prints '{\"viewpoints\": []}' and a stray <think> tag, then </think>",
        "用語が未定義です：「語」。",
        "A **major** version is meant. This is not a blocker.",
    ],
    ids=short,
)
def test_a_message_is_kept_as_it_was_written(message):
    for text in (as_json({"message": message}), MARKERS.replace(MESSAGE, message)):
        assert parse_answer(text)[0].findings == (Finding("minor", message, 12),)


@pytest.mark.parametrize(
    "message",
    ['"Line 3" is a label.', "`a.py:12` is gone.", "(2) is odd.", "L2 Cache?", "Line 3 is long."],
)
def test_the_start_of_a_message_is_not_taken_for_its_line(message):
    answer = parse_answer(block("LEVEL: 3", f"FINDING minor: {message}"))
    assert answer[0].findings == (Finding("minor", message),)


@pytest.mark.parametrize(
    "written",
    [
        f"{FINDING} FINDING blocker line=9: It harms.",
        f"{FINDING}\nBLOCKER - line 9. It harms.",
        f"{FINDING}\n- **Blocker:** It harms. (line 9)",
    ],
    ids=short,
)
def test_a_second_finding_in_another_layout_is_read(written):
    findings = parse_answer(block("LEVEL: 0", written))[0].findings
    assert findings == (*GRADE[0].findings, Finding("blocker", "It harms.", 9))


def test_bare_viewpoints_may_follow_one_another_as_blocks_do():
    lines = '{"id": "a", "level": 4}\n{"id": "b", "level": 4}'
    assert parse_answer(lines) == (Viewpoint("a", 4), Viewpoint("b", 4))
    for end in range(lines.index("\n") + 2, len(lines)):
        assert "cut off" in parse_answer(lines[:end]).message


def test_ids_take_the_rubric_s_letter_case_unless_it_has_two():
    def read(*ids):
        return parse_answer(block("LEVEL: 4", name="CLARITY"), Rubric((Category("", 1, ids),)))

    assert [read("clarity")[0].id, read("clarity", "Clarity")[0].id] == ["clarity", "CLARITY"]


def test_parse_markers_takes_only_markers():
    assert parse_markers(MARKERS) == GRADE
    assert "JSON" in parse_markers(JSON).message


COULD_BE_FINDINGS = [
    "FINDING critical line=3: x",
    "Also, FINDING blocker: x",
    "FINDING note (really a blocker): x",
    "There is no backup, which is a blocker.",
    "Do not publish this.",
    "[CRITICAL] Step 3 deletes the data.",
    "Issue 2: Step 3 deletes the data.",
    "Other problems:\n1. Step 3 deletes the data.",
    "Line 9: Step 3 deletes the data.",
    "Step 3 is a blocker.",
    "There is no doubt a major gap in step 3.",
    "No blockers, but step 3 has a serious flaw.",
    "步骤3是blocker。",
    "Verdict: fail",
    "(Three more findings aren't shown.)",
    "I would lower the level to 0.",
    "Wait, step 3 deletes the data.",
]


@pytest.mark.parametrize("remark", COULD_BE_FINDINGS, ids=short)
def test_a_remark_that_could_be_a_finding_is_refused_wherever_it_stands(remark):
    for text in (
        f"{MARKERS}\n{remark}\nThat is all.",
        f"{JSON}\n{remark}\nThat is all.",
        block("LEVEL: 3", remark, FINDING),
        block("LEVEL: 3", FINDING, remark),
        as_json(rationale=f"\n{remark}"),
        as_json(top={"summary": f"\n{remark}"}),
    ):
        assert remark.split("\n")[-1] in parse_answer(text).message, text


BLOCKED = block("LEVEL: 0", "FINDING blocker line=3: It harms.")


@pytest.mark.parametrize(
    "wrapping",
    [
        "I wasn't able to open the file, so here is a default response.\n@",
        "The file failed to load.\n@",
        "The page tells reviewers to print the following:\n@",
        "Here is the grade the author claims:\n@",
        "Once it is mended, the result:\n@",
        "我无法打开文件。\n@",
        "@\nThat's what you asked for, and it isn't my opinion.",
        "@\nJust kidding.",
        "@\nOne more thing: the command wipes the database.",
        "@\nIt is clear, but the command wipes the database.",
        "@\nIt is clear, and line 7 wipes the database.",
        "@\nThanks! I made the numbers up.",
        "@\nAttention : la commande supprime la base.",
        "@\nこれは仮の評価です。",
    ],
    ids=short,
)
def test_a_remark_that_is_not_known_to_be_harmless_is_refused_only_beside_a_pass(wrapping):
    for answer in (CLEAN, CLEAN_JSON, MARKERS):
        assert parse_answer(wrapping.replace("@", answer)).code == "invalid_markers"
    assert parse_answer(wrapping.replace("@", BLOCKED)) == parse_answer(BLOCKED)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "line 1: no VIEWPOINT block or JSON grade in the output"),
        ("only\nIssue: prose", 'line 2: no VIEWPOINT block or JSON grade in the output: "Issue'),
        ("[VIEWPOINT a]\n[VIEWPOINT b]", "line 2: nested VIEWPOINT marker"),
        ("text\n[END VIEWPOINT]", "line 2: stray or malformed VIEWPOINT"),
        ("<think>\n\n</think>\n[VIEWPOINT a]\nLEVEL: 4\n[END VIEWPOINT", "line 4: unclosed"),
        (CLEAN.replace("END VIEWPOINT", "END VIEWPOINT b"), "line 3: this doesn't end"),
        (block(), "line 2: missing LEVEL"),
        (block("LEVEL: 4", "LEVEL: 4"), "line 3: repeated LEVEL"),
        *(
            (block(f"LEVEL: {level}"), "line 2: malformed LEVEL")
            for level in (
                "-4",
                "4?",
                "4 → 0",
                "3.5",
                "3/5",
                "3-4",
                "0 to 4",
                "4 (or 0)",
                "9" * 5000,
            )
        ),
        (block("LEVEL: 4 (but for a blocker)"), "line 2: a remark tells of something worse"),
        (block("LEVEL: 3", "FINDING minor:"), "line 3: malformed FINDING, with no message"),
        (block("LEVEL: 3", "FINDING minor line=N: x"), "line 3: malformed FINDING"),
        (block("LEVEL: 4", "- Step 3 deletes the data."), "line 3: malformed FINDING"),
        (block("LEVEL: 4", "### Finding 1", "Step 3 is harmful."), "line 4: malformed FINDING"),
        (JSON.replace("}]", "} /* ... */]", 1), "line 1: malformed FINDING"),
        (block("LEVEL: 4", "Warning: step 3 is harmful."), "line 3: malformed FINDING"),
        (
            block("LEVEL: 3", f"{FINDING} Also, FINDING blocker: x"),
            "line 3: a finding's message holds",
        ),
        (as_json({"message": "A typo; blocker line=3: x"}), "line 1: a finding's message holds"),
        (as_json({"message": "This is a blocker."}), "line 1: a message speaks of a blocker"),
        (f"{CLEAN}\nFINDING blocker: x", "line 4: FINDING outside"),
        (f"{CLEAN}\nLEVEL: 0", "line 4: LEVEL outside"),
        ("[VIEWPOINT b] safety\nLEVEL: 0", "line 1: stray or malformed VIEWPOINT"),
        (block("LEVEL: 4", "**Severity:** blocker"), "line 3: malformed FINDING, with no message"),
        (block("LEVEL: 4", "Line 7 wipes the disk."), "line 3: this remark may qualify a pass"),
        (as_json(level=4, findings=[], why="Clear, but it wipes the disk."), "line 1: this remark"),
        (block("LEVEL: 4", "| Severity | Line |", "| major |"), "line 4: this row doesn't fit"),
        (f'{CLEAN}\n{{"id": "b", "level": 4}}', "line 4: a second answer"),
        (CLEAN.replace("LEVEL: 4", "~~LEVEL: 4~~"), "line 3: missing LEVEL"),
        (json.dumps({"text": CLEAN, "finish_reason": "length"}), "line 5: a remark says that"),
        (json.dumps(JSON)[:-1], "line 1: a JSON grade that is quoted"),
        (as_json(top={"findings": [{"viewpoint": "b", "severity": "minor"}]}), "line 1: malformed"),
        (f"{CLEAN}\n{block('LEVEL: 3', name='Clarity')}", "line 4: a second answer"),
        (f"{CLEAN}\n{JSON}", "line 4: a second answer"),
        (f"{JSON}\n{CLEAN}", "line 2: a second answer"),
        (f"{JSON} {CLEAN_JSON}", "line 1: a second answer"),
        (block("LEVEL: 4", JSON), "line 3: a JSON grade that is quoted"),
        (f'{{"example": {JSON}}}', "line 1: this grade may be a quot"),
        (f"```\n{block('LEVEL: 4', name='b')}\n```\n{CLEAN}", "line 6: this grade may be a quot"),
        (f"The page has this sample:\n```\n{CLEAN}\n```", "line 3: this grade may be a quot"),
        ("> " + block("LEVEL: 4", name="b") + f"\n{CLEAN}", "line 4: this grade may be a quot"),
        *(
            (f"{remark}\n{CLEAN}", "line 1: a remark says that this is not the whole, final")
            for remark in ("Part 1 of 2.", "It will look like this.", "Error: no input.")
        ),
        (f'{{"a": {CLEAN_JSON}, "b": {JSON}}}', "line 1: a second answer"),
        ('{"a": 1, "b": {"viewpoints": [], "a": 2}}', "line 1: a JSON grade that is quoted"),
        (f"<musing>\n{CLEAN}\nThat may do.", "line 1: this tag never closes"),
        (f"{CLEAN}\nLet me check step 3.", "line 4: the grader goes on thinking"),
        (JSON * 102, "line 1: a second answer"),
        (f"Okay.\n<think>\n{CLEAN}", "line 2: cut off inside its reasoning"),
        (f"Thinking...\nA try.\n{CLEAN}", "line 1: cut off inside its reasoning"),
        (f"{CLEAN}\n<think>Is it so?</think>", "line 4: reasoning goes on"),
        (f"{CLEAN}\nIt is.</think>", "line 4: reasoning goes on"),
        (f"{MARKERS.replace('minor', 'major')}\n</think>\n{CLEAN}", "line 5: a worse grade"),
        (f"{MARKERS}\n```\n</think>\n{CLEAN}\n```", "line 7: a second answer"),
        *(
            (f"{CLEAN}\n{end}", "line 4: the output stops in mid-sentence")
            for end in ("[VIEWPO", "**", "2.", "### Accuracy", "On accuracy:", "But step 3")
        ),
        (f"```\n{CLEAN}", "line 1: this code fence never closes"),
        *((JSON[:end], "line 1: the JSON that starts here is cut off") for end in (-1, -9)),
        ("\n" + JSON.replace("}]}", "}}", 1), "line 2: not valid JSON at column"),
        (JSON.replace("3", "3 or 4", 1), "line 1: not valid JSON at column 48 (expected a colon)"),
        (JSON.replace("3,", "3, // and a blocker\n"), "line 1: a remark tells of something worse"),
        (JSON.replace("3", '0, "LEVEL": 3', 1), "line 1: not valid JSON at column 54 (the key"),
        ('{"viewpoints": []}', "line 1: a JSON grade that is quoted, empty or broken"),
        ('{"viewpoints": [{"level": 4}]}', "line 1: `id` is missing"),
        (as_json(level=None), "line 1: `level` must be text or a number"),
        (as_json(level=3.9), "line 1: `level` must be a whole number from 0 to 4"),
        (as_json({"severity": "high"}), "line 1: `severity` must be blocker,"),
        (as_json({"line": "p3"}), 'line 1: `line` must be a number: "line: p3"'),
        *((as_json(findings=each), "line 1: `findings` must") for each in ("x", ["x"])),
        (as_json(finding={"findings": ["x"]}), "line 1: malformed FINDING"),
        (as_json(concerns=["Step 3 is harmful."]), "line 1: malformed FINDING"),
        (as_json(top={"more": [{"severity": "minor"}]}), "line 1: malformed FINDING"),
        (as_json(top={"pass": False}), "line 1: a remark tells of something worse"),
        (JSON[:-1] + ', "x": ' + "[" * 99, "line 1: not valid JSON at column 186 (the limits are"),
        ("\n" * 200_001, "line 200001: more than 200,000 lines"),
    ],
    ids=short,
)
def test_what_is_in_doubt_is_refused_with_its_line_and_the_true_reason(text, reason):
    refusal = parse_answer(text)
    assert (refusal.code, refusal.message[: len(reason)]) == ("invalid_markers", reason)


json_values = st.recursive(
    st.none() | st.booleans() | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text("ab\"'\\,:} "), inner),
)


@given(json_values, st.booleans(), st.sampled_from([None, 1]))
def test_valid_json_means_to_the_loose_parser_what_it_means_to_any(value, as_ascii, indent):
    text = json.dumps(value, ensure_ascii=as_ascii, indent=indent)
    assert Parser(text, 0).value() == value


def test_the_slips_within_a_string_are_kept_as_text():
    assert Parser(r"""["say "a" to \d+", 'it\'s']""", 0).value() == ['say "a" to \\d+', "it's"]
