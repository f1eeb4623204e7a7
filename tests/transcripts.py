"""A stream's history as text for people. `STATEKEEL_REWRITE=1 make test` rewrites the kept ones."""

import os

from statekeel.check.failures import brief


def transcript(repository, stream, show):
    """Each commit's command and events, and then `show(state)`."""
    lines = []
    for commit in repository.history(stream):
        lines.append(f"{commit.version:>3}. {brief(commit.command)}")
        lines += (f"       {brief(event)}" for event in commit.events)
        lines.append(f"     => {show(repository.get(stream, version=commit.version))}")
    return "\n".join(lines) + "\n"


def assert_as_kept(path, text):
    if os.environ.get("STATEKEEL_REWRITE"):
        path.write_text(text, encoding="utf-8")
    assert text == path.read_text(encoding="utf-8")
