"""Joins Django's and allauth's signals to the services."""

from typing import Any

from allauth.account.adapter import get_adapter
from allauth.account.signals import password_changed, password_reset, password_set
from allauth.mfa.models import Authenticator
from allauth.mfa.signals import authenticator_removed
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.signals import user_logged_in, user_logged_out
from django.db.models.signals import post_save
from django.dispatch import receiver
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html

from accounts.auth import clashes
from accounts.auth.credentials import cancel_email_change
from accounts.cookies.guest import read_guest_key
from accounts.middleware import close_sockets_after
from accounts.models import Player, SetupLink, User
from accounts.passkeys.keys import passkeys_of
from accounts.services import merge_guest
from accounts.single_sign_on.links import link_of
from accounts.visitors import Visitor


@receiver(post_save, sender=User)
def give_every_user_a_player(instance: User, created: bool, raw: bool, **_: Any) -> None:
    # A signal, since sign-up, admin and `createsuperuser` share no other path.
    if created and not raw:
        Player.objects.create(user=instance)


@receiver(post_save, sender=User)
def end_setup_links(instance: User, raw: bool, update_fields: Any, **_: Any) -> None:
    # Or they would work again if this administrator were deleted within their hour.
    if instance.is_superuser and not raw and "is_superuser" in (update_fields or ["is_superuser"]):
        SetupLink.objects.all().delete()


@receiver(user_logged_in)
def bring_the_guest_along(request: HttpRequest, user: User, **_: Any) -> None:
    if guest_key := read_guest_key(request.COOKIES):
        clashes.settle(request, clashes.clashes_with(request, user))  # If they were not asked.
        if merge_guest(guest_key=guest_key, user=user):
            messages.info(request, "What you played as a guest is now in your account.")
        close_sockets_after(request, Visitor(None, guest_key).key)


@receiver([user_logged_out, password_changed, password_reset, password_set])
def close_the_users_sockets(request: HttpRequest, user: User | None, **_: Any) -> None:
    # A socket checks its session only as it opens. Those that are still good come back.
    if user is not None:
        close_sockets_after(request, Visitor(user.pk).key)


@receiver([password_changed, password_reset])
def cancel_what_an_intruder_began(user: User, **_: Any) -> None:
    cancel_email_change(user=user)


@receiver([password_changed, password_reset])
def point_out_other_ways_in(request: HttpRequest, user: User, **_: Any) -> None:
    if passkeys_of(user).exists():
        notice = 'Your <a href="{}">passkeys</a> still sign you in. Remove any that is not yours.'
        words = format_html(notice, reverse("mfa_list_webauthn"))
        messages.warning(request, words, fail_silently=True)
    if link_of(user):
        notice = (
            'Your {} account still signs you in. <a href="{}">Unlink it</a> if it is not yours.'
        )
        words = format_html(notice, settings.OIDC_NAME, reverse("accounts:sso_unlink"))
        messages.warning(request, words, fail_silently=True)


@receiver(authenticator_removed)
def drop_backup_codes_with_the_app(user: User, authenticator: Authenticator, **_: Any) -> None:
    # allauth keeps them while there is a passkey.
    if authenticator.type == Authenticator.Type.TOTP:
        Authenticator.objects.filter(user=user, type=Authenticator.Type.RECOVERY_CODES).delete()


@receiver(password_reset)
def forgive_failed_sign_ins(request: HttpRequest, user: User, **_: Any) -> None:
    get_adapter(request).forget_failures(request, user.username)
