"""A machine's table, drawn or written out, and a trace as a sequence diagram."""

import os
import re
from collections import defaultdict
from typing import Literal

from statekeel.check.failures import Failure
from statekeel.check.sequences import sequence_diagram
from statekeel.check.subjects import Checkable, system_of
from statekeel.check.systems.alone import due_by_phase
from statekeel.check.traces import Trace
from statekeel.core import SAME, System
from statekeel.core.machine import C, E, Machine, S


def diagram(
    machine: Checkable,
    form: Literal["mermaid", "dot", "markdown"] = "mermaid",
    *,
    trace: Failure | str | os.PathLike[str] | None = None,
) -> str:
    """A machine's table, with what is due in each phase. `markdown` lists the properties too.

    With a `trace`, which is a failure or the path of a saved one, it is a sequence diagram of that
    instead, in Mermaid. A system is drawn only so. Raises `ValueError` for any other form.
    """
    if form not in ("mermaid", "dot", "markdown"):
        raise ValueError(f"a diagram is mermaid, dot or markdown, not {form!r}")
    if trace is not None:
        if form != "mermaid":
            raise ValueError("a trace is drawn only as mermaid")
        return _sequence(machine, trace)
    if isinstance(machine, System):
        raise ValueError("a system has no table: give a trace, or one of its machines")
    return _markdown(machine) if form == "markdown" else _graph(machine, form)


def _sequence(checked: Checkable, trace: Failure | str | os.PathLike[str]) -> str:
    subject = system_of(checked)
    if isinstance(trace, Failure):
        return sequence_diagram(subject.sequence(trace.commands))
    longest = max(Trace(os.fspath(trace)).branches(subject), key=len)
    return sequence_diagram(subject.sequence(longest))


def _graph(machine: Machine[S, C, E], form: str) -> str:
    # Nodes are numbered and labels escaped, so that no name can be read as syntax.
    ids = {phase: f"p{number}" for number, phase in enumerate(machine.phases)}
    labels = defaultdict[tuple[str, str], list[str]](list)
    for phase, cells in machine.cells.items():
        for target in machine.phases:
            for command, cell in cells.items():
                if target in cell.to:
                    labels[ids[phase], ids[target]].append(command.__name__)
    start, due = ids[machine.initial.phase], due_by_phase(machine)
    if form == "mermaid":
        lines = [f'state "{_escape(phase, "#{};")}" as {node}' for phase, node in ids.items()]
        lines += [f"{ids[p]}: {_escape(each, '#{};')}" for p in due for each in due[p]]
        lines += [f"[*] --> {start}"]
        lines += [f"{a} --> {b}: {', '.join(names)}" for (a, b), names in labels.items()]
        return "\n    ".join(["stateDiagram-v2", *lines]) + "\n"
    texts = {p: r"\n".join(_escape(each, "&#{};") for each in (p, *due.get(p, ()))) for p in ids}
    lines = [f'{node} [label="{texts[phase]}"]' for phase, node in ids.items()]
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
    if due := due_by_phase(machine):
        lines += ["", "| In phase | Due |", "|---|---|"]
        lines += [f"| {cell(phase)} | {cell(*labels)} |" for phase, labels in due.items()]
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
