"""Under allauth's own names, where it has such a page."""

from django.urls import path

from accounts.passkeys import views

urlpatterns = [
    path("", views.passkeys, name="mfa_list_webauthn"),
    path("add/", views.add, name="mfa_add_webauthn"),
    path("add/challenge/", views.challenge_to_add, name="passkey_add_challenge"),
    path("<int:pk>/remove/", views.remove, name="mfa_remove_webauthn"),
    path("login/", views.sign_in, name="mfa_login_webauthn"),
    path("login/challenge/", views.challenge_to_sign_in, name="passkey_login_challenge"),
]
