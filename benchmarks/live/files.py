"""A table through the API: import, next month's file, lookups and exports.

python -m benchmarks.live.files records.csv
"""

import argparse
import json
import time
from http.client import HTTPConnection
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import numpy as np
import polars as pl

from benchmarks.live.installation import installation
from core.tables import MEDIA_TYPES, read_table
from tests.live.scene import NEURAL
from webapp.apikeys.services import create_key
from webapp.tables.services import set_key

LOOKUPS = 200


def main(table: Path) -> None:
    frame = read_table(table).frame
    key, edited = frame.columns[:2]
    with installation("web", "quick", "sweeper") as stack:
        project = stack.new_project()
        token = create_key(stack.actor, "benchmark")[1]

        def call(path: str, body: Any) -> Any:
            is_file = isinstance(body, bytes)
            kind = "text/csv" if is_file else "application/json"
            headers = {"Authorization": f"Bearer {token}", "Content-Type": kind}
            server = HTTPConnection(urlsplit(stack.url).netloc)
            address = f"/api/v1/projects/{project.pk}/{path}"
            server.request("POST", address, body if is_file else json.dumps(body), headers)
            reply = server.getresponse()
            assert reply.status < 400, reply.read()
            return json.load(reply)

        def timed(label: str, path: str, body: Any) -> Any:
            reply = call(path, body)
            stack.settle(project, ignoring=NEURAL)
            job = project.jobs.get(pk=reply.get("job", reply)["id"])
            print(f"{label:36}{job.seconds:7.1f} s", flush=True)
            return reply

        print(f"{frame.height:,} rows, keyed by {key}")
        source = timed("Import", "uploads/?name=a.csv", frame.write_csv().encode())["table"]
        set_key(stack.actor, project.sources.get(), [key])
        for label, every in (("1%", 100), ("all", 1)):
            changes = pl.when(pl.int_range(pl.len()) % every == 0)
            later = frame.with_columns(changes.then(pl.col(edited) + " ").otherwise(edited))
            address = f"uploads/?name=b.csv&table={source}&mode=replace"
            timed(f"A new version, {label} changed", address, later.write_csv().encode())
        timed("Matching", "runs/", {})

        waits = []
        for record in frame.drop(key).sample(LOOKUPS + 1, seed=0).iter_rows(named=True):
            sent = time.perf_counter()
            call("lookup/", {"record": record})
            waits.append((time.perf_counter() - sent) * 1000)
        median, high = np.percentile(waits[1:], [50, 95])
        print(f"Lookup: first {waits[0]:.0f} ms, median {median:.0f} ms, 95% within {high:.0f} ms")

        exports = [("golden", format) for format in MEDIA_TYPES]
        for kind, format in [*exports, ("entities", "csv"), ("crosswalk", "csv")]:
            timed(f"Export: {kind}, {format}", "exports/", {"kind": kind, "format": format})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path, help="its first column is its key")
    main(parser.parse_args().table)
