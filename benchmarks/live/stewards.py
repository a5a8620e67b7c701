"""Many stewards in one project, each answering once a second, as the review page does.

.ci/services run python -m benchmarks.live.stewards
"""

import argparse
import json
import re
import time
import uuid
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from benchmarks.live.client import Browser, RefusedError
from benchmarks.live.installation import installation
from core import synthetic
from tests.live.scene import NEURAL, upload
from tests.live.stack import Stack
from webapp.audit import chain
from webapp.projects.models import Project, Role
from webapp.runs.models import Fit
from webapp.runs.services import start_match


class Steward:
    def __init__(self, browser: Browser, entity: dict[int, int]) -> None:
        self.browser, self.entity = browser, entity
        self.hand: list[str] = []
        self.answers: list[tuple[str, float]] = []  # the batch, and the seconds it took
        self.errors = self.idle = 0

    def post(self, action: str, **form: str) -> bool:
        try:
            reply = self.browser.post(f"review/{action}/", holding=self.hand, **form)
        except RefusedError:
            self.errors += 1
            return False
        self.hand += re.findall(r'data-pair="([\d-]+)"', json.loads(reply)["cards"])
        return True

    def answer(self) -> None:
        pair, batch = self.hand.pop(0), str(uuid.uuid4())
        left, right = (self.entity[int(key)] for key in pair.split("-"))
        verdict, sent = "match" if left == right else "not-match", time.monotonic()
        if self.post("answer", pair=pair, verdict=verdict, batch=batch):
            self.answers.append((batch, time.monotonic() - sent))

    def work(self, start: float, seconds: int) -> None:
        for second in range(seconds):
            time.sleep(max(start + second - time.monotonic(), 0))
            if self.hand:
                self.answer()
            else:
                self.idle += 1
                self.post("deal")


def matched_people(stack: Stack, rows: int) -> tuple[Project, dict[int, int]]:
    """A new project, and each record's true entity."""
    sample, project = synthetic.people(rows, seed=2), stack.new_project()
    source = upload(stack.actor, project, sample.frame.write_csv().encode()).source
    stack.settle(project, ignoring=NEURAL)
    start_match(stack.actor, project)
    stack.settle(project, ignoring=NEURAL)
    keys = source.records.order_by("pk").values_list("pk", flat=True)
    return project, dict(zip(keys, sample.entity, strict=True))


def main(rows: int, stewards: int, seconds: int) -> None:
    with installation("web", "quick", "sweeper") as stack:
        project, entity = matched_people(stack, rows)
        users = [stack.new_member(project, f"steward{n}", Role.STEWARD) for n in range(stewards)]
        team = [Steward(Browser(stack, project, user), entity) for user in users]
        for steward in team:
            steward.post("deal")
        starts = time.monotonic() + np.random.default_rng(0).random(stewards)
        with ThreadPoolExecutor(stewards) as threads:
            list(threads.map(Steward.work, team, starts, [seconds] * stewards))
        stack.settle(project, ignoring=NEURAL)

        batches, waits = zip(*(answer for one in team for answer in one.answers), strict=True)
        stored = [str(batch) for batch in project.decisions.values_list("batch", flat=True)]
        median, high = np.percentile(waits, [50, 95]) * 1000
        print(f"{len(batches):,} answers: median {median:.0f} ms, 95% within {high:.0f} ms")
        print(f"Errors: {sum(steward.errors for steward in team)}")
        print(f"Lost: {len(set(batches) - set(stored))}, doubled: {len(stored) - len(set(stored))}")
        print(f"Turns with no pair to answer: {sum(steward.idle for steward in team)}")
        print(f"Refits: {Fit.objects.count() - 1}; audit rows verified: {chain.verify().position}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=20_000)
    parser.add_argument("--stewards", type=int, default=25)
    parser.add_argument("--seconds", type=int, default=20)
    main(**vars(parser.parse_args()))
