import polars as pl
import pytest

from webapp import storage
from webapp.accounts.actor import SYSTEM
from webapp.jobs import presence, runner, sharing
from webapp.jobs.models import Job, SharedWork
from webapp.jobs.registry import handler
from webapp.jobs.services import enqueue

CHUNKS = [pl.DataFrame({"n": [number]}) for number in range(3 * pl.thread_pool_size())]


def done_by(name):
    return lambda chunks: [chunk.with_columns(by=pl.lit(name)) for chunk in chunks]


@handler("test.help", title="Helping", queue="long")
def helper(task, shared=None, dies=False):
    sharing.help_with(task, shared, (lambda chunks: 1 / 0) if dies else done_by("helper"))


@pytest.mark.parametrize(
    ("helper_is", "workers"),
    [("free", {"owner", "helper"}), ("busy", {"owner"}), ("lost", {"owner"})],
)
def test_every_chunk_comes_back_once_and_in_order(project, helper_is, workers):
    presence.announce("long@elsewhere:1/0")
    task = runner.claim(enqueue(SYSTEM, "test.help", project).pk)
    results = sharing.share(
        task, CHUNKS, done_by("owner"), "test.help", {"dies": helper_is == "lost"}
    )

    first = next(results)
    if helper_is != "busy":
        runner.execute(Job.objects.get(project=None).pk, "long@elsewhere:1/0")
    whole = pl.concat([first, *results])

    assert whole["n"].to_list() == list(range(len(CHUNKS)))
    assert set(whole["by"]) == workers
    assert not Job.objects.filter(project=None).active().exists()
    assert not SharedWork.objects.exists()
    assert not list(storage.names_under(storage.project_folder(project.pk)))
