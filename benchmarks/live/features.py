"""The seconds of each feature through each interface that has it. `pages` has the quick ones.

python -m benchmarks.live.features FOLDER [--rows N]

The folder has records.csv, with an `id` column, and clusters.csv. --rows takes only the first rows.
"""

import argparse
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from pathlib import Path

import polars as pl
from django.db import transaction

import matching
import schemamap
from benchmarks.entity_sets import EntitySet
from benchmarks.live.client import Api, Browser, Client
from benchmarks.live.installation import back_up_and_restore, installation, wait_for_workers
from benchmarks.timing import cost_of, print_table
from benchmarks.truth import Truth
from core.tables import MEDIA_TYPES, read_table, write_table
from tests.live.stack import Stack
from webapp import warming
from webapp.audit import log as audit
from webapp.tables.services import set_key
from webapp.training.services import set_automatic

Timed = Callable[[str], AbstractContextManager[None]]

INTERFACES = ("Browser", "API", "Command line", "Library")
MOST_ANSWERS = 5000


@dataclass(frozen=True)
class People:
    file: Path
    later: bytes  # the same table, with one row in a hundred changed
    entities: list[int]


def main(folder: Path, rows: int | None) -> None:
    seconds: dict[str, dict[str, float]] = {}

    @contextmanager
    def timed(interface: str, feature: str) -> Iterator[None]:
        started = time.perf_counter()
        yield
        seconds.setdefault(feature, {})[interface] = time.perf_counter() - started

    browser, api, command_line, library = (partial(timed, name) for name in INTERFACES)
    with ExitStack() as running:
        with browser("Start-up on a new data folder"):
            stack = running.enter_context(installation())
            Client(stack, "/", {}).get("sign-in/")
        people = _people(folder, rows, stack.folder.with_name("people.csv"))
        _starting(stack, browser, command_line, library)
        _by_api(stack, people, api)
        _fill_audit_log(stack, len(people.entities) // 10)
        for feature, taken in back_up_and_restore(stack).items():
            seconds[feature] = {"Command line": taken}
        _in_browser(stack, people, browser)
        _on_command_line(stack, people.file, command_line)
        stack.stop()
        _as_library(people.file, library)

    cells = (
        [feature, *(f"{own[name]:.2f}" if name in own else "" for name in INTERFACES)]
        for feature, own in seconds.items()
    )
    print_table([f"Seconds for {len(people.entities):,} people", *INTERFACES], cells)


def _people(folder: Path, rows: int | None, file: Path) -> People:
    frame = read_table(folder / "records.csv").frame[:rows]
    frame.write_csv(file)
    edited = frame.drop("id").columns[0]
    changes = pl.when(pl.int_range(pl.len()) % 100 == 0).then(pl.col(edited) + "x")
    later = frame.with_columns(changes.otherwise(edited)).write_csv().encode()
    return People(file, later, Truth(EntitySet.read(folder)).entities[:rows].tolist())


def _starting(stack: Stack, browser: Timed, command_line: Timed, library: Timed) -> None:
    stack.stop()
    with browser("Start-up, until the models are loaded"):
        with browser("Start-up"):
            stack.start()
            assert stack.get("/")[0] == 200
        wait_for_workers(stack)
    with command_line("Start-up"):
        cost_of("--help")
    with library("Start-up"):
        imports = "from matching import match; from schemamap import map_columns"
        subprocess.run([sys.executable, "-c", imports], check=True)


def _by_api(stack: Stack, people: People, timed: Timed) -> None:
    project = stack.new_project()
    set_automatic(stack.actor, project, False)
    api = Api(stack, project)
    with timed("Upload"):
        table = api.post("uploads/?name=a.csv", people.file.read_bytes())["table"]
        stack.settle(project, ignoring=["gpu"])
    with timed("Mapping"):
        stack.settle(project)
    set_key(stack.actor, project.sources.get(), ["id"])
    with timed("Matching"):
        api.post("runs/")
        stack.settle(project)
    for format in MEDIA_TYPES:
        with timed(f"Export, {format}"):
            export = api.post("exports/", kind="golden", format=format)
            stack.settle(project)
            api.get(export["download"])

    keys = project.sources.get().records.order_by("pk").values_list("pk", flat=True)
    known = list(zip(keys, people.entities, strict=True))[: min(len(keys) // 10, MOST_ANSWERS) + 1]
    answers = [
        {"left": left, "right": right, "verdict": "match" if one == other else "not-match"}
        for (left, one), (right, other) in pairwise(known)
    ]
    with timed(f"Import of {len(answers):,} answers, with the refit"):
        api.post("decisions/", answers=answers)
        stack.settle(project)
    with timed("Upload of a version, 1% changed"):
        api.post(f"uploads/?name=b.csv&table={table}&mode=replace", people.later)
        stack.settle(project)


@transaction.atomic
def _fill_audit_log(stack: Stack, rows: int) -> None:
    for row in range(rows):
        audit.record(stack.actor, "decision.made", about=[f"record:{row}", f"record:{row + 1}"])


def _in_browser(stack: Stack, people: People, timed: Timed) -> None:
    project = stack.new_project()
    browser = Browser(stack, project)

    def upload(path: str, content: bytes) -> None:
        browser.post(path, content)
        stack.settle(project)
        browser.get("tables/")  # the preview
        browser.post("uploads/import/", upload=project.sources.get().uploads.latest("pk").pk)
        stack.settle(project, ignoring=["gpu"])

    with timed("Upload"):
        upload("tables/add/", people.file.read_bytes())
    source = project.sources.get()
    with timed("Mapping"):
        stack.settle(project)
        browser.get(f"columns/{source.pk}/")
    set_key(stack.actor, source, ["id"])
    with timed("Matching"):
        browser.post("matching/start/")
        stack.settle(project)
        browser.get("review/")
    for format in MEDIA_TYPES:
        with timed(f"Export, {format}"):
            browser.post("exports/start/", kind="golden", format=format)
            stack.settle(project)
            browser.get(f"exports/{project.exports.latest('pk').pk}/")
    with timed("Upload of a version, 1% changed"):
        upload(f"tables/{source.pk}/add/", people.later)
    stack.settle(project)
    with timed("Audit log, exported"):
        browser.post("/audit/", format="csv")
    with timed("Audit log, verified"):
        browser.post("/audit/verify/")


def _on_command_line(stack: Stack, file: Path, timed: Timed) -> None:
    commands = {
        "Upload": ("read", file),
        "Mapping": ("map", file),
        "Matching": ("match", file, "--id", "id", "--out", file.with_name("out")),
        "Audit log, verified": ("audit", "verify"),
    }
    for feature, arguments in commands.items():
        with timed(feature):
            cost_of(*arguments, environment=stack.environment)


def _as_library(file: Path, timed: Timed) -> None:
    warming.warm_mapper()
    warming.warm_matcher()
    with timed("Upload"):
        frame = read_table(file).frame
    with timed("Mapping"):
        schemamap.map_columns(frame)
    with timed("Matching"):
        golden = matching.match(frame, id_column="id").golden
    for format in MEDIA_TYPES:
        with timed(f"Export, {format}"):
            write_table(golden, file.with_name(f"golden.{format}"), format)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--rows", type=int)
    main(**vars(parser.parse_args()))
