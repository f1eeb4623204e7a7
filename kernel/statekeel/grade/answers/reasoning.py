"""Setting aside the reasoning that comes before an answer."""

import re
from typing import Final

from statekeel.grade.answers.output import Unreadable, blank, line_at

_TOPIC: Final = re.compile("think|thought|reason|analysis|reflection|scratch|monologue", re.I)
_NAME: Final = rf"[\w:]{{0,20}}?(?:{_TOPIC.pattern})\w{{0,20}}+"
OPENING_TAG: Final = re.compile(
    rf"(?<![`'\"])(?:[<◁]\|?(?!end){_NAME}(?: [^<>\n]{{0,80}})?\|?[>▷]|\[THINK(?:ING)?\])", re.I
)
CLOSING_TAG: Final = re.compile(rf"(?<!`)(?:[<◁\[]\|?/|<\|end){_NAME}\|?[>▷\]]", re.I)

# Other ways to open reasoning, each with what closes it.
_PAIRS: Final = (
    (r"<\|channel\|>analysis", r"<\|channel\|>final(?: ?<\|constrain\|>\w++)?<\|message\|>"),
    (r"\Aanalysis(?=(?-i:[A-Z]))", "assistantfinal"),
    (rf"<details[^<>]{{0,80}}>\s*+<summary>.{{0,20}}?(?:{_TOPIC.pattern})", "</details>"),
    (r"^```(?:thinking|thoughts?|reasoning)$", "^```$"),
    # With the answer straight after it, Ollama's line only shows progress.
    (r"^Thinking\.\.\.$(?!\s*+[\[{])", r"^\.\.\.done thinking\."),
)
_OPENS: Final = re.compile(
    "|".join([OPENING_TAG.pattern, *(f"({opens})" for opens, _ in _PAIRS)]), re.I | re.M
)
_ANSWER_BEGINS: Final = re.compile(
    r"VIEWPOINT[ :][^\]\n]{1,200}[\]\uff3d】]|[\"'](?:viewpoints|level)[\"']|^\W{0,8}(?-i:LEVEL:)",
    re.I | re.M,
)


def without_reasoning(text: str, start: int) -> str:
    """`text` with blanks in place of all before `start`, and of the reasoning that follows.

    Once the answer has begun, nothing more is set aside. A tag there may be one that a finding
    quotes, and what follows it may be the next finding.
    """
    kept, position = [blank(text[:start])], start
    while opens := _OPENS.search(text, position):
        if _ANSWER_BEGINS.search(text, position, opens.start()):
            break
        end = _end_of(opens, text)
        kept += text[position : opens.start()], blank(text[opens.start() : end])
        position = end
    return "".join(kept) + text[position:]


def end_of_unopened_reasoning(text: str) -> int:
    """Some chat templates open the reasoning in the prompt, so only its closing tag is printed.

    A grader may also quote such a tag from the document. So it counts only on a line of its own,
    and outside any code fence. The result is 0 if there is no such tag.
    """
    closes = CLOSING_TAG.search(text)
    if closes is None or _OPENS.search(text, 0, closes.start()):
        return 0
    alone = line_at(text, closes.start()).rstrip() == closes[0]
    return closes.end() if alone and text.count("```", 0, closes.start()) % 2 == 0 else 0


def _end_of(opens: re.Match[str], text: str) -> int:
    if opens.lastindex:
        ends = re.compile(_PAIRS[opens.lastindex - 1][1], re.M).finditer(text, opens.end())
    else:  # Tags on other topics may come in between.
        topic = _TOPIC.findall(opens[0].lower())[0]
        ends = (tag for tag in CLOSING_TAG.finditer(text, opens.end()) if topic in tag[0].lower())
    if end := next(ends, None):
        return end.end()
    raise Unreadable(opens.start(), "cut off inside its reasoning")
