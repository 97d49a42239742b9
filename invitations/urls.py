from django.urls import path

from invitations import views

app_name = "invitations"
urlpatterns = [
    path("invite/<token>/", views.invitation, name="invitation"),
    path("invite/<token>/join/", views.join, name="join"),
]
