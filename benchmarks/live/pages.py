"""How long each page and each API call takes, with refits running, and also while a model trains.

python -m benchmarks.live.pages [--rows 100000] [--no-training]
"""

import argparse
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial

import numpy as np

from benchmarks.live.client import Api, Browser
from benchmarks.live.installation import installation, wait_for_workers
from benchmarks.live.stewards import Steward, matched_people
from benchmarks.timing import print_table
from tests.live.stack import until
from webapp.projects.models import Project
from webapp.tables import records
from webapp.training.services import set_automatic, start_training

ANSWERS_A_ROUND = 5
THINKING = 0.1  # seconds before each answer

PAGES = {
    "Projects": "/",
    "Overview": "",
    "Tables": "tables/",
    "One table": "tables/{table}/",
    "One table, searched": "tables/{table}/?q=james+smith",
    "One record": "records/{record}/",
    "Columns": "columns/{table}/",
    "Review queue": "review/",
    "Pairs": "review/pairs/",
    "Pairs, searched": "review/pairs/?q=smith",
    "One pair": "review/pairs/{pair}/",
    "Answers": "review/answers/",
    "Disagreements": "review/disagreements/",
    "Team": "review/team/",
    "Entities": "entities/",
    "Entities, a late page": "entities/?page={late}",
    "Entities, searched": "entities/?q=james+smith",
    "One entity": "entities/{entity}/",
    "Golden rules": "entities/rules/",
    "What changed": "entities/changes/",
    "Quality": "quality/",
    "Models": "models/",
    "Export": "exports/",
    "Jobs": "jobs/",
    "Settings": "matching/",
    "Audit log": "audit/",
    "Audit log, searched": "audit/?about=record:{record}",
    "Object types": "/mapping/types/",
    "Examples": "/mapping/examples/",
    "System": "/system/",
}
CALLS = {
    "API: state": "matching/",
    "API: records": "tables/{table}/records/",
    "API: records, searched": "tables/{table}/records/?q=james+smith",
    "API: pairs": "pairs/",
    "API: decisions": "decisions/",
    "API: entities": "entities/",
    "API: one entity": "entities/{entity}/",
}


def main(rows: int, rounds: int, training: bool) -> None:
    with installation() as stack:
        project, entity = matched_people(stack, rows)
        set_automatic(stack.actor, project, False)
        wait_for_workers(stack)
        steward, api = Steward(Browser(stack, project), entity), Api(stack, project)
        first = _work(steward, api, project, 1)
        phases = {"": _work(steward, api, project, rounds)}
        if training:
            job = start_training(stack.actor, project)
            until(lambda: job.refresh_from_db() or job.share > 0 or not job.active)
            phases[", while a model trains"] = _work(steward, api, project, rounds)
            job.refresh_from_db()
            print(f"At the end, training was {job.state}.")

    columns = {"First": (first, 50)} | {
        figure + when: (seconds, percentile)
        for when, seconds in phases.items()
        for figure, percentile in (("Median", 50), ("95%", 95))
    }
    cells = (
        [name, *(f"{1000 * np.percentile(own[name], at):.0f}" for own, at in columns.values())]
        for name in first
    )
    print_table([f"Milliseconds at {rows:,} records", *columns], cells)
    print(f"Answers refused: {steward.errors}")


def _work(steward: Steward, api: Api, project: Project, rounds: int) -> dict[str, list[float]]:
    """A round is a few true answers, then each request once."""
    seconds = defaultdict(list)
    for _ in range(rounds):
        for _ in range(ANSWERS_A_ROUND):
            time.sleep(THINKING)
            until(lambda: steward.hand or (steward.post("deal") and steward.hand), pause=0.5)
            pair = steward.hand[0]
            steward.answer()
            seconds["An answer and the next pair"].append(steward.answers[-1][1])
        for name, send in _requests(steward.browser, api, project, pair).items():
            sent = time.monotonic()
            send()
            seconds[name].append(time.monotonic() - sent)
    return seconds


def _requests(browser: Browser, api: Api, project: Project, pair: str) -> dict[str, Callable]:
    """They are about the pair just answered, so that no two rounds ask for the same things."""
    key = int(pair.partition("-")[0])
    parts = {
        "pair": pair,
        "record": key,
        "entity": project.entity_members.get(record=key).entity,
        "table": project.sources.get().pk,
        "late": project.entities.count() // 60,
    }
    return {
        **{name: partial(browser.get, path.format(**parts)) for name, path in PAGES.items()},
        **{name: partial(api.get, path.format(**parts)) for name, path in CALLS.items()},
        "API: a lookup": partial(api.post, "lookup/", record=records.values([key])[key]),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--rounds", type=int, default=20, help="12 or more, so that it can train")
    parser.add_argument("--training", action=argparse.BooleanOptionalAction, default=True)
    main(**vars(parser.parse_args()))
