"""What a browser remembers of its visitor, to keep offline games apart on a shared device."""

from django.http import HttpRequest, HttpResponse
from django.utils.crypto import salted_hmac

from accounts.cookies.flags import set_cookie
from accounts.models import User

# A browser has one guest at a time, who goes along into an account, so guests need no token.
GUEST = "guest"
DELETED_COOKIE = "deleted"
DELETED_COOKIE_SECONDS = 600


def owner_of(request: HttpRequest) -> str:
    """Return a token that names nobody and grants nothing. Only this account has it."""
    if not isinstance(user := request.user, User):
        return GUEST
    # After an older backup is restored, a newcomer may get an id that was somebody else's.
    account = f"{user.pk}:{int(user.date_joined.timestamp())}"
    return salted_hmac("accounts.devices", account, algorithm="sha256").hexdigest()[:16]


def have_browser_forget(owner: str, response: HttpResponse) -> None:
    """The next page then removes what this browser keeps for a deleted account."""
    set_cookie(response, DELETED_COOKIE, owner, max_age=DELETED_COOKIE_SECONDS)
