"""Adding a passkey, signing in with it, and removing it."""

from collections.abc import Callable
from functools import wraps
from http import HTTPStatus
from typing import Any, cast

from allauth.account.decorators import reauthentication_required
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required, login_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts.forms import bound
from accounts.models import User
from accounts.passkeys import challenges
from accounts.passkeys.forms import TOO_MANY, AddForm, SignInForm
from accounts.passkeys.keys import MOST_PASSKEYS, passkeys_of
from accounts.redirects import return_path
from core.addresses import client_address
from core.private_apis import allauth_passkeys
from core.ratelimits import allow

View = Callable[..., HttpResponse]

OFF = "This site signs people in only through its provider."
TOO_OFTEN = "Too many tries. Wait five minutes, then try again."


def _while_offered(view: View) -> View:
    @wraps(view)
    def guarded(request: HttpRequest, **kwargs: Any) -> HttpResponse:
        if not settings.OIDC_ONLY:
            return view(request, **kwargs)
        messages.error(request, OFF)
        return redirect("accounts:home" if request.user.is_authenticated else "account_login")

    return never_cache(guarded)


def _within_limit(request: HttpRequest) -> bool:
    # A sign-in counts twice: once for its challenge, and once for the answer.
    return allow("passkey", client_address(request), limit=1200, seconds=300)


def _challenge(request: HttpRequest, user: User | None) -> JsonResponse:
    if not _within_limit(request):
        return JsonResponse({"error": TOO_OFTEN}, status=HTTPStatus.TOO_MANY_REQUESTS)
    return JsonResponse(challenges.issue(user))


@_while_offered
@login_required
def passkeys(request: HttpRequest) -> HttpResponse:
    keys = list(passkeys_of(cast(User, request.user)))
    context = {"passkeys": keys, "is_full": len(keys) >= MOST_PASSKEYS, "too_many": TOO_MANY}
    return render(request, "accounts/passkeys/list.html", context)


@_while_offered
@login_required
@reauthentication_required(app="allauth.mfa")  # type: ignore[untyped-decorator]
def add(request: HttpRequest) -> HttpResponse:
    user = cast(User, request.user)
    form = AddForm(bound(request), user=user)
    refusal = ""
    if form.is_bound:
        if form.is_a_repeat():
            return redirect("mfa_list_webauthn")
        if not allow("passkey-add", user.pk, limit=20, seconds=300):  # Each sends a mail.
            refusal = TOO_OFTEN
        elif form.is_valid():
            name = form.cleaned_data["name"]
            allauth_passkeys.add(request, name=name, credential=form.credential_made)
            return redirect("mfa_list_webauthn")
        else:
            refusal = form.refusal
    form = AddForm(user=user, initial={"name": request.POST.get("name", "")})
    return render(request, "accounts/passkeys/add.html", {"form": form, "refusal": refusal})


@_while_offered
@login_required
@require_POST
def challenge_to_add(request: HttpRequest) -> HttpResponse:
    user = cast(User, request.user)
    if passkeys_of(user).count() >= MOST_PASSKEYS:  # Before the device makes a key for nothing.
        return JsonResponse({"error": TOO_MANY}, status=HTTPStatus.CONFLICT)
    return _challenge(request, user)


@_while_offered
@login_required
@reauthentication_required(app="allauth.mfa")  # type: ignore[untyped-decorator]
def remove(request: HttpRequest, pk: int) -> HttpResponse:
    key = passkeys_of(cast(User, request.user)).filter(pk=pk).first()
    if key and request.method != "POST":
        return render(request, "accounts/passkeys/remove.html", {"name": key.wrap().name})
    if key:
        allauth_passkeys.remove(request, key)
    return redirect("mfa_list_webauthn")


@login_not_required
@_while_offered
@require_POST
def challenge_to_sign_in(request: HttpRequest) -> HttpResponse:
    return _challenge(request, None)


@login_not_required
@_while_offered
def sign_in(request: HttpRequest) -> HttpResponse:
    back = return_path(request)
    if request.method == "POST" and not request.user.is_authenticated:
        form = SignInForm(request.POST)
        if not _within_limit(request):
            messages.error(request, TOO_OFTEN)
        elif form.is_valid():
            return allauth_passkeys.sign_in(request, form.passkey, redirect_url=back)
        else:
            messages.error(request, form.refusal)
    return redirect(reverse("account_login", query={"next": back} if back else None))
