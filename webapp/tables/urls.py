from django.urls import path

from webapp.tables import upload_views, views

app_name = "tables"
urlpatterns = [
    path("tables/", upload_views.source_list, name="list"),
    path("tables/add/", upload_views.add_sources, name="add"),
    path("tables/<int:source_id>/", views.source_detail, name="source"),
    path("tables/<int:source_id>/add/", upload_views.add_version, name="add_version"),
    path("tables/<int:source_id>/rename/", views.rename_source, name="rename"),
    path("tables/<int:source_id>/delete/", views.delete_source, name="delete"),
    path("uploads/import/", upload_views.import_uploads, name="import"),
    path("uploads/<int:upload_id>/", views.upload_detail, name="upload"),
    path("uploads/<int:upload_id>/read/", upload_views.read_again, name="read_again"),
    path("uploads/<int:upload_id>/discard/", upload_views.discard, name="discard"),
    path("records/<int:record_id>/", views.record_detail, name="record"),
    path("records/<int:record_id>/erase/", views.erase_record, name="erase"),
]
