"""Asks an LLM for the attributes of records, and accounts for those that it did not get."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import polars as pl

from core.progress import Progress, silent
from matching.augment.ledger import FileLedger, Ledger, ask_all
from matching.augment.policy import Policy
from matching.augment.privacy import impersonal_columns
from matching.augment.replies import Failure, meaningful
from matching.augment.server import Server
from matching.softtoken.options import setting
from matching.softtoken.records import Records
from matching.sources import Source

DEFAULT_BUDGET = 500_000  # tokens
DEFAULT_CACHE = "~/.cache/matchdesk/llm-replies.jsonl"


@dataclass
class Augmenter:
    server: Server
    ledger: Ledger
    policy: Policy
    outcomes: dict[int, Failure | None] = field(default_factory=dict)

    @classmethod
    def from_environment(cls, sources: Sequence[Source]) -> "Augmenter | None":
        """For the command line. None unless an LLM is configured."""
        if (server := Server.from_environment()) is None:
            return None
        named = _listed("COLUMNS")
        policy = Policy(
            columns={source.name: named or impersonal_columns(source.frame) for source in sources},
            attributes={source.name: _listed("ATTRIBUTES") for source in sources},
        )
        replies = Path(os.environ.get("MATCHDESK_LLM_CACHE") or DEFAULT_CACHE).expanduser()
        return cls(server, FileLedger(replies, int(setting("LLM_BUDGET", DEFAULT_BUDGET))), policy)

    def estimate(self, records: Records, answers: pl.DataFrame, scored: pl.DataFrame) -> str:
        forecast = self.policy.forecast(records.fetch, answers, scored, len(records))
        if not forecast.requests:
            return "Nothing is sent to the LLM. Name columns in MATCHDESK_LLM_COLUMNS to send them."
        columns = sorted({name for names in self.policy.columns.values() for name in names})
        return (
            f"Sending {', '.join(columns)} of about {forecast.requests:,} records to "
            f"{self.server.host}: about {forecast.tokens:,} tokens, less what is already paid for."
        )

    def augment(
        self,
        records: Records,
        keys: Sequence[int],
        scored: pl.DataFrame,
        progress: Progress = silent,
    ) -> None:
        """Fill in `records.additions`, in the order of `keys`, as far as the budget goes."""
        new = [key for key in dict.fromkeys(keys) if key not in self.outcomes]
        requests = self.policy.requests(records.fetch, new, scored)
        replies = ask_all(self.server, self.ledger, requests, progress)
        for request, reply in zip(requests, replies, strict=True):
            assert request.record is not None
            self.outcomes[request.record] = reply.failure
            if reply.content:
                added = {name: meaningful(value) for name, value in reply.content.items()}
                records.additions[request.record] = added

    def shortfalls(self) -> list[str]:
        return [
            f"{count:,} of {len(self.outcomes):,} records got no additions, because {failure}."
            for failure, count in Counter(filter(None, self.outcomes.values())).most_common()
        ]


def _listed(name: str) -> list[str]:
    names = os.environ.get(f"MATCHDESK_LLM_{name}", "").split(",")
    return [name.strip() for name in names if name.strip()]
