from itertools import combinations

import polars as pl
import pytest

from core.synthetic import products
from tests.live.llm import running
from webapp.review.services import decide
from webapp.runs.services import start_match
from webapp.tables import records

SAMPLE = products(160, seed=2)


@pytest.fixture(autouse=True)
def brief_training(monkeypatch):
    monkeypatch.setenv("MATCHDESK_MATCHER_TOKENS", "600")


@pytest.fixture
def llm(monkeypatch):
    with running(monkeypatch) as server:
        yield server


@pytest.fixture
def shop(import_table):
    notes = pl.Series([f"(212) 555-{row:04} is the seller, in the evening" for row in range(160)])
    return import_table(SAMPLE.frame.with_columns(notes=notes), "shop.csv")


@pytest.fixture
def answered(shop, actor, project, run_jobs):
    """Matched, with just enough answers for training to be queued."""
    start_match(actor, project)
    run_jobs("runs.match")
    pairs = list(combinations(zip(records.load(shop)[0], SAMPLE.entity, strict=True), 2))
    same = [(a, b, "match") for (a, one), (b, other) in pairs if one == other]
    apart = [(a, b, "not-match") for (a, one), (b, other) in pairs if one != other]
    decide(actor, project, same[:30] + apart[::300][:32])
    run_jobs("runs.refit")
    return shop


@pytest.fixture
def work(run_jobs, django_capture_on_commit_callbacks):
    def run():
        with django_capture_on_commit_callbacks(execute=True):
            run_jobs("training.train", "training.score", "runs.refit", "runs.match")

    return run
