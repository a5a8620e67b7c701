from django.urls import path

from webapp.training import llm_views, views

app_name = "training"
urlpatterns = [
    path("", views.versions, name="versions"),
    path("train/", views.train, name="train"),
    path("automatic/", views.automatic, name="automatic"),
    path("versions/none/use/", views.use, name="use_none"),
    path("versions/<int:version_id>/use/", views.use, name="use"),
    path("templates/", views.templates, name="templates"),
    path("templates/<int:source_id>/", views.template, name="template"),
    path("llm/", llm_views.llm, name="llm"),
    path("llm/on/", llm_views.turn_on, name="turn_on"),
    path("llm/off/", llm_views.turn_off, name="turn_off"),
    path("llm/suggest/<int:source_id>/", llm_views.suggest, name="suggest"),
]
