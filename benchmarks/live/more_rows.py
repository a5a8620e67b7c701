"""Matching 1% more rows, against a full run on the same warm workers.

python -m benchmarks.live.more_rows records.csv
"""

import argparse
from pathlib import Path

import polars as pl

from benchmarks.live.installation import installation
from core.tables import read_table
from tests.live.scene import upload
from tests.live.stack import Stack
from webapp.entities.selectors import crosswalk
from webapp.projects.models import Project
from webapp.runs.services import start_match

REPEATS = 3


def main(table: Path) -> None:
    frame = read_table(table).frame
    step = frame.height // (100 + REPEATS)
    with installation() as stack:
        project = stack.new_project()
        source = upload(stack.actor, project, frame[: 100 * step].write_csv().encode()).source
        _match(stack, project, afresh=True)  # so that the worker has started up
        full = _match(stack, project, afresh=True)
        print(f"Full run on {100 * step:,} rows: {full:.1f} s")
        for start in range(100 * step, (100 + REPEATS) * step, step):
            before, more = crosswalk(project), frame.slice(start, step).write_csv().encode()
            source.refresh_from_db()
            upload(stack.actor, project, more, source=source, mode="append")
            seconds = _match(stack, project, afresh=False)
            near, far = _changed_ids(before, crosswalk(project))
            print(
                f"{step:,} more: {seconds:.2f} s, {seconds / full:.0%} of it. Old records with "
                f"another id: {near} in entities that a new row joined, {far} elsewhere"
            )


def _match(stack: Stack, project: Project, afresh: bool) -> float:
    stack.settle(project)
    job = start_match(stack.actor, project, afresh=afresh)
    stack.settle(project)
    job.refresh_from_db()
    assert job.result["incremental"] != afresh
    return job.seconds


def _changed_ids(before: pl.DataFrame, after: pl.DataFrame) -> tuple[int, int]:
    both = after.join(before.rename({"entity_id": "old"}), on="key", how="left")
    joined = both.filter(pl.col("old").is_null())["entity_id"].implode()
    changed = both.filter(pl.col("old") != pl.col("entity_id"))
    near = changed.filter(pl.col("entity_id").is_in(joined) | pl.col("old").is_in(joined)).height
    return near, changed.height - near


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path)
    main(parser.parse_args().table)
