from django.urls import path

from webapp.mappings import views

app_name = "mappings"
urlpatterns = [
    path("", views.first_table, name="list"),
    path("settings/", views.preferences, name="preferences"),
    path("<int:source_id>/", views.detail, name="detail"),
    path("<int:source_id>/predict/", views.predict, name="predict"),
    path("<int:source_id>/choose/", views.choose, name="choose"),
    path("<int:source_id>/accept/", views.accept_confident, name="accept"),
    path("<int:source_id>/combine/", views.combine, name="combine"),
    path("<int:source_id>/key/", views.key, name="key"),
    path("<int:source_id>/confirm/", views.confirm, name="confirm"),
]
