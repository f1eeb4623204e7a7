"""Reading a grade out of what a model printed.

A false pass is the worst outcome, and a refusal costs only one attempt. So there is one rule, for
markers and JSON alike:

1. Reasoning that comes before the answer is set aside (`reasoning`).
2. What is left holds exactly one answer, in `markers` or in JSON `objects`. Both know a level or a
   finding by its words, whatever signs stand around them (`fields`).
3. All other text is a remark, and so is any JSON field that a grade doesn't have. A remark is
   skipped only if it can't be a finding (`remarks`), and leaves the answer as the grader's last
   word (`frame`).

The second step may therefore be generous about layout. What it doesn't recognize is never dropped,
because it goes to the third.
"""

from statekeel.core import Rejected
from statekeel.grade.scoring import Rubric, Viewpoint


def parse_answer(text: str, rubric: Rubric = Rubric()) -> tuple[Viewpoint, ...] | Rejected:
    """The viewpoints that `text` gives as markers or JSON, with ids spelled as in `rubric`.

    If there is any doubt of them, the result is an `invalid_markers` rejection whose message
    numbers and quotes the line. Whether the viewpoints make a valid grade is for `assess` to say.
    """
    from statekeel.grade.answers.reader import read  # Its patterns are slow to compile.

    return read(text, rubric, accept_json=True)


def parse_markers(text: str) -> tuple[Viewpoint, ...] | Rejected:
    """As `parse_answer`, where the answer must be in markers."""
    from statekeel.grade.answers.reader import read

    return read(text, Rubric(), accept_json=False)
