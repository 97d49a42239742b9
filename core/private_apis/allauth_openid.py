"""allauth's OpenID Connect client, a step at a time.

Its own views call the provider and the database by turns, answer a failed discovery with a 500,
and know a provider by a label in the route rather than by its issuer.
"""

from typing import Any

from allauth.account.internal.flows.reauthentication import STATE_SESSION_KEY
from allauth.socialaccount.internal import statekit
from allauth.socialaccount.models import SocialApp
from allauth.socialaccount.providers.oauth2.client import OAuth2Error
from allauth.socialaccount.providers.openid_connect.provider import OpenIDConnectProvider
from allauth.socialaccount.providers.openid_connect.views import OpenIDConnectOAuth2Adapter
from django.http import HttpRequest

__all__ = ["OAuth2Error", "OpenIDClient", "drop_suspended_request"]

Claims = dict[str, Any]


class OpenIDClient(OpenIDConnectOAuth2Adapter):  # type: ignore[misc]
    """`discover` and `redeem` use only the network; `begin` and `resume` only the session."""

    def __init__(
        self, request: HttpRequest, *, issuer: str, client_id: str, secret: str, callback: str
    ) -> None:
        super().__init__(request, issuer)
        self.callback = callback
        self.app = SocialApp(
            provider=OpenIDConnectProvider.id,
            provider_id=issuer,
            client_id=client_id,
            secret=secret,
            settings={"server_url": issuer, "oauth_pkce_enabled": True},
        )

    def get_provider(self) -> Any:
        provider = OpenIDConnectProvider(self.request, app=self.app)
        provider.get_oauth2_adapter = lambda request: self
        return provider

    def get_callback_url(self, request: HttpRequest, app: Any) -> str:
        return self.callback

    def discover(self) -> dict[str, Any]:
        return dict(self.openid_config)

    def begin(self, data: dict[str, Any], parameters: dict[str, str]) -> str:
        """Keep `data` under a new state, and return the address to send the browser to."""
        provider = self.get_provider()
        response = provider.redirect(self.request, "login", data=data, auth_params=parameters)
        # allauth adds its own "?" to an endpoint that has a query already.
        endpoint, query = self.authorize_url, response["Location"].rpartition("?")[2]
        return f"{endpoint}{'&' if '?' in endpoint else '?'}{query}"

    def resume(self) -> tuple[dict[str, Any], str] | None:
        """Spend the request's state. Return its data and its PKCE verifier."""
        state_id = self.request.GET.get("state", "")
        state = statekit.unstash_state(
            self.request, state_id=state_id, provider_id=self.provider_id
        )
        return (state["data"], state["pkce_code_verifier"]) if state else None

    def redeem(self, verifier: str) -> tuple[Claims, Claims]:
        """Trade the request's code for the claims of the ID token and of the userinfo endpoint.

        The token's issuer, audience and expiry are checked. TLS stands in for its signature.
        """
        client = self.get_client(self.request, self.app)
        tokens = self.get_access_token_data(self.request, self.app, client, verifier)
        id_token = self._decode_id_token(self.app, tokens["id_token"])
        if "userinfo_endpoint" not in self.openid_config:
            return id_token, id_token
        return id_token, dict(self._fetch_user_info(tokens["access_token"]))


def drop_suspended_request(request: HttpRequest) -> None:
    """Forget the form that allauth would send again after the next check of a password."""
    request.session.pop(STATE_SESSION_KEY, None)
