from django.urls import path

from webapp.projects import views

app_name = "projects"
urlpatterns = [
    path("", views.project_list, name="list"),
    path("projects/<int:project_id>/settings/", views.project_settings, name="settings"),
    path("projects/<int:project_id>/members/", views.members, name="members"),
    path("projects/<int:project_id>/erase/", views.erase, name="erase"),
]
