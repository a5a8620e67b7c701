from django.urls import path

from webapp.mappings import admin_views as views

app_name = "catalog"
urlpatterns = [
    path("types/", views.types, name="types"),
    path("types/edit/", views.edit_type, name="edit_type"),
    path("types/export/", views.export_types, name="export_types"),
    path("types/<int:type_id>/delete/", views.delete_type, name="delete_type"),
    path("examples/", views.examples, name="examples"),
    path("examples/export/", views.export_examples, name="export_examples"),
    path("examples/mark/", views.mark_examples, name="mark_examples"),
    path("examples/<int:example_id>/", views.edit_example, name="edit_example"),
]
