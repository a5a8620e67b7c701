from typing import Any

from django.db import transaction
from rest_framework import serializers

from core.errors import InputError
from webapp.api.endpoint import Endpoint, IdField, Reply, operation
from webapp.api.resources.jobs import JobSerializer, accepted
from webapp.api.resources.tables import table_of
from webapp.projects.models import Project
from webapp.training import selectors, services
from webapp.training.models import Training, Version


class VersionSerializer(serializers.ModelSerializer):
    class Meta:
        model = Version
        fields = ["number", "model", "answers", "f1_fast", "f1_alone", "f1_blended", "created_at"]


class MatcherChangeSerializer(serializers.Serializer):
    automatic = serializers.BooleanField(required=False, help_text="Train as answers grow.")
    version = IdField(
        required=False, allow_null=True, help_text="The one in use. Null is the fast model alone."
    )


class MatcherSerializer(MatcherChangeSerializer):
    versions = VersionSerializer(many=True)


class TemplateSerializer(serializers.Serializer):
    template = serializers.CharField(
        allow_blank=True, help_text="Blank goes back to the basic one."
    )


def _matcher(project: Project) -> dict[str, Any]:
    training = Training.of(project)
    return {
        "automatic": training.automatic,
        "version": training.version and training.version.number,
        "versions": project.matcher_versions.all(),
    }


class Matcher(Endpoint):
    @operation("get_matcher", gives=MatcherSerializer)
    def get(self) -> dict[str, Any]:
        """The neural matcher's versions, with their figures on held-out answers."""
        return _matcher(self.project)

    @operation("change_matcher", takes=MatcherChangeSerializer, gives=MatcherSerializer)
    def patch(self, **changes: Any) -> dict[str, Any]:
        number = changes.get("version") or 0
        version = self.project.matcher_versions.filter(number=number).first()
        if number and version is None:
            raise InputError(f"There is no version {number}.")
        with transaction.atomic():
            if "automatic" in changes:
                services.set_automatic(self.actor, self.project, changes["automatic"])
            if "version" in changes:
                services.use_version(self.actor, self.project, version)
        return _matcher(self.project)


class Train(Endpoint):
    @operation("train_matcher", gives=JobSerializer, status=202)
    def post(self) -> Reply:
        return accepted(services.start_training(self.actor, self.project))


class Template(Endpoint):
    @operation("get_template", gives=TemplateSerializer)
    def get(self, source_id: int) -> dict[str, str]:
        """The sentence that a table's records are put to the matcher in."""
        return {"template": selectors.template_of(table_of(self, source_id))}

    @operation("set_template", takes=TemplateSerializer)
    def put(self, source_id: int, template: str) -> None:
        services.set_template(self.actor, table_of(self, source_id), template)
