from contextlib import suppress
from http import HTTPStatus

from allauth.account.adapter import get_adapter
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import ValidationError
from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from accounts import held_links
from accounts.auth.views import show_new_recovery_code
from accounts.forms import bound
from accounts.models import User
from accounts.repeats import just_now
from core.private_apis.allauth_accounts import perform_login
from core.refusals import Refusal
from moderation.first_admin import services
from moderation.first_admin.forms import FirstAdminForm

TEMPLATE = "moderation/first_admin.html"
WELCOME = "You are this site's administrator."


def _enter(request: HttpRequest, user: User) -> HttpResponse:
    messages.success(request, WELCOME)
    response: HttpResponse = perform_login(request, user, redirect_url=reverse("admin:index"))
    show_new_recovery_code(request, user)
    return response


def _made_just_now(request: HttpRequest) -> User | None:
    """Return the administrator whom this form made, if the browser has dropped that answer."""
    name, password = request.POST.get("username", ""), request.POST.get("password1", "")
    made = User.objects.named(name).filter(is_superuser=True).first()
    if made and just_now(made.date_joined) and not settings.OIDC_ONLY:
        with suppress(ValidationError):  # The limit on wrong passwords holds here too.
            if get_adapter(request).authenticate(request, username=name, password=password):
                return made
    return None


def _offer(request: HttpRequest, token: str) -> HttpResponse:
    services.check_link(token)
    if isinstance(request.user, User):
        # The page names the account, which another tab may have changed since.
        if request.POST.get("account") != str(request.user.pk):
            return render(request, TEMPLATE)
        services.make_administrator(token=token, user=request.user)
        messages.success(request, WELCOME)
        return redirect("admin:index")
    if settings.OIDC_ONLY:
        return held_links.hold(request, render(request, TEMPLATE))
    form = FirstAdminForm(bound(request))
    if form.is_valid():
        user = form.unsaved_user()  # Hashing is slow, so not inside the transaction.
        try:
            services.make_administrator(token=token, user=user)
        except IntegrityError:
            form.add_error("username", "That name was taken a moment ago.")
        else:
            return _enter(request, user)
    return held_links.hold(request, render(request, TEMPLATE, {"form": form}))


@login_not_required
@never_cache
@sensitive_post_parameters()
def first_admin(request: HttpRequest, token: str) -> HttpResponse:
    if getattr(request.user, "is_superuser", False):
        return redirect("admin:index")
    try:
        return _offer(request, token)
    except Refusal as refusal:
        if user := _made_just_now(request):
            return _enter(request, user)
        return render(request, TEMPLATE, {"dead": refusal}, status=HTTPStatus.GONE)
