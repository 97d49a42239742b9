"""The whole exchange is in tests/accounts/single_sign_on/. These are the parts that it leans on."""

from urllib.parse import parse_qs, urlsplit

from allauth.account.internal.flows.reauthentication import suspend_request

from accounts.auth.sessions import SessionStore
from core.private_apis import allauth_openid


def test_a_state_keeps_our_data_for_one_return_from_the_same_issuer(db, rf):
    request = rf.get("/")
    request.session = SessionStore()

    def client(issuer):
        made = allauth_openid.OpenIDClient(
            request, issuer=issuer, client_id="site", secret="secret", callback="/back/"
        )
        made._openid_config = {"authorization_endpoint": issuer, "token_endpoint": issuer}
        return made

    asked = parse_qs(urlsplit(client("https://a.example").begin({"ours": 1}, {})).query)
    request.GET = {"state": asked["state"][0]}
    assert client("https://b.example").resume() is None
    assert client("https://a.example").resume()[0] == {"ours": 1}
    assert client("https://a.example").resume() is None


def test_a_suspended_form_can_be_dropped(rf):
    request = rf.post("/accounts/delete/")
    request.session = {}
    suspend_request(request, "/")
    assert request.session
    allauth_openid.drop_suspended_request(request)
    assert not request.session
