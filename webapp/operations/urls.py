from django.urls import path

from webapp.operations import views

app_name = "operations"
urlpatterns = [
    path("healthz", views.health, name="health"),
    path("readyz", views.readiness, name="readiness"),
    path("metrics", views.metrics, name="metrics"),
    path("system/", views.system, name="status"),
    path("system/jobs/<int:job_id>/retry/", views.retry, name="retry"),
]
