from django.urls import path

from webapp.quality import views

app_name = "quality"
urlpatterns = [
    path("", views.home, name="home"),
    path("check/", views.start_check, name="check"),
    path("threshold/", views.set_threshold, name="threshold"),
    path("threshold/preview/", views.preview, name="preview"),
]
