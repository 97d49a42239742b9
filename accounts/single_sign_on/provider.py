"""A browser's trip to the provider and back. Whatever goes wrong on it is a `Refusal`."""

import logging
import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from datetime import timedelta
from typing import Any, Literal

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse

from accounts.single_sign_on.identity import Identity, identity_from
from core.issuers import is_protected, tidy_issuer
from core.offload import pools
from core.private_apis.allauth_openid import OAuth2Error, OpenIDClient
from core.refusals import Refusal, quoted

logger = logging.getLogger(__name__)

FRESH_FOR = timedelta(minutes=5)
_ASK_AGAIN = {"prompt": "login", "max_age": "0"}
# Google takes neither parameter. The most that it will do is to ask which account.
_ASK_AGAIN_AT = {"https://accounts.google.com": {"prompt": "select_account"}}
# Half of a helper's threads, so that a provider which hangs leaves the rest to other pages.
_calls = threading.BoundedSemaphore(128)


@dataclass(frozen=True, kw_only=True)
class Trip:
    purpose: Literal["sign in", "link", "prove"]
    next: str = ""
    user_id: int | None = None
    """Who was signed in as it began."""
    nonce: str = field(default_factory=secrets.token_urlsafe)


def callback_address(request: HttpRequest | None = None) -> str:
    """Behind a proxy only the site's set address is sure to be the one that is registered."""
    path = reverse("accounts:sso_callback")
    if request and not settings.SITE_URL:
        return request.build_absolute_uri(path)
    return f"{settings.SITE_URL}{path}"


def _client(request: HttpRequest, callback: str) -> OpenIDClient:
    return OpenIDClient(
        request,
        issuer=settings.OIDC_ISSUER,
        client_id=settings.OIDC_CLIENT_ID,
        secret=settings.OIDC_CLIENT_SECRET,
        callback=callback,
    )


@contextmanager
def _calling() -> Iterator[None]:
    silent = f"{settings.OIDC_NAME} is not answering just now. Try again in a minute."
    if not _calls.acquire(blocking=False):
        raise Refusal("provider", silent)
    try:
        with pools.waiting():
            yield
    except (OSError, OAuth2Error, ValueError, LookupError, TypeError, AttributeError) as error:
        cause = f"{error!r} from {error.__cause__!r}" if error.__cause__ else repr(error)
        logger.error("Single sign-on through %s failed: %.500s", settings.OIDC_ISSUER, cause)
        # `requests` raises OSErrors. One that has a status is an answer of a kind.
        status = getattr(getattr(error, "response", None), "status_code", 500)
        if isinstance(error, OSError) and not isinstance(error, ValueError) and status >= 500:
            raise Refusal("provider", silent) from error
        raise Refusal(
            "provider",
            f"{settings.OIDC_NAME} gave an answer that this site cannot use. If it happens again, "
            "tell the site's operator, whose log has the reason.",
        ) from error
    finally:
        _calls.release()


def _discover(client: OpenIDClient) -> None:
    found = client.discover()
    if tidy_issuer(str(found["issuer"])) != settings.OIDC_ISSUER:
        raise ValueError(f"It calls itself {found['issuer']}, unlike BEACONFIELD_OIDC_ISSUER.")
    endpoints = [found["authorization_endpoint"], found["token_endpoint"]]
    for endpoint in [*endpoints, found.get("userinfo_endpoint", settings.OIDC_ISSUER)]:
        if not is_protected(str(endpoint)):
            raise ValueError(f"Its endpoint {endpoint} is not https.")


def check() -> None:
    """Raise `Refusal` unless the provider answers as the issuer that the settings name."""
    with _calling():
        _discover(_client(HttpRequest(), callback_address()))


def begin(request: HttpRequest, trip: Trip, *, afresh: bool) -> str:
    """Return the provider's page. `afresh` has it ask who they are, even if it thinks it knows."""
    client = _client(request, callback_address(request))
    with _calling():
        _discover(client)
    again = _ASK_AGAIN_AT.get(settings.OIDC_ISSUER, _ASK_AGAIN) if afresh else {}
    return client.begin(asdict(trip), {"nonce": trip.nonce} | again)


class Arrival:
    """A request to the callback. Its `trip` is None unless this browser began it, and only once."""

    def __init__(self, request: HttpRequest) -> None:
        self._query = request.GET
        self._client = _client(request, callback_address(request))
        data, self._verifier = self._client.resume() or ({}, "")
        self.trip = Trip(**data) if data else None

    def identify(self) -> tuple[Trip, Identity]:
        name, error = settings.OIDC_NAME, self._query.get("error")
        if error == "access_denied":  # Some providers send no state with it.
            raise Refusal("denied", f"The sign-in was cancelled, or {name} did not allow it.")
        if self.trip is None:
            raise Refusal(
                "state",
                "This sign-in has been used already, took over ten minutes, or began in another "
                "browser.",
            )
        if error or not self._query.get("code"):
            detail = self._query.get("error_description", "")
            logger.error("%s sent no code, but %.100r: %.500r", settings.OIDC_ISSUER, error, detail)
            raise Refusal(
                "provider", f"{name} could not sign you in: {quoted(error or 'no code')}."
            )
        with _calling():
            _discover(self._client)
            id_token, userinfo = self._client.redeem(self._verifier)
            if id_token.get("nonce") != self.trip.nonce:
                raise ValueError("The ID token has another sign-in's nonce.")
            identity = identity_from(id_token, userinfo)
            is_stale = self.trip.purpose == "prove" and _is_stale(id_token)
        if is_stale:
            raise Refusal(
                "stale", f"{name} did not ask who you are. Sign out there, and try again."
            )
        return self.trip, identity


def _is_stale(id_token: dict[str, Any]) -> bool:
    """Judge by the provider's own clock. Not every provider says when it last asked."""
    issued = id_token["iat"]
    return bool(issued - id_token.get("auth_time", issued) > FRESH_FOR.total_seconds())
