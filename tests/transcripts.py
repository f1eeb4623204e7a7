"""A stream's history as text for people. `STATEKEEL_REWRITE=1 make test` rewrites the kept ones."""

import os
from difflib import unified_diff

from statekeel.check.failures import brief


def transcript(repository, stream, show=None, after=0, line=brief):
    """The command and events of each commit past version `after`, and then `show(state)`."""
    lines = []
    for commit in repository.history(stream, after=after):
        lines.append(f"{commit.version:>3}. {line(commit.command)}")
        lines += (f"       {line(event)}" for event in commit.events)
        if show:
            lines.append(f"     => {show(repository.get(stream, version=commit.version))}")
    return "".join(f"{line}\n" for line in lines)


def assert_as_kept(path, text):
    if os.environ.get("STATEKEEL_REWRITE"):
        path.write_text(text, encoding="utf-8")
    kept = path.read_text(encoding="utf-8")
    difference = unified_diff(kept.splitlines(True), text.splitlines(True), str(path), "now")
    assert text == kept, "".join(difference)
