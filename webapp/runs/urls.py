from django.urls import path

from webapp.runs import views

app_name = "runs"
urlpatterns = [
    path("", views.settings, name="settings"),
    path("start/", views.start, name="start"),
]
