from django.urls import path

from webapp.exports import views

app_name = "exports"
urlpatterns = [
    path("", views.export_list, name="list"),
    path("start/", views.start, name="start"),
    path("<int:export_id>/", views.download, name="download"),
    path("decisions/", views.import_decisions, name="import_decisions"),
]
