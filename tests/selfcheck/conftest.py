import pytest

from autograde.selfcheck import judging


@pytest.fixture(autouse=True)
def unhurried(monkeypatch):
    """What the search finds is tested here. How soon it finds it is for the benchmark."""
    monkeypatch.setattr(judging, "SEARCH_SECONDS", 4)
    monkeypatch.setattr(judging, "BRIEFLY", 1)
