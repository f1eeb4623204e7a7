"""The rule's three steps, in order."""

from collections import Counter
from typing import Final

from attrs import evolve

from statekeel.core import Rejected
from statekeel.grade.answers.frame import check_frame
from statekeel.grade.answers.markers import read_block
from statekeel.grade.answers.objects import JsonFinder
from statekeel.grade.answers.output import Output, Piece, Unreadable
from statekeel.grade.answers.remarks import check_remarks
from statekeel.grade.scoring import Rubric, Viewpoint

_MAX_REPEATS: Final = 100  # More is a model that is stuck in a loop.


def read(text: str, rubric: Rubric, *, accept_json: bool) -> tuple[Viewpoint, ...] | Rejected:
    try:
        output = Output(text)
        viewpoints = _the_answer(output, accept_json)
        check_remarks(output.pieces, viewpoints)
        check_frame(output.pieces)
    except Unreadable as refusal:
        return Rejected("invalid_markers", str(refusal))
    ids = [each for category in rubric.categories for each in category.viewpoints]
    alike = Counter(map(str.casefold, ids))
    spellings = {each.casefold(): each for each in ids if alike[each.casefold()] == 1}
    return tuple(evolve(each, id=spellings.get(each.id.casefold(), each.id)) for each in viewpoints)


def _the_answer(output: Output, accept_json: bool) -> list[Viewpoint]:
    """The one answer. Each line that is passed on the way is filed in `output.pieces`."""
    answer: list[Viewpoint] = []
    by_id: dict[str, Viewpoint] = {}
    is_whole = False  # A JSON grade is, while a block may be followed by more.
    repeats = 0
    finder = JsonFinder(output)
    for line in output:
        filed = len(output.pieces)
        block = read_block(line, output)
        found = [block] if block else finder.read(line) if accept_json else None
        if found is None:
            output.pieces.append(Piece(line, "outside", line.text))
        elif repeats < _MAX_REPEATS and all(by_id.get(v.id.casefold()) == v for v in found):
            # To say the very same thing again is no second answer, wherever it stands.
            repeats += 1
            output.pieces[filed:] = [p for p in output.pieces[filed:] if p.role != "opening"]
        elif is_whole or (answer and (block is None or block.id.casefold() in by_id)):
            raise Unreadable(line, "a second answer; give only one, with no draft or example")
        else:
            answer += found
            by_id |= {each.id.casefold(): each for each in found}
            is_whole = block is None
    return answer
