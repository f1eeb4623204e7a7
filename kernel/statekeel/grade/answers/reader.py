"""The rule's three steps, in order."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Final

from attrs import evolve

from statekeel.core import Rejected
from statekeel.grade.answers.frame import check_frame
from statekeel.grade.answers.markers import OPENING, read_block
from statekeel.grade.answers.objects import OPENER, read_json, unwrapped
from statekeel.grade.answers.output import MAX_LINES, AnswerPart, Output, Unreadable, as_shown
from statekeel.grade.answers.reasoning import end_of_unopened_reasoning, without_reasoning
from statekeel.grade.answers.remarks import Said, check_remarks, check_unopened_reasoning
from statekeel.grade.scoring import Rubric, Viewpoint

_MAX_REPEATS: Final = 100  # More is a model that is stuck in a loop.
_SPARE_CLOSERS: Final = re.compile(r"(?:\s*+[}\]])*+(?:[,;)]|`(?!``)(?<!``)|\*\*)*+")


def read(text: str, rubric: Rubric, *, accept_json: bool) -> tuple[Viewpoint, ...] | Rejected:
    text = as_shown(unwrapped(text) if accept_json else text)
    if text.count("\n") > MAX_LINES:
        return Rejected("invalid_markers", f"line {MAX_LINES + 1}: more than {MAX_LINES:,} lines")
    try:
        start = end_of_unopened_reasoning(text)
        output = Output(without_reasoning(text, start))
        parts = list(_parts(output, accept_json))
        viewpoints = _the_answer(parts)
        said = Said(viewpoints)
        check_unopened_reasoning(text[:start], said)
        check_remarks(output, said)
        check_frame(output, parts, said)
    except Unreadable as refusal:
        return Rejected("invalid_markers", refusal.explain(text))
    ids = [each for category in rubric.categories for each in category.viewpoints]
    alike = Counter(map(str.casefold, ids))
    spellings = {each.casefold(): each for each in ids if alike[each.casefold()] == 1}
    return tuple(evolve(each, id=spellings.get(each.id.casefold(), each.id)) for each in viewpoints)


def _parts(output: Output, accept_json: bool) -> Iterator[AnswerPart]:
    """Each block and each JSON grade. The text between them is filed as remarks."""
    filed = 0
    block = OPENING.search(output.plain)
    opener = OPENER.search(output.text) if accept_json else None
    while first := min(filter(None, (block, opener)), key=re.Match.start, default=None):
        part = read_block(output, first) if first is block else read_json(output, first.start())
        if part.viewpoints:
            output.file(filed, part.start, "outside")
            spare = _SPARE_CLOSERS.match(output.text, part.end)
            filed = spare.end() if spare else part.end
            yield part
        if block and block.start() < part.end and part.viewpoints:
            block = OPENING.search(output.plain, part.end)
        if opener and opener.start() < part.end:
            opener = OPENER.search(output.text, part.end)
    output.file(filed, len(output.text), "outside")


def _the_answer(parts: Sequence[AnswerPart]) -> list[Viewpoint]:
    answer: list[Viewpoint] = []
    by_id: dict[str, Viewpoint] = {}
    repeats = 0
    for part in parts:
        # To say the very same thing again is no second answer.
        if repeats < _MAX_REPEATS and all(by_id.get(v.id.casefold()) == v for v in part.viewpoints):
            repeats += 1
        elif not answer or (
            part.form == parts[0].form != "grade" and part.viewpoints[0].id.casefold() not in by_id
        ):
            answer += part.viewpoints
            by_id |= {each.id.casefold(): each for each in part.viewpoints}
        else:
            raise Unreadable(part.start, "a second answer; give only one, with no draft or example")
    return answer
