"""Sequence diagrams in Mermaid, from plain arrows and notes."""

import re
from collections.abc import Iterable
from typing import NamedTuple


class Arrow(NamedTuple):
    """A message between two participants. A reply is drawn dotted."""

    sender: str
    receiver: str
    text: str
    is_reply: bool = False


class SequenceNote(NamedTuple):
    """Text over one participant."""

    over: str
    text: str


def sequence_diagram(marks: Iterable[Arrow | SequenceNote]) -> str:
    """The participants stand in the order in which they first appear."""
    # They are numbered and all text is escaped, so that no name can be read as syntax.
    ids: dict[str, str] = {}

    def id_of(name: str) -> str:
        return ids.setdefault(name, f"p{len(ids)}")

    lines = []
    for mark in marks:
        if isinstance(mark, SequenceNote):
            lines.append(f"Note over {id_of(mark.over)}: {_escape(mark.text)}")
        else:
            arrow = f"{id_of(mark.sender)}{'-->>' if mark.is_reply else '->>'}"
            lines.append(f"{arrow}{id_of(mark.receiver)}: {_escape(mark.text)}")
    participants = (f"participant {each} as {_escape(name)}" for name, each in ids.items())
    return "\n    ".join(["sequenceDiagram", *participants, *lines]) + "\n"


def _escape(text: str) -> str:
    return re.sub(r"[^\w ()=,.'/-]", lambda match: f"#{ord(match[0])};", text)
