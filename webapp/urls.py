from django.urls import include, path

from webapp.demo.views import load_demo
from webapp.review.views.revert import revert

PROJECT = "projects/<int:project_id>/"

urlpatterns = [
    path("", include("webapp.accounts.urls")),
    path("", include("webapp.projects.urls")),
    path("", include("webapp.audit.urls")),
    path("", include("webapp.operations.urls")),
    path("demo/", load_demo, name="demo"),
    path("api/v1/", include("webapp.api.urls")),
    path("keys/", include("webapp.apikeys.urls")),
    path(f"{PROJECT}audit/revert/", revert, name="revert_decisions"),
    path(f"{PROJECT}jobs/", include("webapp.jobs.urls")),
    path(PROJECT, include("webapp.tables.urls")),
    path(f"{PROJECT}columns/", include("webapp.mappings.urls")),
    path(f"{PROJECT}quality/", include("webapp.quality.urls")),
    path(f"{PROJECT}models/", include("webapp.training.urls")),
    path("mapping/", include("webapp.mappings.admin_urls")),
    path(f"{PROJECT}exports/", include("webapp.exports.urls")),
    path(PROJECT, include("webapp.overview.urls")),
    path(f"{PROJECT}matching/", include("webapp.runs.urls")),
    path(f"{PROJECT}review/", include("webapp.review.urls")),
    path(f"{PROJECT}entities/", include("webapp.entities.urls")),
]
