"""The `statekeel` command. It parses, calls and prints, and holds no rule."""

from statekeel.cli.main import main

__all__ = ["main"]
