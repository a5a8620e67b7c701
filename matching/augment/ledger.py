"""Spending: nothing is asked twice, and nothing is asked that the budget might not cover."""

import json
from collections import deque
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from pathlib import Path
from typing import Protocol

from core.errors import InputError
from core.progress import Progress, silent
from matching.augment.replies import Failure, Reply
from matching.augment.requests import Request
from matching.augment.server import Server

AT_ONCE = 4
FAILURES_IN_A_ROW = 8  # and then the server is left alone


class Ledger(Protocol):
    def recall(self, fingerprints: Sequence[str]) -> dict[str, Reply]:
        """The final replies that are already paid for."""

    def reserve(self, fingerprint: str, request: Request) -> bool:
        """Set aside the most that the request can use, if the budget has that much."""

    def settle(self, fingerprint: str, reply: Reply) -> None:
        """Replace the reservation with what was really used, and keep the reply."""


def ask_all(
    server: Server, ledger: Ledger, requests: Sequence[Request], progress: Progress = silent
) -> list[Reply]:
    """A reply for each request. They are sent in order, so put the most useful first."""
    fingerprints = [request.fingerprint(server.model) for request in requests]
    replies = ledger.recall(fingerprints)
    unique = dict(zip(fingerprints, requests, strict=True))
    waiting = deque(fingerprint for fingerprint in unique if fingerprint not in replies)
    failures: list[Reply] = []
    with ThreadPoolExecutor(AT_ONCE) as pool:
        while waiting and len(failures) < FAILURES_IN_A_ROW:
            progress(1 - len(waiting) / len(unique), "Asking the LLM")
            wave: list[str] = []
            while waiting and len(wave) < AT_ONCE:
                if not ledger.reserve(waiting[0], unique[waiting[0]]):
                    break
                wave.append(waiting.popleft())
            if not wave:
                failures = [Reply(failure=Failure.OVER_BUDGET)]
                break
            answers = pool.map(server.ask, [unique[fingerprint] for fingerprint in wave])
            for fingerprint, reply in zip(wave, answers, strict=True):
                ledger.settle(fingerprint, reply)
                replies[fingerprint] = reply
                failures = [] if reply.is_final else [*failures, reply]
    replies |= {fingerprint: Reply(failure=failures[-1].failure) for fingerprint in waiting}
    return [replies[fingerprint] for fingerprint in fingerprints]


class FileLedger:
    """For the command line: replies stay in a JSON Lines file, and the budget is for one run."""

    FORMAT = 1

    def __init__(self, path: Path, budget: int) -> None:
        self.path, self.budget = path, budget
        self.sent = self.received = 0
        self._reserved: dict[str, int] = {}
        self._replies: dict[str, Reply] = {}
        for line in path.read_text().splitlines() if path.exists() else ():
            if line.endswith("}}"):  # a killed run can leave half a line
                entry = json.loads(line)
                if entry["format"] > self.FORMAT:
                    raise InputError(f"{path} was written by a newer release of Matchdesk.")
                fields = entry["reply"]
                failure = fields["failure"] and Failure[fields["failure"]]
                self._replies[entry["fingerprint"]] = Reply(**fields | {"failure": failure})

    def recall(self, fingerprints: Sequence[str]) -> dict[str, Reply]:
        return {known: self._replies[known] for known in self._replies.keys() & fingerprints}

    def reserve(self, fingerprint: str, request: Request) -> bool:
        left = self.budget - self.sent - self.received - sum(self._reserved.values())
        if request.most_tokens > left:
            return False
        self._reserved[fingerprint] = request.most_tokens
        return True

    def settle(self, fingerprint: str, reply: Reply) -> None:
        del self._reserved[fingerprint]
        self.sent += reply.sent
        self.received += reply.received
        if reply.is_final:
            self._replies[fingerprint] = reply
            fields = asdict(reply) | {"failure": reply.failure and reply.failure.name}
            entry = {"format": self.FORMAT, "fingerprint": fingerprint, "reply": fields}
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self.path.touch(mode=0o600)
            with self.path.open("a") as file:
                file.write("\n" + json.dumps(entry))
