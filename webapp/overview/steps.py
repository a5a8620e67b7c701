"""Where a project stands, and so what its steward should do next."""

from dataclasses import dataclass
from functools import cached_property

from django.urls import reverse

from webapp.jobs.models import Job
from webapp.mappings.selectors import unconfirmed_sources
from webapp.projects.models import Project
from webapp.quality.rounds import Advice, advise, recent_rounds
from webapp.review.labels import disagreements
from webapp.review.models import Need
from webapp.runs import inputs
from webapp.runs.models import Fit, Matching
from webapp.tables.models import Source

STAGES = ["tables", "columns", "match", "review", "quality", "export"]


@dataclass(frozen=True)
class Step:
    stage: str
    label: str
    url: str
    posts: bool = False


class Status:
    """Each fact is fetched when first needed, as the next step is shown on every page."""

    def __init__(self, project: Project) -> None:
        self.project = project

    @cached_property
    def tables(self) -> list[Source]:
        return inputs.tables(self.project)

    @cached_property
    def unconfirmed(self) -> list[Source]:
        return list(unconfirmed_sources(self.project))

    @cached_property
    def matching(self) -> Matching:
        return Matching.of(self.project)

    @property
    def fit(self) -> Fit | None:
        return self.matching.fit

    @cached_property
    def match_job(self) -> Job | None:
        """The one under way, or else the last."""
        jobs = self.project.jobs.filter(kind="runs.match")
        return jobs.active().last() or jobs.first()

    @cached_property
    def outdated(self) -> bool:
        return bool(self.fit and inputs.is_outdated(self.fit.run, self.tables, self.matching))

    @cached_property
    def disputes(self) -> int:
        return disagreements(self.project).count() + len(self.fit.conflicts) if self.fit else 0

    @cached_property
    def advice(self) -> Advice | None:
        """Whether more answers are worth the time."""
        if not self.fit:
            return None
        waiting = self.project.questions.filter(need__lt=Need.NOTHING, check_id=None)
        return advise(recent_rounds(self.fit), self.fit.matches, waiting.exists())

    @cached_property
    def next_step(self) -> Step:
        def to(stage: str, label: str, view: str, *args: int, posts: bool = False) -> Step:
            return Step(stage, label, reverse(view, args=[self.project.pk, *args]), posts)

        if not self.tables:
            return to("tables", "Upload a table", "tables:list")
        if self.project.jobs.active().filter(kind="runs.match").exists():
            return to("match", "Follow the matching", "overview:home")
        if self.unconfirmed:
            return to("columns", "Confirm the columns", "mappings:detail", self.unconfirmed[0].pk)
        if not self.fit:
            return to("match", "Find the matches", "runs:start", posts=True)
        if self.outdated:
            return to("match", "Match what changed", "runs:start", posts=True)
        if self.disputes:
            return to("review", "Settle the disagreements", "review:conflicts")
        if self.project.questions.filter(need=Need.ANSWER, check_id__isnull=False).exists():
            return to("quality", "Finish the quality check", "quality:home")
        if not self.project.quality_checks.exists():
            if self.advice and self.advice.go_on:
                return to("review", "Review pairs", "review:queue")
            return to("quality", "Check the quality", "quality:home")
        return to("export", "Export the result", "exports:list")
