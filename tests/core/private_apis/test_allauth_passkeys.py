"""The whole exchange is in tests/accounts/auth/test_passkeys.py. This is what it leans on."""

from allauth.core.context import request_context

from accounts.auth.sessions import SessionStore
from accounts.models import User
from core.private_apis import allauth_passkeys


def test_a_ceremony_asks_for_a_locked_key_and_leaves_nothing_in_the_session(db, rf):
    request = rf.post("/")
    request.session = SessionStore()
    with request_context(request):
        adding, state = allauth_passkeys.begin(User.objects.create_user("Ana", "ana@example.org"))
        signing_in, _ = allauth_passkeys.begin()
        with allauth_passkeys.answering(state):
            assert list(request.session.values()) == [state]
    assert request.session.is_empty()
    wanted = adding["publicKey"]["authenticatorSelection"]
    assert (wanted["residentKey"], wanted["userVerification"]) == ("required", "required")
    assert adding["publicKey"]["user"]["name"] == "Ana"
    assert signing_in["publicKey"]["userVerification"] == "required"
