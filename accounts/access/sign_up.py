"""Who may make an account. Every way of making one asks `may_sign_up`, and then calls `admit`."""

from datetime import timedelta

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from accounts import hooks
from accounts.cookies.flags import set_cookie
from accounts.held_links import held_token
from accounts.models import SetupLink, User
from core.refusals import Refusal

# A cookie and not the session, so that a mail scanner's visit to a link writes nothing.
INVITATION_COOKIE = "invitation"
HELD_FOR = timedelta(days=1)

CLOSED = "This site is not taking new accounts."
NEEDS_INVITATION = "Signing up here takes an invitation. Ask whoever runs this site for a link."


def hold_invitation(response: HttpResponse, token: str) -> None:
    """Have the browser keep an invitation until somebody signs up or in there."""
    set_cookie(
        response,
        INVITATION_COOKIE,
        # A link may have been typed with spaces or dashes, which its digest ignores too.
        "".join(filter(str.isalnum, token)).upper(),
        max_age=HELD_FOR,
    )


def _held_invitation(request: HttpRequest) -> str:
    """Return the token that this browser holds, or raise `Refusal` if none could count."""
    if settings.SIGN_UP == "closed":
        raise Refusal("closed", CLOSED)
    if not (token := request.COOKIES.get(INVITATION_COOKIE)):
        raise Refusal("needs_invitation", NEEDS_INVITATION)
    return token


def _needs_no_invitation(request: HttpRequest) -> bool:
    # Where there are no passwords, the first administrator's account comes from the provider.
    setup = held_token(request, "setup") if settings.OIDC_ONLY else ""
    return settings.SIGN_UP == "open" or bool(setup and SetupLink.is_live(setup))


def why_not(request: HttpRequest) -> Refusal | None:
    """Return what keeps this request from making an account. Only an invitation costs a query."""
    if _needs_no_invitation(request):
        return None
    try:
        hooks.invitation_keeper().check(_held_invitation(request))
    except Refusal as refusal:
        return refusal
    return None


def may_sign_up(request: HttpRequest) -> bool:
    """Say whether this request may make an account, by password or through a provider."""
    return why_not(request) is None


def way_in() -> str:
    """Return what to ask of a guest, for a refusal that cannot see their cookies."""
    return "Sign up" if settings.SIGN_UP == "open" and not settings.OIDC_ONLY else "Sign in"


def admit(request: HttpRequest, user: User, *, vouched_for: bool = False) -> None:
    """Spend a use of the browser's invitation and join its group, or raise `Refusal`.

    Call it inside the transaction that saved `user`, so that a refusal undoes the account. Where
    sign-up is open, or a provider has `vouched_for` the user, a live invitation still counts but
    none is needed.
    """
    try:
        hooks.invitation_keeper().spend(request, _held_invitation(request), user)
    except Refusal:
        if not (vouched_for or _needs_no_invitation(request)):
            raise
