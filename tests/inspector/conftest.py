import pytest

from tests.inspector import scenes


@pytest.fixture(scope="session")
def furnished(tmp_path_factory):
    """The URL of a store that tests only read."""
    scenes.furnish(url := f"sqlite:///{tmp_path_factory.mktemp('inspected')}/state.db")
    return url


@pytest.fixture(scope="session")
def edited(tmp_path_factory):
    return scenes.write_lines(tmp_path_factory.mktemp("traces") / "edited.jsonl", scenes.EDITED)
