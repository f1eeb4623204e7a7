import pytest


@pytest.fixture(autouse=True)
def _failures_are_saved_elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
