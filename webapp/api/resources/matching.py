from typing import Any

import polars as pl
from rest_framework import serializers

from webapp.api.endpoint import Endpoint, IdField, Reply, operation
from webapp.api.errors import Conflict
from webapp.api.resources.jobs import JobSerializer, accepted
from webapp.jobs.models import State
from webapp.projects.models import Project
from webapp.runs import inputs, results, services
from webapp.runs.models import Fit, Link, Matching

STATES = {
    "not-started": "Nothing has been matched, and no job is on its way",
    "working": "Jobs are on their way to a newer result",
    "current": "The result covers the tables and the answers as they are",
    "outdated": "The tables or their mappings have changed since the last run",
    "failed": "The newest step failed; `jobs` says why",
}
_STEPS = ["tables.import", "mappings.predict", "runs.match", "runs.refit"]


class SettingsSerializer(serializers.Serializer):
    threshold = serializers.FloatField(min_value=0, max_value=1, required=False)
    link = serializers.ChoiceField(Link.choices, required=False)
    within = serializers.BooleanField(
        required=False,
        allow_null=True,
        help_text="Also deduplicate each table. Null does so for lists of people or companies.",
    )
    second_opinions = serializers.IntegerField(
        min_value=0, max_value=100, required=False, help_text="Per cent of answers."
    )


class ResultSerializer(serializers.ModelSerializer):
    records = serializers.IntegerField(source="run.records")
    conflicts = serializers.ListField(help_text="Chains of matches whose ends are held apart.")

    class Meta:
        model = Fit
        fields = [
            *("id", "records", "entities", "candidates", "matches", "answers"),
            *("threshold", "link", "conflicts", "created_at"),
        ]


class MatchingSerializer(serializers.Serializer):
    state = serializers.ChoiceField(list(STATES.items()))
    jobs = JobSerializer(many=True)
    settings = SettingsSerializer()
    result = ResultSerializer(allow_null=True)


class RunSerializer(serializers.Serializer):
    afresh = serializers.BooleanField(default=False, help_text="Also match the unchanged rows.")


class PairQuery(serializers.Serializer):
    at_least = serializers.FloatField(min_value=0, max_value=1, default=0.5)
    record = IdField(required=False, help_text="Only the pairs that have this record.")


class PairSerializer(serializers.Serializer):
    left = serializers.IntegerField()
    right = serializers.IntegerField()
    probability = serializers.FloatField()
    match = serializers.BooleanField()


def required_fit(project: Project) -> Fit:
    if fit := results.current_fit(project):
        return fit
    raise Conflict("The project has no result yet. Start a run, and wait for it.")


def _status(project: Project) -> dict[str, Any]:
    # Each step queues the next as it commits. So jobs are read first: if none is active, the
    # result that is read afterwards is the last step's.
    steps = project.jobs.filter(kind__in=_STEPS)
    jobs = list(steps.active())
    matching = Matching.of(project)
    if jobs:
        state = "working"
    elif (newest := steps.first()) and newest.state == State.FAILED:
        state, jobs = "failed", [newest]
    elif matching.fit is None:
        state = "not-started"
    else:
        stale = inputs.is_outdated(matching.fit.run, inputs.tables(project), matching)
        state = "outdated" if stale or matching.refit_due else "current"
    return {"state": state, "jobs": jobs, "settings": matching, "result": matching.fit}


class Status(Endpoint):
    @operation("get_matching", gives=MatchingSerializer)
    def get(self) -> dict[str, Any]:
        """Where the work stands, from import through mapping to the newest result."""
        return _status(self.project)

    @operation("change_matching_settings", takes=SettingsSerializer, gives=MatchingSerializer)
    def patch(self, **settings: Any) -> dict[str, Any]:
        services.change_settings(self.actor, self.project, **settings)
        return _status(self.project)


class Runs(Endpoint):
    @operation("start_run", takes=RunSerializer, gives=JobSerializer, status=202)
    def post(self, afresh: bool) -> Reply:
        return accepted(services.start_match(self.actor, self.project, afresh=afresh))


class Pairs(Endpoint):
    @operation("list_pairs", query=PairQuery, gives=PairSerializer, paged=True)
    def get(self, at_least: float, record: int | None = None) -> Any:
        """Scored pairs of records, with a probability of `at_least` or more."""
        read = results.likely_pairs if at_least >= results.LIKELY else results.scored_pairs
        pairs = read(required_fit(self.project)).filter(pl.col("probability") >= at_least)
        if record:
            pairs = pairs.filter((pl.col("left") == record) | (pl.col("right") == record))
        # A place that a pair keeps through refits, while record ids are under 2 ** 31.
        placed = pairs.with_columns(place=pl.col("left") * 2**32 + pl.col("right"))

        def fetch(cursor: int, count: int) -> list[dict[str, Any]]:
            following = placed.filter(pl.col("place") > cursor)
            return following.sort("place").head(count).collect().to_dicts()

        return self.paging.paginate(self.request, fetch, lambda pair: pair["place"])
