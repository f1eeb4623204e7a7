"""The small machine that the store contract runs: a notebook that takes lines until it is shut."""

from typing import Final, Literal

from attrs import frozen

from statekeel.core import Decision, Machine, Rejected, on, row


@frozen
class Notebook:
    phase: Literal["open", "shut"] = "open"
    lines: int = 0
    last: str = ""


@frozen
class Write:
    text: str
    at_ms: int = 0


@frozen
class Shut:
    pass


@frozen
class Written:
    text: str


@frozen
class WasShut:
    pass


def _write(notebook: Notebook, command: Write) -> Decision[Written]:
    if not command.text:
        return Rejected("empty_line", "a line needs some text")
    return () if command.text == notebook.last else (Written(command.text),)


NOTEBOOK: Final = Machine[Notebook, Write | Shut, Written | WasShut](
    name="notebook",
    initial=Notebook(),
    commands=Write | Shut,
    events=Written | WasShut,
    table=(
        row("open", Write, _write),
        row("open", Shut, lambda notebook, command: (WasShut(),), to="shut"),
    ),
    reducers=(
        on(Written, lambda notebook, event: Notebook("open", notebook.lines + 1, event.text)),
        on(WasShut, lambda notebook, event: Notebook("shut", notebook.lines, notebook.last)),
    ),
)
