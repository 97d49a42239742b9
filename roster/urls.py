from django.urls import path

from roster import views

app_name = "roster"
urlpatterns = [path("welcome/<str:token>/", views.welcome, name="welcome")]
