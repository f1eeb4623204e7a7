"""Where a machine's phases and arrows go. Graphviz is given only sizes, and never a name.

A table can link nearly every pair of phases, so three things keep its picture readable. Phases that
one command leaves for the same place, as `Pause` may, share a frame and one arrow. In a crowded
picture, the two arrows between a pair of phases become one with two heads. And the commands that
stay in a phase are left to its tooltip.
"""

import json
from collections import defaultdict
from functools import lru_cache
from threading import Lock
from typing import Final, NamedTuple, TypeAlias
from unicodedata import east_asian_width

from pygraphviz import AGraph

from statekeel.core.machine import AnyMachine

Move: TypeAlias = tuple[str, str]
"""From one phase to another."""

_FRAMED_AT: Final = 4
_MOST_NAMED: Final = 6
_CROWDED_AT: Final = 12
_MARGIN: Final = 6
_POINTS_AN_INCH: Final = 72
_graphviz: Final = Lock()  # It has global state.


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float


class DrawnEdge(NamedTuple):
    moves: tuple[Move, ...]
    back: tuple[Move, ...]
    """The moves in the other direction, if it has two heads."""
    path: str
    """As SVG spells it."""
    label: str
    label_at: tuple[float, float]


class Diagram(NamedTuple):
    extent: Box
    phases: dict[str, Box]
    frame: Box | None
    arrows: list[DrawnEdge]
    commands: dict[Move, list[str]]


class _Edge(NamedTuple):
    """Its `tail` or its `head` is None where that end is at the frame."""

    tail: str | None
    head: str | None
    moves: tuple[Move, ...]
    back: tuple[Move, ...] = ()


def columns(text: str) -> int:
    """How wide `text` is in a font of fixed width."""
    return sum(1 + (east_asian_width(each) in "WF") for each in text)


@lru_cache(64)
def diagram_of(machine: AnyMachine) -> Diagram:
    commands = defaultdict[Move, list[str]](list)
    for phase, cells in machine.cells.items():
        for target in machine.phases:
            for kind in (kind for kind, cell in cells.items() if target in cell.to):
                commands[str(phase), str(target)].append(kind.__name__)
    moves = {move: tuple(names) for move, names in commands.items() if move[0] != move[1]}
    framed, edges = _frame(moves)
    shared = {move for edge in edges for move in edge.moves}
    edges += (_Edge(*move, (move,)) for move in moves if move not in shared)
    if len(moves) >= _CROWDED_AT:
        edges = _paired(edges)
    # Graphviz lays out what it meets first from the left.
    phases = list(dict.fromkeys(map(str, (machine.initial.phase, *machine.phases))))
    return _lay_out(phases, framed, edges, dict(commands))


def _paired(edges: list[_Edge]) -> list[_Edge]:
    paired: dict[tuple[str | None, str | None], _Edge] = {}
    for edge in edges:
        if other := paired.get((edge.head, edge.tail)):
            paired[edge.head, edge.tail] = other._replace(back=edge.moves)
        else:
            paired[edge.tail, edge.head] = edge
    return [*paired.values()]


def _label(edge: _Edge, commands: dict[Move, list[str]]) -> str:
    names = [*dict.fromkeys(name for move in edge.moves + edge.back for name in commands[move])]
    if len(names) > _MOST_NAMED:
        return ""
    return ", ".join(names) if len(names) <= 2 else f"{names[0]} +{len(names) - 1}"


def _frame(moves: dict[Move, tuple[str, ...]]) -> tuple[set[str], list[_Edge]]:
    """The phases that share a frame, if any do, and the arrows that stand for all of them."""
    fans = defaultdict[tuple[str | None, str | None, tuple[str, ...]], set[str]](set)
    for (tail, head), names in moves.items():
        fans[None, head, names].add(tail)
        fans[tail, None, names].add(head)
    wide = [phases for (tail, _, _), phases in fans.items() if tail is None]
    framed = min((each for each in wide if len(each) >= _FRAMED_AT), key=len, default=set[str]())
    edges = []
    for (start, end, _), phases in fans.items():
        if framed and phases >= framed:
            shared = tuple((start or each, end or each) for each in sorted(framed))
            edges.append(_Edge(start, end, shared))
    return framed, edges


def _lay_out(
    phases: list[str], framed: set[str], edges: list[_Edge], commands: dict[Move, list[str]]
) -> Diagram:
    ids = {phase: f"p{number}" for number, phase in enumerate(phases)}
    inside = [phase for phase in phases if phase in framed]
    lines = [
        "digraph { rankdir=LR compound=true nodesep=0.16 ranksep=0.3",
        "node [shape=box fixedsize=true label=<> height=0.56] edge [arrowsize=0.7]",
        "start [shape=point width=0.1 height=0.1]",
        *(f"{ids[p]} [width={max(columns(p) * 8 + 22, 84) / _POINTS_AN_INCH:.2f}]" for p in phases),
        f"subgraph cluster {{ margin=14 {' '.join(ids[phase] for phase in inside)} }}",
        "start -> p0 [id=start]",
    ]
    for number, edge in enumerate(edges):
        tail, head = (ids[end or inside[len(inside) // 2]] for end in (edge.tail, edge.head))
        options = [f"id={number}", "dir=both" * bool(edge.back)]
        options += ["ltail=cluster" * (edge.tail is None), "lhead=cluster" * (edge.head is None)]
        room = max(columns(_label(edge, commands)), 3) * 6.6
        size = f'fixedsize="true" width="{room:.0f}" height="17"'
        options.append(f'label=<<table border="0" {size}><tr><td></td></tr></table>>')
        lines.append(f"{tail} -> {head} [{' '.join(options)}]")
    with _graphviz:
        laid = json.loads(AGraph(string="\n".join([*lines, "}"])).draw(format="json0", prog="dot"))

    objects, boxes = {each["name"]: each for each in laid["objects"]}, {}
    for phase, name in ids.items():
        x, y = _point(objects[name]["pos"])
        width, height = (float(objects[name][key]) * _POINTS_AN_INCH for key in ("width", "height"))
        boxes[phase] = Box(x - width / 2, y - height / 2, width, height)
    arrows = []
    for each in laid["edges"]:
        edge = _Edge(None, None, ()) if each["id"] == "start" else edges[int(each["id"])]
        label = _label(edge, commands), _point(each.get("lp", "0,0"))
        arrows.append(DrawnEdge(edge.moves, edge.back, _path(each["pos"]), *label))
    frame = _box(objects["cluster"]["bb"]) if framed else None
    return Diagram(_box(laid["bb"], _MARGIN), boxes, frame, arrows, commands)


def _point(text: str) -> tuple[float, float]:
    """Graphviz counts upwards, and SVG downwards."""
    x, y = text.split(",")
    return float(x), -float(y)


def _box(corners: str, margin: int = 0) -> Box:
    left, bottom, right, top = map(float, corners.split(","))
    return Box(left - margin, -top - margin, right - left + 2 * margin, top - bottom + 2 * margin)


def _path(spline: str) -> str:
    """Graphviz gives the tips of the arrowheads, as `s,x,y` and `e,x,y`, and then the curve."""
    words = spline.split()
    tips = {word[0]: "{},{}".format(*_point(word[2:])) for word in words if word[0] in "se"}
    first, *rest = ("{},{}".format(*_point(word)) for word in words if word[0] not in "se")
    start = f"M{tips['s']} L{first}" if "s" in tips else f"M{first}"
    return f"{start} C{' '.join(rest)}" + (f" L{tips['e']}" if "e" in tips else "")
