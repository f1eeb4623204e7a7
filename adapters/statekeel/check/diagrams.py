"""A machine's table, drawn or written out."""

import re
from collections import defaultdict
from typing import Literal

from statekeel.core import SAME
from statekeel.core.machine import C, E, Machine, S


def diagram(
    machine: Machine[S, C, E], form: Literal["mermaid", "dot", "markdown"] = "mermaid"
) -> str:
    """`markdown` gives the table and the properties as tables."""
    if form == "markdown":
        return _markdown(machine)
    if form not in ("mermaid", "dot"):
        raise ValueError(f"a diagram is mermaid, dot or markdown, not {form!r}")
    # Nodes are numbered and labels escaped, so that no name can be read as syntax.
    ids = {phase: f"p{number}" for number, phase in enumerate(machine.phases)}
    labels = defaultdict[tuple[str, str], list[str]](list)
    for phase, cells in machine.cells.items():
        for target in machine.phases:
            for command, cell in cells.items():
                if target in cell.to:
                    labels[ids[phase], ids[target]].append(command.__name__)
    start = ids[machine.initial.phase]
    if form == "mermaid":
        lines = [f'state "{_escape(phase, "#{};")}" as {node}' for phase, node in ids.items()]
        lines += [f"[*] --> {start}"]
        lines += [f"{a} --> {b}: {', '.join(names)}" for (a, b), names in labels.items()]
        return "\n    ".join(["stateDiagram-v2", *lines]) + "\n"
    lines = [f'{node} [label="{_escape(phase, "&#{};")}"]' for phase, node in ids.items()]
    lines += ["start [shape=point]", f"start -> {start}"]
    lines += [f'{a} -> {b} [label="{", ".join(names)}"]' for (a, b), names in labels.items()]
    return "\n    ".join([f'digraph "{machine.name}" {{', *lines]) + "\n}\n"


def _markdown(machine: Machine[S, C, E]) -> str:
    def cell(*words: str) -> str:
        return re.sub(
            r"[|<>&*\[\]\\`\n]|(?<![^\W_])_", lambda m: f"&#{ord(m[0])};", ", ".join(words)
        )

    lines = ["| In phase | Command | Leads to |", "|---|---|---|"]
    for row in machine.table:
        to = ("the same" if phase == SAME else phase for phase in row.to)
        lines.append(f"| {cell(*row.phases)} | `{row.command.__name__}` | {cell(*to)} |")
    lines += ["", "| Property | Kind | Statement |", "|---|---|---|"]
    for kind, rules in (
        ("invariant", machine.invariants),
        ("goal", machine.goals),
        ("witness", machine.witnesses),
    ):
        lines += [f"| `{rule.name}` | {kind} | {cell(rule.statement)} |" for rule in rules]
    return "\n".join(lines) + "\n"


def _escape(text: str, entity: str) -> str:
    return re.sub(r"[^\w -]", lambda match: entity.format(ord(match[0])), text)
