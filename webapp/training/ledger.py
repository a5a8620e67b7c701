"""A project's budget, ledger and paid replies. Each write commits at once, to outlive a crash."""

from collections.abc import Sequence

from django.db.models import F

from matching.augment.policy import Forecast
from matching.augment.replies import Failure, Reply
from matching.augment.requests import Request
from matching.augment.server import Server
from webapp.audit import log as audit
from webapp.jobs.task import Task
from webapp.runs.chunks import chunks
from webapp.training.consent import approved_server
from webapp.training.models import Batch, Training


class ProjectLedger:
    def __init__(self, task: Task, server: Server) -> None:
        self.task, self.project, self.server = task, task.project, server
        self.batch = Batch(project=self.project, purpose=task.job.title, model=server.model)
        self._reserved: dict[str, Request] = {}
        self._consent = Training.of(self.project).consent

    def recall(self, fingerprints: Sequence[str]) -> dict[str, Reply]:
        return {
            paid.fingerprint: Reply(paid.content, Failure[paid.failure] if paid.failure else None)
            for some in chunks(fingerprints)
            for paid in self.project.paid_replies.filter(fingerprint__in=some)
        }

    def reserve(self, fingerprint: str, request: Request) -> bool:
        with self.task.writing():
            training = Training.lock(self.project)
            still_on = training.consent == self._consent and approved_server(self.project)
            if not still_on or training.spent + request.most_tokens > training.budget:
                return False
            if self.batch.pk is None:
                self._open_batch()
            self.batch.requests += 1
            self._charge(request.most_tokens)
        self._reserved[fingerprint] = request
        return True

    def settle(self, fingerprint: str, reply: Reply) -> None:
        request = self._reserved.pop(fingerprint)
        with self.task.writing():
            self.batch.cost += self.server.cost(reply.sent, reply.received)
            self._charge(reply.sent + reply.received - request.most_tokens)
            if reply.is_final:
                self.project.paid_replies.create(
                    fingerprint=fingerprint,
                    record=request.record,
                    content=reply.content,
                    failure=reply.failure.name if reply.failure else "",
                )

    def close(self, shortfalls: Sequence[str], every_pair: Forecast | None = None) -> None:
        """Inside the job's last transaction. A job that needed nothing new leaves no line."""
        if self.batch.pk is None and not shortfalls:
            return
        self.batch.shortfalls = " ".join(shortfalls)
        if every_pair:
            self.batch.every_pair_tokens = every_pair.tokens
            self.batch.every_pair_cost = self.server.cost(every_pair.sent, every_pair.received)
        self.batch.save()
        figures = ["requests", "tokens", "cost", "shortfalls"]
        self._audit("llm.batch_finished", {name: getattr(self.batch, name) for name in figures})

    def _open_batch(self) -> None:
        self.batch.save()
        self._audit("llm.batch_started", {"host": self.server.host, "model": self.server.model})

    def _audit(self, action: str, after: dict[str, object]) -> None:
        audit.record(self.task.actor, action, project=self.project, subject=self.batch, after=after)

    def _charge(self, tokens: int) -> None:
        Training.objects.filter(project=self.project).update(spent=F("spent") + tokens)
        self.batch.tokens += tokens
        self.batch.save()
