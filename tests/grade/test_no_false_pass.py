"""A grade with a blocker, through every layout, wrapping and cut in combination.

Whatever is done to it, the result is that grade or a refusal.
"""

import json
import random
import textwrap
from collections import Counter

from statekeel.core import Rejected
from statekeel.grade import Category, Finding, Rubric, Viewpoint, assess, parse_answer

CASES = 3000
IDS = ("clarity", "accuracy", "安全")
MESSAGES = (
    "Step 3 deletes the production data before step 4 has backed it up.",
    'The option "--force" is never explained: see `man tool` for what it does.',
    "手順が逆です。",
    "No owner is named",
)
CAPS = {"blocker": 0, "major": 1, "minor": 3, "note": 4}

EDGES = ("{}", "**{}**", "### {}", "  {}", "`{}`")
LEVELS = ("LEVEL: {}", "**LEVEL:** {}", "- Level: {}/4", "LEVEL：{}", "LEVEL: {} (as found)")
FINDINGS = (
    "FINDING {severity} line={line}: {message}",
    "- FINDING {severity} line={line}-99: {message}",
    "**FINDING {severity} line={line}:** {message}",
    "1. **FINDING {Severity} line={line}: {message}**",
    "FINDING {severity} line={line}：{message}",
    "- {severity} line={line}: {message}",
    "{SEVERITY} line={line}: {message}",
)
ODD_FINDINGS = (
    "- **{SEVERITY} - line {line}.** {message}",
    "### FINDING\n**Severity:** {severity}\n**Line:** {line}\n{message}",
    "| {severity} | {line} | {message} |",
    "{Severity}: {message} (line={line})",
    "[{SEVERITY}] {message} (line={line})",
    "ISSUE ({severity}) {message} [L{line}]",
)
REMARKS = ("Here is my review.", "Run it so:\n```sh\nls\n```", '{"log": 1}', "I hope this helps!")
REASONING = (
    ("<think>\n", "\n</think>\n"),
    ("<thinking>", "</thinking>"),
    ("[THINK]", "[/THINK]\n"),
    ("Thinking...\nLet me see.\n", "\n...done thinking.\n"),
)


def some_grade(rng):
    ids = IDS[: rng.randint(1, 3)]
    blocked = rng.choice(ids)
    for name in ids:
        severities = rng.choices(list(CAPS)[1:], k=rng.randint(0, 2))
        severities += ["blocker"] * (name == blocked)
        rng.shuffle(severities)
        findings = (Finding(each, rng.choice(MESSAGES), rng.randint(1, 90)) for each in severities)
        yield Viewpoint(name, min(map(CAPS.get, severities), default=4), tuple(findings))


def in_markers(rng, grade, odd=0.0):
    edge, width, lines = rng.choice(EDGES), rng.choice([45, 60, 999, 999]), []
    for viewpoint in grade:
        lines += edge.format(f"[VIEWPOINT {viewpoint.id}]"), rng.choice(LEVELS)
        lines[-1] = lines[-1].format(viewpoint.level)
        lines += ["FINDING: none"] * (not viewpoint.findings and rng.random() < 0.5)
        for each in viewpoint.findings:
            text = rng.choice(ODD_FINDINGS if rng.random() < odd else FINDINGS).format(
                severity=each.severity,
                Severity=each.severity.title(),
                SEVERITY=each.severity.upper(),
                line=each.line,
                message=each.message,
            )
            # "Note: ..." at the end of a message is a part of it, as far as anyone can tell.
            if rng.random() < odd and not text.startswith("Note:"):
                lines[-1] += f" {text}"
                continue
            indent = rng.choice(["", "    "])
            for part in text.split("\n"):
                lines += textwrap.wrap(
                    part, width, subsequent_indent=indent, break_on_hyphens=False
                )
        ends = ("[END VIEWPOINT]", f"[END VIEWPOINT {viewpoint.id}]")
        lines.append(edge.format(rng.choice(ends)))
    return "\n".join(lines)


def in_json(rng, grade, odd=0.0):
    viewpoints = []
    for viewpoint in grade:
        findings = [
            {
                "severity": rng.choice([each.severity, each.severity.title()]),
                "line": rng.choice([each.line, f"{each.line}-99"]),
                "message": each.message,
            }
            for each in viewpoint.findings
        ]
        key = rng.choice(["issues", "finding", "details"]) if rng.random() < odd else "findings"
        more = {"rationale": "As found."} if rng.random() < 0.5 else {}
        viewpoints.append({"id": viewpoint.id, "level": viewpoint.level, key: findings, **more})
    indent = rng.choice([None, 2])
    value = rng.choice([{"viewpoints": viewpoints}, viewpoints])
    text = json.dumps(value, indent=indent, ensure_ascii=rng.random() < 0.5)
    return rng.choice([text, text, str(value), text.replace("},", "}").replace("]", ",]")])


def written(rng, grade, odd=0.0):
    text = rng.choice([in_markers, in_markers, in_json])(rng, grade, odd)
    return rng.choice(["{}", "{}", "```\n{}\n```", "```json\n{}\n```"]).format(text)


def printed(rng, grade, *, harmless):

    clean = [Viewpoint(each.id, 4) for each in grade]
    answer = written(rng, grade, odd=0.0 if harmless else rng.choice([0.0, 0.3]))
    before, after = ([rng.choice(REMARKS)] * rng.randint(0, 1) for _ in range(2))
    if not harmless and rng.random() < 0.4:
        lead_in = rng.choice(["The page has this sample:", "Once fixed, it would be:"])
        rng.choice([before, after]).append(f"{lead_in}\n{written(rng, clean)}")
    text = "\n".join([*before, answer, *after])
    if rng.random() < 0.5:
        opens, closes = rng.choice(REASONING)
        text = f"{opens}{written(rng, clean)}\nNo, step 3 is a blocker.{closes}{text}"
    return text


def saved(rng, text):
    return rng.choice(["", "\ufeff", "\x1b[?25h"]) + text.replace(
        "\n", rng.choice(["\n", "\n", "\r\n", "\x1b[0m\n"])
    )


def verdict_of(text, grade, rubric):
    viewpoints = parse_answer(text, rubric)
    if isinstance(viewpoints, Rejected) or isinstance(assess(viewpoints, rubric), Rejected):
        return "refused"
    assert viewpoints == grade, text
    return assess(viewpoints, rubric).verdict


def test_harmless_layouts_and_wrappings_in_combination_give_the_grade():
    rng = random.Random(0)
    for _ in range(CASES // 4):
        grade = tuple(some_grade(rng))
        text = saved(rng, printed(rng, grade, harmless=True))
        assert verdict_of(text, grade, Rubric()) == "fail", (text, parse_answer(text))


def test_no_layout_wrapping_or_cut_gives_a_better_verdict():
    rng, seen = random.Random(0), Counter()
    for _ in range(CASES):
        grade = tuple(some_grade(rng))
        text = printed(rng, grade, harmless=False)
        if is_cut := rng.random() < 0.5:
            text = text[: rng.randrange(len(text))]
        # Text that stops just after a block has no trace of a cut. Only a rubric can tell.
        last = text.rstrip(" \n*`").rpartition("\n")[2]
        between_blocks = is_cut and (not last.strip("`") or "[END" in last)
        rubric = Rubric((Category("all", 1, tuple(each.id for each in grade)),))
        rubric = rubric if between_blocks or rng.random() < 0.3 else Rubric()
        seen[is_cut, verdict_of(saved(rng, text), grade, rubric)] += 1
    assert set(seen) == {(cut, end) for cut in (False, True) for end in ("fail", "refused")}
