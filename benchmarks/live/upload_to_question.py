"""A table's whole way through the web app: upload, import, mapping, matching, first question.

Then the installation is backed up, and restored into a new data folder.

python -m benchmarks.live.upload_to_question records.csv
"""

import argparse
import json
import time
from pathlib import Path

import psutil

from benchmarks.live.client import Api
from benchmarks.live.installation import back_up_and_restore, installation, wait_for_workers


def main(table: Path) -> None:
    with installation() as stack:
        wait_for_workers(stack)
        project = stack.new_project()
        api = Api(stack, project)
        started = time.monotonic()
        api.post(f"uploads/?name={table.name}&then=match", table.read_bytes())
        uploaded = moved = time.monotonic()
        shown, stall, web, whole = None, (0.0, ""), 0, 0
        while json.loads(api.get("matching/"))["state"] == "working":
            now = list(project.jobs.active().values_list("title", "step", "share"))
            if now != shown:
                shown, moved = now, time.monotonic()
            stall = max(stall, (time.monotonic() - moved, str(shown)))
            web = max(web, _memory([stack.server]))
            whole = max(whole, _memory([stack.server, *stack.server.children(recursive=True)]))
            time.sleep(0.5)
        stack.settle(project)
        assert api.post("questions/")["results"]
        total = time.monotonic() - started

        print(f"{'Upload':32}{uploaded - started:7.1f} s")
        for job in project.jobs.exclude(finished_at=None).order_by("id"):
            print(f"{job.title:32}{job.seconds:7.1f} s")
        print(f"{'To the first question':32}{total:7.1f} s")
        print(f"{'Longest with no visible progress':32}{stall[0]:7.1f} s  {stall[1]}")
        print(f"{'Web process, at most':32}{web:7,} MB")
        print(f"{'All processes, at most':32}{whole:7,} MB")
        for step, seconds in back_up_and_restore(stack).items():
            print(f"{step:32}{seconds:7.1f} s")


def _memory(processes: list[psutil.Process]) -> int:
    return sum(process.memory_info().rss for process in processes) // 10**6


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path)
    main(parser.parse_args().table)
