"""About, Privacy and Terms, the logo, the accent's style sheet, and dismissing the announcement."""

from datetime import timedelta
from functools import lru_cache

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.db.models import Exists
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.urls import reverse
from django.utils.cache import add_never_cache_headers
from django.views.decorators.http import require_POST, require_safe

from branding import accent, current, markdown
from branding.models import Branding, LogoFile

DISMISSED_COOKIE = "dismissed"
DISMISSED_FOR = timedelta(days=365)
FOR_GOOD = {"Cache-Control": "max-age=31536000, immutable"}


def _facts() -> dict[str, object]:
    """What the default pages say depends on these."""
    return {
        "guest_days": settings.GUEST_DAYS,
        "sends_mail": settings.MAIL_ENABLED,
        "members_only": settings.MEMBERS_ONLY,
        "fair_play": settings.FAIR_PLAY,
        "logs_requests": settings.LOGS_REQUESTS,
        "provider": settings.OIDC_ISSUER and settings.OIDC_NAME,
    }


@login_not_required
@require_safe
def page(request: HttpRequest, key: str) -> HttpResponse:
    text = Branding.objects.values_list(key, flat=True).first()
    context = {
        "key": key,
        "own_text": text and markdown.page_html(text),
        "default_text": f"branding/defaults/{key}.html",
        **_facts(),
    }
    return render(request, "branding/page.html", context)


def _moved_to(url: str) -> HttpResponse:
    """A page that is still open, or an installed app, may ask for a file that has been replaced."""
    add_never_cache_headers(response := HttpResponseRedirect(url))
    return response


@lru_cache(maxsize=12)
def _png(fingerprint: str, name: str) -> bytes:
    # One query, so that a new logo is never remembered under the old one's fingerprint.
    is_current = Exists(Branding.objects.filter(logo=fingerprint))
    return bytes(LogoFile.objects.filter(is_current).get(name=name).png)


@login_not_required
@require_safe
def logo(request: HttpRequest, fingerprint: str, name: str) -> HttpResponse:
    try:
        return HttpResponse(_png(fingerprint, name), content_type="image/png", headers=FOR_GOOD)
    except LogoFile.DoesNotExist:
        now = current.read_again()
    if now.logo == fingerprint:
        raise Http404
    return _moved_to(
        reverse("branding:logo", args=[now.logo, name]) if now.logo else now.preview_url
    )


@login_not_required
@require_safe
def accent_sheet(request: HttpRequest, fingerprint: str) -> HttpResponse:
    now = current.current_branding()
    if now.style_url != request.path:  # Another worker may have heard of a change first.
        now = current.read_again()
    sheet = accent.style_sheet(now.accent) if now.accent else ""
    headers = FOR_GOOD if now.style_url == request.path else {"Cache-Control": "no-store"}
    return HttpResponse(sheet, content_type="text/css", headers=headers)


@require_POST
def dismiss(request: HttpRequest, fingerprint: str) -> HttpResponse:
    """The address names the text that was read, which may have been replaced since."""
    response = HttpResponse(status=204)
    response.set_cookie(
        DISMISSED_COOKIE,
        fingerprint,
        max_age=DISMISSED_FOR,
        secure=request.is_secure(),
        httponly=True,
        samesite="Lax",
    )
    return response
