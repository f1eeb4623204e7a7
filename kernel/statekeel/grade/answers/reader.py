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

_SECOND_ANSWER: Final = "a second answer; give only one, with no draft or example"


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
    blocks: dict[str, Viewpoint] = {}
    from_json: list[Viewpoint] | None = None
    finder = JsonFinder(output)
    for line in output:
        if block := read_block(line, output):
            if from_json is not None or block.id.casefold() in blocks:
                raise Unreadable(line, _SECOND_ANSWER)
            blocks[block.id.casefold()] = block
        elif accept_json and (found := finder.read(line)) is not None:
            if from_json is not None or blocks:
                raise Unreadable(line, _SECOND_ANSWER)
            from_json = found
        else:
            output.pieces.append(Piece(line, "outside", line.text))
    return list(blocks.values()) if from_json is None else from_json
