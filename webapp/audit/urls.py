from django.urls import path

from webapp.audit import views

app_name = "audit"
urlpatterns = [
    path("audit/", views.site_events, name="list"),
    path("audit/verify/", views.verify, name="verify"),
    path("projects/<int:project_id>/audit/", views.project_events, name="project"),
]
