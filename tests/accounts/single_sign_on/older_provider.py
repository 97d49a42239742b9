"""oidc-provider-mock 0.3.4, the last for Python 3.11, uses names that Authlib 1.10 has dropped."""

from functools import cache
from importlib.metadata import version
from operator import attrgetter

from authlib.oauth2 import OAuth2Request
from joserfc.jwk import RSAKey
from oidc_provider_mock._app import OpenIDCode


@cache  # Reading a private key takes longer than the rest of a sign-in.
def _key(**parts):
    return RSAKey.import_key(parts)


def suit_authlib(patch):
    if not version("oidc-provider-mock").startswith("0.3."):
        return
    for name in ("data", "redirect_uri", "scope"):
        if not hasattr(OAuth2Request, name):
            moved = property(attrgetter(f"payload.{name}"))
            patch.setattr(OAuth2Request, name, moved, raising=False)
    for name, method in {
        "get_client_claims": lambda self, client: {"iss": self.get_jwt_config(None)["iss"]},
        "resolve_client_private_key": lambda self, client: _key(**self.get_jwt_config(None)["key"]),
    }.items():
        patch.setattr(OpenIDCode, name, method, raising=False)
