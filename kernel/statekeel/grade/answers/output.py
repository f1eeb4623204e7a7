"""A grader's output as lines, without its terminal codes and its reasoning."""

import re
from collections.abc import Iterator
from typing import Final, Literal

from attrs import frozen

MAX_LINES: Final = 200_000
_LONGEST_QUOTE: Final = 1000

_UNSEEN: Final = re.compile(
    r"\x1b\[[0-?]*+[ -/]*+[@-~]|\x1b\][^\x07\x1b\n]*+(?:\x07|\x1b\\)|[\u200b\u2060\ufeff]"
)
# Ollama wraps a line by erasing the start of a word, and printing it again on the next line.
_WRAP: Final = re.compile(r"(?:\x1b\[(\d{1,3})D)?\x1b\[K\n")

# Each character keeps its place, so that a match in folded text can be cut from the original.
_FOLDED: Final = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans(
    "【】。、\u2013\u2014\u2018\u2019“”\xa0\u3000", "[].,--''\"\"  "
)

_TAG: Final = r"(?:seed:)?(?:think|thinking|thoughts?|reasoning|analysis|reflection|scratchpad)"
REASONING_OPENS: Final = re.compile(
    rf"(?<![`'\"])(?:<{_TAG}(?: [^<>\n]{{0,80}})?>|\[THINK\]|◁think▷|<\|begin_of_thought\|>"
    r"|<\|channel\|>analysis)",
    re.I,
)
# Ollama opens reasoning with this line. With the answer straight after, it only shows progress.
_OPENS: Final = re.compile(
    rf"{REASONING_OPENS.pattern}|^Thinking\.\.\.$(?!\s*+[\[{{])", re.I | re.M
)
REASONING_CLOSES: Final = re.compile(
    rf"(?<!`)(?:</{_TAG}>|\[/THINK\]|◁/think▷|<\|end_of_thought\|>"
    r"|<\|channel\|>final<\|message\|>|^\.\.\.done thinking\.)",
    re.I | re.M,
)
_ANSWER_BEGINS: Final = re.compile(
    r'VIEWPOINT[ :][^\]\n]{1,200}[\]\uff3d】]|"(?:viewpoints|level)"', re.I
)

Role = Literal[
    "opening",  # The start of a block, or of a JSON grade.
    "closing",  # The end of a JSON grade, after which nothing can be missing from it.
    "marker",  # Any other line that has been read as part of the answer.
    "message",  # A finding's message, whole.
    "under",  # A remark that belongs to a finding or a level.
    "inside",  # Any other remark within a viewpoint.
    "outside",  # A remark outside all viewpoints.
    "unopened",  # Reasoning that has only a closing tag.
]


@frozen
class Line:
    """A line of the output, or what is left of one after some JSON. `start` is its offset."""

    number: int
    start: int
    text: str


@frozen
class Piece:
    """Some text, the part that it plays, and the line to quote if it is refused."""

    line: Line
    role: Role
    text: str


class Unreadable(Exception):
    """Why an output is refused. It never leaves this package."""

    def __init__(self, line: Line, cause: str) -> None:
        quote = line.text.strip()[:_LONGEST_QUOTE]
        super().__init__(f"line {line.number}: {cause}" + (f': "{quote}"' if quote else ""))


class Output(Iterator[Line]):
    """The lines that aren't blank, each given once, and the pieces that were made of them."""

    def __init__(self, printed: str) -> None:
        text = _UNSEEN.sub("", _unwrapped(re.sub(r"\r\n?", "\n", printed)))
        if text.count("\n") > MAX_LINES:
            raise Unreadable(Line(MAX_LINES + 1, 0, ""), f"more than {MAX_LINES:,} lines")
        self.pieces: list[Piece] = []
        if end := _end_of_unopened_reasoning(text):
            self.pieces.append(Piece(line_at(text, end), "unopened", text[:end]))
        self.text = _without_reasoning("\n" * text.count("\n", 0, end) + text[end:])
        self._position, self._number = 0, 1

    def __next__(self) -> Line:
        while self._position < len(self.text):
            line = Line(self._number, self._position, _rest_of_line(self.text, self._position))
            self.move_to(line.start + len(line.text) + 1)
            if line.text.strip():
                return line
        raise StopIteration

    def is_spent(self) -> bool:
        """Whether the last line given was the end of the text, and so may have been cut."""
        return self._position > len(self.text)

    def move_to(self, position: int) -> None:
        """Go on from `position`, which may be in the middle of a line."""
        self._number += self.text.count("\n", self._position, position)
        self._number -= self.text.count("\n", position, self._position)
        self._position = position


def fold(text: str) -> str:
    """`text` with full-width and typographic signs as their ASCII forms."""
    return text if text.isascii() else text.translate(_FOLDED)


def line_at(text: str, position: int) -> Line:
    start = text.rfind("\n", 0, position) + 1
    return Line(text.count("\n", 0, start) + 1, start, _rest_of_line(text, start))


def _rest_of_line(text: str, start: int) -> str:
    end = text.find("\n", start)
    return text[start:] if end < 0 else text[start:end]


def _unwrapped(text: str) -> str:
    parts = _WRAP.split(text)
    kept = []
    for before, erased, after in zip(parts[::2], parts[1::2], parts[2::2], strict=False):
        word = before[-int(erased) :] if erased else ""
        # Only what is printed again is taken out, so that a stray code can't erase a finding.
        repeated = word and after.startswith(word)
        kept.append(before.removesuffix(word) if repeated else before + "\n")
    return "".join(kept) + parts[-1]


def _without_reasoning(text: str) -> str:
    """`text` with blank lines in place of the reasoning, so that lines keep their numbers.

    Once the answer has begun, nothing more is set aside. A tag there may be one that a finding
    quotes, and what follows it may be the next finding.
    """
    kept: list[str] = []
    position = 0
    while opens := _OPENS.search(text, position):
        if _ANSWER_BEGINS.search(text, position, opens.start()):
            break
        closes = _end_of_reasoning(text, opens)
        if closes is None:
            raise Unreadable(line_at(text, opens.start()), "cut off inside its reasoning")
        kept += text[position : opens.start()], "\n" * text.count("\n", opens.start(), closes)
        position = closes
    return "".join(kept) + text[position:]


def _end_of_reasoning(text: str, opens: re.Match[str]) -> int | None:
    """Where the tag that matches `opens` ends. Tags of other names may come in between."""
    name = re.search(r"think|thought|reasoning|analysis|reflection|scratchpad", opens[0], re.I)
    assert name is not None, "every opening tag has one of these words"
    wanted = "final" if opens[0].startswith("<|channel") else name[0].lower()
    tags = REASONING_CLOSES.finditer(text, opens.end())
    return next((tag.end() for tag in tags if wanted in tag[0].lower()), None)


def _end_of_unopened_reasoning(text: str) -> int:
    """Some chat templates open the reasoning in the prompt, so only its closing tag is printed.

    A grader may also quote such a tag from the document. So it counts only on a line of its own,
    and outside any code fence.
    """
    closes = REASONING_CLOSES.search(text)
    if closes is None or _OPENS.search(text, 0, closes.start()):
        return 0
    alone = line_at(text, closes.start()).text.rstrip() == closes[0]
    return closes.end() if alone and text.count("```", 0, closes.start()) % 2 == 0 else 0
