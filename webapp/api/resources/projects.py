from rest_framework import serializers
from rest_framework.exceptions import PermissionDenied

from webapp.api.endpoint import Endpoint, operation
from webapp.projects import services
from webapp.projects.access import visible_projects
from webapp.projects.models import Project, Role


class ProjectSerializer(serializers.ModelSerializer):
    class Meta:
        model = Project
        fields = ["id", "name", "created_at"]


class Projects(Endpoint):
    @operation("list_projects", gives=ProjectSerializer, paged=True)
    def get(self) -> list[Project]:
        projects = visible_projects(self.key.user)
        return self.page(
            projects.filter(pk=self.key.project_id) if self.key.project_id else projects
        )

    @operation("create_project", takes=ProjectSerializer, gives=ProjectSerializer, status=201)
    def post(self, name: str) -> Project:
        if self.key.project_id:
            raise PermissionDenied("This key is limited to one project.")
        return services.create_project(self.actor, name)


class OneProject(Endpoint):
    @operation("get_project", gives=ProjectSerializer)
    def get(self) -> Project:
        return self.project

    @operation("rename_project", takes=ProjectSerializer, gives=ProjectSerializer, role=Role.ADMIN)
    def put(self, name: str) -> Project:
        services.rename_project(self.actor, self.project, name)
        return self.project
