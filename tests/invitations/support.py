from datetime import timedelta

from django.test import Client
from django.utils import timezone

from core import link_tokens
from invitations import services


def invite(*, uses=1, days=1, group=None, by=None):
    """Return an invitation, with the path of its `link`."""
    token, expires_at = link_tokens.new_token(), timezone.now() + timedelta(days=days)
    invitation, _ = services.make(
        token=token, note="Class 7", uses=uses, expires_at=expires_at, group=group, by=by
    )
    invitation.link = f"/invite/{token}/"
    return invitation


def invited(invitation):
    """Return a browser that has opened the link."""
    client = Client()
    assert client.get(invitation.link).status_code == 200
    return client


def uses_left(invitation):
    invitation.refresh_from_db()
    return invitation.uses_left
