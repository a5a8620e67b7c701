import pytest


@pytest.fixture(autouse=True)
def small_model(monkeypatch):
    monkeypatch.setenv("MATCHDESK_MAPPER_MODEL", "google/flan-t5-small")
