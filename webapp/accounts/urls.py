from django.urls import path

from webapp.accounts import admin_views, views

app_name = "accounts"
urlpatterns = [
    path("sign-in/", views.SignIn.as_view(), name="sign_in"),
    path("sign-out/", views.sign_out, name="sign_out"),
    path("welcome/<str:token>/", views.welcome, name="welcome"),
    path("password/", views.password, name="password"),
    path("users/", admin_views.users, name="users"),
    path("users/<int:user_id>/", admin_views.change, name="change"),
    path("users/<int:user_id>/reset/", admin_views.reset_password, name="reset_password"),
]
