"""How long the next pair and each page take, with refits running, and also while a model trains.

python -m benchmarks.live.pages [--rows 100000]
"""

import argparse
import time
import uuid
from collections import defaultdict
from urllib.parse import urlsplit

import numpy as np

from benchmarks.live.installation import installation
from benchmarks.live.stewards import Steward
from core import synthetic
from tests.live.scene import upload
from tests.live.stack import until
from webapp.projects.models import Project
from webapp.runs.services import start_match
from webapp.training.services import set_automatic, start_training

ANSWERS_A_ROUND = 5
THINKING = 0.2  # seconds before each answer


def main(rows: int, rounds: int) -> None:
    sample = synthetic.people(rows, seed=2)
    with installation() as stack:
        project = stack.new_project()
        set_automatic(stack.actor, project, False)
        source = upload(stack.actor, project, sample.frame.write_csv().encode()).source
        stack.settle(project)
        start_match(stack.actor, project)
        stack.settle(project)
        keys = source.records.order_by("pk").values_list("pk", flat=True)
        steward = Steward(
            urlsplit(stack.url).netloc,
            f"{project.get_absolute_url()}review/",
            stack.session_of(stack.admin),
            dict(zip(keys, sample.entity, strict=True)),
        )

        _work(steward, project, 1)  # so that the web process has loaded what it needs
        refitting = _work(steward, project, rounds)
        job = start_training(stack.actor, project)
        until(lambda: job.refresh_from_db() or job.share > 0 or not job.active)
        training = _work(steward, project, rounds)
        job.refresh_from_db()

    print(f"{'Milliseconds':28}{'Refitting':>18}{'Also training':>18}")
    print(f"{'':28}" + f"{'median':>10}{'95%':>8}" * 2)
    for name in refitting:
        figures = [np.percentile(phase[name], [50, 95]) * 1000 for phase in (refitting, training)]
        print(f"{name:28}" + "".join(f"{median:10.0f}{high:8.0f}" for median, high in figures))
    print(f"At the end, training was {job.state}. Errors: {steward.errors}")


def _work(steward: Steward, project: Project, rounds: int) -> dict[str, list[float]]:
    """A round is a few true answers, then each page once."""
    seconds = defaultdict(list)
    for turn in range(rounds):
        for _ in range(ANSWERS_A_ROUND):
            time.sleep(THINKING)
            until(lambda: steward.hand or (steward.post("deal") and steward.hand), pause=0.5)
            pair = steward.hand.pop(0)
            left, right = (steward.entity[int(key)] for key in pair.split("-"))
            verdict, sent = "match" if left == right else "not-match", time.monotonic()
            steward.post("answer", pair=pair, verdict=verdict, batch=str(uuid.uuid4()))
            seconds["Answer and next pair"].append(time.monotonic() - sent)
        for name, path in _pages(pair, turn).items():
            sent = time.monotonic()
            steward.server.request("GET", project.get_absolute_url() + path, None, steward.headers)
            reply = steward.server.getresponse()
            reply.read()
            steward.errors += reply.status >= 400
            seconds[name].append(time.monotonic() - sent)
    return seconds


def _pages(pair: str, turn: int) -> dict[str, str]:
    return {
        "Overview": "",
        "Review queue": "review/",
        "Pairs": "review/pairs/",
        "Pairs, searched": "review/pairs/?q=smith",
        "One pair": f"review/pairs/{pair}/",
        "Answers": "review/answers/",
        "Disagreements": "review/disagreements/",
        "Entities": "entities/",
        "Entities, a late page": f"entities/?page={1000 + turn}",
        "Entities, searched": "entities/?q=james+smith",
        "One entity": f"entities/{turn + 1}/",
        "What changed": "entities/changes/",
        "Tables": "tables/",
        "Quality": "quality/",
        "Export": "exports/",
        "Audit log": "audit/",
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--rounds", type=int, default=20, help="12 or more, so that it can train")
    main(**vars(parser.parse_args()))
