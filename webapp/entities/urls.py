from django.urls import path

from webapp.entities.views import changes, detail, edits, listing

app_name = "entities"
urlpatterns = [
    path("", listing.entities, name="list"),
    path("merge/", edits.merge, name="merge"),
    path("rules/", edits.rules, name="rules"),
    path("changes/", changes.changes, name="changes"),
    path("changes/<int:change_id>/", changes.change, name="change"),
    path("<int:number>/", detail.entity, name="detail"),
    path("<int:number>/split/", edits.split, name="split"),
    path("<int:number>/confirm/", edits.confirm, name="confirm"),
    path("<int:number>/value/", edits.value, name="value"),
]
