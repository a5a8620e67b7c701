from django.urls import path

from webapp.apikeys import views

app_name = "apikeys"
urlpatterns = [
    path("", views.key_list, name="list"),
    path("<int:key_id>/revoke/", views.revoke, name="revoke"),
]
