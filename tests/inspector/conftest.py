import pytest

from tests.inspector import scenes


@pytest.fixture(autouse=True)
def _pages_wait_for_all_their_work(monkeypatch):
    """Otherwise what a page has would depend on how busy the computer is."""
    for module in ("counting", "replaying"):
        monkeypatch.setattr(f"statekeel.inspector.{module}._SECONDS_A_PAGE", 60)


@pytest.fixture(scope="session")
def furnished(tmp_path_factory):
    """The URL of a store that tests only read."""
    scenes.furnish(url := f"sqlite:///{tmp_path_factory.mktemp('inspected')}/state.db")
    return url


@pytest.fixture(scope="session")
def edited(tmp_path_factory):
    return scenes.write_lines(tmp_path_factory.mktemp("traces") / "edited.jsonl", scenes.EDITED)
